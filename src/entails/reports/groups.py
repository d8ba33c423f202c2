"""Divide a stream of results into its cases, without waiting for a case to end."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from entails.corpus.results import Result
from entails.readers.records import BadCase

Item = TypeVar("Item", bound=Result | BadCase)


class CaseCounter:
    """Numbers the cases of a stream, in which neighbours may share an id."""

    def __init__(self) -> None:
        self._number = 0
        self._first: Result | BadCase | None = None

    def __call__(self, item: Result | BadCase) -> int:
        """Return the number of the case that `item` belongs to. Items must be given in order."""
        first = self._first
        continues = (
            isinstance(first, Result) and isinstance(item, Result) and item.case == first.case and item.id != first.id
        )
        if not continues:
            self._number += 1
            self._first = item
        return self._number


def by_case(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Yield the items of each case in turn."""
    return (group for _, group in groupby(items, CaseCounter()))
