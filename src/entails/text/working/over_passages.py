"""Sums, changes, shares and spans of time over the figures of a few sentences or rows.

The claim's words choose the operands. Its figure only decides among a few that the words name equally well, so that
no search through combinations can back an invented one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from entails.text.comparison import compare, relate
from entails.text.quantities import MOMENTS, Quantity, find_quantities
from entails.text.units import conversion
from entails.text.working.asking import Ask, terms
from entails.text.working.grid import DATED, cells_of, value_of
from entails.text.working.operations import Operand, Working, amount, difference, share, span, total

MOST_FIGURES = 24  # of the passages, those that the claim names best
MOST_WANTED = 3  # of the claim
MOST_TIES = 4  # among which the claim's figure may decide
LONGEST_NAME = 60  # characters of a column's name or a list's item

_CLAUSE_ENDS = re.compile(r"[,;] | (?:and|but|while|whereas|against|versus|compared|of which|including|from|to) ")
_SUBJECT = re.compile(
    r"^(?:\W*(?:and|but|while) )?(\w[\w' -]{2,40}?) (?:was|were|is|are|ha[sd]|have|rose|fell|grew|\w+ed) ?$"
)
_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d|[,.]\d)")
_EARLIER = re.compile(
    r"^\W*from |^\W*(?:compared|versus|against)\b.* (?:19|20)\d\d\b|\b(?:earlier|ago|previously)\b|"
    r"\b(?:last|previous|prior)[ -](?:year|quarter|month|week)"
)
_ITEMS = re.compile(r"\s*[,;]\s+(?:and )?(?![^()]*\))")
_SPANNED = dict.fromkeys(("hour", "minute"), ("time", "clock")) | dict.fromkeys(("day", "week"), ("date", "yearless"))
_FILLERS = frozenset(terms("year month week day date"))


@dataclass(frozen=True, slots=True)
class _Figure:
    operand: Operand
    words: frozenset[str]
    """Those of the claim that name it: in its own clause or cell, or in a part of its passage that has no amount."""
    row: str
    column: str
    year: int
    is_earlier: bool

    @property
    def unit(self) -> str:
        return self.operand.quantity.unit

    @property
    def topic(self) -> frozenset[str]:
        return frozenset(word for word in self.words if word.isalpha())

    def is_beside(self, other: "_Figure") -> bool:
        return self.operand.passages == other.operand.passages

    def is_like(self, other: "_Figure") -> bool:
        """Whether the two measure the same, and in a table share a row or a column."""
        is_in_line = self.is_beside(other) or not (self.row and other.row) or self.column == other.column
        return is_in_line and bool(conversion(self.unit, other.unit))

    def is_named_with(self, other: "_Figure") -> bool:
        """Whether the claim names each by a word of its own, or both by the sentence that they share."""
        if self.is_beside(other) and not self.row:
            return bool(self.words | other.words)
        return bool(self.words - other.words and other.words - self.words)


class _Option(NamedTuple):
    naming: float
    working: Working
    is_sure: bool = True
    """Whether the claim surely means this. If not, a result that differs from the claim's would prove nothing."""


def over_passages(ask: Ask, passages: Sequence[str]) -> list[Working]:
    is_relative = bool(ask.cues("comparison", "change", "ratio", "share"))
    if not (ask.amounts or is_relative):
        return []
    known = ask.terms.union(word.stem for word in ask.implied)
    found = [figure for n, passage in enumerate(passages) for figure in _figures(passage, n, known)]
    found = sorted(sorted(found, key=lambda f: -len(f.words))[:MOST_FIGURES], key=lambda f: f.operand.passages)
    wanted = _wanted(ask, passages, found)
    if not (wanted or is_relative):
        return []
    amounts = [figure for figure in found if figure.unit not in MOMENTS]
    workings = []
    figures: list[Quantity | None] = [*wanted[:MOST_WANTED]]
    for figure in figures or [None]:
        readings = [_shares(ask, amounts, figure), _differences(ask, amounts, figure)]
        if figure:
            readings = [
                _items(ask, passages, figure),
                _spans(ask, found, figure),
                *readings,
                _totals(ask, amounts, figure),
            ]
        options = [option for reading in readings for option in _best_named(reading)]
        is_exact = figure and figure.kind in ("value", "about")
        right = [o for o in options if figure and (o.is_sure or is_exact) and o.working.gives(figure)]
        workings += [o.working.against(figure, ask.sign) for o in (right or [o for o in options if o.is_sure])[:1]]
    return workings


