"""CSV, TSV and xlsx files as sources."""

from collections import Counter
from collections.abc import Sequence

from entails.readers.builder import DocumentBuilder, Piece, fold
from entails.readers.grids import (
    NO_SEPARATOR,
    SEPARATORS,
    TOP_ROWS,
    GridRow,
    delimited_rows,
    sheet_rows,
    top_rows,
    unfenced,
)
from entails.readers.readings import Cell, add_table, could_be_names
from entails.text.document import Document


def delimited_document(text: str, name: str) -> Document:
    builder, text = DocumentBuilder(), unfenced(text)
    separator = max((NO_SEPARATOR, *SEPARATORS), key=lambda separator: _regularity(top_rows(text, separator)))
    _add_grid(builder, delimited_rows(text, name, separator))
    return builder.build(name)


def workbook_document(data: bytes, name: str) -> Document:
    builder = DocumentBuilder()
    sheets = sheet_rows(data, name)
    for title, rows in sheets.items():
        if len(sheets) > 1:
            builder.add([Piece(title, rows[0].line)], "heading", 1)
        _add_grid(builder, rows)
    return builder.build(name)


def _regularity(rows: Sequence[GridRow]) -> tuple[int, int]:
    """The right separator splits the most rows into the same number of cells, and the first of them are names."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 0, 0
    width, count = widths.most_common(1)[0]
    first = next(row for row in rows if len(row.cells) == width)
    is_prose = any(cell.count(" ") > 2 and cell.endswith(".") for cell in first.cells) and count < len(rows)
    return (0, 0) if is_prose or 3 * count < len(rows) else (count, width)


def _add_grid(builder: DocumentBuilder, rows: Sequence[GridRow]) -> None:
    if not rows:
        return
    start = _table_start(rows[:TOP_ROWS])
    for row in rows[:start]:
        builder.add([Piece(" ".join(row.cells), row.line)])
    has_header = could_be_names(rows[start].cells) and not any(
        cell.endswith(".") and " " in cell for cell in rows[start].cells
    )
    table = [
        [Cell(fold(cell), row.line, is_header=has_header and not index) for cell in row.cells]
        for index, row in enumerate(rows[start:])
    ]
    add_table(builder, table)


def _table_start(rows: Sequence[GridRow]) -> int:
    """Pass over titles and notes, which fill fewer cells than a header, whose corner may be empty."""
    usual = Counter(row.filled for row in rows if row.filled > 1).most_common(1)
    width = usual[0][0] if usual else 1
    return next(index for index, row in enumerate(rows) if row.filled + (not row.cells[0]) >= width)
