"""The figures of a table as a person reads them: with their sign, and with the scale and unit stated around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from entails.text.units import UNIT
from entails.text.words import stems

_CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹]|(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|RMB|INR|SEK|NOK|DKK|HKD|SGD|ZAR))"
SIGN = re.compile(rf"{_CURRENCY}|\)?%\)?|\)")
"""A cell that holds only a part of a figure, as the tables of filings have."""

_SYMBOLS = {"dollars": "$", "euros": "€", "sterling": "£", "usd": "$", "eur": "€", "gbp": "£"}
_SCALES = {
    "thousand": r"thousands?|['’]?000['’]?s?|k",
    "million": r"millions?|mn|mln|mil|(?P<short>mm?)",
    "billion": r"billions?|bn|(?P<shorter>b)",
    "trillion": r"trillions?|tn",
}
_SCALE = re.compile(rf"(?<![\w.,])(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _SCALES.items())})(?!\w)", re.I)
_MONEY = re.compile(rf"{_CURRENCY}(?![A-Z]{{2}})|(?i:\b(?:U\.?S\.? )?(dollars|euros|(?:pounds )?sterling)\b)")
_FILLER = re.compile(
    r"\b(?:in|of|all|amounts?|figures|values|numbers|units?|are|stated|expressed|shown|and shares|unaudited)\b|[,;:]",
    re.IGNORECASE,
)
_EXCEPTION = re.compile(r"[,;]? ?\b(?:except|unless|other than)\b([^()]*(?:\([^()]*\)[^()]*)*)", re.IGNORECASE)
_BRACKETS = re.compile(r" ?[(\[（]([^()\[\]]{1,200})[)\]）](?! ?/)")
_UNIT = re.compile(rf"(?:{UNIT})(?:/\w{{1,5}})?", re.IGNORECASE)
_NO_UNIT = re.compile(r"[a-z]|day|week|month|year", re.IGNORECASE)  # a footnote, "Losses (L)" or "Rank (week)"
_LONGEST_STATEMENT = 9  # words

_FIGURE = re.compile(
    rf"(?P<before>[-−–+(]?) ?(?P<currency>{_CURRENCY}?) ?(?P<after>[-−(]?) ?"
    r"(?P<number>(?:\d{1,3}(?:[ '\xa0\u202f]\d{3})+|\d[\d,]*)(?:\.\d+)?(?:[eE][-+]\d+)?|\.\d+) ?(?P<closed>\)?)"
    rf"(?P<unit> ?(?:%|{_CURRENCY}|[mkx]|bn|thousand|million|billion|bps|pts)|) ?(?P<shut>\)?)(?P<note>\*+| ?\(\w\)|)"
)
_MINUS_LAST = re.compile(r"\d++[.,][\d.,]++-")  # as ledgers write it
_NOT_NEGATIVE = re.compile(r"\((?:(?:19|20)\d\d|0\d[\d.]*|[0.]+)\)")
_SHARES = re.compile(r"\bshares\b", re.IGNORECASE)
_NO_AMOUNT = re.compile(r"\bper\b|\bEPS\b|%|\bpercent|^(?:notes?|rank|id|code|no\.?|#)$", re.IGNORECASE)
_AFTER_HEAD = re.compile(r"(?: (?:open|\w+ed))?(?: ?[,(:*]| (?:at|as|by|during|for|from|in|of|on|to|with)\b|$)")
_NUMBER_OF = re.compile(r"\b(?:number|no\.) of\b", re.IGNORECASE)
_COUNTED = ("count", "employees", "headcount", "staff", "stores")
_NAMES_NO_ROW = re.compile(r"\bper[ -]\w+|\b(?:amounts|figures|values)\b", re.IGNORECASE)
_SMALL_IF_NO_AMOUNT = re.compile(r"\b(?:margin|rate|ratio|growth|yield|price)$", re.IGNORECASE)
_COMMA_DECIMAL = re.compile(r"(\D{0,5})(\d{1,3}(?:[. \xa0\u202f]\d{3})+|\d+)(?:,(\d+))?(\D{0,6})")
_SURE_COMMA = re.compile(r"\D*(?:[\d. \xa0\u202f]*\d,(?:\d\d?|\d{4,})|(?:0|\d{4,}|[\d.]*\d\.\d{3}),\d+)\D*")
_SURE_POINT = re.compile(r"\D*(?:\d+\.(?:\d\d?|\d{4,})|(?:0|\d{4,}|[\d,]*\d,\d{3})\.\d+|\d+(?:,\d{3}){2,})\D*")


@dataclass(frozen=True, slots=True)
class Measure:
    """What a caption, a column's name or a row's label says of its figures. It is false if it says nothing."""

    currency: str = ""
    scale: str = ""
    unit: str = ""
    exception: str = ""
    """The words after "except"."""
    rest: str = ""
    """The label without the statement."""

    def __bool__(self) -> bool:
        return bool(self.currency or self.scale or self.unit)

    def within(self, outer: "Measure") -> "Measure":
        """Add the currency of a wider statement to a bare scale: "Sales (millions)" in a table in dollars."""
        return replace(self, currency=outer.currency) if not (self.currency or self.unit or outer.scale) else self

    def for_label(self, label: str, cell: str, *, is_money: bool = False) -> "Measure":
        """Return what is left of a table's measure for a row or a column with this label."""
        if _SHARES.search(label) and not re.search(r"\b(?:of|from|on) (?:\w+ )?shares|shares \w+ed$", label):
            if not re.search(r"(?<!per[ -])\bshares?\b", self.exception, re.IGNORECASE):
                return Measure(scale=self.scale)
            return Measure(scale=_scale(self.exception)[0])
        is_small = _SMALL_IF_NO_AMOUNT.search(label) and re.fullmatch(r"\D*\d{1,3}\.\d+\D*|-?\d\d?", cell)
        if is_small and label.lower().endswith("price"):
            return Measure(self.currency)
        is_count = not (is_money or currency_of(cell)) and self._counts(label)
        return Measure() if is_small or is_count or _NO_AMOUNT.search(label) else self

    def _counts(self, label: str) -> bool:
        """A label goes by its head noun: "Stores open at year end" is a count, and "Sales from stores" is not."""
        head = _AFTER_HEAD.split(label.lower(), maxsplit=1)[0].rpartition(" ")[2]
        if self.exception and head.endswith("s") and set(stems(head)) & {*stems(_NAMES_NO_ROW.sub("", self.exception))}:
            return True
        return head in _COUNTED or bool(_NUMBER_OF.search(label))


