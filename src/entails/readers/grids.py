"""The cells of delimited text and of workbooks, before any row is taken for a header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from entails.errors import InputError, LimitError
from entails.readers import limits
from entails.readers.containers import Archive, damaged
from entails.readers.files import place
from entails.readers.number_formats import CellStyles, NumberFormat, cell_styles, column_number, number_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SEPARATORS = ("\t", ",", ";", "|")
NO_SEPARATOR = "\0"
"""For a table of one column, in which a comma is part of the text."""
TOP_ROWS = 30
"""How far down a header is looked for."""
# Names and merged cells are repeated in every row, so these bounds keep readings linear in the table's size.
LONGEST_NAME = 200
WIDEST_MERGE = 64

_EXCEL_HINT = re.compile(r'"?sep=."?[,;\t]*(?=[\r\n])')
_FENCE = re.compile(r"(\s*+)(`{3,}+|~{3,}+)\w*+[ \t]*+(?=[\r\n])")
_OBJECTS = {"xl/media/": "picture", "xl/embeddings/": "embedded document"}
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*><f\b[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")


class GridRow(NamedTuple):
    """A row that is not empty, with its cells stripped."""

    line: int
    cells: list[str]
    """By column. A cell that is merged across stands in its first column, and one merged down in each of its rows."""
    after_gap: bool = False
    is_header: bool = False
    """The format marks all its cells as headers, or sets them in bold."""
    spans: Mapping[int, int] = {}
    """The width of each cell that is merged across, by its column."""
    indent: int = 0
    """How far in its label is set, in levels, where the format shows that."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def start(self) -> int:
        """The first column that is filled."""
        return 0 if self.cells[0] else next(column for column, cell in enumerate(self.cells) if cell)

    @property
    def extent(self) -> int:
        """The number of columns up to the last that is filled."""
        last = next(column for column in reversed(range(len(self.cells))) if self.cells[column])
        return last + self.spans.get(last, 1)

    @property
    def text(self) -> str:
        return " | ".join(filter(None, self.cells))

    def without(self, margin: int) -> "GridRow":
        """Return the row without some empty columns on its left."""
        return self._replace(cells=self.cells[margin:], spans={n - margin: width for n, width in self.spans.items()})


def unfenced(text: str) -> str:
    r"""Blank out a Markdown fence around the whole text, as a table copied from a chat has. Lines keep their numbers.

    >>> unfenced("```csv\nclaim\nIt sank.\n```\n")
    '\nclaim\nIt sank.\n'
    """
    if opening := _FENCE.match(text):
        return opening[1] + text[opening.end() :].rstrip().removesuffix(opening[2])
    return text


def top_rows(text: str, separator: str) -> list[GridRow]:
    """Return the first rows as they would be with this separator, forgiving bad quotes."""
    return list(islice(_split(text[: limits.MIB], "", separator, strict=False), TOP_ROWS))


def delimited_rows(text: str, name: str, separator: str) -> list[GridRow]:
    """Split CSV or TSV. Many TSV files quote nothing, so there a quote that does not pair up is only a character."""
    if separator != "\t":
        return list(_split(text, name, separator))
    try:
        rows = list(_split(text, name, separator))
        if not any("\t" in cell and ("\n" in cell or "\r" in cell) for row in rows for cell in row.cells):
            return rows
    except InputError:
        pass
    return list(_split(text, name, separator, quote=None))


def _split(text: str, name: str, separator: str, *, strict: bool = True, quote: str | None = '"') -> Iterator[GridRow]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))
    hint = _EXCEL_HINT.match(text)
    stream = io.StringIO(text[hint.end() :] if hint else text, newline="")
    reader = csv.reader(stream, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict)
    line, after_gap = 1, False
    try:
        for cells in reader:
            if is_filled := any(stripped := list(map(str.strip, cells))):
                yield GridRow(line, stripped, after_gap)
            line, after_gap = reader.line_num + 1, not is_filled
    except csv.Error as error:
        raise InputError(
            f'{place(name, line)}: a quoted cell is not closed properly; put the whole cell in quotes and write "" '
            "for a quote inside it"
        ) from error


def sheet_rows(data: bytes, name: str, unread: Counter[str] | None = None) -> dict[str, list[GridRow]]:
    """Return the rows of each visible sheet that has any. A row's line is its number in the sheet.

    `unread` is given the counts of what is not in the rows.
    """
    archive = Archive(data, name)
    for part in archive.parts:
        _check_extent(content := archive.read(part), name)
        if unread is not None:
            unread.update(kind for folder, kind in _OBJECTS.items() if part.startswith(folder) and content)
            unread["uncalculated formula"] += len(_UNCALCULATED.findall(content)) if b"</f>" in content else 0
            unread["text frame"] += content.count(b"txBody>") // 2 if part.startswith("xl/drawings/") else 0
    styles = cell_styles(archive)
    try:
        sheets = dict(_visible_sheets(data, styles))
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in the Rust library is not an Exception
        raise damaged(name) from error
    return {title: rows for title, rows in sheets.items() if rows}


def _visible_sheets(data: bytes, styles: Mapping[str, CellStyles]) -> Iterator[tuple[str, list[GridRow]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                yield about.name, _rows_of(sheet, styles.get(about.name, {}))


def _rows_of(sheet: "CalamineSheet", styles: CellStyles) -> list[GridRow]:
    top, left = sheet.start or (0, 0)
    rows = {
        index: [_cell_text(cell, styles.get((index, column))) for column, cell in enumerate(cells, left)]
        for index, cells in enumerate(sheet.to_python(), top)
        if any(cell != "" for cell in cells)
    }
    spans: dict[int, dict[int, int]] = {}
    for (first, start), (last, end) in sheet.merged_cell_ranges:
        for index in _fill_down(rows, first, last, start - left):
            if end > start:
                spans.setdefault(index, {})[start - left] = min(end - start + 1, WIDEST_MERGE)
    return [
        GridRow(index + 1, cells, index - 1 not in rows, spans=spans.get(index, {}))
        for index, cells in rows.items()
        if any(cells)
    ]


def _fill_down(rows: dict[int, list[str]], first: int, last: int, column: int) -> Iterator[int]:
    """Put a merged cell in each row that it spans, and yield those rows."""
    if first not in rows or not 0 <= column < len(rows[first]) or not rows[first][column]:
        return
    yield first
    for index in range(first + 1, last + 1):
        if index not in rows or rows[index][column]:
            return
        rows[index][column] = rows[first][column][:LONGEST_NAME]
        yield index


def _check_extent(part: bytes, name: str) -> None:
    last_row, last_column = 0, b""
    for cell in _FILLED_CELL.finditer(part):
        last_row = max(last_row, int(cell[2]))
        if (len(cell[1]), cell[1]) > (len(last_column), last_column):
            last_column = cell[1]
    if last_row * column_number(last_column) > limits.MAX_SHEET_CELLS:
        raise LimitError(
            f"{name}: a sheet reaches to {last_column.decode()}{last_row}, over the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells; delete stray cells or split the sheet"
        )


def _cell_text(cell: object, style: NumberFormat | None) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return number_text(cell, style)
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell).strip()
