"""The default method: match a word's vector in its passage against its senses'. `fitting/senses` makes its weights."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from entails.senses.choices import Choices
from entails.senses.vectors import Vectors, encode, passages
from entails.wordnet.ragged import Floats, bounds_of

FILE = Path(__file__).with_name("weights.safetensors")


class Weights:
    """A small network that turns a word's encoder vectors into a query, and a vector and a prior for each sense."""

    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self._tensors = tensors
        self.keys = tensors["keys"]
        self._first, self._second = (tensors[name] * tensors[f"{name}_scales"] for name in ("first", "second"))

    def queries(self, vectors: Vectors) -> Vectors:
        """Return a query of unit length for each row: a linear map of it, plus one hidden layer."""
        tensors, width = self._tensors, len(self._second)
        both = (vectors - tensors["mean"]) / tensors["deviation"] @ self._first.T + tensors["bias"]
        queries: Vectors = both[:, :width] + np.maximum(both[:, width:], 0) @ self._second.T
        queries /= np.linalg.norm(queries, axis=1, keepdims=True)
        return queries

    def logits(self, queries: Vectors, keys: Iterable[bytes]) -> Floats:
        """Return how well query n fits sense key n. A key that WordNet 3.0 lacks gets 0."""
        tensors, digests = self._tensors, key_digests(keys)
        places = np.minimum(self.keys.searchsorted(digests), len(self.keys) - 1)
        rows = tensors["rows"][places]
        packed = tensors["senses"][rows]  # two signed 4-bit values in each byte
        senses = np.hstack((packed >> 4, packed << 4 >> 4))
        fits = np.einsum("nd,nd->n", queries, senses) * tensors["senses_scales"][rows, 0]
        return np.where(self.keys[places] == digests, fits + tensors["priors"][places], 0).astype(np.float64)


def key_digests(keys: Iterable[bytes]) -> NDArray[np.uint64]:
    """Senses are stored by a digest of their key, since offsets differ between builds of WordNet 3.0."""
    return np.frombuffer(b"".join(hashlib.blake2b(key, digest_size=8).digest() for key in keys), "<u8")


@cache
def load_weights() -> Weights:
    """Return the weights that come with entails."""
    return Weights(load_file(FILE))


PASSAGES_AT_ONCE = 256  # their token vectors are all held at once


def score(choices: Choices) -> Floats:
    """Return the probability of each candidate. A word's candidates sum to 1."""
    every = [passage for text in choices.texts for passage in passages(text)]
    bounds = bounds_of(len(passage.spans) for passage in every)
    logits = np.zeros(len(choices.senses))
    for start in range(0, len(every), PASSAGES_AT_ONCE):
        batch, weights = every[start : start + PASSAGES_AT_ONCE], load_weights()
        first, last = bounds[start], bounds[start + len(batch)]
        own = slice(choices.bounds[first], choices.bounds[last])
        queries = weights.queries(encode(batch))[choices.owners[own] - first]
        logits[own] = weights.logits(queries, choices.wordnet.arrays["sense_keys"][choices.senses[own]].tolist())
    odds = np.exp(logits)
    return odds / np.bincount(choices.owners, odds)[choices.owners]
