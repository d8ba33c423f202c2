"""Find the amounts and dates in a sentence, as intervals."""

import calendar
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from text_to_num import text2num

from entails.text.units import CURRENCY, UNIT, canonical_unit

SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
SCALES |= {"trillion": 1e12, "tn": 1e12}
MONEY_SCALES = SCALES | {"m": 1e6, "b": 1e9}
ABOVE = "more than|over|above|greater than|higher than|longer than|exceeding|in excess of|upwards of|>"
AT_LEAST = "at least|no less than|no fewer than|not less than|a minimum of|≥"
BELOW = "less than|fewer than|under|below|lower than|shorter than|<"
AT_MOST = "at most|up to|no more than|not more than|a maximum of|within|≤"
ABOUT = "about|around|approximately|roughly|nearly|almost|some|close to|an estimated|just over|just under|~"
MOST_ROUNDING = 0.03  # "1.2 million" stands for 1,230,000, but "2 kg" does not stand for 2.4 kg
ABOUT_MARGIN = 0.1

_SMALL = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|"
    "eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
)
_SPELLED = rf"(?:{_SMALL})\b(?:[ -](?:(?:hundred|thousand)(?: and(?= (?:{_SMALL})\b))?|{_SMALL})\b){{0,8}}"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,18})(?:\.\d{1,12})?(?!\d|[.,/:]\d)"


def _figure(n: int) -> str:
    return (
        rf"(?P<sign{n}>(?<![\w)%])[-−]|minus )?(?P<currency{n}>(?:{CURRENCY}) ?)?(?P<number{n}>{_DIGITS}|{_SPELLED})"
        rf"(?: \(\d+\))?(?: ?(?P<scale{n}>(?(currency{n})(?:{'|'.join(MONEY_SCALES)})|(?:{'|'.join(SCALES)})))\b)?"
        rf"(?:[ -]?(?P<unit{n}>{UNIT})(?![\w/²³]))?"
    )


AMOUNT = re.compile(
    rf"(?<![\w.,/:])(?<![A-Za-z]-)(?:(?:(?P<at_least>{AT_LEAST})|(?P<at_most>{AT_MOST})|(?P<about>{ABOUT})|"
    rf"(?P<above>{ABOVE})|(?P<below>{BELOW})|(?P<between>between)) ?)?{_figure(1)}"
    rf"(?:(?(between) and |(?: ?[-–] ?|(?<!from) to )){_figure(2)})?(?!\w)",
    re.IGNORECASE,
)
MONTHS = {name[:3].lower(): n for n, name in enumerate(
    ["", "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
     "December"]) if n}  # fmt: skip
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|"
    r"Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b", r"(?P<year>1[0-9]\d\d|20\d\d)\b"
