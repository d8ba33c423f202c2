"""Bytes to text."""

import io
from collections.abc import Iterator
from typing import Any

from entails.errors import InputError, LimitError
from entails.readers import limits
from entails.readers.files import InputFile, place

# What English text is saved in. With more candidates, a short Windows-1252 file is taken for another code page.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(data: bytes, name: str) -> str:
    """Return the text of a file with its line ends kept and its byte-order mark dropped."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeError as error:
        raise not_text(name) from error
    if "\0" in text:
        raise not_text(name)
    return text.removeprefix("\ufeff")


def stream_lines(file: InputFile) -> Iterator[str]:
    """Yield a file's lines in bounded memory. A byte that does not decode is left as a lone surrogate."""
    raw = io.BufferedReader(_Rewound(file))
    with io.TextIOWrapper(raw, encoding=_encoding(file.head), errors="surrogateescape") as stream:
        number = 1
        try:
            while line := stream.readline(limits.MAX_LINE_CHARACTERS + 1):
                if len(line) > limits.MAX_LINE_CHARACTERS:
                    raise LimitError(
                        f"{place(file.name, number)}: the line is over the limit of "
                        f"{limits.MAX_LINE_CHARACTERS:,} characters; write one smaller record a line"
                    )
                if number == 1 and "\0" in line:
                    raise not_text(file.name)
                yield line.removeprefix("\ufeff")
                number += 1
        except UnicodeError as error:
            raise not_text(file.name) from error


def not_text(name: str) -> InputError:
    return InputError(
        f"{name}: a binary file, or text in an unknown encoding; save it as UTF-8 text, HTML, PDF, DOCX or xlsx"
    )


def _encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
    return found["encoding"] or "utf-8"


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
