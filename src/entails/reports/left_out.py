"""Add to a report the files that were left out, so that it says so wherever it is sent.

JSONL and CSV put them on the first record, since programs count on one record for each item.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence

from entails.readers.records import Unreadable
from entails.reports.jsonl import json_text, to_json
from entails.reports.lines import render
from entails.reports.tables import csv_line
from entails.reports.text import left_out_text


def _text(chunks: Iterator[str], files: Sequence[Unreadable]) -> Iterator[str]:
    yield from chunks
    yield from render(left_out_text(files))


def _jsonl(lines: Iterator[str], files: Sequence[Unreadable]) -> Iterator[str]:
    yield json_text(json.loads(next(lines, "{}")) | {"left_out": to_json(list(files))}) + "\n"
    yield from lines


def _csv(chunks: Iterator[str], files: Sequence[Unreadable]) -> Iterator[str]:
    rows = (row for chunk in chunks for row in chunk.removesuffix("\n").split("\n"))
    header = next(rows, "")
    first = next(rows, "," * header.count(","))  # a digest may have no news
    yield f"{header},left_out\n{first},{csv_line([' | '.join(map(str, files))])}"
    yield from (f"{row},\n" for row in rows)


ADDERS: Mapping[str, Callable[[Iterator[str], Sequence[Unreadable]], Iterator[str]]] = {
    "text": _text,
    "jsonl": _jsonl,
    "csv": _csv,
}