def _wanted(ask: Ask, passages: Sequence[str], found: Sequence[_Figure]) -> list[Quantity]:
    """Return the claim's figures that the passages do not state, other than in a cell that the claim does not name."""
    stated = {c for c, _ in compare(ask.text, "\n".join(passages)).agreeing if c.kind in ("value", "about")}
    for figure in list(stated):
        holders = [f for f in found if relate(figure, f.operand.quantity) == "agrees"]
        if holders and all(f.row and not f.words for f in holders):
            stated.remove(figure)
    return [q for q in ask.amounts if q not in stated and not ask.text.endswith(("the ", "The "), 0, q.start)]


def _best_named(options: Iterable[_Option]) -> list[_Option]:
    ranked = sorted(options, key=lambda option: -option.naming)
    return [option for option in ranked[:MOST_TIES] if option.naming == ranked[0].naming]


def _naming(*figures: _Figure) -> int:
    return len({word for figure in figures for word in figure.words})


def _parts(passage: str) -> tuple[str, list[tuple[str, str]]]:
    """Return a row's name and its other cells, or no name and a sentence's clauses."""
    cells = cells_of(passage)
    if cells[-1][0] and all(len(name) < LONGEST_NAME for name, _ in cells):
        return (cells[0][1], cells[1:]) if len(cells) > 1 else ("", cells)
    inside = {place for quantity in find_quantities(passage) for place in range(quantity.start, quantity.end)}
    cuts = [match.start() for match in _CLAUSE_ENDS.finditer(passage) if match.start() not in inside]
    return "", [("", passage[start:end]) for start, end in pairwise([0, *cuts, len(passage)])]


def _quantities(text: str, column: str) -> Sequence[Quantity]:
    """Read a clause or a cell. 1950 is a rent, not a year, in a column that is not named for dates."""
    number = value_of(text) if column and text.isdigit() and not DATED.search(column) else None
    return [number] if number else find_quantities(text)


def _figures(passage: str, number: int, known: frozenset[str]) -> Iterator[_Figure]:
    row, parts = _parts(passage)
    quantities = [_quantities(text, column if row else "") for column, text in parts]
    shared = [text for (_, text), own in zip(parts, quantities, strict=True) if all(q.unit in MOMENTS for q in own)]
    shared = [row, *(shared if row or len(shared) < len(parts) else ())]
    leads = [text[: own[0].start] for (_, text), own in zip(parts, quantities, strict=True) if own]
    if not row and all(len(terms(lead)) < 2 for lead in leads[1:]):  # "and £5 in 2022" shares the first subject
        shared += leads[:1]
    years, near = _YEAR.findall(" ".join(shared)), known.intersection(terms(" ".join(shared)))
    for (column, text), own in zip(parts, quantities, strict=True):
        named = known.intersection(terms(column if row else f"{column} {text}"))
        dates = _YEAR.findall(" ".join([column, *(q.text for q in own if q.unit == "date")]))
        for quantity in (q for q in own if q.kind == "value"):
            year = (dates or years or ["0"])[0]
            lead = parts[0][1] if text.startswith(" to ") else text[: quantity.start]  # "Sales rose to $5"
            subject = _SUBJECT.match(lead[:LONGEST_NAME])
            operand = Operand(quantity, f"{row} {column}".strip() or (subject[1] if subject else ""), (number,))
            words = named | (near - {other for other in years if other != year})
            yield _Figure(operand, words, row, column, int(year), bool(_EARLIER.search(f"{column}{text}".lower())))


