"""The units and currencies that people write, and conversion between units."""

import re
from functools import cache
from typing import Any

# Each name is pint's, or a currency's code. Letters that are more often something else ("in", "s", "t") are left out.
SPELLINGS = {
    "percent": "%|percent|per cent|pct",
    "points": "percentage points?",
    "microgram": "[µμ]g|mcg|micrograms?",
    "milligram": "mg|milligram(?:me)?s?",
    "gram": "(?-i:g)|gram(?:me)?s?",
    "kilogram": "kgs?|kilos?|kilogram(?:me)?s?",
    "metric_ton": "tonnes?|metric tons?",
    "pound": "lbs?",
    "ounce": "oz|ounces?",
    "kilometer_per_hour": "km/h|kph|kilomet(?:er|re)s (?:per|an) hour",
    "mile_per_hour": "mph|miles (?:per|an) hour",
    "meter ** 2": "m[²2]|sq\\.? ?m|square met(?:er|re)s?",
    "kilometer ** 2": "km[²2]|sq\\.? ?km|square kilomet(?:er|re)s?",
    "foot ** 2": "sq\\.? ?ft|square f(?:ee|oo)t",
    "mile ** 2": "square miles?",
    "hectare": "ha|hectares?",
    "acre": "acres?",
    "nanometer": "nm|nanomet(?:er|re)s?",
    "millimeter": "(?-i:mm)|millimet(?:er|re)s?",
    "centimeter": "cm|centimet(?:er|re)s?",
    "meter": "(?-i:(?<= )m)|met(?:er|re)s?",
    "kilometer": "km|kilomet(?:er|re)s?",
    "inch": "inch(?:es)?",
    "foot": "ft|f(?:ee|oo)t",
    "yard": "yards?",
    "mile": "miles?",
    "milliliter": "ml|millilit(?:er|re)s?",
    "liter": "l|lit(?:er|re)s?",
    "gallon": "gallons?",
    "millisecond": "ms|milliseconds?",
    "second": "secs?|seconds?",
    "minute": "mins?|minutes?",
    "hour": "h|hrs?|hours?",
    "day": "days?",
    "week": "wks?|weeks?",
    "month": "months?",
    "year": "yrs?|years?",
    "decade_of_years": "decades?",
    "degC": "° ?C|degrees? (?:C|Celsius|centigrade)",
    "degF": "° ?F|degrees? (?:F|Fahrenheit)",
    "watt_hour": "Wh",
    "kilowatt_hour": "kWh|kilowatt[- ]hours?",
    "megawatt_hour": "MWh|megawatt[- ]hours?",
    "gigawatt_hour": "GWh|gigawatt[- ]hours?",
    "watt": "W|watts?",
    "kilowatt": "kW|kilowatts?",
    "megawatt": "(?-i:MW)|megawatts?",
    "gigawatt": "GW|gigawatts?",
    "kilobyte": "(?-i:[kK]B|kb)|kilobytes?",
    "megabyte": "(?-i:MB|mb)|megabytes?",
    "gigabyte": "(?-i:GB|gb)|gigabytes?",
    "terabyte": "(?-i:TB|tb)|terabytes?",
    "megahertz": "MHz",
    "gigahertz": "GHz",
    "USD": "US\\$|\\$|USD|(?:US )?dollars?",
    "EUR": "€|EUR|euros?",
    "GBP": "£|GBP|pounds sterling",
    "JPY": "¥|JPY|yen",
    "pounds": "pounds?",
}
AMBIGUOUS = {"pounds": ("GBP", "pound")}
CURRENCY = r"US\$|[$€£¥]|USD|EUR|GBP|JPY"
UNIT = "|".join(sorted(SPELLINGS.values(), key=lambda spelling: not re.search(r"[ /²]", spelling.replace("= )", ""))))
_UNCONVERTED = {"", "date", "percent", "points", "USD", "EUR", "GBP", "JPY"}


@cache
def canonical_unit(spelling: str) -> str:
    """Return the name for a unit as written, or "" for none."""
    text = f" {spelling.strip()}"
    return next((name for name, known in SPELLINGS.items() if re.fullmatch(f" (?:{known})", text, re.IGNORECASE)), "")


@cache
def conversion(source: str, target: str) -> tuple[float, float] | None:
    """Return the factor and offset that turn `source` into `target`, or None if they measure different things.

    >>> conversion("gram", "kilogram"), conversion("gram", "meter")
    ((0.001, 0.0), None)
    """
    if source == target:
        return 1.0, 0.0
    if source in AMBIGUOUS or target in AMBIGUOUS:
        readings = (conversion(s, t) for s in AMBIGUOUS.get(source, [source]) for t in AMBIGUOUS.get(target, [target]))
        return next(filter(None, readings), None)
    if source in _UNCONVERTED or target in _UNCONVERTED:
        return None
    zero, one = (_registry().Quantity(value, source) for value in (0.0, 1.0))
    if not one.is_compatible_with(target):
        return None
    return one.m_as(target) - zero.m_as(target), zero.m_as(target)


@cache
def _registry() -> Any:
    import pint  # takes half a second, so only when two units differ

    registry: Any = pint.UnitRegistry()
    registry.define("decade_of_years = 10 * year")
    return registry
