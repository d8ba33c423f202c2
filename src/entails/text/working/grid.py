"""A table, as rebuilt from its rows' readings, and the cells and columns that a claim names in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from entails.text.comparison import relate
from entails.text.quantities import MOMENTS, Quantity, find_quantities
from entails.text.units import conversion
from entails.text.working.asking import Ask, Word, terms

LONGEST_NAME = 6  # further words of a cell that one word may stand for, as a surname does
LONGEST_RUN = 16  # words of a claim that are matched to one cell
FIRST_CELLS = 20  # by which a column is seen to have no dates

_UNTIL = re.compile(r" ?[-–] ?| (?:to|through|until) ")
_PADDED = re.compile(r"(?<=\d) ([/-]) (?=\d)|^([-−]) (?=\d)|(?<=\d)(?:st|nd|rd|th)$|^.*= ?|^[tT](?=\d+$)")
_SUMMARY = re.compile(r"(?:grand |sub-?)?totals?\b|average$", re.IGNORECASE)
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
DATED = re.compile(r"year|date|season|since|born|built|ed\b", re.IGNORECASE)
_RANKS = frozenset(terms("rank place position pos seed finish"))
_LIST = re.compile(r"[,/&(]| and ")


def cells_of(row: str) -> list[tuple[str, str]]:
    """Return a row's cells, each after its column's name, which may be "".

    >>> cells_of("Revenue; 2023: $5; Note: audited; final")
    [('', 'Revenue'), ('2023', '$5'), ('Note', 'audited; final')]
    """
    cells: list[tuple[str, str]] = []
    for piece in row.split("; "):
        name, colon, cell = piece.partition(": ")
        if colon or not cells:
            cells.append((name, cell) if colon else ("", piece))
        else:
            cells[-1] = (cells[-1][0], f"{cells[-1][1]}; {piece}")
    return cells


def value_of(cell: str) -> Quantity | None:
    """Return the one value that a cell holds, leaving aside what follows in brackets. A year is a plain number."""
    text = _PADDED.sub(r"\1\2", cell)
    found = find_quantities(text)
    if not found or found[0].kind != "value" or re.search(r"\d", text[: found[0].start]):
        return None
    if re.search(r"\d", text[found[0].end :].partition("(")[0]):
        return None
    if found[0].unit == "date" and found[0].text.isdigit():
        year = float(found[0].text)
        return replace(found[0], unit="", low=year, high=year, figures=(year,))
    return found[0]


class Column:
    def __init__(self, name: str) -> None:
        self.name, self.terms = name, frozenset(terms(name))
        self.cells: dict[int, str] = {}

    @cached_property
    def rows_of(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, cell in self.cells.items():
            rows[cell].append(row)
        return rows

    @cached_property
    def values(self) -> dict[int, Quantity]:
        """Each row's value. Empty unless every cell with a digit has one, of one kind: else no result would be sure."""
        values: dict[int, Quantity] = {}
        for cell, rows in self.rows_of.items():
            if not re.search(r"\d", cell):
                continue
            value = value_of(cell)
            if not value or not conversion(value.unit, next(iter(values.values()), value).unit):
                return {}
            values |= dict.fromkeys(rows, value)
        notes = sum(len(cell) > 12 for row, cell in self.cells.items() if row not in values)
        return values if 2 * len(values) > len(self.cells) and 4 * notes <= len(values) else {}

    @cached_property
    def dates(self) -> dict[str, Quantity]:
        """The date that each cell opens with, if the first few cells have any."""
        dates: dict[str, Quantity] = {}
        for n, cell in enumerate(self.rows_of):
            if n == FIRST_CELLS and len(dates) < n / 2:
                return {}
            if (found := find_quantities(_PADDED.sub(r"\1\2", cell))) and found[0].unit in MOMENTS:
                dates[cell] = found[0]
        return dates

    @cached_property
    def unit(self) -> str | None:
        return next((value.unit for value in self.values.values()), None)

    @property
    def has_amounts(self) -> bool:
        return self.unit is not None and self.unit not in MOMENTS

    @cached_property
    def is_serial(self) -> bool:
        """Whether it only numbers the rows."""
        values = [value.low for _, value in sorted(self.values.items())]
        steps = [b - a for a, b in pairwise(values)]
        is_long = len(steps) > 3 or (len(steps) > 1 and values[0] == 1)
        return self.unit == "" and is_long and min(steps) > 0 and steps.count(1) >= 0.8 * len(steps)

    @property
    def is_rank(self) -> bool:
        """Whether the lowest number is the highest place."""
        return bool(self.terms) and self.terms <= _RANKS

    @cached_property
    def has_dates(self) -> bool:
        if any(2 * len(value.text) < len(self.cells[row]) - 12 for row, value in self.values.items()):
            return False  # notes that mention dates
        if self.unit == "yearless":  # only in order, since a season may run over the new year
            days = [self.values[row].low for row in sorted(self.values)]
            return days == sorted(days)
        is_years = self.unit == "" and all(_YEAR.fullmatch(self.cells[row]) for row in self.values)
        if is_years and not DATED.search(self.name):  # or rents of 1500 and 1950
            return max(q.low for q in self.values.values()) - min(q.low for q in self.values.values()) < 100
        return self.unit == "date" or is_years