def _items(ask: Ask, passages: Sequence[str], figure: Quantity) -> Iterator[_Option]:
    """Count the items of a value whose key is what the claim counts."""
    counted = set() if figure.unit or figure.scale > 1 else set(ask.after(figure, 3))
    for n, passage in enumerate(passages):
        row, [(key, value), *_] = _parts(passage)
        if not row and counted & (words := set(terms(key))):
            items = [item for item in _ITEMS.split(value) if item.strip()]
            if not any(re.match(r"\W*\d", item) or len(item) > LONGEST_NAME for item in items):
                statement, result = f"The number of {key} listed is {len(items)}.", amount(len(items))
                naming = len(words & ask.terms) - len(words - ask.terms)
                # What looks like one item may be several with no commas between them.
                yield _Option(naming, Working(statement, f"{len(items)} items", (n,), result=result), len(items) > 1)


def _spans(ask: Ask, found: Sequence[_Figure], figure: Quantity) -> Iterator[_Option]:
    is_age = bool(ask.cues("age")) and figure.unit in ("", "year")
    if not (is_age or conversion(figure.unit, "year")):
        return
    units = _SPANNED.get(figure.unit, ("date",))
    moments = [f for f in found if f.unit in units and ("born" in f.words or "born" not in terms(f.column))]
    for a, b in combinations(moments, 2):
        x, y = a.operand.quantity, b.operand.quantity
        if (a.unit, b.unit) == ("clock", "time") and a.is_beside(b):  # "from 9:00 to 17:30"
            a = replace(a, operand=replace(a.operand, quantity=replace(x, unit="time")))
        is_apart = (x.high < y.low or y.high < x.low) and max(x.high - x.low, y.high - y.low) < 366
        if a.unit == b.unit != "clock" and is_apart and (not is_age or "born" in a.words ^ b.words):
            is_sure = all(f.words - _FILLERS for f in (a, b)) and (is_age or a.is_named_with(b))
            yield _Option(_naming(a, b) + is_sure, span(a.operand, b.operand, figure, is_age=is_age), is_sure)


def _shares(ask: Ask, amounts: Sequence[_Figure], figure: Quantity | None) -> Iterator[_Option]:
    if ask.cues("share", "margin") and (not figure or figure.unit == "percent"):
        for a, b in permutations(amounts, 2):
            is_part = a.is_like(b) and a.unit != "percent" and abs(a.operand.value(b.operand)) < b.operand.quantity.low
            if is_part and (a.year, a.is_earlier) == (b.year, b.is_earlier) and a.is_named_with(b):
                yield _Option(_naming(a, b), share(a.operand, b.operand))


def _differences(ask: Ask, amounts: Sequence[_Figure], figure: Quantity | None) -> Iterator[_Option]:
    is_comparison = bool(ask.cues("comparison", "ratio")) and not (figure and ask.sign == 0)
    for a, b in combinations(amounts, 2) if is_comparison or ask.cues("change") else ():
        if not (figure or a.operand.label) or (a.operand.quantity.text == b.operand.quantity.text and not a.column):
            continue  # "2 is less than 5" says nothing of a claim, and prose repeats its figures
        is_column_named = a.column == b.column and not ask.terms.isdisjoint(terms(a.column))
        is_same_thing = a.is_beside(b) or (is_column_named if a.row else bool(a.topic) and a.topic == b.topic)
        has_moved = (a.year and b.year and a.year != b.year) or a.is_earlier != b.is_earlier
        for unit in _units(ask, a.unit, figure) if a.is_like(b) else ():
            if has_moved and is_same_thing and (a.topic or b.topic or (figure and _naming(a, b))):
                yield _change(ask, a, b, unit)
            elif is_comparison and a.is_named_with(b) and (figure or (b.operand.label and a.words != b.words)):
                first, second = (a, b) if _first_named(ask, a, b) <= _first_named(ask, b, a) else (b, a)
                is_line_named = bool(a.words & b.words) if a.is_beside(b) else is_column_named or a.year == b.year > 0
                working = difference(first.operand, second.operand, unit)
                yield _Option(_naming(a, b), working, not a.row or is_line_named)


