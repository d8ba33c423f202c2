"""The operations, each of which says its result in one true sentence."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from entails.text.comparison import relate
from entails.text.moments import days_of
from entails.text.quantities import Quantity
from entails.text.units import CURRENCY, UNIT, conversion

MOST_SHOWN = 8  # terms of a sum that are written out

_SCALE_NAMES = {1e3: " thousand", 1e6: " million", 1e9: " billion", 1e12: " trillion"}
_CURRENCY, _LAST_UNIT = re.compile(CURRENCY), re.compile(rf"(?:(?<=\d)|[ -])(?:{UNIT})(?=\)?$)", re.IGNORECASE)
_SPAN_UNITS = {"day": 1, "week": 7}


@dataclass(frozen=True, slots=True)
class Working:
    """One result."""

    statement: str
    """The result, as a sentence for a model to read beside the source."""
    shown: str
    """The arithmetic, for a person."""
    passages: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()
    """With `passages`, the indexes of what was used."""
    holds: bool | None = None
    """Whether the claim's figure, direction or winner fits the result; None if that is not plain. It says nothing of
    the rest of the claim."""
    result: Quantity | None = None
    sign: int | None = None
    """Of a comparison: whether the first operand is the greater or later (1), the lesser (-1) or neither (0)."""

    def against(self, figure: Quantity | None, sign: int | None = None) -> "Working":
        """Return it with `holds` set, by the figure and the direction that the claim gives."""
        checks = [self.gives(figure)] if figure and self.result else []
        checks += [sign == self.sign] if sign is not None and self.sign is not None else []
        return replace(self, holds=all(checks) if checks else None)

    def gives(self, figure: Quantity) -> bool:
        """Whether the result is `figure`, as far as that is rounded."""
        if not self.result:
            return False
        units = {self.result.unit, figure.unit}
        is_alike = len(units) == 1 or "" in units or units == {"points", "percent"}
        result = replace(self.result, unit=figure.unit) if is_alike else self.result
        is_near = is_alike and figure.kind != "bound" and abs(result.low - figure.figures[0]) < figure.rounding + 1e-9
        return is_near or relate(figure, result) == "agrees"


@dataclass(frozen=True, slots=True)
class Operand:
    quantity: Quantity
    label: str = ""
    """What it is the value of, where a table says so."""
    passages: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.label} ({self.quantity.text})" if self.label else self.quantity.text

    def value(self, like: "Operand") -> float:
        factor, offset = conversion(self.quantity.unit, like.quantity.unit) or (1, 0)
        return self.quantity.low * factor + offset


def amount(value: float, unit: str = "", suffix: str = "", *, prefix: str = "", scale: float = 1) -> Quantity:
    """Return a result with its text, to two decimals or three significant digits."""
    size = abs(value) / scale
    places = max(2, 2 - math.floor(math.log10(size))) if size > 1e-9 else 2
    digits = f"{size:,.{places}f}".rstrip("0").rstrip(".")
    text = f"{'-' * (value < 0)}{prefix}{digits}{_SCALE_NAMES.get(scale, '')}{suffix}"
    return Quantity(0, 0, text, unit, value, value, (value,))


def _like(value: float, operand: Operand) -> Quantity:
    like = operand.quantity
    currency, unit = _CURRENCY.search(like.text), _LAST_UNIT.search(like.text)
    prefix = currency.group() + " " * currency.group().isalpha() if currency else ""
    suffix = "" if currency or not like.unit else unit.group().replace("-", " ") if unit else f" {like.unit}"
    suffix = "%" if like.unit == "percent" else suffix
    return amount(value, like.unit, suffix, prefix=prefix, scale=like.scale if like.scale in _SCALE_NAMES else 1)


def worked(
    statement: str, shown: str, operands: Sequence[Operand], result: Quantity | None = None, sign: int | None = None
) -> Working:
    passages = sorted({n for operand in operands for n in operand.passages})
    rows = sorted({n for operand in operands for n in operand.rows})
    return Working(statement, shown, tuple(passages), tuple(rows), result=result, sign=sign)


def added(operands: Sequence[Operand], divisor: int = 1) -> Quantity:
    return _like(math.fsum(operand.value(operands[0]) for operand in operands) / divisor, operands[0])


def total(operands: Sequence[Operand], subject: str = "", *, is_average: bool = False) -> Working:
    """Add up or average. `subject` says what the operands are; without it they are listed."""
    result = added(operands, len(operands) if is_average else 1)
    shown = " + ".join(operand.quantity.text for operand in operands[:MOST_SHOWN])
    shown += f" + … ({len(operands):,} values)" * (len(operands) > MOST_SHOWN)
    shown = f"({shown}) / {len(operands):,}" if is_average else shown
    statement = f"The {'average' if is_average else 'total'} of {subject or ' and '.join(map(str, operands))}"
    return worked(f"{statement} is {result.text}.", f"{shown} = {result.text}", operands, result)


def difference(
    a: Operand, b: Operand, unit: str | None, *, of: str = "", is_change: bool = False, is_rank: bool = False
) -> Working:
    """Say which is greater, and by how much in `unit`: percent, times, the operands' own, or None for no figure.

    With `is_change`, `a` is the later value of what `b` was. With `is_rank`, the lower number is the higher place.
    """
    x, y, texts = a.value(a), b.value(a), (a.quantity.text, b.quantity.text)
    shown, result = f"{texts[0]} {'>' if x > y else '<' if x < y else '='} {texts[1]}", None
    if math.isclose(x, y):
        return worked(f"{a} is the same{f' in {of}' * bool(of)} as {b}.", shown, (a, b), sign=0)
    if unit == "times" and x > 0 < y:
        result = amount(x / y)
        return worked(f"{a} is {result.text} times {b}.", f"{' / '.join(texts)} = {result.text}", (a, b), result)
    subtraction = " − ".join(texts if x > y else texts[::-1])
    if unit == "percent" and x >= 0 < y:
        result, subtraction = amount(abs(x - y) / y * 100, "percent", "%"), f"({subtraction}) / {texts[1]}"
    elif a.quantity.unit == "percent" and unit is not None:
        result = amount(abs(x - y), "points", " percentage points")
    elif unit is not None:
        result = _like(abs(x - y), a)
    by, shown = (f" by {result.text}", f"{subtraction} = {result.text}") if result else ("", shown)
    if is_change:
        statement = f"{of or 'The figure'} {'rose' if x > y else 'fell'}{by}, from {b} to {a}."
    elif of:
        statement = f"{a.label} has {'higher' if (x > y) != is_rank else 'lower'} {of} than {b.label}{by}."
    else:
        other = b if b.label else replace(b, label="the other figure")  # "more than 85" would read as a bound
        statement = f"{a} is {'more' if x > y else 'less'} than {other}{by}."
    sign = None if max(x, y) < 0 and is_change else 1 if (x > y) != is_rank else -1  # a loss that "rose" fell
    return worked(statement, shown, (a, b), result, sign)


def share(part: Operand, whole: Operand) -> Working:
    result = amount(part.value(whole) / whole.value(whole) * 100, "percent", "%")
    shown = f"{part.quantity.text} / {whole.quantity.text} = {result.text}"
    return worked(f"{part} is {result.text} of {whole}.", shown, (part, whole), result)


def span(a: Operand, b: Operand, figure: Quantity, *, is_age: bool = False) -> Working:
    """Give the time between two dates or times, in the unit of the claim's `figure` if they are exact enough."""
    a, b = (b, a) if a.quantity.low > b.quantity.low and a.quantity.unit != "time" else (a, b)
    first, last = (_as_date(operand.quantity) for operand in (a, b))
    vagueness, unit = max(first.high - first.low, last.high - last.low), figure.unit
    if first.unit == "time":
        minutes = (last.low - first.low) % (24 * 60)
        value, unit = (minutes, unit) if unit == "minute" else (minutes / 60, "hour")
    elif unit in _SPAN_UNITS and not vagueness:
        value = (last.low - first.low) / _SPAN_UNITS[unit]
    else:
        start, end = date.fromordinal(int(first.low)), date.fromordinal(int(last.low))
        months = 12 * (end.year - start.year) + end.month - start.month + (not vagueness) * (end.day - start.day) / 31
        if vagueness > 31:
            value, unit = end.year - start.year, "year"
        else:
            value, unit = (months, "month") if unit in ("month", *_SPAN_UNITS) else (months / 12, "year")
        # People count an age, and often another period, in the years or months that are complete.
        if is_age or (figure.low, figure.high, figure.unit) == (value // 1, value // 1, unit):
            value //= 1
    is_inclusive = unit == ("month" if vagueness else "day") == figure.unit and figure.low == figure.high == value + 1
    result = amount(value + is_inclusive, unit, f" {unit}{'s' * (value + is_inclusive != 1)}")
    text = result.text + ", counting both" * is_inclusive
    return worked(f"From {a} to {b} is {text}.", f"{last.text} − {first.text} = {text}", (a, b), result)


def _as_date(quantity: Quantity) -> Quantity:
    """A column of years holds them as plain numbers."""
    if quantity.unit:
        return quantity
    low, high = days_of(int(quantity.low))
    return replace(quantity, unit="date", low=low, high=high)


def order(a: Operand, b: Operand, of: str) -> Working | None:
    """Say which of two dates is the earlier, unless they overlap."""
    if a.quantity.high >= b.quantity.low and b.quantity.high >= a.quantity.low:
        return None
    is_earlier = a.quantity.low < b.quantity.low
    shown = f"{a.quantity.text} {'<' if is_earlier else '>'} {b.quantity.text}"
    statement = f"By {of}, {a.label} is {'before' if is_earlier else 'after'} {b.label}."
    return worked(statement, shown, (a, b), sign=-1 if is_earlier else 1)
