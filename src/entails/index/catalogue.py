"""What a stored index knows of the files that it was made from."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import NamedTuple, Self

from entails.index.segments import Segment
from entails.saving import StrPath


class IndexedFile(NamedTuple):
    name: str
    """Its path as it was given, which evidence shows."""
    location: str
    """Its absolute path."""
    stamp: str | None
    digest: str | None
    first_key: int
    """Its sentences have consecutive keys from this one."""
    documents: dict[str, int]
    """The number of sentences in each of its documents."""
    read_by: str | None = None
    """The version of entails that read it."""

    @property
    def size(self) -> int:
        return sum(self.documents.values())


class Part(NamedTuple):
    """Whole files with consecutive keys, and the segments that hold them and nothing else."""

    first_key: int
    size: int
    segments: list[Segment]

    @property
    def end_key(self) -> int:
        return self.first_key + self.size


@dataclass(frozen=True, slots=True)
class Catalogue:
    home: str
    """Where the index was when this was written."""
    files: list[IndexedFile]
    parts: list[Part] = field(default_factory=list)
    """In the order of their keys."""
    analyzer: str | None = None
    """The fingerprint of the analyzer that made the stems."""

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.read_bytes())
        # Format 1 is a list. With no analyzer on record, all its text is written again, in parts.
        fields = saved if isinstance(saved, dict) else dict(zip(("home", "files"), saved, strict=False))
        files, parts = starmap(IndexedFile, fields["files"]), map(Part._make, fields.get("parts", ()))
        return cls(fields["home"], list(files), list(parts), fields.get("analyzer"))

    def dump(self) -> bytes:
        fields = {"home": self.home, "files": self.files, "parts": self.parts, "analyzer": self.analyzer}
        return json.dumps(fields).encode()

    def locate(self, file: IndexedFile, home: str) -> str:
        """Return where a file is, now that the index is at `home`: it may have been moved along with the index."""
        if home != self.home:
            with suppress(ValueError):  # on another drive
                moved = os.path.normpath(Path(home, os.path.relpath(file.location, self.home)))
                return moved if stamp_of(moved) else file.location
        return file.location


def absolute(path: StrPath) -> str:
    """Links are kept where they can be, since a file leaves a folder when the link to it does."""
    return str(Path(path).resolve() if ".." in Path(path).parts else Path(path).absolute())


def stamp_of(location: str) -> str | None:
    """Return a file's size and times: while they stay the same, so does its content. None if it is not there."""
    try:
        status = os.stat(location)  # noqa: PTH116 (this runs for every sentence that is read)
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def digest_of(location: str) -> str | None:
    try:
        with Path(location).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
