"""What a stored index knows of the files that it was made from."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import NamedTuple, Self

from entails.index.segments import Segment
from entails.saving import INDEX_MANIFEST, StrPath


class IndexedFile(NamedTuple):
    """A file, or a batch: the documents that one run added from a feed, which no longer depend on any file."""

    name: str
    """Its path as it was given, which evidence shows. A batch has the time at which it was added."""
    location: str
    """Its absolute path. A batch has that of the index's manifest, whose mode says who may read its text."""
    stamp: str | None
    digest: str | None
    first_key: int
    """Its sentences have consecutive keys from this one."""
    documents: dict[str, int]
    """The number of sentences in each of its documents."""
    read_by: str | None = None
    """The version of entails that read it, and the format that it wrote."""
    items: list[str] | None = None
    """For a batch, the digest of each document."""
    run: str | None = None
    """For a batch, the digest of all that its run checked."""

    @property
    def is_batch(self) -> bool:
        return self.items is not None

    @property
    def size(self) -> int:
        return sum(self.documents.values())


class UnreadFile(NamedTuple):
    """A file or a folder of the sources that could not be read, in whole or in part."""

    name: str
    location: str
    reason: str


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
    vectors: str | None = None
    """The version of the word vectors. Formats 1 and 2 have no vectors."""
    unread: list[UnreadFile] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> Self:
        saved = json.loads(path.read_bytes())
        # Format 1 is a list. With no analyzer on record, all its text is written again, in parts.
        fields = saved if isinstance(saved, dict) else dict(zip(("home", "files"), saved, strict=False))
        files, parts = starmap(IndexedFile, fields["files"]), map(Part._make, fields.get("parts", ()))
        unread = list(map(UnreadFile._make, fields.get("unread", ())))
        return cls(fields["home"], list(files), list(parts), fields.get("analyzer"), fields.get("vectors"), unread)

    @property
    def locations(self) -> list[str]:
        """The places whose text or names the index holds."""
        return [*(file.location for file in self.files), *(file.location for file in self.unread)]

    def dump(self) -> bytes:
        return json.dumps({name: getattr(self, name) for name in self.__match_args__}).encode()

    def at(self, home: str) -> Self:
        """Return the catalogue of the index now that it is at `home`, with the location that each file has now."""
        if home == self.home:
            return self
        files = [file._replace(location=self.locate(file, home)) for file in self.files]
        unread = [file._replace(location=self.locate(file, home)) for file in self.unread]
        return replace(self, home=home, files=files, unread=unread)

    def locate(self, file: IndexedFile | UnreadFile, home: str) -> str:
        """Return where a file is, now that the index is at `home`: it may have been moved along with the index."""
        if isinstance(file, IndexedFile) and file.is_batch:
            return batch_location(home)
        if home != self.home:
            with suppress(ValueError):  # on another drive
                moved = os.path.normpath(Path(home, os.path.relpath(file.location, self.home)))
                return moved if stamp_of(moved) else file.location
        return file.location


def batch_location(home: str) -> str:
    return str(Path(home, INDEX_MANIFEST))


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
