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
        self._last: Result | BadCase | None = None

    def __call__(self, item: Result | BadCase) -> int:
        """Return the number of the case that `item` belongs to. Items must be given in order."""
        last, self._last = self._last, item
        if not (isinstance(last, Result) and isinstance(item, Result)) or item.opens_case or item.case != last.case:
            self._number += 1
        return self._number


def by_case(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Yield the items of each case in turn."""
    return (group for _, group in groupby(items, CaseCounter()))
