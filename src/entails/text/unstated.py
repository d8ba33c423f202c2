"""Find the figures and identifiers of a claim that its source does not have.

Either rules out support, whatever a model makes of the claim. So every doubt goes the claim's way.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

from text_to_num import alpha2digit

from entails.text.comparison import Stock, negated, relate
from entails.text.document import Range
from entails.text.moments import MONTHS, days_of
from entails.text.quantities import MOMENTS, MONEY_SCALES, MOST_ROUNDING, SCALES, Quantity, find_quantities
from entails.text.units import UNIT, canonical_unit, conversion

COUNTABLE = 12  # up to which a writer counts things for themselves, and spells the result
UNNAMED = "unnamed"  # the unit of any amount, for a claim that gives none
LONGEST_IDENTIFIER = 300

_SEVERAL = re.compile(r"\d [1-9]|\d,\d\d?\b|[a-z] \d+ [a-z]+$")  # "12 500" and "1,2" may be two numbers
_NUMERAL = re.compile(r"(\d{1,18}(?:,\d{3}){0,6}(?:\.\d{1,12})?)(?: ?([A-Za-z]{1,8})\b)?")
_SPLIT_NUMERAL = re.compile(r"(?<=\d[.,]) (?=\d)")
_SHORT_YEAR = re.compile(r"(?:['’]|\bFY ?|\d\d ?[-–/] ?)(\d\d)\b")
_SCALE_ABOVE = re.compile(r"\b(thousand|million|billion)s\b|(?<![\d,.])(000)s?\b|[$€£] ?(m|bn|k)\b", re.IGNORECASE)
_ONE_OF = re.compile(rf"\b(half )?(?:an?|per|each|every|last|past|next|first)[ -]({UNIT}|{'|'.join(SCALES)})\b")
_WORDS = {"half": (0.5, 50), "third": (33,), "thirds": (67,), "quarter": (25,), "quarters": (75,), "fifth": (20,)}
_WORDS |= {
    "twice": (2,),
    "double": (2, 100),
    "doubled": (2, 100),
    "triple": (3,),
    "tripled": (3,),
    "fortnight": (2, 14),
}
_MARK = re.compile(r"(?:^|[:.\n])[\s*#>-]{0,12}\(?\d\d?[.)](?!\S)|\(\d\d?\)|\[[\d, –-]{1,40}\]|\bout of (?:5|10|100)\b")
_OUTGOING = re.compile(
    r"\b(?:los[st]|deficit|shortfall|outflow|f[ae]ll|drop|declin|decreas|reduc|shr[aiu]nk|down|lower|less|fewer|below|"
    r"under|negativ|minus|spen[dt]|pa(?:id|y)|used|expens|cost|charge|(?:re)?purchas|bought|owe|debt|withdr)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?<![\w-])(?:--)?\w[\w.@:/~%?=&#+-]*")
_IDENTIFIER = re.compile(
    r"https?://.+|www\..+|[^@]+@[^@]+\.\w+|--[a-z].+|v?\d+(?:\.\d+){2,}|v\d+\.\d+"
    r"|[A-Za-z]\w*_\w*[^\W_]|(?=.{6})[a-z]{2,}(?:[A-Z][a-z]+)+|[A-Z]+[-/]?\d{3,}[\w-]*|(?:[A-Z]+-?\d+-?){2,}[A-Z]*"
)
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?|^v(?=\d)")


def unstated(claim: str, source: str) -> tuple[Quantity, ...]:
    """Return the claim's figures that nothing in the source states, rounds to or satisfies.

    >>> [q.text for q in unstated("Sales of $4.4 billion rose by 20%.", "Sales were $4,430 million.")]
    ['20%']
    """
    claimed = find_quantities(claim)
    marks = {place for mark in _MARK.finditer(claim) for place in range(*mark.span())} if claimed else set()
    figures = [q for q in claimed if q.start not in marks and not _is_counted(claim, q)]
    may_be_negative = bool(figures and _OUTGOING.search(claim))
    for read in (_as_written, _in_any_way):  # the second is seldom needed
        figures = [q for q in figures if not _is_stated(q, read(source), may_be_negative)]
    missing = set(figures)
    converted = {b for a, b in pairwise(claimed) if a not in missing and a.unit != b.unit and _backs(a, b)}
    return tuple(q for q in figures if q not in converted and not _is_stated_in_parts(q, source))


def _is_counted(claim: str, figure: Quantity) -> bool:
    """Whether the writer may have counted it: "three reviews", "seven days a week", or a summary's own words."""
    is_small = figure.figures[-1] <= COUNTABLE and not any(map(str.isdigit, figure.text))
    return (is_small and figure.unit in ("", "day", "year")) or claim.startswith(" words", figure.end)


def _is_stated_in_parts(figure: Quantity, source: str) -> bool:
    """Whether the source has a month and its year apart, or an hour as a bare number."""
    stock = _in_any_way(source)
    if figure.unit in ("time", "clock"):
        parts = [value for numeral in _PIECE.findall(figure.text) if numeral.isdigit() and (value := int(numeral))]
        has_times = any(q.unit == "time" for q in find_quantities(source))
        return not has_times and all(_is_stated(_point(part, ""), stock, False) for part in parts)
    if figure.unit == "date" and 0 < figure.high - figure.low < 31:
        day = date.fromordinal(int(figure.low))
        return f" {MONTHS[day.month - 1].lower()} " in _pieces(source) and _is_stated(_year(day.year), stock, False)
    return False


