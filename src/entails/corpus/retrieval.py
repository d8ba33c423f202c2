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
POOL = 20  # search by meaning fills the rest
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
        if query.candidates is None and POOL < len(query.index.passages) <= MOST_VECTORS
    ]
    for n, nearest in zip(searched, _by_meaning([queries[n] for n in searched]), strict=True):
        found[n] += [number for number in nearest if number not in found[n]][: POOL - len(found[n])]
    return [_with_best_document(query, numbers) for query, numbers in zip(queries, found, strict=True)]


def _with_best_document(query: Query, numbers: list[int]) -> list[int]:
    """Add the rest of the best match's document if it is short, so that it is read as it would be on its own."""
    if query.candidates is not None or not numbers:
        return numbers
    whole = query.index.documents[query.index.passages[numbers[0]].document]
    return list(dict.fromkeys([*numbers, *whole])) if len(whole) <= POOL else numbers


def _by_words(query: Query) -> list[int]:
    if query.candidates is not None:
        return list(query.candidates)
    if (size := len(query.index.passages)) <= POOL:
        return list(range(size))
    limit = BY_WORDS if size <= MOST_VECTORS else BY_WORDS_ALONE
    return [number for number, _ in query.index.search(query.claim, limit, surroundings=SURROUNDINGS)]


def _by_meaning(queries: Sequence[Query]) -> list[list[int]]:
    if not queries:
        return []
    model = load_model(Spec(VECTOR_MODEL, "tokens"))
    # The views of an index share its vectors, which are added as far as a view reaches.
    wanted: dict[SentenceIndex, int] = {}
    for query in queries:
        wanted[query.index.whole] = max(wanted.get(query.index.whole, 0), len(query.index.passages))
    known = {index: _vectors.get(index) for index in wanted}
    fresh = [index.passages[0 if (old := known[index]) is None else len(old) : size] for index, size in wanted.items()]
    texts = [query.claim for query in queries] + [passage.sentence.text for group in fresh for passage in group]
    claims, *added = np.split(model.sentence_vectors(texts), np.cumsum([len(queries), *map(len, fresh)])[:-1])
    vectors = {
        index: more if old is None else np.concatenate([old, more])
        for (index, old), more in zip(known.items(), added, strict=True)
    }
    _vectors.update(vectors)
    closeness = (vectors[q.index.whole][: len(q.index.passages)] @ c for q, c in zip(queries, claims, strict=True))
    return [np.argsort(-scores, kind="stable")[:POOL].tolist() for scores in closeness]
