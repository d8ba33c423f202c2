"""Rows of unequal length, stored as one flat array and the bounds of its rows."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]


def bounds_of(lengths: Iterable[int] | Ints) -> Ints:
    """Return where each row starts, and where the last one ends.

    >>> bounds_of([2, 0, 1]).tolist()
    [0, 2, 2, 3]
    """
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.intp)
    return np.concatenate(([0], np.cumsum(sizes)))


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return the row and the value of each item of the ranges `start : start + length`.

    >>> [part.tolist() for part in spread(np.array([10, 20]), np.array([2, 1]))]
    [[0, 0, 1], [10, 11, 20]]
    """
    rows = np.repeat(np.arange(len(starts)), lengths)
    return rows, np.arange(len(rows)) + (starts - bounds_of(lengths)[:-1])[rows]


def select(bounds: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Return, for each item of the chosen rows, its place in `rows` and its place in the flat array."""
    starts = bounds[rows]
    return spread(starts, bounds[rows + 1] - starts)


def cross(bounds: Ints, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """Pair every item of row `left[n]` with every item of row `right[n]`. Return each pair's n and its two places."""
    owners, firsts = select(bounds, left)
    rows, seconds = select(bounds, right[owners])
    return owners[rows], firsts[rows], seconds