DATES = [
    re.compile(rf"(?<![\w.,$£€])(?:(?P<side>before|after) )?{pattern}", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-/](?P<month>\d\d)[-/]{_DAY}",
        rf"{_DAY}[./](?P<month>\d\d?)[./]{_YEAR}",
        rf"{_DAY}(?: of)?[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH}(?: of|,)? {_YEAR}",
        r"(?:the )?(?P<decade>1[0-9]\d0|20\d0)'?s\b",
        rf"(?:(?<=\bin )|(?<=the )|(?<=its )|(?<=since )|(?<=until )){_YEAR}(?![.,]\d|%)",
        rf"{_YEAR}(?![.,]\d|[ -]?(?:{UNIT})\b|%| (?:people|[a-z]{{3,}}s)\b)",
    )
]
# "Flight 93" and "section 4" are names. Another number there is another thing, not a conflict.
LABELLED = re.compile(
    r"(?:(?<=\w )[A-Z][a-z]+|\b(?i:no\.|number|section|clause|chapter|page|room|model|version|phase|type|stage|route|"
    r"line|flight|figure|table|article|grade|level|platform|gate|unit|building|ward)|#) ?$"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    """An amount or a date. Dates count in days."""

    start: int
    end: int
    text: str
    unit: str
    """`date`, a currency, a unit that pint knows, or "" for a plain count."""
    low: float
    high: float
    slack: float = 0.0
    """How far off it may be, by its rounding or its "about"."""


@lru_cache(maxsize=4096)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """Return the dates and amounts in `text`, in order.

    >>> [(q.text, q.unit, q.low, q.high) for q in find_quantities("It cost $1.2 million and weighs 60 to 70 kg.")]
    [('$1.2 million', 'USD', 1200000.0, 1200000.0), ('60 to 70 kg', 'kilogram', 60.0, 70.0)]
    """
    found: list[Quantity] = []
    for pattern in DATES if re.search(r"\d{4}", text) else ():
        for match in pattern.finditer(text):
            found += _date(match)
            text = text[: match.start()] + "_" * len(match.group()) + text[match.end() :]
    found += [amount for match in AMOUNT.finditer(text) for amount in _amounts(match)]
    return tuple(sorted(found, key=lambda quantity: quantity.start))


def _date(match: re.Match[str]) -> Iterator[Quantity]:
    parts = match.groupdict()
    year, day, name = int(parts.get("year") or parts["decade"]), int(parts.get("day") or 0), parts.get("month") or "0"
    month = int(name) if name.isdigit() else MONTHS[name[:3].lower()]
    if name.isdigit() and day and match.start("day") < match.start("year"):  # 3/4/2019 is March or April
        if day <= 12 and month <= 12 and day != month:
            day = month = 0
        elif month > 12:
            day, month = month, day
    try:
        first = date(year, month or 1, day or 1)
        last_day = day or calendar.monthrange(year, month or 12)[1]
        last = date(year + 9 * ("decade" in parts), month or 12, last_day)
    except ValueError:
        return
    low, high = first.toordinal(), last.toordinal()
    bounds = {"": (low, high), "before": (-math.inf, low - 1), "after": (high + 1, math.inf)}
    yield Quantity(*match.span(), match.group(), "date", *bounds[(parts["side"] or "").lower()])


def _amounts(match: re.Match[str]) -> Iterator[Quantity]:
    text, start = match.string, match.start()
    units = [canonical_unit(match[f"currency{n}"] or match[f"unit{n}"] or "") for n in (1, 2)]
    unit = units[0] or units[1]
    if not unit and (match.group().lower() == "one" or LABELLED.search(text, max(0, start - 20), start)):
        return
    if match["number2"] and (text[:start].lower().endswith("from ") or (all(units) and units[0] != units[1])):
        # "From 5 to 9" is two values, as a change is.
        for n, own in enumerate(units, 1):
            first = min(match.start(g) for g in (f"sign{n}", f"currency{n}", f"number{n}") if match[g])
            last = max(match.end(g) for g in (f"number{n}", f"scale{n}", f"unit{n}"))
            for value, slack in _value(match, n):
                yield Quantity(first, last, text[first:last], own or unit, value, value, slack)
        return
    values = [pair for n in (1, 2) if match[f"number{n}"] for pair in _value(match, n)]
    if not values or values[0][0] > values[-1][0]:  # a score, such as 3-1
        return
    (low, slack), (high, _) = values[0], values[-1]
    nudge = abs(low) * 1e-6 + 1e-9
    if match["about"]:
        slack = abs(high) * ABOUT_MARGIN
    elif match["above"] or match["at_least"]:
        low, high, slack = low + nudge * bool(match["above"]), math.inf, 0
    elif match["below"] or match["at_most"]:
        low, high, slack = -math.inf, high - nudge * bool(match["below"]), 0
    yield Quantity(*match.span(), match.group(), unit, low, high, slack if low == high or match["about"] else 0)


def _value(match: re.Match[str], n: int) -> Iterator[tuple[float, float]]:
    """Yield a figure's value and rounding. In "2 to 3 million", the first takes the scale of the second."""
    number = match[f"number{n}"].lower()
    try:
        value = float(number.replace(",", "")) if number[0].isdigit() else float(text2num(number, "en"))
    except ValueError:
        return
    shared = match["scale2"] if n == 1 and value < 1000 and not match["unit1"] else None
    scale = MONEY_SCALES.get((match[f"scale{n}"] or shared or "").lower(), 1.0)
    measured = scale > 1 or "." in number or match[f"unit{n}"]
    slack = min(0.5 * 10 ** -len(number.partition(".")[2]), MOST_ROUNDING * value) if measured else 0
    yield value * scale * (-1 if match[f"sign{n}"] else 1), slack * scale
