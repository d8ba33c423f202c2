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
        if not self._continues(item):
            self._number += 1
            self._first = item
        return self._number

    def _continues(self, item: Result | BadCase) -> bool:
        first = self._first
        if not (isinstance(first, Result) and isinstance(item, Result) and item.case == first.case):
            return False
        return not item.id == first.id == "0"  # positions that start again mark another case of the same name


def by_case(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Yield the items of each case in turn."""
    return (group for _, group in groupby(items, CaseCounter()))
