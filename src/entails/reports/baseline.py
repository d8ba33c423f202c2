"""Compare a run with an earlier one, so that only new failures fail the gate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from entails.errors import InputError
from entails.readers.files import open_input, place
from entails.readers.json_records import json_records
from entails.readers.records import BadCase
from entails.reports.gate import Gate
from entails.reports.phrases import counted
from entails.reports.tally import by_case
from entails.results import SEVERITY, Result
from entails.saving import StrPath

Failure = tuple[str | None, str | None]
"""A case and a claim's words, or None for those of an answer that makes no claim."""

_REASONS = {
    "new": "This failure is new since the baseline.",
    "known": "It failed in the baseline too.",
    "fixed": "It failed in the baseline, and is fixed.",
}


class Baseline:
    """The failures of an earlier run's JSONL, by the conditions of `gate`."""

    def __init__(self, path: StrPath, gate: Gate) -> None:
        self._gate = gate
        self._failed = Counter(_failures(path, gate))
        self._times: Counter[Failure] = Counter()
        self._cases: set[str | None] = set()

    def compare(self, results: Iterable[Result | BadCase]) -> Iterator[Result | BadCase]:
        """Pass the results on. One that fails, or that did, gets its `baseline` and a reason."""
        for case in by_case(results):
            opening = []
            for item in case:
                opening.append(item)
                if isinstance(item, BadCase) or item.verdict != "skipped":
                    is_empty = False
                    break
            else:
                is_empty = self._gate.fails_empty
            yield from (
                self._compared(item, is_empty) if isinstance(item, Result) else item for item in chain(opening, case)
            )

    def _compared(self, result: Result, is_empty: bool) -> Result:
        self._cases.add(result.case)
        key = (result.case, None if is_empty else _words(result.claim))
        if is_empty or self._gate.fails(result.verdict, result.miscited):
            # The same words may stand twice, as under two headings, and one failure excuses only one.
            self._times[key] = 1 if is_empty else self._times[key] + 1
            result = replace(result, baseline="known" if self._times[key] <= self._failed[key] else "new")
        elif key in self._failed:
            result = replace(result, baseline="fixed")
        return replace(result, reasons=(*result.reasons, _REASONS[result.baseline])) if result.baseline else result

    def changes(self) -> list[tuple[str, Failure]]:
        """Return what is `new`, and what is `fixed`: it passes now, or its case was checked and no longer says it."""
        new = [("new", key) for key in (self._times - self._failed).elements()]
        return new + [("fixed", key) for key in self._failed if key not in self._times and key[0] in self._cases]

    def summary(self) -> str:
        counts = Counter(state for state, _ in self.changes())
        new, known = counted(counts["new"], "new failure"), self._times.total() - counts["new"]
        return f"against the baseline: {new}, {known:,} known, {counts['fixed']:,} fixed"


def _failures(path: StrPath, gate: Gate) -> Iterator[Failure]:
    is_empty: dict[str | None, bool] = {}
    with open_input(path) as file:
        for line, record in json_records(file):
            try:
                for case, words, verdict, miscited in _claims(record):
                    is_empty[case] = is_empty.get(case, True) and verdict == "skipped"
                    if gate.fails(verdict, miscited):
                        yield case, words
            except (TypeError, KeyError, ValueError, AttributeError) as error:
                raise InputError(
                    f"{place(file.name, line)}: not a result; give a file that entails check --format jsonl wrote"
                ) from error
    yield from ((case, None) for case in is_empty if is_empty[case] and gate.fails_empty)


def _claims(record: Any) -> Iterator[tuple[str | None, str, str, bool]]:
    """A line is a result, a case with its results, or a bad case."""
    for result in () if record.get("error") else record.get("results", [record]):
        if result["verdict"] not in SEVERITY:
            raise ValueError
        miscited = any(citation["miscited"] for citation in result.get("citations", ()))
        case = result.get("case")
        yield None if case is None else str(case), _words(result["claim"]), result["verdict"], miscited


def _words(claim: str) -> str:
    return " ".join(claim.split())
