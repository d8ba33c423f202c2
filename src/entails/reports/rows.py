"""Flat records, such as stored pairs or lines of a score sheet, in each output format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from entails.reports.jsonl import json_lines, to_json
from entails.reports.phrases import printable
from entails.reports.tables import csv_line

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
