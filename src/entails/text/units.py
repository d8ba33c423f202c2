"""The units and currencies that people write, and conversion between units."""

import re
from functools import lru_cache

_DAY = 86400.0
# For each dimension, its units: a name, its size in the dimension's base unit, and its spellings.
# Letters that are more often something else ("in", "s", "t") are left out.
UNITS: dict[str, list[tuple[str, float, str]]] = {
    "share": [("percent", 1, "%|percent|per cent|pct")],
    "points": [("points", 1, "percentage[- ]points?"), ("basis_points", 0.01, "basis[- ]points?")],
    "mass": [
        ("microgram", 1e-6, "[µμu]g|mcg|micrograms?"),
        ("milligram", 1e-3, "mg|milligram(?:me)?s?"),
        ("gram", 1, "(?-i:g)|gram(?:me)?s?"),
        ("kilogram", 1e3, "kgs?|kilos?|kilogram(?:me)?s?"),
        ("metric_ton", 1e6, "tonnes?|metric tons?"),
        ("pound", 453.59237, "lbs?|pounds?"),
        ("ounce", 453.59237 / 16, "oz|ounces?"),
    ],
    "speed": [
        ("kilometer_per_hour", 1, "km/hr?|kph|kilomet(?:er|re)s (?:per|an) hour"),
        ("mile_per_hour", 1.609344, "mph|miles (?:per|an) hour"),
    ],
    "area": [
        ("meter ** 2", 1, r"m[²2]|sq\.? ?m|square[- ]met(?:er|re)s?"),
        ("kilometer ** 2", 1e6, r"km[²2]|sq\.? ?km|square[- ](?:km|kilomet(?:er|re)s?)"),
        ("foot ** 2", 0.3048**2, r"sq\.? ?ft|square[- ]f(?:ee|oo)t"),
        ("mile ** 2", 1609.344**2, r"sq\.? ?mi|square[- ]miles?"),
        ("hectare", 1e4, "ha|hectares?"),
        ("acre", 4046.8564224, "acres?"),
    ],
    "length": [
        ("nanometer", 1e-9, "nm|nanomet(?:er|re)s?"),
        ("millimeter", 1e-3, "(?-i:mm)|millimet(?:er|re)s?"),
        ("centimeter", 0.01, "cm|centimet(?:er|re)s?"),
        ("meter", 1, r"(?-i:(?<=\s)m)|met(?:er|re)s?"),
        ("kilometer", 1e3, "km|kilomet(?:er|re)s?"),
        ("inch", 0.0254, "inch(?:es)?"),
        ("foot", 0.3048, "ft|f(?:ee|oo)t"),
        ("yard", 0.9144, "yards?"),
        ("mile", 1609.344, "mi|miles?"),
    ],
    "volume": [
        ("milliliter", 1e-3, "ml|millilit(?:er|re)s?"),
        ("liter", 1, "l|lit(?:er|re)s?"),
        ("gallon", 3.785411784, "gallons?"),
    ],
    "duration": [
        ("millisecond", 1e-3, "ms|milliseconds?"),
        ("second", 1, "secs?|seconds?"),
        ("minute", 60, "mins?|minutes?"),
        ("hour", 3600, "h|hrs?|hours?"),
        ("day", _DAY, "days?"),
        ("week", 7 * _DAY, "wks?|weeks?"),
        ("month", 365.25 * _DAY / 12, "months?"),
        ("year", 365.25 * _DAY, "yrs?|years?"),
        ("decades", 3652.5 * _DAY, "decades?"),
        ("century", 36525 * _DAY, "century|centuries"),
    ],
    "temperature": [
        ("degC", 1, "[°º] ?C|℃|degrees? (?:C|Celsius|centigrade)"),
        ("degF", 5 / 9, "[°º] ?F|℉|degrees? (?:F|Fahrenheit)"),
    ],
    "energy": [
        ("watt_hour", 1, "Wh"),
        ("kilowatt_hour", 1e3, "kWh|kilowatt[- ]hours?"),
        ("megawatt_hour", 1e6, "MWh|megawatt[- ]hours?"),
        ("gigawatt_hour", 1e9, "GWh|gigawatt[- ]hours?"),
    ],
    "power": [
        ("watt", 1, "W|watts?"),
        ("kilowatt", 1e3, "kW|kilowatts?"),
        ("megawatt", 1e6, "(?-i:MW)|megawatts?"),
        ("gigawatt", 1e9, "GW|gigawatts?"),
    ],
    "data": [
        ("kilobyte", 1e3, "(?-i:[kK]B|kb)|kilobytes?"),
        ("megabyte", 1e6, "(?-i:MB|mb)|megabytes?"),
        ("gigabyte", 1e9, "(?-i:GB|gb)|gigabytes?"),
        ("terabyte", 1e12, "(?-i:TB|tb)|terabytes?"),
    ],
    "frequency": [("megahertz", 1e6, "MHz"), ("gigahertz", 1e9, "GHz")],
    "USD": [("USD", 1, r"US\$|\$|USD|(?:US )?dollars?"), ("cents", 0.01, "cents?|¢")],
    "EUR": [("EUR", 1, "€|EUR|euros?")],
    "GBP": [("GBP", 1, "£|GBP|pounds sterling"), ("pence", 0.01, "pence")],
    "JPY": [("JPY", 1, "¥|JPY|yen")],
    "INR": [("INR", 1, r"₹|INR|Rs\.?|rupees?")],
    "CHF": [("CHF", 1, "CHF|(?:Swiss )?francs?")],
}
CURRENCY = r"US\$|[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|INR|CHF|Rs\.?)"
_SPELLINGS = {name: spelling for units in UNITS.values() for name, _, spelling in units}
# Longer names first, so that "miles per hour" is not read as miles.
UNIT = "|".join(sorted(_SPELLINGS.values(), key=lambda spelling: not re.search(r"[ /²]", spelling)))

_SPELLINGS = {"pounds": "pounds?"} | _SPELLINGS
_SIZES = {name: {dimension: size} for dimension, units in UNITS.items() for name, size, _ in units}
_SIZES |= {"pounds": _SIZES["pound"] | _SIZES["GBP"], "cents": {"USD": 0.01, "EUR": 0.01}}
_ZEROS = {"degF": -32 * 5 / 9}


@lru_cache(maxsize=1024)
def canonical_unit(spelling: str) -> str:
    """Return the name for a unit as written, or "" for none."""
    text = f" {spelling.strip()}"
    return next((name for name, known in _SPELLINGS.items() if re.fullmatch(f" (?:{known})", text, re.IGNORECASE)), "")


def sizes(unit: str) -> dict[str, float]:
    """Return a unit's size in each dimension that it may measure: pounds are mass or money."""
    return _SIZES.get(unit) or {unit: 1.0}


def in_base_unit(value: float, unit: str, dimension: str) -> float:
    return value * sizes(unit)[dimension] + _ZEROS.get(unit, 0.0)


@lru_cache(maxsize=1024)
def conversion(source: str, target: str) -> tuple[float, float] | None:
    """Return the factor and offset that turn `source` into `target`, or None if they measure different things.

    >>> conversion("gram", "kilogram"), conversion("gram", "meter")
    ((0.001, 0.0), None)
    """
    for dimension, size in sizes(source).items():
        if other := sizes(target).get(dimension):
            return size / other, (_ZEROS.get(source, 0.0) - _ZEROS.get(target, 0.0)) / other
    return None
