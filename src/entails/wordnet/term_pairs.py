"""Tables of pairs of words, synset names or sense keys."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass

from entails.errors import InputError
from entails.readers.fields import Column, as_name, located
from entails.readers.files import InputFile, open_input, place
from entails.readers.tables import checked, table_rows
from entails.saving import StrPath

_COLUMNS = tuple(
    Column(
        name, tuple(f"{noun}{suffix}" for noun in ("word", "term", "synset", "sense", "w") for suffix in (number, name))
    )
    for name, number in (("a", 1), ("b", 2))
)
# What programs write: just the two columns, in ASCII, with nothing quoted or padded.
_CELL = rb"[\w.%:'/-]++(?: [\w.%:'/-]++)*+"
_BARE_TABLE = re.compile(rb"a([,\t])b(?:\r?\n(?!a\1b\r?$)%b\1%b)++\s*+" % (_CELL, _CELL), re.MULTILINE)


@dataclass(frozen=True, slots=True)
class TermPairs:
    """The two columns of a table."""

    a: list[str]
    b: list[str]
    where: Callable[[int], str]
    """The file and line of pair n, to begin a message with."""


def read_term_pairs(path: StrPath) -> TermPairs:
    """Return the columns `a` and `b` of a CSV, TSV, xlsx or JSONL table."""
    with open_input(path) as file:
        data, is_delimited = file.read(), file.format() in ("text", "csv")
    if is_delimited and (bare := _BARE_TABLE.fullmatch(data)):  # ten times as quick as reading row by row
        cells = data.rstrip().replace(b"\r", b"").replace(bare[1], b"\n").decode().split("\n")
        return TermPairs(cells[2::2], cells[3::2], lambda n: place(file.name, n + 2))
    a, b, places = [], [], []
    for row in checked(table_rows(InputFile(file.name, data, io.BytesIO()), _COLUMNS)):
        with located(row.where):
            first, second = (as_name(row.values[name], f"the term {name}") for name in "ab")
            if first is None or second is None:
                raise InputError("a term is blank; fill it in or remove the pair")
        a.append(first)
        b.append(second)
        places.append(row.where)
    if not a:
        raise InputError(f"{file.name}: the file has no pairs; give each an 'a' and a 'b'")
    return TermPairs(a, b, places.__getitem__)
