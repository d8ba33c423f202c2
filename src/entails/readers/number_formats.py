"""The part of a spreadsheet cell's format that changes what its number means: a per cent sign or a currency."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from entails.readers.archives import Archive
from entails.readers.safe_xml import parse_xml

CellStyles = Mapping[tuple[int, int], str]
"""The sign of each cell that has one, by row and column from 0."""

_PLAIN_PERCENT = '"%"'  # in quotes, the sign does not multiply the number
_LONGEST_CODE = 255
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_CURRENCY = re.compile(r"(?<![\[_*])[$€£¥₹]")  # "[$-409]" is a locale, and "_$" a space as wide as the sign
_CELL = re.compile(
    rb"""<(?:\w+:)?c(?=[^<>]*?\sr=["']([A-Za-z]{1,7})(\d{1,10})["'])(?=[^<>]*?\ss=["'](\d{1,9})["'])\s[^<>]*+(?<!/)>"""
)


def number_text(number: float, sign: str | None) -> str:
    """Return a number with all the digits that a spreadsheet keeps, however few it shows.

    >>> number_text(0.07, "%"), number_text(-4.5, "£"), number_text(3.0, None)
    ('7%', '-£4.5', '3')
    """
    if sign == "%":
        return f"{100 * number:.15g}%"
    if sign == _PLAIN_PERCENT:
        return f"{number:.15g}%"
    return f"{'-' * (number < 0)}{sign or ''}{abs(number):.15g}"


def column_number(letters: bytes) -> int:
    """Column A is 1."""
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def cell_styles(archive: Archive) -> dict[str, CellStyles]:
    """Return the signs of each sheet's cells. The library that reads the values does not give their formats."""
    if not (signs := _signs(archive)):
        return {}
    return {
        title: {
            (int(row) - 1, column_number(column) - 1): signs[int(style)]
            for column, row, style in (cell.groups() for cell in _CELL.finditer(archive.read(part)))
            if int(style) in signs
        }
        for title, part in _sheet_parts(archive)
    }


def _signs(archive: Archive) -> dict[int, str]:
    if "xl/styles.xml" not in archive.parts:
        return {}
    styles = parse_xml(archive.read("xl/styles.xml"), archive.name)
    own = {item.get("numFmtId"): item.get("formatCode", "") for item in styles.iterfind("{*}numFmts/{*}numFmt")}
    ids = (style.get("numFmtId", "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {
        n: sign for n, id in enumerate(ids) if (sign := _sign((own.get(id) or _BUILT_IN.get(id, ""))[:_LONGEST_CODE]))
    }


def _sign(code: str) -> str | None:
    if "%" in _LITERAL.sub("", code):
        return "%"
    if '%"' in code or "\\%" in code:
        return _PLAIN_PERCENT
    return found[0] if (found := _CURRENCY.search(code)) else None


def _sheet_parts(archive: Archive) -> Iterator[tuple[str, str]]:
    relations = parse_xml(archive.read("xl/_rels/workbook.xml.rels"), archive.name)
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in parse_xml(archive.read("xl/workbook.xml"), archive.name).iterfind("{*}sheets/{*}sheet"):
        relation = next((str(value) for name, value in sheet.attrib.items() if str(name).endswith("}id")), None)
        part = posixpath.normpath(posixpath.join("/xl", targets.get(relation, ""))).lstrip("/")
        if part in archive.parts:
            yield sheet.get("name", ""), part