@lru_cache(4096)
def stated_measure(label: str) -> Measure:
    """Find a statement of currency, scale or unit: in brackets, or as the last words.

    >>> found = stated_measure("Revenue ($ in millions, except per share)")
    >>> found.currency, found.scale, found.rest
    ('$', 'million', 'Revenue')
    >>> bool(stated_measure("Sold in thousands of shops"))
    False
    """
    for bracket in _BRACKETS.finditer(label):
        if measure := _parse(bracket[1]):
            return replace(measure, rest=(label[: bracket.start()] + label[bracket.end() :]).strip())
    exception = _EXCEPTION.search(label)
    words = label[: exception.start() if exception else None].rstrip(".:").split()
    for start in range(max(0, len(words) - _LONGEST_STATEMENT), len(words)):
        ending = " ".join(words[start:])
        measure = _parse(ending + (exception[0] if exception else ""))
        is_plain = measure.currency or measure.unit == "%" or "000" in ending
        if (measure and is_plain) or (measure.scale and (start == 0 or re.search(r"\b[Ii]n\b", ending))):
            # In "Amount in USD" and "Units in thousands", the first word is also the name.
            start += bool(_FILLER.fullmatch(words[start])) and words[start].lower() not in ("in", "of", "all")
            return replace(measure, rest=" ".join(words[:start]).rstrip(",-–— "))
    return Measure(rest=label)


