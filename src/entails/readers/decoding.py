"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from json import detect_encoding
from typing import Any, cast

from entails.errors import InputError, LimitError
from entails.readers import limits
from entails.readers.files import InputFile, place

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_WESTERN = re.compile(r"utf|(?:us-)?ascii|iso.?8859.?1$|latin.?1$|(?:windows|cp).?1252", re.IGNORECASE)
_WINDOWS = "entails.cp1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """A byte that is not Unicode is Windows-1252, whether it is a stray or the whole file is so."""
    bad = cast(UnicodeDecodeError, error)
    if bad.encoding.startswith(("utf-16", "utf-32")):  # it is a binary file that began with a zero
        return "\udc80", bad.end
    return bad.object[bad.start : bad.end].decode("cp1252", "surrogateescape"), bad.end


codecs.register_error(_WINDOWS, _as_windows)


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    r"""Return the text of a file with its line ends kept and its byte-order mark dropped.

    `declared` is the encoding that a page or an email names. Files that name a Western one often hold another.

    >>> decode(b"\xc2\xa35 isn\x92t much", "a.txt"), decode(b"\xa45", "a.html", "iso-8859-15")
    ('£5 isn’t much', '€5')
    """
    try:
        text = data.decode(declared if declared and not _WESTERN.match(declared) else detect_encoding(data), _WINDOWS)
    except (LookupError, ValueError) as error:
        raise InputError(f"{name}: the encoding {declared!r} is unknown; save it as UTF-8") from error
    if _NOT_TEXT.search(text):
        raise not_text(name)
    return text.removeprefix("\ufeff")


def stream_lines(file: InputFile) -> Iterator[str]:
    """Yield a file's lines in bounded memory. A byte that does not decode is left as a lone surrogate."""
    raw = io.BufferedReader(_Rewound(file))
    with io.TextIOWrapper(raw, encoding=detect_encoding(file.head), errors=_WINDOWS) as stream:
        number = 1
        while line := stream.readline(limits.MAX_LINE_CHARACTERS + 1):
            if len(line) > limits.MAX_LINE_CHARACTERS:
                raise LimitError(
                    f"{place(file.name, number)}: the line is over the limit of "
                    f"{limits.MAX_LINE_CHARACTERS:,} characters; write one smaller record a line"
                )
            if number == 1 and ("\0" in line or ("\udc80" in line and not stream.encoding.startswith("utf-8"))):
                raise not_text(file.name)
            yield line.removeprefix("\ufeff")
            number += 1


def not_text(name: str) -> InputError:
    return InputError(
        f"{name}: a binary file, or text in an unknown encoding; save it as UTF-8 text, HTML, PDF, DOCX or xlsx"
    )


class _Rewound(io.RawIOBase):
    """A file from its first byte: the part that was read ahead, then the rest."""

    def __init__(self, file: InputFile) -> None:
        self._head = io.BytesIO(file.head)
        self._rest = file.rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
