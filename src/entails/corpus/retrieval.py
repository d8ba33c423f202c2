"""Find the sentences that may bear on a claim, by their words and by their meaning."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from entails.corpus.methods import Query
from entails.encoder.model import load_model
from entails.encoder.spec import VECTOR_MODEL, Spec
from entails.index.sentences import SentenceIndex

BY_WORDS = 16
BY_MEANING = 4
BY_WORDS_ALONE = 24
SURROUNDINGS = 1.0
MOST_VECTORS = 1000
"""The most sentences that are searched by meaning. Embedding more would take longer than the check itself."""

_vectors: WeakKeyDictionary[SentenceIndex, NDArray[np.float32]] = WeakKeyDictionary()


def find_candidates(queries: Sequence[Query]) -> list[list[int]]:
    """Return the numbers of each query's candidate sentences. In a very small corpus, that is all of them."""
    found = [_by_words(query) for query in queries]
    searched = [
        n
        for n, query in enumerate(queries)
        if query.candidates is None and BY_WORDS + BY_MEANING < len(query.index.passages) <= MOST_VECTORS
    ]
    for n, nearest in zip(searched, _by_meaning([queries[n] for n in searched]), strict=True):
        found[n] += [number for number in nearest if number not in found[n]][:BY_MEANING]
    return found


def _by_words(query: Query) -> list[int]:
    if query.candidates is not None:
        return list(query.candidates)
    if (size := len(query.index.passages)) <= BY_WORDS + BY_MEANING:
        return list(range(size))
    limit = BY_WORDS if size <= MOST_VECTORS else BY_WORDS_ALONE
    return [number for number, _ in query.index.search(query.claim, limit, surroundings=SURROUNDINGS)]


def _by_meaning(queries: Sequence[Query]) -> list[list[int]]:
    if not queries:
        return []
    model = load_model(Spec(VECTOR_MODEL, "tokens"))
    fresh = [index for index in dict.fromkeys(query.index for query in queries) if index not in _vectors]
    texts = [query.claim for query in queries] + [p.sentence.text for index in fresh for p in index.passages]
    ends = np.cumsum([len(queries), *(len(index.passages) for index in fresh)])
    claims, *corpora = np.split(model.sentence_vectors(texts), ends[:-1])
    _vectors.update(zip(fresh, corpora, strict=True))
    return [
        np.argsort(-_vectors[query.index] @ claim, kind="stable")[: 2 * BY_MEANING].tolist()
        for query, claim in zip(queries, claims, strict=True)
    ]
