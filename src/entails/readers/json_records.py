"""JSON Lines, streamed, and whole JSON files that hold the same records."""

import json
import re
from collections.abc import Iterator
from itertools import chain

from entails.errors import InputError
from entails.readers import limits
from entails.readers.decoding import stream_lines
from entails.readers.files import InputFile, place

_DECODER = json.JSONDecoder(strict=False)
_FENCE = re.compile(r"```+\w*\s*")  # as around JSON that is copied from a chat
_GAP = re.compile(r"[\s,]*")
# An array, or an object that is laid out over several lines.
_OPENS_WHOLE_FILE = re.compile(r'\s*(\[\s*($|[{"\]])|\{\s*$)')


def json_records(file: InputFile) -> Iterator[tuple[int, object]]:
    """Yield (line, value) for each record. A line that does not parse gives an InputError as its value."""
    lines = enumerate(("\n" if _FENCE.fullmatch(line) else line for line in stream_lines(file)), 1)
    first = next(((number, line) for number, line in lines if line.strip()), None)
    if first is None:
        return
    lines_from_first = chain([first], lines)
    if _OPENS_WHOLE_FILE.match(first[1]):
        yield from _whole_file(_joined(lines_from_first, file), file.name, first[0])
        return
    for number, line in lines_from_first:
        if line.strip():
            yield number, _parse_line(line, file.name, number)


def _joined(lines: Iterator[tuple[int, str]], file: InputFile) -> str:
    limits.check_file_size(file.size, file.name)
    parts, size = [], 0
    for _, line in lines:
        parts.append(line)
        size += len(line)
        limits.check_file_size(size, file.name)
    return "".join(parts)


def _parse_line(line: str, name: str, number: int) -> object:
    text = line.strip()
    try:
        value, end = _parse(text, 0, name, number)
    except InputError as error:
        return error
    if text[end:].strip(" ,"):
        return InputError(f"{place(name, number)}: more text follows the JSON value; write one JSON object a line")
    return value


def _whole_file(text: str, name: str, line: int) -> Iterator[tuple[int, object]]:
    """Parse value by value, so that each has its line."""
    position, counted, in_array = 0, 0, False
    while (position := _skip_gap(text, position)) < len(text):
        line += text.count("\n", counted, position)
        counted = position
        if text[position] == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
            continue
        value, position = _parse(text, position, name, line)
        yield line, value
    if in_array:
        raise InputError(f"{place(name, line)}: the JSON array is never closed; check that the file is complete")


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _parse(text: str, start: int, name: str, line: int) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise limits.too_deep(place(name, line)) from None
    except json.JSONDecodeError as error:
        where = place(name, line + text.count("\n", start, error.pos))
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"{where}: not valid JSON ({cause}); write one complete JSON object a line") from error
    except ValueError as error:
        raise InputError(f"{place(name, line)}: a number has too many digits; put it in quotes") from error
    if text.count("[", start, end) + text.count("{", start, end) > limits.MAX_NESTING and _is_too_deep(value):
        raise limits.too_deep(place(name, line))
    return value, end


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.MAX_NESTING):
        children = (
            node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)
        )
        level = [child for child in chain.from_iterable(children) if isinstance(child, dict | list)]
    return bool(level)
