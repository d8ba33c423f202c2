"""The parts of a table, whatever format it came from: its titles, its header, its groups of rows and its notes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Literal

from entails.readers.grids import LONGEST_NAME, TOP_ROWS, GridRow
from entails.readers.table_figures import SIGN, stated_measure
from entails.text.layout import BOX

Kind = Literal["blank", "year", "date", "figure", "text", "prose"]

_MOST_HEADER_ROWS = 5
_KINDS: dict[Kind, re.Pattern[str]] = {
    "blank": re.compile(rf"[-–—]*|n/?a|{SIGN.pattern}", re.IGNORECASE),
    "year": re.compile(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)?"),
    "date": re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}"),
    "figure": re.compile(
        r"(?!\W*000s?$)(?:[-−+(<>~ ]*\d[\d.,:/%± ()-]*|[-−( ]*[$€£¥][-( ]*\d[\d.,]*\w{0,2}\)?|\d+\.\d+ ?[a-z]+)"
    ),
}
_USUAL_NAME = re.compile(
    r"(?:\w+ )?(?:value|description|definition|meaning|detail|note|answer|status|role|price|cost|fee|amount|total|date"
    r"|limit|count|quantity|rate|score|result|year)s?(?: \(.{1,12}\))?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(?:sub-?|grand )?total\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Table:
    titles: Sequence[GridRow]
    header: Sequence[GridRow]
    body: Sequence[GridRow]
    notes: Sequence[GridRow]

    def names(self) -> list[str]:
        """Return each column's name: the header cells above it, from the top."""
        layers = [_spread(row, below) for row, below in zip(self.header, [*self.header[1:], None], strict=False)]
        columns = range(max((row.extent for row in self.header), default=0))
        parts = ((layer[column] for layer in layers if column < len(layer)) for column in columns)
        return [" ".join(" ".join(dict.fromkeys(column)).split()) for column in parts]

    def grouped(self) -> Iterator[tuple[GridRow, tuple[str, ...] | None]]:
        """Yield each row of the body with the labels of the groups that it is in, or with None if it is a label."""
        headers = [row.cells for row in self.header]
        body = _with_keys_repeated([row for row in self.body if row.cells not in headers])
        labels = self._labels(body)
        groups: tuple[str, ...] = ()
        opened: list[str] = []
        indents: dict[str, int] = {}
        has_totals = False
        for number, row in enumerate(body):
            if number and row.indent < body[number - 1].indent and not _TOTAL.fullmatch(row.cells[0]):
                groups = tuple(label for label in groups if indents[label] < row.indent)
            if number in labels:
                opened.append(row.text[:LONGEST_NAME].rstrip(": "))
                indents[opened[-1]] = row.indent
                yield row, None
                continue
            if opened:  # so many labels in a row take the place of as many inner ones, unless they are set further in
                outer = groups if groups and indents[opened[0]] > indents[groups[-1]] else groups[: -len(opened)]
                groups, opened = (*outer, *opened)[-_MOST_HEADER_ROWS:], []
            if not (groups and _TOTAL.match(row.cells[0])):
                yield row, groups
                continue
            # A total ends its group. "Total assets" names what it sums, and a first total in the last row sums it all.
            is_own = _TOTAL.fullmatch(row.cells[0]) and (has_totals or row is not body[-1] or len(labels) == 1)
            yield row, groups if is_own else groups[:-1]
            groups, has_totals = groups[:-1], True

    def _labels(self, body: Sequence[GridRow]) -> set[int]:
        """A row with one cell is a label, unless it may be a record whose other values are missing."""
        lone = [number for number, row in enumerate(body) if row.filled == 1 and _is_words(row.text)]
        if len(lone) == len(body):
            return set()
        first = [number for number in lone if body[number].cells[0]]
        labels = {n for n in first if body[n].is_header or body[n].text.endswith(":")}
        labels |= {number for number in lone if body[number].spans and (body[number].cells[0] or number == 0)}
        is_statement = bool(self.header) and not self.names()[0]
        is_sectioned = first[:1] == [0] and 1 < len(first) <= len(body) / 3
        if (is_statement or is_sectioned) and "figure" in _column_kinds(body).values():
            labels.update(first)
        return labels


def find_tables(rows: Sequence[GridRow], *, headed: bool) -> Iterator[Table]:
    """Yield the tables that rows make up. `headed` says that the format usually has a header and cannot mark one."""
    if margin := min((row.start for row in rows), default=0):
        rows = [row.without(margin) for row in rows]
    starts = [0, *filter(None, (_next_table(rows, number) for number in range(2, len(rows) - 1))), len(rows)]
    for start, end in pairwise(starts):
        if part := rows[start:end]:
            top = _count_titles(part[:TOP_ROWS], headed)
            body = top + _count_header_rows(part[top : top + TOP_ROWS], headed)
            notes = len(list(takewhile(_is_note, reversed(part[body + 1 :])))) if part[top].extent > 1 else 0
            header, rest = _without_label(part[top:body], part[body : len(part) - notes])
            yield Table(part[:top], header, rest, part[len(part) - notes :])


