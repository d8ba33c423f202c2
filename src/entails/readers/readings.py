"""How a table in a source is read: each row with the names of its columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat, takewhile

from entails.readers.builder import DocumentBuilder, Piece

# Names and merged cells are repeated in every row, so these bounds keep readings linear in the table's size.
_LONGEST_NAME = 200
_WIDEST_MERGE = 64
_MOST_HEADER_ROWS = 3
_LONGEST_CELL = 500
_FIGURE = re.compile(r"[-+($€£ ]*\d[\d.,:/% )-]*")
_YEAR = re.compile(r"(19|20)\d\d")
_USUAL_NAME = re.compile(
    r"(?:\w+ )?(?:value|description|definition|meaning|detail|note|answer|status|role|price|cost|fee|amount|total|date"
    r"|limit|count|quantity|rate|score|result|year)s?(?: \(.{1,12}\))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    line: int
    is_header: bool = False
    columns: int = 1
    rows: int = 1


def row_reading(names: Sequence[str], cells: Sequence[str]) -> str:
    """Join a row's cells, each after the name of its column.

    >>> row_reading(["Plan", "Price"], ["Team", "$25"])
    'Plan: Team; Price: $25'
    >>> row_reading([], ["Capacity", "300"])
    'Capacity: 300'
    """
    filled = [(name, cell) for name, cell in zip(chain(names, repeat("")), cells, strict=False) if cell]
    if len(filled) == 2 and not any(name for name, _ in filled):
        filled = [(filled[0][1], filled[1][1])]
    return "; ".join(f"{name[:_LONGEST_NAME].rstrip(':')}: {cell}" if name else cell for name, cell in filled)


def could_be_names(cells: Sequence[str]) -> bool:
    """Column names are short and are not figures, other than years."""
    return not any(
        len(cell) > _LONGEST_NAME or (_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell)) for cell in cells
    )


def add_table(builder: DocumentBuilder, rows: Sequence[Sequence[Cell]]) -> None:
    """Add a table's rows as blocks. The header is in the text, and is read only as part of each row."""
    grid = [row for row in _lay_out(rows) if any(cell.text for cell in row)]
    titles = len(list(takewhile(_is_title, grid[:-1])))
    for row in grid[:titles]:
        builder.add([Piece(row[0].text, row[0].line)])
    grid = grid[titles:]
    header = grid[: _count_header_rows(grid)]
    names = [_column_name(header, index) for index in range(max(map(len, header), default=0))]
    for row in header:
        builder.add(_pieces(_unmerged(row)), None)
    for row in grid[len(header) :]:
        _add_row(builder, [] if _is_title(row) else names, _unmerged(row))


def _lay_out(rows: Sequence[Sequence[Cell]]) -> Iterator[list[Cell]]:
    """Put a merged cell in each of the places that it covers."""
    above: dict[int, tuple[Cell, int]] = {}

    def carry_down(row: list[Cell], number: int, line: int) -> None:
        while len(row) in above and above[len(row)][1] > number:
            cell = above[len(row)][0]
            row.append(Cell(cell.text[:_LONGEST_NAME], line, cell.is_header))

    for number, cells in enumerate(rows):
        row: list[Cell] = []
        for cell in cells:
            carry_down(row, number, cell.line)
            for _ in range(min(cell.columns, _WIDEST_MERGE)):
                if cell.rows > 1 and len(row) < _WIDEST_MERGE:
                    above[len(row)] = (cell, number + cell.rows)
                row.append(cell)
        if cells:
            carry_down(row, number, cells[-1].line)
            yield row


def _is_title(row: Sequence[Cell]) -> bool:
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _unmerged(row: Sequence[Cell]) -> list[Cell]:
    return [Cell("", cell.line) if index and cell is row[index - 1] else cell for index, cell in enumerate(row)]


def _count_header_rows(grid: Sequence[Sequence[Cell]]) -> int:
    marked = len(list(takewhile(lambda row: all(cell.is_header or not cell.text for cell in row), grid)))
    if 0 < marked < len(grid):
        return marked if marked <= _MOST_HEADER_ROWS else 1
    if len(grid) < 2 or not could_be_names([cell.text for cell in grid[0]]):
        return 0
    if len(grid[0]) != 2:
        return 1
    # Two unmarked columns are as often keys and values as a table with a header.
    return int(not grid[0][0].is_header and bool(_USUAL_NAME.fullmatch(grid[0][1].text)))


def _column_name(header: Sequence[Sequence[Cell]], index: int) -> str:
    parts = (row[index].text[:_LONGEST_NAME] for row in header if index < len(row))
    return " ".join(dict.fromkeys(part for part in parts if part))


def _add_row(builder: DocumentBuilder, names: Sequence[str], row: Sequence[Cell]) -> None:
    """A row is one sentence, so a cell that holds whole paragraphs follows it as prose."""
    short = [cell if len(cell.text) <= _LONGEST_CELL else Cell("", cell.line) for cell in row]
    builder.add(_pieces(short), "row", reading=row_reading(names, [cell.text for cell in short]))
    for cell in row:
        if len(cell.text) > _LONGEST_CELL:
            builder.add([Piece(cell.text, cell.line)])


def _pieces(row: Sequence[Cell]) -> list[Piece]:
    return [Piece(" | ".join(cell.text for cell in row if cell.text), row[0].line)]
