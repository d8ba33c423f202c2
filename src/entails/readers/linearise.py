"""How a table in a source is worded: each row as "Column: cell; Column: cell", under the table's caption."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from entails.readers.builder import DocumentBuilder, Piece, fold
from entails.readers.grids import LONGEST_NAME, TOP_ROWS, WIDEST_MERGE, GridRow
from entails.readers.table_figures import SIGN, Measure, currency_of, measured, signed, stated_measure
from entails.readers.table_model import Table, find_tables, kind_of_cell
from entails.text.document import BlockKind
from entails.text.layout import BOX, BULLET, MARKER, SENTENCE_END
from entails.text.words import stems

Above = Sequence[tuple[BlockKind, str]]
"""The blocks before a table, in order."""

_LONGEST_CELL = 500
_LONGEST_CAPTION = 400
_TICKS = dict.fromkeys("✓✔✅🗸", "yes") | dict.fromkeys("✗✘❌✕✖×", "no")
_TO_MEND = re.compile(
    rf"[−–\t\r\n{''.join(_TICKS)}]|\((?![a-z])|\0\)|-(?![^\0])|[$€£¥₹](?!\d)|%(?<!\d%)|\0[A-Z]{{3}}\0"
)
_GENERIC_NAME = re.compile(r"(?:value|detail|information|info|data|entry|content|answer|response)s?", re.IGNORECASE)
_NUMBERED_CAPTION = re.compile(r"(?:Table|Exhibit|Schedule) [A-Z]?[\dIVX]", re.IGNORECASE)
_LAST_SENTENCE = re.compile(r".*[a-z)][.!?] (?=[A-Z])", re.DOTALL)
_PERIOD = re.compile(r"(?:19|20)\d\d|\b(?:FY|Q|H)\d|^$")


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    """It may keep its line breaks."""
    line: int
    is_header: bool = False
    columns: int = 1
    rows: int = 1
    indent: int = 0


class Reading(NamedTuple):
    """A row of a table as it is read. A header row has no kind: it is read only as part of the others."""

    row: GridRow
    kind: BlockKind | None
    text: str
    caption: str = ""


def add_table(builder: DocumentBuilder, rows: Sequence[Sequence[Cell]], above: Above = ()) -> None:
    """Add a table whose merged cells are given once, as in HTML. Its caption is `above`, or the blocks before it."""
    add_rows(builder, list(placed(rows)), above=above)


def add_rows(builder: DocumentBuilder, rows: Sequence[GridRow], *, headed: bool = False, above: Above = ()) -> None:
    for row, kind, text, caption in read_table(
        rows, list(above or builder.above), headed=headed, longest=_LONGEST_CELL
    ):
        if kind == "row":
            builder.add([Piece(row.text, row.line)], kind, reading=text, caption=caption)
        else:
            builder.add([Piece(text, row.line)], kind, int(kind == "item"), caption=caption)


def placed(rows: Iterable[Sequence[Cell]]) -> Iterator[GridRow]:
    """Give each cell its column, and repeat one that is merged downwards."""
    above: dict[int, tuple[Cell, int]] = {}
    after_gap = False
    for number, cells in enumerate(rows):
        texts: list[str] = []
        spans: dict[int, int] = {}
        waiting = list(reversed(cells))
        while (is_carried := len(texts) in above and above[len(texts)][1] > number) or waiting:
            cell = above[len(texts)][0] if is_carried else waiting.pop()
            if cell.rows > 1 and not is_carried and len(texts) < WIDEST_MERGE:
                above[len(texts)] = cell, number + cell.rows
            if (width := min(cell.columns, WIDEST_MERGE)) > 1 and cell.text:
                spans[len(texts)] = width
            texts += [cell.text[:LONGEST_NAME] if is_carried else cell.text, *[""] * (width - 1)]
        own = [cell for cell in cells if cell.text]
        for part in _unstacked(texts) if own else ():
            yield GridRow(own[0].line, part, after_gap, all(cell.is_header for cell in own), spans, own[0].indent)
        after_gap = not own


def _unstacked(texts: list[str]) -> list[list[str]]:
    """Part a row whose cells hold one year's figures above another's into a row for each year."""
    lines = [[fold(line) for line in text.split("\n") if line.strip()] if "\n" in text else [text] for text in texts]
    stacks = [cell for cell in lines if len(cell) > 1 and not {"text", "prose"} & set(map(kind_of_cell, cell))]
    depth = len(stacks[0]) if len(stacks) > 1 and len(set(map(len, stacks))) == 1 else 1
    if not 1 < depth <= TOP_ROWS or not any(set(map(kind_of_cell, cell)) == {"year"} for cell in stacks):
        return [[" ".join(cell) for cell in lines]]
    return [[cell[n] if cell in stacks else " ".join(cell) for cell in lines] for n in range(depth)]


def read_table(
    rows: Sequence[GridRow], above: Above, *, headed: bool = False, longest: int | None = None
) -> Iterator[Reading]:
    """Word the rows. A cell of more than `longest` characters follows its row, as prose.

    >>> rows = [GridRow(1, ["", "2023"]), GridRow(2, ["Profit", "(1,067)"])]
    >>> list(read_table(rows, [("paragraph", "Results ($000)")]))[-1][1:]
    ('row', 'Profit; 2023: -$1,067 thousand', 'Results ($000)')
    """
    outer = _captions(above)
    headings = [text for kind, text in above if kind == "heading"][-1:] if above and above[-1][0] != "row" else []
    wording = None
    for table in find_tables(rows, headed=headed):
        titles = [
            Reading(row, "row" if row.filled > 1 else "paragraph", row_reading((), row.cells)) for row in table.titles
        ]
        yield from titles
        yield from (Reading(row, None, row.text) for row in table.header)
        if wording is None or titles:
            captions = [*outer, *(title.text for title in titles)]
        around = [*(row.text for row in table.notes), *headings, *captions]
        caption = ". ".join([*(text.rstrip(".:") for text in captions[:-1]), *captions[-1:]])[-_LONGEST_CAPTION:]
        wording = _Wording(table, around, None if titles else wording)
        for row, groups in table.grouped():
            if groups is None:
                yield Reading(row, "paragraph", row.text)
            else:
                yield from wording.read(row, groups, caption, longest)
        yield from (Reading(row, "paragraph", row.text) for row in table.notes)


def row_reading(names: Sequence[str], cells: Sequence[str]) -> str:
    """Join a row's cells, each after the name of its column.

    >>> row_reading(["Plan", "Price"], ["Team", "$25; monthly"])
    'Plan: Team; Price: $25, monthly'
    >>> row_reading([], ["Capacity", "300"]), row_reading([], ["☐", "Pets", "☒", "Parking"])
    ('Capacity: 300', '☐ Pets; ☒ Parking')
    """
    filled = [(name, cell) for name, cell in zip(chain(names, repeat("")), cells, strict=False) if cell]
    if not any(name for name, _ in filled):
        filled = _paired([cell for _, cell in filled])
    return "; ".join([(f"{name}: {cell}" if name else cell).replace("; ", ", ") for name, cell in filled])


def _paired(cells: list[str]) -> list[tuple[str, str]]:
    """In a row without column names, as a form has, find the cells that name their neighbours."""
    if cells and BOX.fullmatch(cells[0]):
        return [("", part) for part in re.sub(rf"({BOX.pattern})\0", r"\1 ", "\0".join(cells)).split("\0")]
    pairs: list[tuple[str, str]] = []
    for cell in cells:
        name, last = pairs[-1] if pairs else ("", "")
        if last and not name and (len(cells) == 2 or last.endswith(":") or BOX.fullmatch(cell)):
            pairs[-1] = last.rstrip(": "), cell
        else:
            pairs.append(("", cell))
    return pairs


def _captions(above: Above) -> list[str]:
    """Return the titles right above a table, or the sentence that introduces it. Other prose is not about its rows."""
    found: list[str] = []
    for kind, text in reversed(above):
        if kind != "paragraph" or not any(map(str.isalpha, text)):
            break
        if _NUMBERED_CAPTION.match(text) and len(text) <= _LONGEST_CAPTION:
            return [text, *found]
        last = text[before.end() :] if (before := _LAST_SENTENCE.match(text)) else text
        is_title = not SENTENCE_END.search(last[-8:]) and len(last) <= (LONGEST_NAME if found else _LONGEST_CAPTION)
        if is_title or re.search(r"\btable\b", last) or stated_measure(last[-LONGEST_NAME:]).scale:
            found.insert(0, last[-_LONGEST_CAPTION:])
        if not is_title or last != text:
            break
    return found


class _Wording:
    """Words the rows of one table."""

    def __init__(self, table: Table, around: Sequence[str], previous: "_Wording | None") -> None:
        self._top = [row for row in table.body[:TOP_ROWS] if row.filled > 1]
        self._names = [name.rstrip(":").replace(": ", " ") for name in table.names()]
        self._measures = [stated_measure(name) for name in self._names]
        statements = [stated_measure(text[-LONGEST_NAME:]) for text in around]
        self._measure: Measure = next(filter(None, reversed(statements)), previous._measure if previous else Measure())
        if self._names and self._measures[0] and "figure" not in map(kind_of_cell, self._column(0)):
            self._measure, self._names[0], self._measures[0] = self._measures[0], self._measures[0].rest, Measure()
        self._short_names = [measure.rest if measure else name for name, measure in self._named()]
        if previous and not any(self._short_names[1:]):  # a row of units in the middle of a table
            self._short_names = (previous._short_names + self._short_names)[: len(self._names)]
        if len(self._names) == 2 and _GENERIC_NAME.fullmatch(self._short_names[1]):
            self._names = self._short_names = ["", ""]
        self._lend_names()
        mended = [self._mended(row.cells) for row in self._top]
        forms = [Counter(map(_form, cells[1:])) for cells in mended]
        rows = reversed(list(zip(mended, forms, strict=True)))
        firsts = {column: (_form(cell), beside) for cells, beside in rows for column, cell in enumerate(cells) if cell}
        self._inherits = [n not in firsts or self._takes_measure(n, *firsts[n]) for n in range(len(self._names))]
        self._is_measured = bool(self._measure) or any(self._measures)
        columns = range(1, len(self._names)) if self._is_measured else ()
        self._signs = {n: _Signs.of([cells[n] for cells in mended if n < len(cells)]) for n in columns}

    def read(self, row: GridRow, groups: Sequence[str], caption: str, longest: int | None) -> Iterator[Reading]:
        cells, names, joined = row.cells, self._names, "\0".join(row.cells)
        if _TO_MEND.search(joined):
            cells = self._mended(cells)
        if row.spans:
            cells = self._repeated(cells, row)
        if self._is_measured or groups or cells[0][-1:] in (")", "]"):
            names, cells = self._with_measures(cells, groups)
        long = [n for n, cell in enumerate(cells) if len(cell) > longest] if longest and len(joined) > longest else []
        if not any(names) and (row.filled == 1 or _is_listed(row)):
            words = " ".join(cell for cell in row.cells if cell and not re.fullmatch(BULLET, cell))
            yield Reading(row, "paragraph" if row.filled == 1 else "item", words)
            return
        if long:
            row = row._replace(cells=[cell if n not in long else "" for n, cell in enumerate(row.cells)])
        text = row_reading(names, [cell if n not in long else "" for n, cell in enumerate(cells)] if long else cells)
        if groups:
            text = "; ".join([*(label.replace("; ", ", ") for label in groups), text])
        yield Reading(row, "row", text, caption)
        for column in long:
            lead = [caption, text[:LONGEST_NAME], *names[column : column + 1]]
            yield Reading(row, "paragraph", cells[column], "; ".join(filter(None, lead)) + ":")

    def _named(self) -> Iterator[tuple[str, Measure]]:
        return zip(self._names, self._measures, strict=True)

    def _column(self, column: int) -> list[str]:
        return [row.cells[column] for row in self._top if column < len(row.cells) and row.cells[column]]

    def _lend_names(self) -> None:
        """A name over a column of currency signs belongs to the figures beside them."""
        for column in range(len(self._names)):
            signs = self._column(column)
            if column and signs and all(map(SIGN.fullmatch, signs)) and not any(self._names[column + 1 : column + 2]):
                self._names[column + 1 : column + 2] = [self._names[column]]
                self._short_names[column + 1 : column + 2] = [self._short_names[column]]
                self._measures[column + 1 : column + 2] = [self._measures[column]]

    def _takes_measure(self, column: int, first: str, beside: Counter[str]) -> bool:
        """Say whether what is stated of the table, or of a row, holds for a column.

        A filing writes "$" and "%" only in the top row. `first` is the form of the column's top cell, and `beside`
        counts the forms in that row.
        """
        name, figures = self._short_names[column], beside["money"] + beside["share"] + beside["figure"]
        if all(kind_of_cell(cell) == "year" for cell in self._column(column)):
            return False
        if first == "share" and beside["share"] < figures:
            return False
        if _PERIOD.search(name):
            return True
        is_named = not set(stems(name)).isdisjoint(stems(self._measure.rest))
        is_beside_money = first != "money" and beside["money"]
        return not is_beside_money and (not self._measure or bool(self._measure.scale) or is_named or figures == 1)

    def _mended(self, cells: Sequence[str]) -> list[str]:
        """Join the parts of split figures, write signs first, and put ticks into words."""
        mended = list(map(fold, cells))
        filled = [column for column, cell in enumerate(mended) if cell]
        for left, right in pairwise(filled):
            shorter, longer = sorted(("".join(self._names[n : n + 1]) for n in (left, right)), key=len)
            if not left or not (longer.startswith(shorter) or mended[right].startswith(")")):
                continue
            if SIGN.fullmatch(mended[right]) and mended[right][0] in ")%" and mended[left][-1:] not in ("", "%"):
                mended[left], mended[right] = mended[left] + mended[right], ""
            elif SIGN.fullmatch(mended[left]) and kind_of_cell(mended[right]) in ("figure", "year", "blank"):
                sign = "" if kind_of_cell(mended[right]) == "blank" else mended[left]
                mended[left], mended[right] = "", sign + mended[right]
        return [_TICKS.get(cell.rstrip("\ufe0f")) or (signed(cell) if n else cell) for n, cell in enumerate(mended)]

    def _repeated(self, cells: Sequence[str], row: GridRow) -> list[str]:
        """A value that is merged across columns with different names is the value of each."""
        repeated = [*cells, *[""] * (row.extent - len(cells))]
        for start, width in row.spans.items():
            names = self._names[start : start + width]
            for offset, name in enumerate(names):
                if start and offset and name and name not in names[:offset]:
                    repeated[start + offset] = cells[start][:LONGEST_NAME]
            if start and any(names) and not names[0]:
                repeated[start] = ""
        return repeated

    def _with_measures(self, cells: Sequence[str], groups: Sequence[str]) -> tuple[list[str], list[str]]:
        """Write into each figure the nearest statement of its measure: its row's, its column's or its table's."""
        label = cells[0][:LONGEST_NAME]
        own = _label_measure(label)
        outer = next(filter(None, map(_label_measure, reversed(groups))), self._measure)
        names, cells, is_stated = list(self._names), list(cells), bool(own or outer)
        for column, cell in enumerate(cells):
            is_named = column < len(names)
            if not (is_stated or (is_named and self._measures[column])) or not cell[-1:].strip("%"):
                continue
            stated, name = (self._measures[column], self._short_names[column]) if is_named else (Measure(), "")
            inherits = column and (not is_named or self._inherits[column])
            signs = self._signs.get(column, _Signs())
            if stated and not (own and _PERIOD.search(name)):
                measure = stated.within(outer)
            elif inherits:
                measure = (own.within(outer) if own else outer).for_label(name, cell, is_money=bool(signs.currency))
            else:
                is_share = signs.is_share and outer.scale and not own and not _PERIOD.search(name)
                measure = Measure(unit="%" if is_share else "")
            if measure and not own:
                is_by_row = (inherits and not stated) or (stated and _PERIOD.search(name))
                for_row = _for_row(measure, label, groups, cell) if is_by_row else measure
                measure = signs.applied(measure, cell) if for_row is measure else for_row
            if worded := measured(cell, measure):
                cells[column] = worded
                cells[0] = own.rest if own else cells[0]
                if is_named:
                    names[column] = name
        return names, cells


