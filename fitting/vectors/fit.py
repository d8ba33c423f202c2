"""Rebuild the static word vectors: python fitting/vectors/fit.py DATA WORK

The table is fitted by least squares, so that the sum of a sentence's tokens points where the sentence encoder's vector
does. It is held near what the encoder makes of each token alone, which is all that is known of a rare one. DATA holds
the public sets as files of cases, in the folder check. WORK keeps the encoder's vectors. It takes 5 minutes on 2 cores.
Raise VECTORS_VERSION in entails/encoder/static.py afterwards.
"""

import sys
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from scipy import sparse
from scipy.sparse.linalg import cg
from texts import sentences
from tokenizers import Encoding

from entails.encoder.static import DIMENSIONS, WEIGHTS, sentence_encoder, tokens_of
from entails.text.words import STOP_WORDS

HALF_WEIGHT_RANK = 90  # at the start, a word of this rank in frequency counts half as much as a rare one
STIFFNESS = 0.3
ITERATIONS = 15

Floats = NDArray[np.float32]


class Alone(NamedTuple):
    """A token as a whole input. No text gives that for a piece such as "##ing"."""

    ids: tuple[int, int, int]
    type_ids: tuple[int, int, int] = (0, 0, 0)

    def __len__(self) -> int:
        return len(self.ids)


def tokens_alone() -> Floats:
    """Return the encoder's vector for each token, weighted down if it is common, and zero if it is no content word."""
    model = sentence_encoder()
    tokens = [model.tokenizer.id_to_token(n) or "" for n in range(model.tokenizer.get_vocab_size())]
    first, last = model.tokenizer.encode("").ids
    inputs = cast(list[Encoding], [Alone((first, n, last)) for n in range(len(tokens))])
    encoded = np.array([output[1] for output in model.run(inputs)])
    is_word = np.array([any(map(str.isalnum, t)) and not t.startswith("[") and t not in STOP_WORDS for t in tokens])
    # After its single characters, the vocabulary is in order of frequency.
    ranks = np.maximum(np.arange(len(tokens)) - tokens.index("the") + 1, 1)
    weights = is_word * ranks / (ranks + HALF_WEIGHT_RANK)
    return ((encoded - encoded[is_word].mean(axis=0)) * weights[:, None]).astype(np.float32)


def fit(texts: list[str], encoded: Floats) -> tuple[Floats, Floats]:
    """Return the table, and the projection of the encoder's vectors onto their principal components."""
    projection = np.linalg.eigh(np.cov(encoded, rowvar=False))[1][:, -DIMENSIONS:].astype(np.float32)
    targets, alone = _unit((encoded - encoded.mean(axis=0)) @ projection), tokens_alone()
    is_word, tokens = alone.any(axis=1), list(map(tokens_of, texts))
    ids = np.fromiter(chain.from_iterable(tokens), np.int32)
    ends = [0, *accumulate(map(len, tokens))]
    counts = sparse.csr_array((is_word[ids].astype(np.float32), ids, ends), (len(texts), len(alone)))

    start = alone @ np.linalg.lstsq(_unit(counts @ alone), targets, rcond=1e-4)[0]
    start /= np.median(np.linalg.norm(start[is_word], axis=1))
    # A sum's length is beside the point, so each is scaled by the length that it has at the start.
    sums = counts @ start
    cosine = (_unit(sums) * targets).sum(axis=1).mean()
    scaled = sparse.diags_array(cosine / np.maximum(np.linalg.norm(sums, axis=1), 0.5)) @ counts
    system = (scaled.T @ scaled + STIFFNESS * sparse.eye_array(len(alone))).tocsr()
    wanted, inverse = scaled.T @ targets + STIFFNESS * start, sparse.diags_array(1 / system.diagonal())
    columns = [cg(system, wanted[:, n], start[:, n], maxiter=ITERATIONS, M=inverse)[0] for n in range(DIMENSIONS)]
    return np.column_stack(columns).astype(np.float32), projection


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def main(data: Path, work: Path) -> None:
    texts = sentences(data)
    if not (path := work / "sentence-vectors.npy").exists():
        work.mkdir(parents=True, exist_ok=True)
        np.save(path, sentence_encoder().sentence_vectors(texts))
    table, projection = fit(texts, np.load(path))
    peaks = abs(table).max(axis=1, keepdims=True)
    scales = np.ceil(255 * peaks / peaks.max())
    steps = np.maximum(scales, 1) / 255 * peaks.max() / 127
    tensors = {"table": np.rint(table / steps).astype(np.int8), "scales": scales.astype(np.uint8)}
    save_file(tensors | {"projection": np.ascontiguousarray(projection, np.float16)}, WEIGHTS)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
