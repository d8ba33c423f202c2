"""Write the next generation of an index.

tantivy only marks a sentence as deleted, and merges its files as it sees fit. So the index is written in parts of a
bounded size, each as a tantivy index of its own, and searched as one. A part that loses a file is written again
without it.
"""

import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import accumulate, chain
from operator import attrgetter
from pathlib import Path

import tantivy

from entails.encoder.static import VECTORS_VERSION
from entails.errors import ResourceError
from entails.index.bm25 import entries, schema_builder
from entails.index.catalogue import Catalogue, IndexedFile, Part, UnreadFile
from entails.index.folder import CATALOGUE, next_generation, publish
from entails.index.passages import BLOCK, Passage, pack
from entails.index.segments import READERS_LOCK, list_segments, listed_segments, save_vectors, segment_files
from entails.index.snapshot import Snapshot
from entails.index.vectors import Vectors, passage_vectors
from entails.text.words import analyzer_fingerprint

HEAP_BYTES = 256_000_000
PART = 32_768
"""The most sentences in a part, unless it is a single file. They take a second or two to write."""

Documents = Iterable[tuple[str, Sequence[Passage]]]


class Draft:
    """A generation that is being written."""

    def __init__(self, generation: Path, kept: list[Part]) -> None:
        self.generation = generation
        self._kept = kept
        self._next_key = kept[-1].end_key if kept else 0
        self._open: _PartWriter | None = None
        self._closer = ThreadPoolExecutor(1)  # one part goes to the disk while the next is filled
        self._closed: list[Future[Part]] = []
        self._sources: list[str] = []

    def release(self, file: IndexedFile) -> None:
        """Do not take over the part that has this file of the last generation. Call this before any `keep`."""
        if file.size and (part := self._kept_part(file)):
            self._kept.remove(part)
            for link in segment_files(self.generation, part.segments):
                link.unlink()

    def keep(self, file: IndexedFile, snapshot: Snapshot) -> IndexedFile:
        """Take over a file of the last generation, and return its record for the catalogue."""
        return file if self._kept_part(file) else self.add(file, snapshot.documents(file))

    def add(self, file: IndexedFile, documents: Documents) -> IndexedFile:
        """Add a file's documents, and return its record for the catalogue."""
        first_key, sizes = self._next_key, {}
        for name, passages in self._make_room(iter(documents)):
            if passages:
                self._open = self._open or _PartWriter(self.generation, self._next_key)
                self._open.add(passages)
            self._next_key += len(passages)
            sizes[name] = len(passages)
        return file._replace(first_key=first_key, documents=sizes)

    def finish(self, home: str, files: list[IndexedFile], unread: list[UnreadFile]) -> None:
        """Complete the generation. Only its writer can read it yet."""
        self._close_part()
        parts = self._kept + [part.result() for part in self._closed]
        _empty_index(self.generation)
        list_segments(self.generation, [segment for part in parts for segment in part.segments])
        (self.generation / READERS_LOCK).touch()
        catalogue = Catalogue(home, files, parts, analyzer_fingerprint(), VECTORS_VERSION, unread)
        (self.generation / CATALOGUE).write_bytes(catalogue.dump())
        self._sources = catalogue.locations

    def publish(self, more_sources: Iterable[str] = ()) -> None:
        """Make the finished generation the current one. It holds text of its files, and of `more_sources`."""
        publish(self.generation, [*self._sources, *more_sources])

    def stop(self) -> None:
        """End the threads, so that nothing writes to a generation as it is removed."""
        self._closer.shutdown()
        if self._open:
            self._open.abandon()

    def _kept_part(self, file: IndexedFile) -> Part | None:
        n = bisect_right(self._kept, file.first_key, key=attrgetter("first_key"))
        return self._kept[n - 1] if n and file.first_key < self._kept[n - 1].end_key else None

    def _make_room(self, documents: Iterator[tuple[str, Sequence[Passage]]]) -> Documents:
        """Close the open part unless the whole file fits in it. No more of the file is read ahead than that takes."""
        ahead, size = [], self._open.size if self._open else 0
        for document in documents:
            ahead.append(document)
            if (size := size + len(document[1])) > PART:
                self._close_part()
                break
        return chain(ahead, documents)

    def _close_part(self) -> None:
        if self._open:
            if self._closed:
                self._closed[-1].result()
            self._closed.append(self._closer.submit(self._open.close))
            self._open = None