class _Signs(NamedTuple):
    """How a column prints its currency or "%": in the top row, as accounts do, or with every amount."""

    currency: str = ""
    on_every_amount: bool = False
    is_share: bool = False

    @classmethod
    def of(cls, cells: Sequence[str]) -> "_Signs":
        if not (figures := [cell for cell in cells if kind_of_cell(cell) == "figure" or currency_of(cell)]):
            return cls()
        signs = [currency_of(cell) for cell in figures if not cell.endswith("%")]
        if not (currency := currency_of(figures[0])) or len({*signs} - {""}) > 1:
            return cls(is_share=figures[0].endswith("%"))
        return cls(currency, signs[1:2] == [currency] and 2 * signs.count(currency) > len(signs))

    def applied(self, measure: Measure, cell: str) -> Measure:
        """Return a table's measure for a figure of this column. Where amounts have a sign, a bare figure is none."""
        if not (self.currency and measure.scale) or measure.unit or currency_of(cell):
            return measure
        return Measure() if self.on_every_amount else replace(measure, currency=self.currency)


def _form(cell: str) -> str:
    if (kind := kind_of_cell(cell)) != "figure":
        return kind
    return "share" if cell.endswith("%") else "money" if cell.lstrip("-")[0] in "$€£¥" else kind


def _label_measure(label: str) -> Measure:
    """Only brackets count in a row's label, since "Bonds in euros" are stated in the table's own currency."""
    return stated_measure(label) if label.endswith((")", "]")) else Measure()


def _for_row(measure: Measure, label: str, groups: Sequence[str], cell: str) -> Measure:
    if kind_of_cell(cell) == "year" and re.search(r"^(?:\w+ )?year$|^year\b|\b(?:date|founded)\b", label, re.I):
        return Measure()
    for_labels = (measure.for_label(text, cell) for text in (label, *groups[-1:]))
    return next((found for found in for_labels if found is not measure), measure)


def _is_listed(row: GridRow) -> bool:
    """Filings lay out their lists and footnotes as tables: a marker, then the text."""
    marker, *rest = filter(None, row.cells)
    return len(rest) == 1 and bool(MARKER.match(f"{marker} x")) and " " not in marker
