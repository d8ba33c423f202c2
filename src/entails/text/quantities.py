"""Find the amounts, dates and times in a text, as intervals."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from text_to_num import text2num

from entails.text.moments import MOMENT_WORDS, days_of, read_moment
from entails.text.units import CURRENCY, UNIT, canonical_unit, conversion
from entails.text.words import word_set

Kind = Literal["value", "about", "range", "between", "bound", "limit"]
"""A `bound` ("over 60") is true of any value beyond it. A `limit` ("up to 60") says what the limit is."""

MOMENTS = frozenset({"date", "yearless", "time", "clock"})
SCALES = {"dozen": 12.0, "hundred": 1e2, "thousand": 1e3, "k": 1e3, "lakh": 1e5, "million": 1e6, "mn": 1e6, "mln": 1e6}
SCALES |= {"crore": 1e7, "billion": 1e9, "bn": 1e9, "bln": 1e9, "trillion": 1e12, "tn": 1e12}
MONEY_SCALES = SCALES | {"m": 1e6, "mm": 1e6, "mil": 1e6, "b": 1e9, "t": 1e12}
MOST_ROUNDING = 0.03  # "1.2 million" stands for 1,230,000, but "2 kg" does not stand for 2.4 kg
ABOUT_MARGIN = 0.1
HAIR = 1e-10  # by which a strict bound excludes its own figure

# What stands before a figure: its kind, and how far the interval reaches down and up, as shares of the figure.
_MEANINGS: dict[str, tuple[Kind, float, float]] = {
    "more than|over|above|greater than|higher than|longer than|larger than|older than": ("bound", HAIR, math.inf),
    "exceeding|exceeds|exceeded|in excess of|upwards of|>": ("bound", HAIR, math.inf),
    "at least|no less than|no fewer than|not less than|≥|>=": ("bound", 0, math.inf),
    "less than|fewer than|under|below|lower than|shorter than|smaller than|younger than|<": ("bound", -math.inf, -HAIR),
    "at most|no more than|not more than|within|≤|<=": ("bound", -math.inf, 0),
    "a minimum of": ("limit", 0, math.inf),
    "up to|a maximum of": ("limit", -math.inf, 0),
    "about|around|approximately|approx.|roughly|some|close to|an estimated|~|≈": ("about", -ABOUT_MARGIN, ABOUT_MARGIN),
    "nearly|almost": ("about", -ABOUT_MARGIN, 0),
    "just under|just below|slightly under|slightly less than|a little under": ("about", -ABOUT_MARGIN, -HAIR),
    "just over|just above|slightly over|slightly more than|a little over": ("about", HAIR, ABOUT_MARGIN),
}
_QUALIFIERS = {words: meaning for spellings, meaning in _MEANINGS.items() for words in spellings.split("|")}
_SIDES = {"before": -1, "prior to": -1, "earlier than": -1, "after": 1, "later than": 1}
_SIDES |= {"no later than": 0, "no earlier than": 0, "on or before": 0, "on or after": 0}  # these name their day
_OR_MORE = re.compile(r"\+(?!\s?\d)| or more\b")

_SMALL = word_set("""
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety
    """)
_ONE_WORD = "|".join(sorted(_SMALL))
_SPELLED = rf"(?:{_ONE_WORD})\b(?:[ -](?:(?:hundred|thousand)(?: and(?= (?:{_ONE_WORD})\b))?|{_ONE_WORD})\b){{0,8}}"
_PART = r"-(?:first|second|third|half|quarter|fifth|eighth|ninth|(?:four|six|seven|ten)th)s?\b"  # "two-thirds"
_WHOLE = "|".join(
    (
        r"[1-9]\d{0,2}(?:,\d\d){0,3}(?:[,'’\u00a0\u2009\u202f]\d{3}){1,6}",
        r"(?<!\d )(?:[1-9]\d?|[1-9]\d\d(?= 0| \d{3} \d))(?: \d{3}){1,4}(?! \d)",  # but "250 300" is two numbers
        r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,6}|\.\d{3}(?=,\d))",
        r"\d{1,18}|(?=\.\d)",
    )
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_POWER = rf"10(?:(?:\^|\*\*)[({{]?[-−+]?\d\d?(?:(?<=[({{]\d)[)}}]|(?<=[({{]\S\d)[)}}])?|[⁻⁺]?[{_RAISED[:10]}]{{1,2}})"
_PLAIN = str.maketrans(_RAISED + "−", "0123456789-+-", "^*(){}")
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75, " 1/4": 0.25, " 1/2": 0.5, " 3/4": 0.75, " and a half": 0.5}
_NUMBER = re.compile(
    rf"(?:(?P<power>{_POWER})|(?P<whole>{_WHOLE})(?:(?:\.|,(?=\d\d?\b(?!\]))|(?<=\b0),)(?P<decimals>\d{{1,12}}))?"
    rf"(?:e(?P<exponent>[-−+]?\d\d?)|\s?[x×*·]\s?(?P<times>{_POWER}))?|(?P<spelled>{_SPELLED})(?!{_PART})(?: \(\d+\))?)"
    rf"(?P<fraction>{'|'.join(_FRACTIONS)})?(?![.,/:]?\d|\([a-z]\)|['’]s\b)",
    re.IGNORECASE,
)
_AFTER_NUMBER, _AFTER_MONEY = (
    re.compile(
        rf"(?P<shut>\))??(?:[\s-]?(?P<scale>{'|'.join(scales)})\b)?(?:[\s-]?(?P<unit>{UNIT}))?(?![^\W{_RAISED}])"
        r"(?(shut)|(?!\) ?(?:%|thousand|[mb]illion)))",
        re.IGNORECASE,
    )
    for scales in (SCALES, MONEY_SCALES)
)
_BEFORE = re.compile(
    rf"(?:(?P<sign>(?<![\w)%])(?<![\d%] )[-−]|(?<![^\s(:])[−–]|\b(?:minus|negative) )|(?P<open>\())?"
    rf"(?:(?P<currency>{CURRENCY})\s?(?:(?P<inner>\()|(?P<late>[-−]))?)?\Z"
)
_WORD = re.compile(r"(?<!\w)(?:\d+|[A-Za-z]{3,9}\b|(?<![.)])\.\d)")
_STARTS = _SMALL | MOMENT_WORDS
_IN_A_NAME = re.compile(r"(?<=[A-Za-z]-)\d|(?<=\d[.,/:])")
_VALUE_FOLLOWS = re.compile(r"(?:[:|=]|\b(?:was|were|is|are|of|to|from|at|versus))\s*\Z")
_CELL_ENDS = re.compile(r" *(?:[;|]|\.?$)", re.MULTILINE)
_YEAR_FOLLOWS = word_set("in the its since until of before after")
_COUNTED = re.compile(r" (?:people|[a-z]{3,}s)\b")
_PARTS = {("hour", "minute"), ("minute", "second"), ("foot", "inch"), ("year", "month")}
# "Flight 93" and "section 4" are names. Another number there is another thing, not a conflict.
_LABELS = word_set("""
    no. number section clause chapter page room model version phase type stage route line flight figure table article
    grade level platform gate unit building ward step passage document source id #
    """)
_BARE = re.compile(r"\d+(?:[-–.]\d+)?|[A-Za-z]+")
_LIST_MARK = re.compile(r"(?:^|(?<=[.!?] ))\d\d?[.)]\s+\S|(?<=\[)\d\d?\]", re.MULTILINE)
_LISTED = re.compile(r",? (?:and |or |& )?")
_NAME = re.compile(r"(?:\w [A-Z][a-z]+ |#)\Z")


@dataclass(frozen=True, slots=True)
class Quantity:
    """An amount, a date or a time."""

    start: int
    end: int
    text: str
    unit: str
    """One of `MOMENTS`, a unit's or currency's name, or "" for a plain count."""
    low: float
    high: float
    figures: tuple[float, ...]
    """The values as written: 60 for "over 60", and both ends of a range."""
    rounding: float = 0.0
    """Half of the last digit's worth."""
    scale: float = 1.0
    kind: Kind = "value"

    @property
    def slack(self) -> float:
        """How far off a value may be by its rounding. A plain count is exact."""
        is_measured = self.unit or self.scale > 1 or self.rounding < 0.5
        return min(self.rounding, MOST_ROUNDING * abs(self.low)) if is_measured and self.kind == "value" else 0.0


