"""CSV, TSV and xlsx files as sources."""

from collections import Counter
from collections.abc import Sequence

from entails.readers.builder import DocumentBuilder, Piece, Report, report_unread
from entails.readers.grids import (
    NO_SEPARATOR,
    SEPARATORS,
    GridRow,
    delimited_rows,
    sheet_rows,
    top_rows,
    unfenced,
)
from entails.readers.linearise import add_rows
from entails.readers.table_figures import with_decimal_points
from entails.text.document import Document


def delimited_document(text: str, name: str) -> Document:
    builder, text = DocumentBuilder(), unfenced(text)
    separator = max((NO_SEPARATOR, *SEPARATORS), key=lambda separator: _regularity(top_rows(text, separator)))
    rows = delimited_rows(text, name, separator)
    if separator in ";\t":
        with_decimal_points([row.cells for row in rows])
    add_rows(builder, rows, headed=True)
    return builder.build(name)


def workbook_document(data: bytes, name: str, report: Report) -> Document:
    builder, unread = DocumentBuilder(), Counter[str]()
    sheets = sheet_rows(data, name, unread)
    report_unread(unread, name, report)
    for title, rows in sheets.items():
        if len(sheets) > 1:
            builder.add([Piece(title, rows[0].line)], "heading", 1)
        add_rows(builder, rows, headed=True)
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