def _is_stated(figure: Quantity, stock: Stock, may_be_negative: bool) -> bool:
    readings = [figure]
    if figure.unit not in MOMENTS:
        readings.append(replace(figure, unit="" if figure.unit else UNNAMED))
        readings += [negated(reading) for reading in readings if may_be_negative or figure.figures[0] < 0]
    if any(_backs(stated, reading) for reading in readings for stated in stock.near(reading)):
        return True
    ends = [replace(figure, low=end, high=end, figures=(end,), kind="value") for end in figure.figures]
    return len(ends) > 1 and all(_is_stated(end, stock, may_be_negative) for end in ends)


def _backs(stated: Quantity, claimed: Quantity) -> bool:
    relation = relate(claimed, stated)
    if claimed.unit in MOMENTS:
        return relation == "agrees" or (relation == "open" and (stated.unit != "date" or stated.kind == "bound"))
    if not (change := conversion(stated.unit, claimed.unit)):
        return False
    rounding = claimed.rounding
    if stated.unit != claimed.unit:
        rounding = max(rounding, MOST_ROUNDING * abs(claimed.figures[0]))
    if len(claimed.figures) == 1 and any(
        abs(figure * change[0] + change[1] - claimed.figures[0]) <= rounding for figure in stated.figures
    ):
        return True
    if claimed.kind == "limit" or relation == "conflicts":
        return False
    # A rule for "over 65 years" covers 70 years, but any "more than 10" would cover every large count.
    return (
        relation == "agrees" or claimed.kind != "value" or bool(stated.unit and stated.kind not in ("value", "about"))
    )


@lru_cache(maxsize=16)
def _as_written(source: str) -> Stock:
    return Stock(find_quantities(source))


@lru_cache(maxsize=16)
def _in_any_way(source: str) -> Stock:
    """Return all that a figure might have been taken from. A plain count stands for an amount in any unit."""
    stated = find_quantities(source)
    scales = {MONEY_SCALES.get(m[m.lastindex or 0].lower(), 1e3) for m in _SCALE_ABOVE.finditer(source)}
    found = [*stated, *find_quantities(_SPLIT_NUMERAL.sub("", source))]
    values = {(figure, q.unit) for q in found if q.unit not in MOMENTS for figure in q.figures}
    values |= {(value * scale, unit) for value, unit in values for scale in scales}
    values |= {*_numerals(source, stated), *_in_words(source.lower())}
    for value, unit in list(values):
        if unit in ("percent", "points"):
            values |= {(value, "percent"), (value, "points"), (value / 100, "")}
        elif not unit and abs(value) < 1:
            values.add((value * 100, "percent"))
        values.add((value, UNNAMED))
    years = {int(value) for value, unit in values if not unit and 1000 <= value < 2100}
    years |= {century + int(short) for short in _SHORT_YEAR.findall(source) for century in (1900, 2000)}
    return Stock([*found, *map(_year, years), *(_point(value, unit) for value, unit in values)])


def _point(value: float, unit: str) -> Quantity:
    return Quantity(0, 0, "", unit, value, value, (value,))


def _year(year: int) -> Quantity:
    low, high = days_of(year)
    return Quantity(0, 0, "", "date", low, high, (low,))


def _numerals(source: str, stated: Sequence[Quantity]) -> Iterator[tuple[float, str]]:
    """Yield the numbers that are not one whole amount: those in names, scores, dates, times and ordinals."""
    whole = {n for q in stated if q.unit not in MOMENTS and not _SEVERAL.search(q.text) for n in range(q.start, q.end)}
    rest = "".join(" " if n in whole else letter for n, letter in enumerate(source))
    for digits, suffix in _NUMERAL.findall(alpha2digit(rest.lower(), "en", threshold=0)):
        value = float(digits.replace(",", ""))
        yield from ((value, ""), (value * MONEY_SCALES.get(suffix, 1), ""))
        yield from ((float(part), "") for part in digits.split(","))


def _in_words(source: str) -> Iterator[tuple[float, str]]:
    for half, name in _ONE_OF.findall(source):
        yield (0.5 if half else 1) * SCALES.get(name, 1), canonical_unit(name)
    for word in _WORDS.keys() & set(_PIECE.findall(source)):
        yield from ((value, "") for value in _WORDS[word])


def unknown_identifiers(claim: str, source: str) -> list[Range]:
    """Return the claim's codes, versions, addresses, flags and names from code that the source lacks.

    Case, spacing and punctuation may differ, but a longer or a shorter code is another one.

    >>> unknown_identifiers("SKU AB-91007 replaces AB1007.", "SKU: ab-1007")
    [(4, 12)]
    """
    unknown = []
    for match in _TOKEN.finditer(claim):
        token = match.group().rstrip(".:/?#-_")
        if len(token) <= LONGEST_IDENTIFIER and _IDENTIFIER.fullmatch(token):
            pieces = _pieces(_SCHEME.sub("", token))
            if pieces not in _pieces(source):
                unknown.append((match.start(), match.start() + len(token)))
    return unknown


@lru_cache(maxsize=16)
def _pieces(text: str) -> str:
    """Return the runs of letters and of digits, with a space on each side."""
    return f" {' '.join(_PIECE.findall(_HUMP.sub(' ', text))).lower()} "