@lru_cache(maxsize=256)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """Return the amounts, dates and times in `text`, in order.

    >>> [(q.text, q.unit, q.low, q.high) for q in find_quantities("It cost $1.2 million and weighs 60 to 70 kg.")]
    [('$1.2 million', 'USD', 1200000.0, 1200000.0), ('60 to 70 kg', 'kilogram', 60.0, 70.0)]
    """
    joined: list[Quantity] = []
    for figure in _figures(text):
        is_near = joined and figure.start - joined[-1].end <= len(" and ")
        joined[len(joined) - bool(is_near) :] = _join(text, joined[-1], figure) if is_near else [figure]
    found: list[Quantity] = []
    name_end = 0
    for figure in joined:
        figure = _qualified(text, figure, found[-1].end if found else 0)
        if _is_name(text, figure, name_end):
            name_end = figure.end
        elif figure.text.lower() != "one":  # more often a pronoun
            found.append(figure)
    return tuple(found)


def _figures(text: str) -> Iterator[Quantity]:
    done = 0
    for match in _WORD.finditer(text):
        word = match.group().lower()
        if (word.isalpha() and word not in _STARTS) or (start := match.start()) < done:
            continue
        if _IN_A_NAME.match(text, start) and not 0 < done == start - 1:  # "COVID-19", but not "9am-5pm"
            continue
        if moment := read_moment(text, start, word):
            end, unit, low, high = moment
            figure: Quantity | None = Quantity(start, end, text[start:end], unit, low, high, (low,))
        else:
            figure = _amount(text, start, done)
        if figure:
            done = figure.end
            yield figure


