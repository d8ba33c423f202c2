"""Static word vectors: a text's vector is the sum of its tokens', so a million sentences take no model time.

The table is made once from the sentence encoder, in the way of Model2Vec: each token is encoded alone, the principal
components are kept, and common tokens are weighted down.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.errors import ResourceError
from entails.lazy import cache_words, once
from entails.resources import progress
from entails.resources.arrays import Arrays, cached_arrays
from entails.text.words import STOP_WORDS, encodable

if TYPE_CHECKING:
    from tokenizers import Encoding

    from entails.encoder.model import Model

VERSION = 1  # raise it when a text's vector changes, here or in the index, so that stored ones are made again
DIMENSIONS = 192
WHITENING = 0.2  # the power of its variance that a component is divided by
HALF_WEIGHT_RANK = 90  # a word of this rank in frequency counts half as much as a rare one
TOKENS_AT_ONCE = 2048


@cache
def vectors_fingerprint() -> str:
    """Return a name for how vectors are made. It needs no model, and holds on any processor: see `projection`."""
    recipe = (VERSION, VECTOR_MODEL, DIMENSIONS, WHITENING, HALF_WEIGHT_RANK, sorted(STOP_WORDS))
    return hashlib.sha256(ascii(recipe).encode()).hexdigest()[:16]


def static_vectors(texts: Sequence[str]) -> NDArray[np.float64]:
    """Return each text's vector at unit length, or zeros if it has only stop words."""
    table, sums = load_table()["table"], np.zeros((len(texts), DIMENSIONS))
    for row, text in zip(sums, texts, strict=True):
        tokens = list(chain.from_iterable(map(_tokens, text.split())))
        for start in range(0, len(tokens), TOKENS_AT_ONCE):
            row += table.take(tokens[start : start + TOKENS_AT_ONCE], axis=0).sum(axis=0, dtype=np.int32)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1))


def query_vector(text: str) -> NDArray[np.float64]:
    """Return the encoder's own vector for a text, in the space of the static ones. It finds more than a sum would."""
    vector = sentence_encoder().sentence_vectors([encodable(text)])[0] @ load_table()["projection"]
    return np.asarray(vector / np.linalg.norm(vector))


@once
def load_table() -> Arrays:
    """Return the `table` and its `projection`. The table is of integers, so that a sum does not depend on its order."""
    model = sentence_encoder()
    try:
        return cached_arrays(f"models/word-vectors-{vectors_fingerprint()}", lambda: _make_table(model))
    except ResourceError:  # the cache is read-only, as in a container, or the entry is damaged
        return _make_table(model)


@once
def sentence_encoder() -> "Model":
    from entails.encoder.model import load_model  # opening an index needs only the fingerprint

    return load_model(Spec(VECTOR_MODEL, "tokens"))


def projection(sample: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the matrix that keeps the principal components of some vectors.

    Rounding can flip the components or mix them. So they are turned to the basis that is nearest to the first axes,
    and a table that is made on another processor fits the vectors that were stored on this one.
    """
    variances, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
    variances, axes = variances[-DIMENSIONS:], axes[:, -DIMENSIONS:]
    left, _, right = np.linalg.svd(axes[:DIMENSIONS].T)
    return np.asarray(axes / variances**WHITENING @ left @ right)


@cache_words
def _tokens(word: str) -> tuple[int, ...]:
    return tuple(sentence_encoder().tokenizer.encode(encodable(word), add_special_tokens=False).ids)


class _Alone(NamedTuple):
    """A token as a whole input. No text gives that for a piece such as "##ing"."""

    ids: tuple[int, int, int]
    type_ids: tuple[int, int, int] = (0, 0, 0)

    def __len__(self) -> int:
        return len(self.ids)


def _make_table(model: "Model") -> Arrays:
    tokenizer = model.tokenizer
    tokens = [tokenizer.id_to_token(n) or "" for n in range(tokenizer.get_vocab_size())]
    first, last = tokenizer.encode("").ids
    vectors: list[NDArray[np.float32]] = []
    with progress.task("Compiling the word vectors", len(tokens)) as advance:
        for start in range(0, len(tokens), TOKENS_AT_ONCE):
            inputs = [_Alone((first, n, last)) for n in range(len(tokens))[start : start + TOKENS_AT_ONCE]]
            vectors += [output[1].copy() for output in model.run(cast("list[Encoding]", inputs))]
            advance(len(inputs))
    is_word = np.array([any(map(str.isalnum, t)) and not t.startswith("[") and t not in STOP_WORDS for t in tokens])
    # After its single characters, the vocabulary is in order of frequency.
    ranks = np.maximum(np.arange(len(tokens)) - tokens.index("the") + 1, 1)
    encoded = np.array(vectors, np.float64)
    sample = encoded[is_word & np.array([token.isascii() for token in tokens])]
    table = (encoded - sample.mean(axis=0)) @ (matrix := projection(sample))
    table *= (is_word * ranks / (ranks + HALF_WEIGHT_RANK))[:, None]
    table *= np.iinfo(np.int16).max / abs(table).max()
    return {"table": np.rint(table).astype(np.int16), "projection": matrix}
