"""Measure what a PDF's streams unpack to before PDFium, which has no limit, unpacks them."""

import base64
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

from entails.readers import limits

_STREAM = re.compile(rb">>\s*+stream(?:\r\n|\r|\n)")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")
_FILTER = re.compile(rb"/(Fl|A85|ASCII85)(?:ateDecode|Decode)?\b")
_DICTIONARY_BYTES = 4096
_STEP = 2**14  # deflate expands a thousandfold at most


def check_streams(data: bytes, name: str) -> None:
    """Images do not count, since reading the text does not unpack them."""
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
