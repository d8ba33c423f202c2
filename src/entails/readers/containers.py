"""The zip files, XML and PDF streams of documents, unpacked only within limits. Nothing is fetched."""

import base64
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from entails.errors import InputError, LimitError
from entails.readers import limits
from entails.readers.files import place

EMU_PER_PIXEL = 9525
"""Office measures its drawings in these units."""

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError)


class Archive:
    """An Office file whose unpacked size is within the limit."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise damaged(name) from error
        members = self._zip.infolist()
        limits.check_unpacked_size(sum(member.file_size for member in members), name)
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise damaged(name)
        self.parts = [member.filename for member in members]

    def read(self, part: str) -> bytes:
        """Unpack no more than the size that the part declares; one that understates it fails its checksum."""
        try:
            with self._zip.open(part) as stream:
                return stream.read(self._zip.getinfo(part).file_size + 1)
        except _ZIP_ERRORS as error:
            raise damaged(self.name) from error


def damaged(name: str) -> InputError:
    return InputError(f"{name}: the file is damaged, or is not what its extension says; open it and save it again")


if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def parse_xml(data: bytes, name: str) -> "Element":
    """Return the root element, without comments. No DTD is loaded, and entity references stay in the tree."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        where, cause = place(name, error.lineno or None), str(error.msg).split(", line ")[0].strip()
        if "Excessive depth" in cause:
            raise limits.too_deep(where) from error
        if "amplification" in cause or "entity nesting" in cause:
            raise LimitError(f"{where}: XML entities expand past the limit; write their text out") from error
        raise InputError(f"{where}: not well-formed XML ({cause}); correct it or export it again") from error


def element_text(element: "Element", name: str) -> str:
    """Return all the text in an element. Entities with HTML's names, such as `&mdash;`, become their characters."""
    from html.entities import html5

    from lxml import etree

    parts = [element.text or ""]
    for child in element:
        if not isinstance(child, etree._Entity):
            parts.append(element_text(child, name))
        elif (character := html5.get(str(child.text)[1:])) is not None:
            parts.append(character)
        else:
            where = place(name, line_of(element))
            raise InputError(f"{where}: the entity {child.text} is not expanded; write its text in its place")
        parts.append(child.tail or "")
    return "".join(parts)


def local_name(element: "Element") -> str:
    """Return an element's tag without its namespace, or "" for a node that is not an element."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: "Element") -> int | None:
    line: object = element.sourceline
    return line if isinstance(line, int) else None


_STREAM = re.compile(rb">>\s*+stream(?:\r\n|\r|\n)")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")
_FILTER = re.compile(rb"/(Fl|A85|ASCII85)(?:ateDecode|Decode)?\b")
_DICTIONARY_BYTES = 4096
_STEP = 2**14  # deflate expands a thousandfold at most


def check_streams(data: bytes, name: str) -> None:
    """Measure what a PDF's streams unpack to before PDFium, which has no limit, unpacks them.

    Images do not count, since reading the text does not unpack them.
    """
    total = 0
    for dictionary, stream in _streams(data):
        filters = [] if _IMAGE.search(dictionary) else _FILTER.findall(dictionary)
        with suppress(zlib.error, ValueError):  # damage is for PDFium to judge
            for n, kind in enumerate(filters, 1):
                kept = []
                for piece in _inflated(stream) if kind == b"Fl" else _from_ascii85(stream, last=n == len(filters)):
                    total += len(piece)
                    limits.check_unpacked_size(total, name)
                    kept += [piece] * (n < len(filters))
                stream = b"".join(kept)


def _streams(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = 0
    while found := _STREAM.search(data, position):
        dictionary = data[max(position, found.start() - _DICTIONARY_BYTES) : found.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", found.end())
        position = len(data) if end < 0 else end
        yield dictionary, data[found.end() : position]


def _inflated(stream: bytes) -> Iterator[bytes]:
    inflater = zlib.decompressobj()
    for start in range(0, len(stream), _STEP):
        yield inflater.decompress(stream[start : start + _STEP])
        if inflater.eof:
            return


def _from_ascii85(stream: bytes, *, last: bool) -> list[bytes]:
    """It matters only for what it hides from the next filter."""
    return [] if last else [base64.a85decode(stream.partition(b"~>")[0])]
