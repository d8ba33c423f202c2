"""Records with named columns, from CSV, TSV, xlsx, JSON Lines or a JSON array."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from entails.errors import InputError
from entails.readers.decoding import decode
from entails.readers.fields import Column, fold_name, kind_of, listed, located, pick
from entails.readers.files import InputFile, place
from entails.readers.grids import (
    NO_SEPARATOR,
    SEPARATORS,
    TOP_ROWS,
    GridRow,
    delimited_rows,
    sheet_rows,
    top_rows,
    unfenced,
)
from entails.readers.json_records import json_records


@dataclass(frozen=True, slots=True)
class Row:
    """A record of a table, keyed by the names of the columns that were asked for."""

    where: str
    """The file and line, to begin a message with."""
    values: Mapping[str, object] = field(default_factory=dict)
    """Cells are strings; JSON values keep their types. An optional column that the file lacks is absent."""
    error: InputError | None = None


class MissingHeaderError(InputError):
    """No row names the required columns."""


def checked(rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        if row.error:
            raise row.error
        yield row


def table_rows(file: InputFile, columns: Sequence[Column]) -> Iterator[Row]:
    """Yield every row; a malformed one carries its error, so that a batch can go on."""
    match file.format():
        case "json" | "jsonl":
            return (json_row(value, columns, place(file.name, line)) for line, value in json_records(file))
        case "xlsx":
            return workbook_table(sheet_rows(file.read(), file.name), file.name, columns)
        case "text" | "csv":
            return delimited_table(unfenced(decode(file.read(), file.name)), file.name, columns)
        case other:
            raise InputError(f"{file.name}: {other.upper()} is not read as a table; save it as CSV, xlsx or JSONL")


def json_row(value: object, columns: Sequence[Column], where: str) -> Row:
    if isinstance(value, InputError):
        return Row(where, error=value)
    try:
        with located(where):
            if not isinstance(value, dict):
                raise InputError(f"the record is {kind_of(value)}; write one JSON object a line")
            return Row(where, pick(value, columns))
    except InputError as error:
        return Row(where, error=error)


def delimited_table(text: str, name: str, columns: Sequence[Column]) -> Iterator[Row]:
    """The separator is the one under which the header shows."""
    tops = {separator: top_rows(text, separator) for separator in (NO_SEPARATOR, *SEPARATORS)}
    widths = {
        separator: len(rows[index].cells)
        for separator, rows in tops.items()
        if (index := _find_header(rows, columns)) is not None
    }
    if not widths:
        raise _no_header(
            max(tops.values(), key=lambda rows: min((row.filled for row in rows[:3]), default=0)), name, columns
        )
    return _named_rows(delimited_rows(text, name, max(widths, key=widths.__getitem__)), name, columns)


def workbook_table(sheets: Mapping[str, list[GridRow]], name: str, columns: Sequence[Column]) -> Iterator[Row]:
    """The sheet is the one that has the header."""
    titles = [title for title, rows in sheets.items() if _find_header(rows, columns) is not None]
    if len(titles) > 1:
        raise InputError(f"{name}: the sheets {listed(titles)} could each be the table; hide or delete all but one")
    if not titles:
        raise _no_header(next(iter(sheets.values()), []), name, columns)
    return _named_rows(sheets[titles[0]], name, columns)


def _find_header(rows: Sequence[GridRow], columns: Sequence[Column]) -> int | None:
    """Return the first row that names every required column, passing over a title such as "Claims"."""
    found = None
    for index, row in enumerate(rows[:TOP_ROWS]):
        if all(column.matches(row.cells) for column in columns if column.required):
            if any(_is_data(above, row) for above in rows[:index]):
                break
            found = index
            if row.filled > 1:
                break
    return found


def _is_data(row: GridRow, header: GridRow) -> bool:
    """A full row with a sentence in it is no title, so what looks like a header below it is data too."""
    return row.filled >= header.filled > 1 and any(cell.count(" ") > 2 and cell.endswith(".") for cell in row.cells)


def _no_header(rows: Sequence[GridRow], name: str, columns: Sequence[Column]) -> InputError:
    if not rows:
        return InputError(f"{name}: the file is empty; check that it was saved")
    widest = max(rows[:TOP_ROWS], key=lambda row: row.filled)
    wanted = " and ".join(repr(column.name) for column in columns if column.required)
    return MissingHeaderError(
        f"{place(name, widest.line)}: no header names {wanted} (this row has {listed(widest.cells)}); "
        "add a header row or rename the columns"
    )


def _named_rows(rows: Sequence[GridRow], name: str, columns: Sequence[Column]) -> Iterator[Row]:
    start = _find_header(rows, columns)
    if start is None:
        raise _no_header(rows, name, columns)
    header = rows[start]
    with located(place(name, header.line)):
        positions = {column: index for column in columns if (index := column.find(header.cells)) is not None}
    width = max(index for index, cell in enumerate(header.cells, 1) if cell)
    for line, cells, *_ in rows[start + 1 :]:
        where = place(name, line)
        if any(cells[width:]):
            cause = f"the row has more cells than the header's {width}"
            remedy = "name every column, and put quotes around a cell that holds the separator"
            yield Row(where, error=InputError(f"{where}: {cause}; {remedy}"))
        elif not _repeats(cells, header.cells, positions):
            padded = cells + [""] * (width - len(cells))
            yield Row(where, {column.name: padded[index] for column, index in positions.items()})


def _repeats(cells: list[str], header: list[str], positions: Mapping[Column, int]) -> bool:
    """Joined exports repeat their header."""
    return all(
        index < len(cells) and fold_name(cells[index]) == fold_name(header[index]) for index in positions.values()
    )