def _amount(text: str, start: int, done: int) -> Quantity | None:
    number = _NUMBER.match(text, start)
    before = _BEFORE.search(text, max(done, start - 12), start)
    if not (number and before and (read := _number(number))):
        return None
    after = (_AFTER_MONEY if before["currency"] else _AFTER_NUMBER).match(text, number.end())
    if not after:
        return None
    end, is_negative = after.end(), bool(before["sign"] or before["late"])
    unit = canonical_unit(before["currency"] or after["unit"] or "")
    if before["currency"] and after["unit"] and not conversion(canonical_unit(after["unit"]), unit):
        end = max(number.end(), after.end("scale"))  # "a $5 day ticket"
    start = before.start() + bool(before["open"])
    if before["open"] or before["inner"]:
        shut = not after["shut"] and text.startswith(")", end)
        if after["shut"] or (shut and (before["inner"] or _is_value(text, start - 1, end + 1, unit))):
            start, end, is_negative = before.start(), end + shut, True
    scale = MONEY_SCALES.get((after["scale"] or "").lower(), 1.0)
    value = read[0] * scale * (-1 if is_negative else 1)
    return Quantity(start, end, text[start:end], unit, value, value, (value,), read[1] * scale, scale)


def _number(match: re.Match[str]) -> tuple[float, float] | None:
    """Return a number's value and rounding."""
    fraction = _FRACTIONS.get((match["fraction"] or "").lower(), 0.0)
    if match["spelled"]:
        try:
            return text2num(match["spelled"].lower(), "en") + fraction, 0.05 if fraction else 0.5
        except ValueError:
            return None
    power = match["power"] or match["times"]
    exponent = int((power[2:] if power else match["exponent"] or "0").translate(_PLAIN))
    whole, decimals = "1" if match["power"] else re.sub(r"\D", "", match["whole"]), match["decimals"] or ""
    places = len(decimals) or 2 * bool(fraction)
    return float(f"0{whole}.{decimals}e{exponent}") + fraction, 0.5 * 10.0 ** (exponent - places)


def _is_value(text: str, start: int, end: int, unit: str) -> bool:
    """Whether a figure in brackets stands where a value must, so that it is a negative and no aside or list mark."""
    inside = text[start + 1 : end - 1]
    if not _VALUE_FOLLOWS.search(text, max(0, start - 12), start) or re.fullmatch(r"\d{4}|\D+", inside):
        return False
    if unit:
        return unit == "percent" or bool(re.match(CURRENCY, inside))
    return not inside.isdigit() or bool(_CELL_ENDS.match(text, end))


def _is_year(figure: Quantity) -> bool:
    return len(figure.text) == 4 and figure.text.isdigit() and 1000 <= figure.low < 2100


def _words_before(text: str, start: int, done: int = 0) -> list[str]:
    return text[max(done, start - 24) : start].lower().replace("(", " ").split()


