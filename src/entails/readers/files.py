"""Opening files and standard input, and telling which format they hold."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from entails.errors import InputError
from entails.readers import limits
from entails.saving import StrPath

Format = Literal["text", "markdown", "html", "xml", "json", "jsonl", "csv", "xlsx", "docx", "pptx", "pdf", "email"]

STDIN = "-"
_HEAD_BYTES = limits.MIB
_SUFFIXES: dict[Format, tuple[str, ...]] = {
    "markdown": (".md", ".markdown", ".mdx"),
    "html": (".html", ".htm", ".xhtml"),
    "xml": (".xml",),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "docx": (".docx", ".docm"),
    "pptx": (".pptx", ".pptm"),
    "pdf": (".pdf",),
    "email": (".eml",),
}
_FORMATS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
_OPENINGS: dict[Format, re.Pattern[bytes]] = {
    "html": re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE),
    "xml": re.compile(rb"\s*<(\?xml|!DOCTYPE|entailment-corpus)"),
    "email": re.compile(rb"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+){1,200}?MIME-Version: 1", re.IGNORECASE),
    "jsonl": re.compile(rb'\s*(\[\s*)?\{\s*"'),
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class InputFile:
    """An open file. Its first bytes are read ahead, since a pipe cannot go back for them."""

    name: str
    head: bytes
    rest: BinaryIO
    size: int = 0
    """0 where it is not known, as for a pipe."""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def read(self) -> bytes:
        """Return the whole file, within the size limit."""
        limits.check_file_size(self.size, self.name)
        data = self.head
        if more := self.rest.read(self.size + 1 if self.size else limits.MAX_FILE_BYTES):
            data += more
        limits.check_file_size(len(data), self.name)
        return data

    def format(self) -> Format:
        """Go by the signature of a binary format, then by the extension, then by how the text opens."""
        if self.head.startswith(b"%PDF-"):
            return "pdf"
        if self.head.startswith(_OLD_OFFICE):
            raise InputError(
                f"{self.name}: an encrypted or pre-2007 Office file; save it in a current format, without a password"
            )
        if self.head.startswith(b"{\\rtf"):
            raise InputError(f"{self.name}: RTF is not read; save it as .docx or plain text")
        if self.head.startswith(b"PK\x03\x04"):
            return self._zip_format()
        if self.suffix in _FORMATS:
            return _FORMATS[self.suffix]
        opening = self.head.removeprefix(codecs.BOM_UTF8)
        return next((kind for kind, pattern in _OPENINGS.items() if pattern.match(opening)), "text")

    def _zip_format(self) -> Format:
        if (named := _FORMATS.get(self.suffix)) in ("docx", "xlsx", "pptx"):
            return named
        if b"word/document" in self.head:
            return "docx"
        if b"ppt/presentation" in self.head:
            return "pptx"
        if b"xl/work" in self.head:
            return "xlsx"
        raise InputError(
            f"{self.name}: an archive that is not DOCX, xlsx or PPTX; unpack it, or save it as PDF or text"
        )


def name_of(path: StrPath) -> str:
    """Return the path as messages and document ids give it. Bytes that are not UTF-8 are escaped."""
    if os.fspath(path) == STDIN:
        return "<stdin>"
    return os.fsencode(Path(path).as_posix()).decode(errors="backslashreplace")


def place(name: str, line: int | None) -> str:
    return name if line is None else f"{name}, line {line}"


@contextmanager
def open_input(path: StrPath) -> Iterator[InputFile]:
    """Open a file, or standard input for "-". Failures to open or read it become InputError."""
    name = name_of(path)
    if "\0" in name:
        raise InputError(f"{name!r}: not a valid path; check it")
    try:
        if os.fspath(path) == STDIN:
            yield InputFile(name, sys.stdin.buffer.read(_HEAD_BYTES), sys.stdin.buffer)
            return
        with Path(path).open("rb") as stream:
            status = os.fstat(stream.fileno())
            size = status.st_size if stat.S_ISREG(status.st_mode) else 0
            yield InputFile(name, stream.read(_HEAD_BYTES), stream, size)
    except OSError as error:
        raise cannot_open(name, error) from error


def cannot_open(name: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"{name}: no such file or folder; check the path")
    if isinstance(error, IsADirectoryError):
        return InputError(f"{name}: this is a folder; name a file")
    return InputError(f"{name}: cannot be read ({error.strerror or error}); check the path and its permissions")