def _parse(statement: str) -> Measure:
    exception = _EXCEPTION.search(statement)
    text = statement[: exception.start() if exception else None]
    money = _MONEY.search(text)
    currency = _SYMBOLS.get((money[1] or money[0]).split()[-1].lower(), money[0]) if money else ""
    scale, text = _scale(_MONEY.sub(" ", text, count=1), of_money=bool(money))
    unit = " ".join(_FILLER.sub(" ", text).split())
    if unit and (money or not _UNIT.fullmatch(unit) or _NO_UNIT.fullmatch(unit)):
        return Measure()
    return Measure(
        currency, scale, "%" if re.fullmatch("per ?cent", unit, re.I) else unit, exception[1] if exception else ""
    )


def _scale(text: str, *, of_money: bool = False) -> tuple[str, str]:
    """Return the scale that a text names, and the text without it. "m" and "mm" are lengths unless they are money."""
    found = _SCALE.search(text)
    if not found or (not of_money and (found["short"] or found["shorter"] or found[0] == "K")):
        return "", text
    return found.lastgroup or "", text[: found.start()] + text[found.end() :]


def signed(cell: str) -> str:
    """Write a figure's sign first, as a minus.

    >>> [signed(cell) for cell in ("$ (1,067)", "(12)%", "(£75m)", "(2019)", "(see below)")]
    ['-$1,067', '-12%', '-£75m', '(2019)', '(see below)']
    """
    figure = _FIGURE.fullmatch(f"-{cell[:-1]}" if _MINUS_LAST.fullmatch(cell) else cell)
    if not figure or _NOT_NEGATIVE.fullmatch(cell):
        return cell
    sign = figure["before"] + figure["after"]
    if len(sign) > 1 or (sign == "(") != bool(figure["closed"] or figure["shut"]):
        return cell
    unit = "%" if "%" in figure["unit"] else figure["unit"]
    return f"{sign if sign in '+' else '-'}{_before(figure['currency'])}{figure['number']}{unit}{figure['note']}"


@lru_cache(4096)
def measured(cell: str, measure: Measure) -> str | None:
    """Return a signed figure with a measure written into it, or None if it is no figure or has its own.

    >>> measured("-48,200", Measure("$", "thousand")), measured("12%", Measure("$", "thousand"))
    ('-$48,200 thousand', None)
    """
    figure = _FIGURE.fullmatch(cell) if measure else None
    if not figure or figure["unit"] or "(" in figure["before"] + figure["after"]:
        return None
    if figure["currency"] and measure.unit:
        return None
    amount = f"{figure['before']}{_before(figure['currency'] or measure.currency)}{figure['number']}"
    words = " ".join(filter(None, (amount, measure.scale, measure.unit)))
    return words.replace(" %", "%") + figure["note"]


def currency_of(cell: str) -> str:
    """Return the currency that a figure is printed with, if any."""
    return figure["currency"] if (figure := _FIGURE.fullmatch(cell)) else ""


def _before(currency: str) -> str:
    return f"{currency} " if currency.isalpha() else currency


def with_decimal_points(rows: Sequence[list[str]]) -> None:
    """Rewrite "1.250,00" as "1,250.00", where the figures of a column, or else of the whole file, show that style."""
    commas = {n for row in rows for n, cell in enumerate(row) if "," in cell and _SURE_COMMA.fullmatch(cell)}
    if not commas:
        return
    points = {n for row in rows for n, cell in enumerate(row) if _SURE_POINT.fullmatch(cell)}
    for row in rows:
        for column, cell in enumerate(row):
            is_in_style = column not in points and (column in commas or not points)
            if is_in_style and (figure := _COMMA_DECIMAL.fullmatch(cell)) and not figure[1].rstrip("-").isalpha():
                whole = re.sub(r"\D", ",", figure[2])
                row[column] = f"{figure[1]}{whole}{'.' + figure[3] if figure[3] else ''}{figure[4]}"
