"""Static word vectors: a text's vector is the sum of its tokens', so a million sentences take no model time.

fitting/vectors/fit.py fits the table, so that such a sum comes near the sentence encoder's own vector.
"""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.lazy import cache_words, once
from entails.text.words import encodable

if TYPE_CHECKING:
    from entails.encoder.model import Model

VECTORS_VERSION = "2"
"""Raise it when a text's vector changes, here or in the index, so that stored ones are made again."""
WEIGHTS = Path(__file__).with_name("words.safetensors")
DIMENSIONS = 192
TOKENS_AT_ONCE = 2048


def static_vectors(texts: Sequence[str]) -> NDArray[np.float64]:
    """Return each text's vector at unit length, or zeros if it has only stop words."""
    table, sums = _table(), np.zeros((len(texts), DIMENSIONS))
    for row, text in zip(sums, texts, strict=True):
        tokens = tokens_of(text)
        for start in range(0, len(tokens), TOKENS_AT_ONCE):
            row += table.take(tokens[start : start + TOKENS_AT_ONCE], axis=0).sum(axis=0, dtype=np.int32)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1))


def query_vector(text: str) -> NDArray[np.float64]:
    """Return the encoder's own vector for a text, in the space of the static ones. It finds more than a sum would."""
    vector = sentence_encoder().sentence_vectors([encodable(text)])[0] @ _projection()
    return np.asarray(vector / np.linalg.norm(vector))


def tokens_of(text: str) -> list[int]:
    return list(chain.from_iterable(map(_tokens, text.split())))


@once
def sentence_encoder() -> "Model":
    from entails.encoder.model import load_model  # opening an index needs only the version

    return load_model(Spec(VECTOR_MODEL, "tokens"))


@once
def _table() -> NDArray[np.int16]:
    """It is of integers, so that a sum does not depend on its order, nor on the processor."""
    return np.asarray(_stored("table") * _stored("scales").astype(np.int16))


@once
def _projection() -> NDArray[np.float64]:
    return _stored("projection").astype(np.float64)


def _stored(name: str) -> NDArray[Any]:
    return np.asarray(cast(Any, safe_open(WEIGHTS, "numpy")).get_tensor(name))


@cache_words
def _tokens(word: str) -> tuple[int, ...]:
    return tuple(sentence_encoder().tokenizer.encode(encodable(word), add_special_tokens=False).ids)
