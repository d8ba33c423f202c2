"""Results and flat records as tables: aligned text, and CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import tee
from typing import Any, get_args

from entails.readers.records import BadCase
from entails.reports.jsonl import json_lines, to_json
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


Layout = Callable[[Iterable[Any]], Iterator[str]]


def aligned(rows: Sequence[Sequence[object]], *, left: int = 1) -> Iterator[str]:
    r"""Yield the lines of a table whose first `left` columns are words and whose others are numbers.

    >>> list(aligned([["task", "pairs"], ["IE", 8]]))
    ['task  pairs\n', 'IE        8\n']
    """
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell.ljust(widths[n]) if n < left else cell.rjust(widths[n]) for n, cell in enumerate(row))
        yield "  ".join(padded).rstrip() + "\n"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def record_table(records: Iterable[Any]) -> Iterator[str]:
    """Lay out dataclass records under their field names."""
    rows = [asdict(record) for record in records]
    if rows:
        shown = [
            [f"{v:.3f}" if isinstance(v, float) else "–" if v is None else v for v in row.values()] for row in rows
        ]
        yield from aligned([list(rows[0]), *shown], left=sum(isinstance(value, str) for value in rows[0].values()))


def record_blocks(records: Iterable[Any]) -> Iterator[str]:
    """Lay out records that hold sentences: a line for each field, and a blank line after."""
    for record in records:
        yield "".join(aligned([(name, value) for name, value in to_json(record).items()], left=2)) + "\n"


def record_lines(records: Iterable[Any], output_format: str, layout: Layout = record_table) -> Iterator[str]:
    """Yield dataclass records as JSON lines, as CSV, or as text in `layout`."""
    writers: dict[str, Layout] = {"jsonl": json_lines, "csv": _csv, "text": layout}
    return writers[output_format](records)


def _csv(records: Iterable[Any]) -> Iterator[str]:
    for number, record in enumerate(records):
        row = to_json(asdict(record))
        yield (csv_line(row) if number == 0 else "") + csv_line(row.values())