def _change(ask: Ask, a: _Figure, b: _Figure, unit: str | None) -> _Option:
    gap = abs(a.year - b.year) if a.year and b.year else 0
    new, old = (a, b) if (a.year > b.year if gap else b.is_earlier) else (b, a)
    subject = (a.row or a.operand.label) if a.is_beside(b) else a.column
    later, earlier = (replace(f.operand, label=str(f.year) if gap else "") for f in (new, old))
    working = difference(later, earlier, unit, of=subject, is_change=True)
    is_backwards = _first_named(ask, old, new) < _first_named(ask, new, old) < len(ask.text)
    if working.sign and is_backwards and ask.cues("comparison"):  # "higher in 2022 than in 2023"
        working = replace(working, sign=-working.sign)
    # Unless the claim names another, a change is from the period before, and to the one that it names.
    return _Option(_naming(a, b) + 0.1 * (a.is_beside(b) + (gap <= 1) + (str(new.year) in ask.terms)), working)


def _units(ask: Ask, unit: str, figure: Quantity | None) -> list[str | None]:
    """Return the ways to put a difference of amounts in `unit` that could give the claim's figure."""
    if ask.cues("ratio"):
        return ["times"]
    if not figure:
        return [None]
    if figure.unit == "percent":  # which people also write for points
        return ["", "percent"] if unit == "percent" else ["percent"] if unit else ["percent", ""]
    is_points = figure.unit in ("", "points", "basis_points") and unit in ("", "percent")
    return [""] if is_points or conversion(unit, figure.unit) else []


def _first_named(ask: Ask, figure: _Figure, other: _Figure) -> int:
    return min((word.start for word in ask.words if word.stem in figure.words - other.words), default=len(ask.text))


def _totals(ask: Ask, amounts: Sequence[_Figure], figure: Quantity) -> Iterator[_Option]:
    is_average, is_asked = bool(ask.cues("average")), bool(ask.cues("average", "total"))
    if not (is_asked or ask.is_of_many or " and " in ask.text):
        return
    if not is_asked:  # in "27 points and 11 rebounds", 11 is no part of 27
        amounts = [f for f in amounts if all(f.operand.quantity.figures != q.figures for q in ask.amounts)]
    years, noun = {int(year) for year in _YEAR.findall(ask.text)}, set(ask.after(figure, 2))
    alike = [f for f in amounts if conversion(f.unit, figure.unit) and (not years or not f.year or f.year in years)]
    alike = [f for f in alike if f.words and not f.is_earlier and (f.unit or f.column or noun & f.words)]
    alike.sort(key=lambda f: -len(f.words))
    named = alike[:1]
    for f in alike:
        if f.is_like(alike[0]) and _naming(*named, f) > _naming(*named):
            named.append(f)
    # Where the claim does not name the terms one by one, they are all that its words fit equally.
    fitting = [f for f in alike if f.topic == alike[0].topic and (f.is_beside(alike[0]) or not f.row)]
    # "A and B" may also name one of a sentence's two amounts in other words.
    if len(named) == 1 and len(both := [f for f in alike if f.is_beside(named[0]) and not f.row]) == 2:
        yield _Option(_naming(*both), total([f.operand for f in both], is_average=is_average), is_sure=False)
    for group in (named, fitting):
        if len(group) > 1:
            columns = {f.column for f in group}  # of one row, which may measure unlike things
            is_sure = is_asked and (len(columns) == 1 or (group is named and all(map(_YEAR.search, columns))))
            operands = sorted((f.operand for f in group), key=lambda operand: operand.passages)
            yield _Option(_naming(*group), total(operands, is_average=is_average), is_sure)
