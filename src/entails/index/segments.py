"""What entails knows of tantivy's files, since its Python binding can neither join indexes nor check them.

An index is `meta.json`, which lists segments, and each segment's files, which need nothing else and never change.
The vectors of a part are one more file of its first segment, with the same checksum at its end.
"""

import json
import struct
import zlib
from collections.abc import Iterable
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import numpy as np

from entails.encoder.static import DIMENSIONS
from entails.index.vectors import Vectors

META = "meta.json"
READERS_LOCK = ".tantivy-meta.lock"

Segment = dict[str, Any]
"""An entry of `meta.json`."""

_TRAILER = struct.Struct("<II")  # the length of the footer, which is JSON, and a magic number


def listed_segments(folder: Path) -> list[Segment]:
    return list(json.loads((folder / META).read_bytes())["segments"])


def list_segments(folder: Path, segments: list[Segment]) -> None:
    """Make the empty index in `folder` one of these segments, whose files are there."""
    meta = json.loads((folder / META).read_bytes())
    (folder / META).write_bytes(json.dumps(meta | {"segments": segments}).encode())


def segment_files(folder: Path, segments: Iterable[Segment]) -> list[Path]:
    names = set(map(_name, segments))
    return [file for file in folder.iterdir() if file.name.partition(".")[0] in names]


def save_vectors(folder: Path, segments: list[Segment], vectors: Iterable[Vectors]) -> None:
    with _vectors_file(folder, segments).open("wb") as file:
        checksum = 0
        for rows in vectors:
            file.write(rows.data)
            checksum = zlib.crc32(rows.data, checksum)
        footer = json.dumps({"crc": checksum}).encode()
        file.write(footer + _TRAILER.pack(len(footer), 0))


def open_vectors(folder: Path, segments: list[Segment], size: int) -> Vectors:
    return np.asarray(np.memmap(_vectors_file(folder, segments), np.int8, "r", shape=(size, DIMENSIONS)))


def _vectors_file(folder: Path, segments: list[Segment]) -> Path:
    return folder / f"{_name(segments[0])}.vectors"


def _name(segment: Segment) -> str:
    return str(segment["segment_id"]).replace("-", "")


def verify(file: Path) -> None:
    """Raise ValueError unless a segment's file has the checksum that was written at its end."""
    try:
        with file.open("rb") as opened, mmap(opened.fileno(), 0, access=ACCESS_READ) as data:
            end = len(data) - _TRAILER.size - _TRAILER.unpack(data[-_TRAILER.size :])[0]
            with memoryview(data) as view:
                is_whole = json.loads(data[end : -_TRAILER.size])["crc"] == zlib.crc32(view[:end])
    except (ValueError, KeyError, TypeError, struct.error):
        is_whole = False
    if not is_whole:
        raise ValueError(f"{file.name} fails its checksum")