@lru_cache(4096)
def kind_of_cell(cell: str) -> Kind:
    """Say what a cell holds. Only text, years and dates can name a column.

    >>> [kind_of_cell(cell) for cell in ("—", "2023", "(1,067)", "£000", "It is late again.")]
    ['blank', 'year', 'figure', 'text', 'prose']
    """
    if len(cell) > LONGEST_NAME or (cell.endswith(".") and cell.count(" ") > 2) or BOX.search(cell):
        return "prose"
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(cell)), "text")


def _is_words(cell: str) -> bool:
    return kind_of_cell(cell) in ("text", "prose", "year")


def _is_note(row: GridRow) -> bool:
    return row.filled == 1 and bool(row.cells[0]) and (" " in row.text or bool(row.spans))


def _column_kinds(rows: Sequence[GridRow]) -> dict[int, Kind]:
    """Return what each column mostly holds."""
    counts = Counter((column, kind_of_cell(cell)) for row in rows[:TOP_ROWS] for column, cell in enumerate(row.cells))
    return {column: kind for (column, kind), _ in reversed(counts.most_common()) if kind != "blank"}


def _could_be_names(row: GridRow, below: dict[int, Kind]) -> bool:
    """A year or a date is a name where it stands over something else."""
    return all(
        kind in ("blank", "text") or (kind in ("year", "date") and below.get(column) != kind)
        for column, kind in enumerate(map(kind_of_cell, row.cells))
    )


def _names_over_figures(row: GridRow, below: dict[int, Kind]) -> int:
    return sum(
        below.get(column) == "figure" and (kind_of_cell(cell) in ("text", "year", "date") or bool(SIGN.fullmatch(cell)))
        for column, cell in enumerate(_spread(row, None))
    )


def _count_titles(rows: Sequence[GridRow], headed: bool) -> int:
    """Count the rows above the header: titles of one cell, and short rows such as "Exported on | 3 May"."""
    if all(row.filled == 1 for row in rows):
        return 0
    titles = len(list(takewhile(lambda row: row.filled == 1 and row.cells[0], rows)))
    usual = Counter(row.extent for row in rows if row.filled > 1).most_common(1)[0][0]
    short = len(list(takewhile(lambda row: row.filled == row.extent < usual, rows[titles:]))) + titles
    if short == titles or any(row.is_header and row.filled > 1 for row in rows[:short]):
        return titles
    # "Site | Drug" above " | Patients | Deaths" is the top of the header.
    is_upper = not rows[short].cells[0] and not rows[short].after_gap and rows[short - 1].filled > 1
    short -= is_upper and not rows[short - 1].cells[0].endswith(":")
    return short if _count_header_rows(rows[short:], headed) else titles


def _count_header_rows(rows: Sequence[GridRow], headed: bool) -> int:
    if len(rows) < 2 or not _is_header(rows[0], rows[1:], headed):
        return 0
    most = min(_MOST_HEADER_ROWS, len(rows) - 1)
    return next((n for n in range(1, most) if not _continues_header(rows[n - 1], rows[n], rows[n + 1 :])), most)


def _is_header(row: GridRow, rest: Sequence[GridRow], headed: bool) -> bool:
    below = _column_kinds(rest)
    are_names = _could_be_names(row, below)
    is_pair = row.filled == 2 and all(other.filled <= 2 for other in rest)
    if BOX.search(row.text):
        return False
    if row.is_header and (are_names or not all(other.is_header for other in rest)):
        return are_names or not is_pair or kind_of_cell(row.cells[row.extent - 1]) != "figure"
    if row.cells[0].endswith(":") and not row.text.endswith(":"):  # a form: "Name: | Ann | Date: | 3 May"
        return False
    if not are_names:
        return headed and (bool(_names_over_figures(row, below)) or (not row.cells[0] and below.get(0) == "text"))
    if all(other.filled == 1 for other in (row, *rest)):
        return headed
    if not is_pair or not row.cells[0]:
        return True
    # Two unmarked columns are as often keys and values, whose values are of all kinds, as a table with a header.
    name = "".join(row.cells[1:])
    kinds = Counter(kind for other in rest if (kind := kind_of_cell("".join(other.cells[1:]))) != "blank")
    kind, count = kinds.most_common(1)[0] if kinds else ("blank", 0)
    is_uniform = count >= 0.8 * kinds.total() and (headed or (count > 3 and kind == "figure"))
    return is_uniform or bool(_USUAL_NAME.fullmatch(name) or stated_measure(name))


