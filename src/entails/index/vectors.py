"""A sentence's vector in an index, and the search for those nearest to a text.

Vectors are bytes and their products are exact, so a score is the same in memory and on disk, and in any view.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from entails.encoder.static import DIMENSIONS, query_vector, static_vectors
from entails.index.bm25 import CONTEXT_CHARACTERS
from entails.index.passages import Passage
from entails.resources.cores import allowed_cores

Vectors = NDArray[np.int8]
Scores = NDArray[np.int32]

CONTEXT = 0.2  # the weight of a sentence's title, heading and lead-in
SCALE = 300  # a component is rarely above a third
AT_ONCE = 1024


def passage_vectors(passages: Sequence[Passage]) -> Vectors:
    """The sum is not scaled back to unit length, so a title that is beside the point costs its sentences nothing."""
    vectors = np.empty((len(passages), DIMENSIONS), np.int8)
    for start in range(0, len(passages), AT_ONCE):
        group = passages[start : start + AT_ONCE]
        contexts: dict[tuple[str, ...], int] = {}
        own = [contexts.setdefault((p.title, p.sentence.heading, p.sentence.lead_in), len(contexts)) for p in group]
        around = static_vectors([" ".join(part[-CONTEXT_CHARACTERS:] for part in parts) for parts in contexts])
        said = static_vectors([passage.sentence.text for passage in group])
        vectors[start : start + AT_ONCE] = _quantized(said + CONTEXT * around[own])
    return vectors


def closeness(text: str, parts: Sequence[Vectors]) -> Scores:
    """Return the product of a text's vector with each of the vectors in `parts`."""
    wanted = _quantized(query_vector(text))
    with ThreadPoolExecutor(allowed_cores()) as workers:
        products = workers.map(lambda part: np.einsum("ij,j->i", part, wanted, dtype=np.int32), parts)
        return np.concatenate([np.zeros(0, np.int32), *products])


def best(scores: Scores, limit: int) -> list[int]:
    """Return the places of the highest scores above zero, best first. Ties go to the earlier.

    >>> best(np.array([3, 0, 7, 3, 3]), 3), best(np.array([0, -1]), 3)
    ([2, 0, 3], [])
    """
    least = np.partition(scores, -limit)[-limit] if len(scores) > limit else 0
    places = np.flatnonzero(scores >= max(least, 1))
    return list(places[np.argsort(-scores[places], kind="stable")[:limit]].tolist())


def joined(ranges: Sequence[range]) -> NDArray[np.intp]:
    """Return the numbers of `ranges`, one after another."""
    return np.concatenate([np.arange(numbers.start, numbers.stop) for numbers in (range(0), *ranges)])


def _quantized(vectors: NDArray[np.float64]) -> Vectors:
    return np.rint(vectors * SCALE).clip(-127, 127).astype(np.int8)
