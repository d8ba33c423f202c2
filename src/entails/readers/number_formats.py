"""The part of a spreadsheet cell's format that changes what its number means: its currency, scale and unit."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from entails.readers.containers import Archive, parse_xml


class NumberFormat(NamedTuple):
    before: str = ""
    after: str = ""
    power: int = 0
    """Of ten, by which the number is multiplied."""
    digits: int = 0
    """To which a whole number is filled with zeros, as a postcode is."""


CellStyles = Mapping[tuple[int, int], NumberFormat]
"""The format of each cell that has one, by row and column from 0."""

_LONGEST_CODE = 255
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_TOKEN = re.compile(
    r"""(?P<digits>General|[0#?](?:[0#?.,]|E[-+]|[ /]+(?=[?#]))*)|"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|[_*].|"""
    r"\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|(?P<bare>.)"
)
_MONEY = re.compile(r"[A-Z]{0,2}[$€£¥₹]")
_SCALES = {0: "", 1: " thousand", 2: " million", 3: " billion"}
_CELL = re.compile(
    rb"""<(?:\w+:)?c(?=[^<>]*?\sr=["']([A-Za-z]{1,7})(\d{1,10})["'])(?=[^<>]*?\ss=["'](\d{1,9})["'])\s[^<>]*+(?<!/)>"""
)


def number_text(number: float, shown: NumberFormat | None) -> str:
    """Return a number with all the digits that a spreadsheet keeps, however few it shows.

    >>> [number_text(-4.56, number_format(code)) for code in ("0%", '0" kg"', '$0.0"m"', "[$CHF] 0", "General")]
    ['-456%', '-4.56 kg', '-$4.56m', '-CHF 4.56', '-4.56']
    """
    if shown is None:
        return f"{number:.15g}"
    digits = f"{abs(number) * 10.0**shown.power:.15g}".zfill(shown.digits)
    return f"{'-' * (number < 0)}{shown.before}{digits}{shown.after}"


def number_format(code: str) -> NumberFormat | None:
    """Read the first section of a format code, which is for positive numbers. None if it says nothing of meaning."""
    texts, numbers, power = [""], [], 0
    for token in _TOKEN.finditer(code[:_LONGEST_CODE]):
        if token["bare"] == ";":
            break
        power += 2 * (token["bare"] == "%")
        if token["digits"]:
            numbers.append(token["digits"])
            texts.append("")
        elif token.lastgroup:
            texts[-1] += token[token.lastgroup]
    if len(numbers) != 1:  # text, a date, or a telephone number
        return None
    before, after = texts[0].lstrip(" +(").rstrip("("), texts[1].rstrip(" )")
    thousands = len(numbers[0]) - len(numbers[0].rstrip(","))
    if thousands and ("[<" in code or "[>" in code):  # other numbers have another scale
        after, thousands = "", 0
    if _MONEY.fullmatch(after.strip()) and not before:
        before, after = after.strip(), ""
    before = f"{before.strip()} " if before.strip().isalpha() else before.strip()
    after = after or _SCALES.get(thousands, "")
    found = NumberFormat(before, after, power - 3 * thousands, len(numbers[0]) if set(numbers[0]) == {"0"} else 0)
    return found if any(found[:3]) or found.digits > 1 else None


def column_number(letters: bytes) -> int:
    """Column A is 1."""
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def cell_styles(archive: Archive) -> dict[str, CellStyles]:
    """Return the formats of each sheet's cells. The library that reads the values does not give them."""
    if not (formats := _formats(archive)):
        return {}
    return {
        title: {
            (int(row) - 1, column_number(column) - 1): formats[int(style)]
            for column, row, style in (cell.groups() for cell in _CELL.finditer(archive.read(part)))
            if int(style) in formats
        }
        for title, part in _sheet_parts(archive)
    }


def _formats(archive: Archive) -> dict[int, NumberFormat]:
    if "xl/styles.xml" not in archive.parts:
        return {}
    styles = parse_xml(archive.read("xl/styles.xml"), archive.name)
    own = {item.get("numFmtId"): item.get("formatCode", "") for item in styles.iterfind("{*}numFmts/{*}numFmt")}
    ids = (style.get("numFmtId", "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {n: found for n, id in enumerate(ids) if (found := number_format(own.get(id) or _BUILT_IN.get(id, "")))}


def _sheet_parts(archive: Archive) -> Iterator[tuple[str, str]]:
    relations = parse_xml(archive.read("xl/_rels/workbook.xml.rels"), archive.name)
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in parse_xml(archive.read("xl/workbook.xml"), archive.name).iterfind("{*}sheets/{*}sheet"):
        relation = next((str(value) for name, value in sheet.attrib.items() if str(name).endswith("}id")), None)
        part = posixpath.normpath(posixpath.join("/xl", targets.get(relation, ""))).lstrip("/")
        if part in archive.parts:
            yield sheet.get("name", ""), part
