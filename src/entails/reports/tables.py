"""Results as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import tee
from typing import Any, get_args

from entails.readers.records import BadCase
from entails.reports.jsonl import to_json
from entails.reports.phrases import CHANGED, cited, location, printable
from entails.reports.tally import by_case
from entails.results import SEVERITY, CaseResult, Evidence, Judgement, Novelty, Result, Verdict

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_GROUNDS = ("evidence_for", "evidence_against", "reasons")
_CLAIM_COLUMNS = ("id", "claim", "verdict", "support", *_GROUNDS, "closest")
_NOVELTY_COLUMNS = (
    "document",
    "start",
    "end",
    "line",
    "page",
    "text",
    "status",
    "support",
    *_GROUNDS,
    "news_share",
    "spans",
)


def claims_csv(results: Iterable[Result]) -> Iterator[str]:
    """Yield a row for each claim."""
    return _table((*_CLAIM_COLUMNS, "spans", "citations"), map(_record, results))


def cases_csv(results: Iterable[Result | BadCase]) -> Iterator[str]:
    """Yield a row for each claim of a batch, and for each bad case."""
    return _table(("case", *_CLAIM_COLUMNS, "error", "spans", "citations"), map(_record, results))


def per_case_csv(cases: Iterable[CaseResult | BadCase]) -> Iterator[str]:
    """Yield a row for each case, with the number of its claims that have each verdict."""

    def record(case: CaseResult | BadCase) -> dict[str, Any]:
        if isinstance(case, BadCase):
            return {"case": case.case, "error": case.error}
        counts = Counter(result.verdict for result in case.results)
        own = {"case": case.case, "verdict": case.verdict, "support": to_json(case.support)}
        return own | {name: counts[name] for name in SEVERITY} | {"miscited": sum(r.miscited for r in case.results)}

    return _table(("case", "verdict", "support", *get_args(Verdict), "miscited", "error"), map(record, cases))


def novelty_csv(sentences: Iterable[Novelty]) -> Iterator[str]:
    """Yield a row for each sentence of the new documents."""
    return _table(_NOVELTY_COLUMNS, map(_record, sentences))


def checklist_csv(results: Iterable[Result | BadCase]) -> Iterator[str]:
    """Yield a matrix of verdicts: a row for each document and a column for each claim. Unread documents come last."""
    claims: list[str] = []
    for number, group in enumerate(by_case(results)):
        items = list(group)
        row = [item for item in items if isinstance(item, Result)]
        if number == 0:
            claims = [result.claim for result in row]
            yield csv_line(["document", *claims])
        cells: list[str] = [result.verdict for result in row]
        yield csv_line([items[0].case, *(cells or ["error"] * len(claims))])


def pairs_csv(judgements: Iterable[Judgement | BadCase]) -> Iterator[str]:
    """Yield a row for each pair, with a column for each of the method's scores. A bad pair has the label `error`."""
    ahead, rows = tee(judgements)
    names = next((list(found.scores) for found in ahead if isinstance(found, Judgement)), [])
    del ahead  # or every row would be kept for it
    for number, row in enumerate(rows):
        found = Judgement(row.case, "error", {}, (row.error,)) if isinstance(row, BadCase) else row
        scores = to_json([found.scores.get(name) for name in names])
        if number == 0:
            yield csv_line(["id", "label", *names, "reasons"])
        yield csv_line([found.id, found.label, *scores, " ".join(found.reasons)])


LAYOUTS: Mapping[str, Callable[[Iterable[Any]], Iterator[str]]] = {
    "claims": claims_csv,
    "cases": cases_csv,
    "per_case": per_case_csv,
    "checklist": checklist_csv,
    "novelty": novelty_csv,
    "pair": pairs_csv,
    "pairs": pairs_csv,
}


def csv_line(cells: Iterable[object]) -> str:
    r"""Return one row. Text that a spreadsheet would run as a formula gets a leading apostrophe.

    >>> csv_line(["=1+1", "a, b", -0.5, None])
    '\'=1+1,"a, b",-0.5,\n'
    """
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(_inert(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _inert(text: str) -> str:
    text = printable(text)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _table(columns: Sequence[str], records: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    # The header waits for the first row, so that a run which cannot start prints nothing.
    header = csv_line(columns)
    for record in records:
        yield header + csv_line(record.get(column) for column in columns)
        header = ""
    if header:
        yield header


def _record(item: Result | Novelty | BadCase) -> dict[str, Any]:
    record: dict[str, Any] = to_json(item)
    if not isinstance(item, BadCase):
        record["evidence_for"] = _quotes(found for found in item.evidence if found.label == "entailment")
        record["evidence_against"] = _quotes(found for found in item.evidence if found.label == "contradiction")
        record["reasons"] = " ".join(item.reasons)
        record["spans"] = " | ".join(f"{span.label} {span.start}-{span.end}: {span.text}" for span in item.spans)
    if isinstance(item, Result):
        record["closest"] = _quotes(item.near_misses[:1])
        record["citations"] = " | ".join("miscited: " * c.miscited + cited(c) for c in item.citations)
    return record


def _quotes(evidence: Iterable[Evidence]) -> str:
    return " | ".join(f"{location(found)}: {found.text}{CHANGED if found.changed else ''}" for found in evidence)
