"""What a stored index knows of the files that it was made from."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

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

    @property
    def size(self) -> int:
        return sum(self.documents.values())


@dataclass(frozen=True, slots=True)
class Catalogue:
    home: str
    """Where the index was when this was written."""
    files: list[IndexedFile]
    next_key: int = 0
    stale: int = 0
    """Deleted sentences that may still take up room and count in BM25's statistics."""

    @classmethod
    def load(cls, path: Path) -> Self:
        home, files, next_key, stale = json.loads(path.read_bytes())
        return cls(home, list(map(IndexedFile._make, files)), next_key, stale)

    def dump(self) -> bytes:
        return json.dumps([self.home, self.files, self.next_key, self.stale]).encode()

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
