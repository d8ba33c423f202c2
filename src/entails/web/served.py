"""The files, folders and indexes that a server was started with, kept current."""

import os
import stat
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, count, filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from entails.errors import InputError, LimitError, ResourceError
from entails.index.catalogue import IndexedFile, absolute, digest_of, stamp_of
from entails.index.collection import Collection
from entails.index.exclusion import Exclusion
from entails.index.sentences import SentenceIndex
from entails.index.vectors import Vectors, passage_vectors
from entails.readers import Unreadable, read_file, source_files
from entails.readers.documents import OnUnreadable
from entails.readers.files import STDIN, name_of
from entails.readers.limits import MAX_FILE_BYTES
from entails.saving import INDEX_MANIFEST, StrPath, is_index
from entails.text.document import Document
from entails.web.settings import MOST_JOINED

ALWAYS_WATCHED = 2000
"""The most files and folders that are looked at for every request."""
WATCHED_A_SECOND = 10_000
"""Past that, the pace at which they are."""
SETTLING_SECONDS = 2  # a file system's clock may tick this slowly, so that a second edit leaves the same stamp


class _Part(NamedTuple):
    """What one file or stored index gave."""

    stamp: str | None
    digest: str | None
    sources: Collection
    """Empty, if the whole of it was left out."""


class ServedSources:
    """Looks at sizes and times before it answers, and reads again only what has changed. Threads may share it.

    What is named must be readable at the start. Later, whatever is not is left out, and told to `on_unreadable` once.
    """

    def __init__(self, paths: Iterable[StrPath], on_unreadable: OnUnreadable = lambda _: None) -> None:
        self._paths = list(dict.fromkeys(os.fspath(path) for path in paths))
        self._on_unreadable = on_unreadable
        self._lock = threading.Lock()
        self._parts: dict[str, _Part] = {}
        self._unlisted: list[Unreadable] = []
        self._stamps: dict[str, str | None] = {}
        self._current = _nothing(())
        self._looked = time.perf_counter()
        self._read(at_start=True)

    def current(self) -> Collection:
        """Return the sources as they are now. It is the same object until one changes, and it may be empty."""
        asked = time.perf_counter()
        with self._lock:
            pause = len(self._stamps) / WATCHED_A_SECOND if len(self._stamps) > ALWAYS_WATCHED else 0
            if self._looked + pause <= asked:  # or else a look that began meanwhile serves this request too
                began = time.perf_counter()
                if any(stamp_of(path) != stamp for path, stamp in self._stamps.items()):
                    self._read()
                self._looked = began
            return self._current

    def required(self) -> Collection:
        """As `current`, but a check against nothing is refused."""
        if not (sources := self.current()).files:
            raise ResourceError(f"{self._lack(sources)}; put them back, or send sources with the request")
        return sources

    def _lack(self, sources: Collection) -> str:
        cause = sources.left_out[0] if sources.left_out else f"{', '.join(map(name_of, self._paths))} has no files"
        return f"none of the served sources can be read ({cause})"

    def _read(self, *, at_start: bool = False) -> None:
        """Each stamp is taken before its file is read, so that a change in between is seen next time."""
        stamps = {path: _settled_stamp(path) for path in self._paths if path != STDIN and not is_index(path)}
        unlisted: list[Unreadable] = []

        def watch(folder: Path) -> None:
            stamps[str(folder)] = _settled_stamp(str(folder))

        files = source_files(filterfalse(is_index, self._paths), on_unreadable=unlisted.append, on_folder=watch)
        named, parts = set(map(Path, self._paths)) if at_start else (), {}
        for path in chain(map(Path, filter(is_index, self._paths)), files):
            name, old = str(path), self._parts.get(str(path))
            if name == STDIN:
                parts[name] = old or _Part(None, None, _read_part(path, must=True))
                continue
            watched = str(path / INDEX_MANIFEST) if path.is_dir() else name
            stamps[watched] = stamp = _settled_stamp(watched)
            digest = old.digest if old and old.stamp == stamp != "" else _digest(watched)
            kept = old.sources if old and old.digest == digest else None
            parts[name] = _Part(stamp, digest, kept or _read_part(path, must=path in named))

        found, before = ([part.sources for part in group.values()] for group in (parts, self._parts))
        if (found, unlisted) != (before, self._unlisted) or at_start:
            sources = found[0] if len(found) == 1 and not unlisted else _together(found, unlisted)
            if at_start and not sources.files:
                raise InputError(f"{self._lack(sources)}; name other documents")
            for file in filterfalse(set(self._current.left_out).__contains__, sources.left_out):
                self._on_unreadable(file)
            self._current = sources
        self._parts, self._unlisted, self._stamps = parts, unlisted, stamps


