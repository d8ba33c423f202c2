"""JSON of any shape as blocks over the unchanged text: a record's short fields are a row, and a long text is prose."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import orjson

from entails.readers.inline import between
from entails.text.document import Block, Document, Range
from entails.text.sentences import split_sentences

_LONGEST_CELL = 100
_LONGEST_ROW = 400
_MOST_LABELS = 4  # of the enclosing keys, which every row repeats
_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+")(?P<key>\s*+:)?|[\[\]{}]|[^\s,\[\]{}"]+')
_LINE = re.compile(r"(?:[^\\]|\\[^nr])++|\\[nr]")
_FENCED = re.compile(r"\s*+(?:```\w*+\s*+)?([\[{].*[\]}])\s*+(?:```\s*+)?", re.DOTALL)
_WORD_BREAK = re.compile(r"_+|(?<=[a-z])(?=[A-Z][a-z])")
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown"}


@dataclass(frozen=True, slots=True)
class Field:
    """A value that is no object or array. Its range leaves out a string's quotation marks."""

    opening: int
    """Where its key starts, or else the value."""
    start: int
    end: int
    path: str
    """The keys that lead to its record, each with the first field of a record that is one of many."""
    key: str
    value: str
    record: int
    """Where the object or array that holds it starts."""

    @property
    def cell(self) -> str:
        return f"{self.key}: {self.value}" if self.key else self.value


@dataclass(slots=True)
class _Open:
    start: int
    is_array: bool
    label: str
    is_one_of_many: bool
    first_field: str = ""


def json_fields(text: str) -> list[Field] | None:
    """Return the fields of a JSON object or array, bare or in a fence. None if the text is something else."""
    if not (found := _FENCED.fullmatch(text)):
        return None
    try:
        orjson.loads(found[1])
    except orjson.JSONDecodeError:
        return None
    return list(_fields(text, *found.span(1)))


def json_blocks(text: str, fields: list[Field]) -> tuple[Block, ...]:
    """Word the fields as a table's rows are worded. A null is unknown, not false.

    >>> text = '{"orders": [{"id": 7, "giftWrap": false, "carrier": null}]}'
    >>> [block.reading for block in json_blocks(text, json_fields(text))]
    ['orders: id: 7; gift Wrap: no; carrier: unknown']
    """
    blocks: list[Block] = []
    for (_, is_long), group in groupby(fields, lambda field: (field.record, len(field.value) > _LONGEST_CELL)):
        run = list(group)
        blocks += [block for field in run for block in prose_blocks(text, field)] if is_long else _rows(text, run)
    return tuple(blocks)


def prose_blocks(text: str, field: Field, *, labelled: bool = True, hidden: Sequence[Range] = ()) -> Iterator[Block]:
    """Yield each sentence of a string, read without its escapes. The first is read after its key."""
    raw = text[field.start : field.end]
    lines = tuple(Block(*line.span()) for line in _LINE.finditer(raw) if line.group() not in (r"\n", r"\r"))
    label = "".join(f"{part}: " for part in (field.path, field.key) if part and labelled)
    hidden = tuple((start - field.start, end - field.start) for start, end in hidden)
    for sentence in split_sentences(Document("", raw, blocks=lines, hidden=hidden)):
        inside = hidden[bisect_left(hidden, (sentence.start, 0)) : bisect_left(hidden, (sentence.end, 0))]
        reading = label + _unescaped("".join(raw[a:b] for a, b in between(sentence.start, sentence.end, inside)))
        yield Block(field.start + sentence.start, field.start + sentence.end, reading=reading)
        label = ""


def _rows(text: str, fields: list[Field]) -> Iterator[Block]:
    row: Block | None = None
    for field in fields:
        end = field.end + text.startswith('"', field.end)
        if row and len(row.reading or "") < _LONGEST_ROW:
            row = replace(row, end=end, reading=f"{row.reading}; {field.cell}")
            continue
        if row:
            yield row
        row = Block(field.opening, end, "row", reading=f"{field.path}: {field.cell}" if field.path else field.cell)
    if row:
        yield row


def _fields(text: str, start: int, end: int) -> Iterator[Field]:
    stack: list[_Open] = []
    key, opening = "", None
    for token in _TOKEN.finditer(text, start, end):
        word = token.group()
        if token["key"]:
            key, opening = (
                _WORD_BREAK.sub(" ", _unescaped(token["string"][1:-1]))[:_LONGEST_CELL].strip(),
                token.start(),
            )
            continue
        if word in "[{":
            stack.append(_Open(token.start(), word == "[", key, bool(stack) and stack[-1].is_array))
        elif word in "]}":
            stack.pop()
        elif value := _unescaped(word[1:-1]).strip() if token["string"] else _CONSTANTS.get(word, word):
            labels = (part for level in stack[-_MOST_LABELS:] for part in (level.label, level.first_field) if part)
            quoted, record = bool(token["string"]), stack[-1]
            place = (opening or token.start(), token.start() + quoted, token.end() - quoted)
            yield (field := Field(*place, ", ".join(labels), key, value, record.start))
            if record.is_one_of_many and not record.first_field and len(value) <= _LONGEST_CELL:
                record.first_field = field.cell
        key, opening = "", None


def _unescaped(raw: str) -> str:
    """A sentence may have been cut inside an escape, and is then read as it stands."""
    try:
        return str(json.loads(f'"{raw}"')).encode(errors="replace").decode() if "\\" in raw else raw
    except ValueError:
        return raw
