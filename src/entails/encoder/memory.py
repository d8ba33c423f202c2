"""Never run a classifier twice on the same input."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from entails.encoder.model import Model

MOST_REMEMBERED = 400_000  # logits


class Memory:
    """A model's logits for what one job has asked. It keeps digests, not text, and starts afresh when it is full."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._logits: dict[bytes, NDArray[np.float32]] = {}
        self._size = 0

    def run(self, sequences: Sequence[Encoding]) -> list[NDArray[np.float32]]:
        if self._size > MOST_REMEMBERED:
            self._logits, self._size = {}, 0
        known = self._logits
        keys = [blake2b(np.array(sequence.ids).tobytes(), digest_size=16).digest() for sequence in sequences]
        fresh = {key: sequence for key, sequence in zip(keys, sequences, strict=True) if key not in known}
        known.update(zip(fresh, self._model.run(list(fresh.values())), strict=True))
        self._size += sum(known[key].size for key in fresh)
        return [known[key] for key in keys]