@dataclass(frozen=True, slots=True)
class Mention:
    """Words of a claim that pick out rows by one column."""

    start: int
    end: int
    text: str
    column: Column
    rows: frozenset[int]
    is_figure: bool = False
    is_whole: bool = True
    """Whether the words are all of a cell. A part may be a surname, or be there by chance."""


class Grid:
    """A table's columns, without its rows of totals."""

    def __init__(self, readings: Sequence[str]) -> None:
        columns: dict[str, Column] = {}
        repeated, self.rows = set(), set()
        for row, reading in enumerate(readings):
            cells = cells_of(reading)
            if len(cells) == 1:  # a key and its value, or a heading
                cells = [("", cells[0][0]), ("value", cells[0][1])] if cells[0][0] else []
            if (
                not cells
                or _SUMMARY.match(cells[0][1])
                or ": total;" in reading.lower()
                or all(name == cell for name, cell in cells)
            ):
                continue
            self.rows.add(row)
            for name, cell in cells:
                column = columns.get(name) or columns.setdefault(name, Column(name))
                if row in column.cells:
                    repeated.add(name)
                column.cells[row] = cell
        self.columns = [column for name, column in columns.items() if name not in repeated]

    @property
    def is_record(self) -> bool:
        """Whether it lists one thing's keys and values, so that its rows are not of a kind."""
        if len(self.columns) != 2 or (values := self.columns[1]).name.lower() != "value":
            return False
        return not values.has_amounts or len(values.values) < len(values.cells)

    @cached_property
    def _holders(self) -> dict[str, set[tuple[Column, str]]]:
        holders = defaultdict(set)
        for column in self.columns:
            for cell in column.rows_of:
                for term in terms(cell):
                    holders[term].add((column, cell))
        return holders

    def named(self, ask: Ask, place: int, taken: Sequence[Mention] = ()) -> list[Column]:
        """Return the columns that the claim names, the most fully named first, then the nearest after `place`."""
        words = [word for word in (*ask.words, *ask.implied) if not any(m.start <= word.start < m.end for m in taken)]

        def rank(column: Column) -> tuple[float, ...]:
            hits = [word for word in words if word.stem in column.terms]
            gap = min(word.start - place if word.start >= place else 2 * (place - word.start) for word in hits)
            count = len({word.stem for word in hits})
            return gap // 25, -count, len(column.terms) - count, column.name.lower() not in ask.text.lower(), gap

        stems = {word.stem for word in words}
        return sorted((column for column in self.columns if column.terms & stems), key=rank)

    def mentions(self, ask: Ask) -> list[Mention]:
        """Return what the claim picks rows by, in its order. Where two overlap, the longer is kept."""
        found = [*self._by_date(ask), *self._by_figure(ask), *self._by_words(ask)]
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda mention: mention.start - mention.end):
            if all(mention.end <= other.start or other.end <= mention.start for other in kept):
                kept.append(mention)
        return sorted((m for m in kept if not _is_in_a_title(ask, m)), key=lambda mention: mention.start)

    def _by_date(self, ask: Ask) -> Iterator[Mention]:
        dates = [q for q in ask.quantities if q.unit in ("date", "yearless")]
        for first, last in pairwise(list(dates)):
            between = ask.text[: first.start].lower().endswith("between ")
            if first.unit == last.unit and (between or _UNTIL.fullmatch(ask.text, first.end, last.start)):
                text = f"{first.text} to {last.text}"
                dates.append(replace(first, end=last.end, text=text, high=last.high, kind="range"))
        for figure in dates:
            for column in dict.fromkeys([*self.named(ask, figure.start), *self.columns]):
                cells = [cell for cell, stated in column.dates.items() if _is_on(figure, stated)]
                if rows := frozenset(row for cell in cells for row in column.rows_of[cell]):
                    yield Mention(figure.start, figure.end, figure.text, column, rows)
                    break

    def _by_figure(self, ask: Ask) -> Iterator[Mention]:
        """Yield each figure that stands beside the name of a column of amounts, as in "week 3" or "over 60 runs"."""
        for figure in ask.amounts:
            is_part = not figure.unit and ask.text.startswith(" of", figure.end)
            before = terms(ask.text[max(0, figure.start - 20) : figure.start])
            for beside in (
                [] if is_part else ask.after(figure, 1),
                before[-1:],
                before[-2:-1] * (figure.kind != "value"),
            ):
                if named := [c for c in self.columns if c.terms.intersection(beside) and c.has_amounts]:
                    column = max(named, key=lambda c: (len(c.terms & ask.terms), -len(c.terms)))
                    unit = figure.unit if conversion(figure.unit, column.unit or "") else column.unit or ""
                    wanted = replace(figure, unit=unit, kind="bound" if figure.kind == "limit" else figure.kind)
                    rows = frozenset(row for row, q in column.values.items() if relate(wanted, q) == "agrees")
                    yield Mention(figure.start, figure.end, figure.text, column, rows, is_figure=True)
                    break

    def _by_words(self, ask: Ask) -> Iterator[Mention]:
        """Yield each longest run of the claim's words that one cell holds."""
        for first, word in enumerate(ask.words):
            holders, run = self._holders.get(word.stem, set()), [word]
            for following in ask.words[first + 1 : first + LONGEST_RUN]:
                longer = holders & self._holders.get(following.stem, set())
                if not longer or (following.stem.isalpha() and any(following.stem == w.stem for w in run)):
                    break
                holders, run = longer, [*run, following]
            if holders and (len(run) > 1 or word.stem.isalpha() or len(word.stem) > 2):
                yield from self._mention(ask, run, holders)

    def _mention(self, ask: Ask, run: Sequence[Word], holders: set[tuple[Column, str]]) -> Iterator[Mention]:
        """Yield the rows for a run of words, by the column that has it whole, or else that is named beside it."""
        stems, start, end = {word.stem for word in run}, run[0].start, run[-1].end
        spare = {holder: len(set(terms(holder[1]))) - len(stems) for holder in holders}
        places = {column: n for n, column in enumerate(dict.fromkeys([*self.named(ask, start), *self.columns]))}
        column, cell = min(holders, key=lambda h: (spare[h] > 0, places[h[0]], spare[h], h[1]))
        is_whole = not spare[column, cell]
        is_column = any(stems <= other.terms for other in self.columns)
        if is_whole or not (is_column or spare[column, cell] > LONGEST_NAME * len(run)):
            # "Virginia" is not "West Virginia", but is in "Ohio, Virginia".
            cells = [h[1] for h in holders if h[0] is column and not (is_whole and spare[h] and not _LIST.search(h[1]))]
            rows = frozenset(row for cell in cells for row in column.rows_of[cell])
            yield Mention(start, end, cell if is_whole else ask.text[start:end], column, rows, is_whole=is_whole)


def _is_in_a_title(ask: Ask, mention: Mention) -> bool:
    """Whether it is the year of "the 2008 season", which names the whole table rather than some of its dates."""
    is_year = _YEAR.fullmatch(mention.text) and mention.column.unit != ""
    return bool(is_year) and ask.text[: mention.start].lower().endswith("the ")


def _is_on(claimed: Quantity, stated: Quantity) -> bool:
    relation = relate(claimed, stated)
    return relation == "agrees" or (relation == "open" and stated.unit == "yearless")


@lru_cache(maxsize=4)
def grid_of(readings: tuple[str, ...]) -> Grid:
    return Grid(readings)