def _continues_header(above: GridRow, row: GridRow, rest: Sequence[GridRow]) -> bool:
    if row.filled == 1 and row.cells[0]:
        return bool(stated_measure(row.text)) and not stated_measure(row.text).rest
    below = _column_kinds(rest)
    parts = [row.cells[column : column + width] for column, width in above.spans.items()]
    divides = any(sum(kind_of_cell(cell) != "blank" for cell in part) > 1 for part in parts)
    is_marked = row.is_header and not all(other.is_header for other in rest)
    if not _could_be_names(row, below):
        return is_marked and divides
    tops = _spread(above, None) + [""] * len(row.cells)
    filled = [column for column, cell in enumerate(row.cells) if cell]
    widths = Counter(tops)
    if is_marked or (divides and all(row.cells[n] == tops[n] or widths[tops[n]] > 1 for n in filled)):
        return True
    is_needed = divides or any(not tops[n] or tops[n] == tops[n - 1] for n in filled if n)
    return bool(_names_over_figures(row, below)) and (is_needed or row.cells[0] in ("", tops[0]))


def _without_label(header: Sequence[GridRow], body: Sequence[GridRow]) -> tuple[Sequence[GridRow], Sequence[GridRow]]:
    """Move the first group's label out of the header's corner: "ASSETS | 2023", with "LIABILITIES" further down."""
    if header and header[-1].filled > 1 and not header[-1].text.endswith(":"):
        corner, *names = header[-1].cells
        is_like_labels = corner.isupper() and any(row.filled == 1 and row.cells[0].isupper() for row in body)
        if (corner.endswith(":") or is_like_labels) and all(any(map(str.isdigit, name)) for name in names if name):
            label = GridRow(header[-1].line, [corner], is_header=True)
            return [*header[:-1], header[-1]._replace(cells=["", *names])], [label, *body]
    return header, body


def _next_table(rows: Sequence[GridRow], number: int) -> int | None:
    """If a row is the header of a further table, as in a sheet with several, return where its titles start."""
    row, start = rows[number], number
    if row.filled == 1 and row.cells[0]:
        return None
    is_set_off = row.is_header or not row.cells[0] or (row.after_gap and not rows[number + 1].after_gap)
    if not (is_set_off or rows[number - 1].filled == 1) or "figure" in map(kind_of_cell, row.cells):
        return None
    while start > max(1, number - _MOST_HEADER_ROWS) and rows[start - 1].filled == 1 and rows[start - 1].cells[0]:
        start -= 1
    below, last = _column_kinds(rows[number + 1 : number + 4]), rows[start - 1]
    if not _could_be_names(row, below) or "figure" not in map(kind_of_cell, last.cells):
        return None
    is_titled = start < number and any(other.after_gap for other in rows[start:number])
    needed = 1 if is_titled or row.is_header or (row.after_gap and row.extent != last.extent) else 2
    return start if (is_set_off or is_titled) and _names_over_figures(row, below) >= needed else None


def _spread(row: GridRow, below: GridRow | None) -> list[str]:
    """Return the header cell over each column. CSV loses merges: there "2023" is followed by blanks that it covers."""
    cells = [cell[:LONGEST_NAME] for cell in row.cells]
    cells += [""] * (max(row.extent, below.extent if below else 0) - len(cells))
    for column, width in row.spans.items():
        cells[column : column + width] = [cells[column]] * width
    if below and not row.spans:
        under = [*_spread(below, None), *[""] * len(cells)]
        heads = [column for column, cell in enumerate(cells) if column and cell and under[column]]
        if all(under[column + 1] and not cells[column + 1] for column in heads):
            for column in range(2, len(cells)):
                cells[column] = cells[column] or (cells[column - 1] if under[column] and under[column - 1] else "")
    return cells


def _with_keys_repeated(rows: list[GridRow]) -> list[GridRow]:
    """Fill in a first column that names each key once, as a pivot table does, or merged cells saved as CSV."""
    blank = {number for number, row in enumerate(rows) if not row.cells[0]}
    if not blank or 0 in blank or not all(_is_words("".join(rows[number].cells[1:2])) for number in blank):
        return rows
    keys = [row.cells[0] for row in rows if row.cells[0]]
    runs = sum(number - 1 not in blank for number in blank)
    if runs < max(2, len(keys) / 2) or len(set(keys)) < len(keys):
        return rows
    filled, key = [], ""
    for row in rows:
        key = row.cells[0][:LONGEST_NAME] or ("" if _TOTAL.match(row.text) and row is rows[-1] else key)
        filled.append(row if row.cells[0] else row._replace(cells=[key, *row.cells[1:]]))
    return filled