def with_own(served: Collection, own: Sequence[Document]) -> Collection:
    """Return a request's documents, then the served ones. An own id that is taken is numbered, as `notes.md (2)`."""
    if len(served.index.passages) > MOST_JOINED:
        raise LimitError(
            f"the served sources have over {MOST_JOINED:,} sentences, too many to join with others; "
            "check against each in turn"
        )
    taken = {*served.index.documents, *(document.id for document in own)}

    def distinct(document: Document) -> Document:
        if document.id not in served.index.documents:
            return document
        name, origin = (
            next(filterfalse(taken.__contains__, (f"{document.id} ({n})" for n in count(2)))),
            document.origin,
        )
        return replace(document, id=name, origin=replace(origin, name=name) if origin and origin.name else origin)

    index = _Joined([SentenceIndex.from_documents(map(distinct, own)), served.index])
    return Collection(index, served.files, served.left_out)


def _settled_stamp(path: str) -> str | None:
    """Return "", which equals no later stamp, for a file or folder that has only just changed."""
    stamp = stamp_of(path)
    with suppress(OSError):
        status = Path(path).stat()
        if abs(time.time() - max(status.st_mtime, status.st_ctime)) < SETTLING_SECONDS:
            return ""
    return stamp


def _digest(path: str) -> str | None:
    """A pipe cannot be read twice, so it counts as unchanged. A file that is too large to be read goes by its stamp."""
    with suppress(OSError, ValueError):
        if not stat.S_ISREG((status := Path(path).stat()).st_mode):
            return "a pipe"
        return digest_of(path) if status.st_size <= MAX_FILE_BYTES else stamp_of(path)
    return None


def _nothing(left_out: Iterable[Unreadable]) -> Collection:
    return Collection(SentenceIndex([], {}), (), left_out)


def _read_part(path: Path, *, must: bool) -> Collection:
    name, left_out = name_of(path), list[Unreadable]()
    try:
        if is_index(path):
            return Collection.from_paths([path], on_unreadable=left_out.append)
        if str(path) != STDIN and Exclusion((), left_out.append).skips(path):
            return _nothing(left_out)
        index = SentenceIndex.from_documents(read_file(path, on_unreadable=left_out.append))
    except InputError as error:
        if must:
            raise
        return _nothing([Unreadable(name, str(error))])
    sizes = {document: len(numbers) for document, numbers in index.documents.items()}
    return Collection(index, [IndexedFile(name, absolute(name), None, None, 0, sizes)], left_out)


def _together(parts: Sequence[Collection], unlisted: Iterable[Unreadable]) -> Collection:
    """Put the parts into one index. One that repeats an earlier document's id is left out."""
    owners: dict[str, str] = {}
    kept, left_out = [], list(unlisted)
    for part in parts:
        left_out += part.left_out
        if not (clash := next(filter(owners.__contains__, part.index.documents), None)):
            owners |= {document: file.name for file in part.files for document in file.documents}
            kept.append(part)
            continue
        name = next(file.name for file in part.files if clash in file.documents)
        cause = f"{name}: the id {clash!r} is also in {owners[clash]}; give each document its own"
        left_out += [Unreadable(file.name, cause) for file in part.files]
    index = _Joined([part.index for part in kept])
    return Collection(index, [file for part in kept for file in part.files], left_out)


class _Joined(SentenceIndex):
    """Indexes, one after another. BM25 needs the statistics of the whole, but each part keeps its vectors."""

    def __init__(self, parts: Sequence[SentenceIndex]) -> None:
        documents = ((name, part.only(name).passages) for part in parts for name in part.documents)
        whole = SentenceIndex.from_passages(documents)
        super().__init__(whole.passages, whole.documents)
        self.origins = {name: origin for part in parts for name, origin in part.origins.items()}
        self._parts = parts

    @cached_property
    def _vectors(self) -> Vectors:
        return np.concatenate([passage_vectors(()), *(part._vectors for part in self._parts)])
