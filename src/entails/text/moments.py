"""Read a date or a time of day where it starts in a text."""

import calendar
import re
from datetime import date
from typing import NamedTuple

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
MONTH_NUMBERS = {name[:n].lower(): number for number, name in enumerate(MONTHS, 1) for n in (3, None)} | {"sept": 9}
LEAP_YEAR = 2000  # in which a day without a year is counted
HALF_DAY = 720

_MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})\b(?:\.(?= \d))?"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d|[.,:]\d\d?\d?\b)", r"(?P<year>1\d\d\d|20\d\d)"
_FROM_DIGIT, _FROM_MONTH = (
    [re.compile(rf"{pattern}(?:\b|(?=T\d))", re.IGNORECASE) for pattern in patterns]
    for patterns in (
        (
            rf"{_YEAR}[-/](?P<month>\d\d?)[-/]{_DAY}",
            rf"(?P<day>\d\d?)[-./](?P<month>\d\d?)[-./]{_YEAR}",
            rf"{_DAY}(?: of)?[\s-]{_MONTH}(?:(?: ?,)?[\s-]{_YEAR}|(?! \d\d?\b(?!:)))",
            rf"{_DAY}(?=(?: ?[-–] ?| to | and )\d\d?(?:st|nd|rd|th)? {_MONTH}(?: {_YEAR})?)",  # "3-9 May 2020"
            r"(?P<decade>1\d\d0|20\d0)['’]?s",
        ),
        (rf"{_MONTH}\s{_DAY}(?:(?: ?, ?|\s){_YEAR})?", rf"{_MONTH}(?: of| ?,)?\s{_YEAR}"),
    )
)
_MERIDIEM = r"\s?(?P<half>[ap])(?:m\b|\. ?m\b(?:\.(?! [A-Z]|$))?)"
_TIME = re.compile(
    r"(?P<hour>[01]?\d|2[0-4])(?:(?:(?P<colon>:)|\.)(?P<minute>[0-5]\d|(?<=:)0)(?::(?P<second>[0-5]\d))?)?"
    rf"(?:(?i:{_MERIDIEM})|(?P<clock> o['’]clock)|(?(colon)(?![.:]?\d)|"
    r"(?=(?: ?[-–] ?| to | and )\d\d?(?:[:.]\d\d)?\s?(?i:[ap]\.?m\b))))"
)
_SURELY_24_HOURS = re.compile(r"(?<![\d:])(?:(?:0\d?|1[3-9]|2[0-4]):\d|\d\d?:0(?!\d))")
_OTHER_END = re.compile(r"(?: ?[-–] ?| to )(\d\d?:\d\d?)")
_NAMED_TIMES = {"noon": HALF_DAY, "midday": HALF_DAY, "midnight": 0}
MOMENT_WORDS = frozenset(MONTH_NUMBERS | _NAMED_TIMES)


class Moment(NamedTuple):
    end: int
    unit: str
    """`date` and `yearless` count in days. `time` counts in minutes, as does `clock`, which may be am or pm."""
    low: float
    high: float


def read_moment(text: str, start: int, word: str) -> Moment | None:
    """Return the date or time that opens with `word`, in lower case, at `start`. A year alone is not read here.

    >>> read_moment("6:30 pm", 0, "6")
    Moment(end=7, unit='time', low=1110, high=1110)
    """
    if word in _NAMED_TIMES:
        return Moment(start + len(word), "time", _NAMED_TIMES[word], _NAMED_TIMES[word])
    for pattern in _FROM_DIGIT if word.isdigit() else _FROM_MONTH:
        if (match := pattern.match(text, start)) and (moment := _date(match)):
            return moment
    return _time(match) if (match := _TIME.match(text, start)) else None


def days_of(year: int, month: int = 0, day: int = 0) -> tuple[float, float]:
    """Return the first and last day of a year, a month or a day."""
    last_day = day or calendar.monthrange(year, month or 12)[1]
    return date(year, month or 1, day or 1).toordinal(), date(year, month or 12, last_day).toordinal()


def without_year(day: float) -> int:
    return date.fromordinal(int(day)).replace(year=LEAP_YEAR).toordinal()


def _date(match: re.Match[str]) -> Moment | None:
    parts = match.groupdict()
    if decade := int(parts.get("decade") or 0):
        years = 99 if decade % 100 == 0 and decade < 2000 else 9  # the 1800s are a century
        return Moment(match.end(), "date", days_of(decade)[0], days_of(decade + years)[1])
    year, day, name = int(parts["year"] or 0), int(parts.get("day") or 0), parts["month"]
    month = int(name) if name.isdigit() else MONTH_NUMBERS.get(name.lower(), 0)
    if name == "may" and not year and match.start("day") < match.start("month"):  # "under 18 may apply"
        return None
    if name.isdigit() and match.start("day") < match.start("year"):  # 3/4/2019 is March or April
        if day <= 12 and month <= 12 and day != month:
            day = month = 0
        elif month > 12:
            day, month = month, day
    try:
        return Moment(match.end(), "date" if year else "yearless", *days_of(year or LEAP_YEAR, month, day))
    except ValueError:
        return None


def _time(match: re.Match[str]) -> Moment | None:
    hour, minutes = int(match["hour"]), int(match["minute"] or 0) + int(match["second"] or 0) / 60
    minutes = int(minutes) if minutes.is_integer() else minutes
    if match["half"]:
        is_sure, hour = True, hour if hour > 12 else hour % 12 + 12 * (match["half"].lower() == "p")
    else:
        # "9:30" alone may be in the evening, but not in "9:30-17:00".
        other = _OTHER_END.match(match.string, match.end())
        is_sure = any(_SURELY_24_HOURS.match(time) for time in (match.group(), other[1] if other else ""))
    value = hour % (24 if is_sure else 12) * 60 + minutes
    return Moment(match.end(), "time" if is_sure else "clock", value, value)