def _join(text: str, first: Quantity, second: Quantity) -> list[Quantity]:
    """Return two neighbours as one range, as one amount ("1 hour 30 minutes"), or as they are."""
    gap, lead = text[first.end : second.start].strip().lower(), _words_before(text, first.start)[-1:]
    whole = replace(second, start=first.start, text=text[first.start : second.end])
    if first.kind != "value":
        return [first, second]
    if (first.unit, second.unit) in _PARTS and gap in ("", "and") and (change := conversion(first.unit, second.unit)):
        total = first.low * change[0] + second.low
        return [replace(whole, low=total, high=total, figures=(total,))]
    is_between = gap == "and" and lead == ["between"]
    if not (is_between or gap in ("-", "–", "to")) or {first.unit, second.unit} & MOMENTS:
        return [first, second]
    if _is_year(first) and not second.unit and (_is_year(second) or second.low < first.low):
        return [first, second] if _is_year(second) or gap == "to" else [first]  # "2018-19"
    if not (first.unit and second.unit and first.unit != second.unit):
        # In "2 to 3 million kg", the first takes the scale and the unit of the second.
        scale = second.scale if first.scale == 1 and abs(first.low) < 1000 and not first.text.endswith("%") else 1
        value, unit = first.low * scale, first.unit or second.unit
        if lead == ["from"] and gap == "to":  # two values, as in a change
            first = replace(first, low=value, high=value, figures=(value,), rounding=first.rounding * scale)
            return [replace(first, unit=unit, scale=first.scale * scale), replace(second, unit=unit)]
        if value <= second.low and (gap != "to" or lead != ["by"]):
            kind: Kind = "between" if is_between else "range"
            return [replace(whole, unit=unit, low=value, figures=(value, second.low), kind=kind)]
        if not unit and gap != "to":  # a score, such as 3-1
            return []
    return [first, second]


def _qualified(text: str, figure: Quantity, done: int) -> Quantity:
    """Return a figure with the words that make it a year, a bound or an estimate."""
    words = _words_before(text, figure.start, done)
    last = words[-1] if words else ""
    if not figure.unit and _is_year(figure) and (last in _YEAR_FOLLOWS or not _COUNTED.match(text, figure.end)):
        low, high = days_of(int(figure.low))
        figure = Quantity(figure.start, figure.end, figure.text, "date", low, high, (low,))
    phrases = [" ".join(words[n:]) for n in range(max(0, len(words) - 3), len(words))]
    phrase = next((p for p in phrases if p in (_SIDES if figure.unit == "date" else _QUALIFIERS)), "")
    start = text[done : figure.start].lower().rfind(phrase or "between") + done
    if figure.unit in MOMENTS:
        if figure.unit == "date" and (side := _SIDES.get(phrase)) and start >= done:
            low, high = (-math.inf, figure.low - 1) if side < 0 else (figure.high + 1, math.inf)
            figure = replace(figure, start=start, text=text[start : figure.end], low=low, high=high, kind="bound")
    elif phrase and start >= done:
        kind, down, up = _QUALIFIERS[phrase]
        low, high = figure.low + down * (abs(figure.low) or 1), figure.high + up * (abs(figure.high) or 1)
        figure = replace(figure, start=start, text=text[start : figure.end], low=low, high=high, kind=kind)
    elif figure.kind == "between" and start >= done:
        figure = replace(figure, start=start, text=text[start : figure.end])
    elif more := _OR_MORE.match(text, figure.end):
        figure = replace(figure, end=more.end(), text=figure.text + more.group(), high=math.inf, kind="bound")
    return figure


def _is_name(text: str, figure: Quantity, name_end: int) -> bool:
    """Whether a number marks a list item, follows a label, or goes on from one that did ("steps 7 and 8")."""
    if figure.unit or not _BARE.fullmatch(figure.text):
        return False
    if _LIST_MARK.match(text, figure.start):
        return True
    if name_end and _LISTED.fullmatch(text, name_end, figure.start) and not _COUNTED.match(text, figure.end):
        return True
    last = "".join(_words_before(text, figure.start)[-1:])
    is_label = last in _LABELS or (last.removesuffix("s") in _LABELS and figure.high < 20)
    return is_label or bool(_NAME.search(text, max(0, figure.start - 20), figure.start))
