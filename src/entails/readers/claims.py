"""Files of claims: one a line, or a table."""

import re
from collections.abc import Iterator, Sequence

from entails.errors import InputError
from entails.readers.decoding import decode
from entails.readers.fields import Column, located
from entails.readers.files import InputFile, open_input, place
from entails.readers.grids import NO_SEPARATOR, SEPARATORS, GridRow, delimited_rows, sheet_rows, top_rows, unfenced
from entails.readers.json_records import json_records
from entails.readers.records import Claim
from entails.readers.tables import MissingHeaderError, Row, checked, delimited_table, json_row, workbook_table
from entails.readers.values import CLAIM_DETAILS, CLAIM_NAMES, build_claim
from entails.saving import StrPath
from entails.text.layout import LINE_BREAK

_CHOOSE = "name the column of claims with --column"
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+(?=\D)")
_LAYOUT = re.compile(r"#{1,6} (?!of )|(?:```\w*|[-=*]{3,}|[Cc]laims:)\s*$")  # headings, fences and rules


def read_claims(path: StrPath, *, column: str | None = None) -> list[Claim]:
    """Read one claim a line, or a CSV, TSV, xlsx or JSONL table. `column` names the column of claims."""
    wanted = Column("claim", CLAIM_NAMES, remedy=_CHOOSE) if column is None else Column(column)
    columns = (wanted, *(detail for detail in CLAIM_DETAILS if detail.name != wanted.name))
    claims: list[Claim] = []
    with open_input(path) as file:
        for row in checked(_rows(file, columns, named=column is not None)):
            with located(row.where):
                details = {name: value for name, value in row.values.items() if name != wanted.name}
                claims.append(build_claim(row.values[wanted.name], details, str(len(claims))))
    if not claims:
        raise InputError(f"{file.name}: the file has no claims; write one a line, or one a row under a header")
    return claims


def _rows(file: InputFile, columns: Sequence[Column], *, named: bool) -> Iterator[Row]:
    kind = file.format()
    if kind in ("json", "jsonl"):
        return _json_rows(file, columns)
    if kind == "xlsx":
        return _workbook_rows(file, columns, named=named)
    if kind not in ("text", "markdown", "csv"):
        raise InputError(
            f"{file.name}: claims are not read from {kind.upper()}; save them as text, CSV, xlsx or JSONL, "
            "or check the file's sentences with --answer"
        )
    text = unfenced(decode(file.read(), file.name))
    if kind == "csv" or named or _opens_with_header(text, columns[0]):
        return _delimited_rows(text, file.name, columns, named=named)
    return _lines(text, file.name)


def _json_rows(file: InputFile, columns: Sequence[Column]) -> Iterator[Row]:
    for line, value in json_records(file):
        yield json_row({columns[0].name: value} if isinstance(value, str) else value, columns, place(file.name, line))


def _lines(text: str, name: str) -> Iterator[Row]:
    for number, line in enumerate(LINE_BREAK.split(text), 1):
        if line.strip() and not _LAYOUT.match(line):
            yield Row(place(name, number), {"claim": _BULLET.sub("", line.strip())})


def _opens_with_header(text: str, claim: Column) -> bool:
    """A table on standard input, or one saved as .txt, shows itself by a first row of short names."""
    firsts = [rows[0].cells for separator in SEPARATORS if (rows := top_rows(text, separator))]
    names = (cells for cells in firsts if not _LAYOUT.match(cells[0]) and not any(map(_is_sentence, cells)))
    return any(map(claim.matches, names))


def _delimited_rows(text: str, name: str, columns: Sequence[Column], *, named: bool) -> Iterator[Row]:
    try:
        return delimited_table(text, name, columns)
    except MissingHeaderError as error:
        if named:
            raise
        split = any(_has_columns(top_rows(text, separator)) for separator in SEPARATORS)
        return _without_header([] if split else delimited_rows(text, name, NO_SEPARATOR), name, error)


def _workbook_rows(file: InputFile, columns: Sequence[Column], *, named: bool) -> Iterator[Row]:
    sheets = sheet_rows(file.read(), file.name)
    try:
        return workbook_table(sheets, file.name, columns)
    except MissingHeaderError as error:
        if named:
            raise
        return _without_header(next(iter(sheets.values())) if len(sheets) == 1 else [], file.name, error)


def _has_columns(rows: Sequence[GridRow]) -> bool:
    return all(len(row.cells) > 1 for row in rows)


def _without_header(rows: Sequence[GridRow], name: str, error: MissingHeaderError) -> Iterator[Row]:
    """A single column needs no header, provided that its first cell cannot be one."""
    if not rows or any(row.filled > 1 for row in rows) or not _is_sentence("".join(rows[0].cells)):
        raise InputError(f"{error}, or {_CHOOSE}") from error
    return (Row(place(name, row.line), {"claim": "".join(row.cells)}) for row in rows)


def _is_sentence(cell: str) -> bool:
    return cell.count(" ") > 3 or (" " in cell and cell.endswith((".", "!")))
