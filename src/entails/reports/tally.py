"""Divide a stream of results into its cases, and count them, in constant memory."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeVar, cast

from entails.readers.records import BadCase
from entails.reports.phrases import counted
from entails.results import SEVERITY, CaseResult, Novelty, Result

OfCase = TypeVar("OfCase", bound=Result | BadCase)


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


def by_case(items: Iterable[OfCase]) -> Iterator[Iterator[OfCase]]:
    """Yield the items of each case in turn."""
    return (group for _, group in groupby(items, CaseCounter()))


def summed_up(items: Iterable[Result | BadCase]) -> Iterator[CaseResult | BadCase]:
    """Yield one record for each case."""
    for first, *rest in by_case(items):
        yield first if isinstance(first, BadCase) else CaseResult.of([first, *cast(list[Result], rest)])


Item = TypeVar("Item", bound=Result | Novelty | BadCase)

# From best to worst. A case that has only skipped sentences is empty.
_SEVERITY = ("empty", *SEVERITY[1:], "error")


class Tally:
    """Counts claims by verdict, or sentences by status, and cases by the worst verdict in each."""

    def __init__(self, items: Iterable[Result | Novelty | BadCase] = ()) -> None:
        self.outcomes: Counter[str] = Counter()
        self.cases: Counter[str] = Counter()
        self.unknown: Counter[tuple[str, bool]] = Counter()
        """What no baseline has as a failure, by outcome and by whether it is miscited."""
        self.known_empty = self.miscited = self.citations_unchecked = 0
        self._is_known_empty = False
        self.first_error: BadCase | None = None
        self.changed: set[str] = set()
        """The quoted documents of an index whose files have changed or gone."""
        self._case_of = CaseCounter()
        self._case = 0
        self._worst = "empty"
        for item in items:
            self.add(item)

    def add(self, item: Result | Novelty | BadCase) -> None:
        """Count one item. Those of a case must come together."""
        if not isinstance(item, BadCase):
            quotes = item.evidence + (item.near_misses if isinstance(item, Result) else ())
            self.changed.update(quote.document for quote in quotes if quote.changed)
        if isinstance(item, Novelty):
            self.outcomes[item.status] += 1
            self.unknown[item.status, False] += 1
        elif isinstance(item, BadCase):
            self.first_error = self.first_error or item
            self._rank_case(item, "error")
        else:
            self.outcomes[item.verdict] += 1
            self.unknown[item.verdict, item.miscited] += item.baseline != "known"
            self.miscited += item.miscited
            self.citations_unchecked += not item.citations_checked
            self._rank_case(item, "empty" if item.verdict == "skipped" else item.verdict)

    def watch(self, items: Iterable[Item]) -> Iterator[Item]:
        """Pass the items on, counting each."""
        for item in items:
            self.add(item)
            yield item

    def unchecked(self) -> str | None:
        """Say how many cases could not be checked, and why the first could not."""
        if (bad := self.first_error) is None:
            return None
        share = f"{self.cases['error']:,} of {counted(self.cases.total(), 'case')}"
        return f"{share} could not be checked, starting with case {bad.case}: {bad.error}"

    def _rank_case(self, item: Result | BadCase, outcome: str) -> None:
        case = self._case_of(item)
        if case == self._case:
            self.cases[self._worst] -= 1
            self.known_empty -= self._is_known_empty
            outcome = max(outcome, self._worst, key=_SEVERITY.index)
        self.cases[outcome] += 1
        self._is_known_empty = outcome == "empty" and isinstance(item, Result) and item.baseline == "known"
        self.known_empty += self._is_known_empty
        self._case, self._worst = case, outcome