class _PartWriter:
    def __init__(self, generation: Path, first_key: int) -> None:
        self._folder = generation / f"part-{first_key}"
        self._first_key = first_key
        self._vectors: list[Vectors] = []
        self.size = 0
        self._folder.mkdir()
        with _as_os_error():
            self._writer = _empty_index(self._folder).writer(HEAP_BYTES, num_threads=1)

    def add(self, passages: Sequence[Passage]) -> None:
        key = self._first_key + self.size
        with _as_os_error():
            for n, entry in enumerate(entries(passages, key)):
                if n % BLOCK == 0:
                    entry.add_integer("block", key + n)
                    entry.add_bytes("sentences", pack(passages[n : n + BLOCK]))
                self._writer.add_document(entry)
        self._vectors.append(passage_vectors(passages))
        self.size += len(passages)

    def close(self) -> Part:
        """Write the part's segments and vectors, and move them into the generation."""
        try:
            with _as_os_error():
                self._writer.commit()
                self._writer.wait_merging_threads()
        finally:
            self.abandon()
        segments = listed_segments(self._folder)
        save_vectors(self._folder, segments, self._vectors)
        for file in segment_files(self._folder, segments):
            file.rename(self._folder.with_name(file.name))
        shutil.rmtree(self._folder)
        return Part(self._first_key, self.size, segments)

    def abandon(self) -> None:
        with suppress(ValueError, RuntimeError):
            self._writer.wait_merging_threads()


@contextmanager
def drafting(folder: Path, snapshot: Snapshot | None, removed: Iterable[IndexedFile] = ()) -> Iterator[Draft]:
    """Give the block a draft, to which it passes every file that the index is to have, and which it publishes."""
    kept = _untouched(snapshot.catalogue.parts, removed) if snapshot and snapshot.is_current else []
    generation = next_generation(folder, [segment for part in kept for segment in part.segments])
    draft = Draft(generation, kept)
    try:
        yield draft
    finally:
        draft.stop()


def rewrite(snapshot: Snapshot, home: str) -> None:
    """Write an index again from its stored text. The caller is its sole writer."""
    catalogue = snapshot.catalogue.at(home)
    with drafting(snapshot.folder, snapshot) as draft:
        draft.finish(home, [draft.keep(file, snapshot) for file in catalogue.files], catalogue.unread)
        draft.publish()


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ResourceError(
            f"{folder}: cannot write the index ({error.strerror or error}), so it is as it was; "
            "check the free space and the permissions, and run this again"
        ) from error


def _untouched(parts: list[Part], removed: Iterable[IndexedFile]) -> list[Part]:
    """Return the parts that lose no file. The smallest are written again too, or each update would leave one more."""
    starts = [part.first_key for part in parts]
    losing = {bisect_right(starts, file.first_key) - 1 for file in removed if file.size}
    whole = sorted((part for n, part in enumerate(parts) if n not in losing), key=attrgetter("size"))
    smallest = bisect_right(list(accumulate(part.size for part in whole)), PART // 2)
    return sorted(whole[smallest:], key=attrgetter("first_key"))


def _empty_index(folder: Path) -> tantivy.Index:
    builder = schema_builder()
    builder.add_integer_field("block", indexed=True)
    builder.add_bytes_field("sentences", stored=True)
    with _as_os_error():
        index = tantivy.Index(builder.build(), str(folder))
        index.config_reader("manual")
    return index


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # tantivy's only kind of error, which does not pass on why a thread failed
        raise OSError("the disk may be full" if "writer was killed" in str(error) else str(error)) from error
