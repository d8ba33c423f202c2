"""Read an index on disk. Sentences are loaded as they are wanted."""

import os
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from entails.errors import EntailsError
from entails.index.catalogue import IndexedFile, UnreadFile, absolute, digest_of, stamp_of
from entails.index.folder import sole_writer
from entails.index.passages import BLOCK, LazyPassages, Passage
from entails.index.sentences import SentenceIndex
from entails.index.snapshot import BLOCKS_HELD, Snapshot
from entails.index.vectors import Scores, closeness, joined
from entails.resources import progress

MOST_TIED = 256
"""How far past a search's limit equal scores are put in the documents' order, as they are in memory."""


class StoredIndex(SentenceIndex):
    """Sentences are numbered in the order of their files, as they are when the same files are read into memory."""

    def __init__(self, folder: Path, snapshot: Snapshot | None = None) -> None:
        self._snapshot = snapshot or _up_to_date(folder)
        self.folder = folder
        self._home = absolute(folder)
        self._files = files = self._snapshot.catalogue.files
        self._file_starts = [0, *accumulate(file.size for file in files)]
        self._document_starts = starts = [0, *accumulate(size for file in files for size in file.documents.values())]
        by_key = sorted((file.first_key, self._file_starts[n]) for n, file in enumerate(files) if file.size)
        self._first_keys, self._first_numbers = [key for key, _ in by_key], [number for _, number in by_key]
        self._location = lru_cache(BLOCKS_HELD)(lambda n: self._snapshot.catalogue.locate(files[n], self._home))
        self._keys_from = lru_cache(64)(self._later_keys)
        names = (name for file in files for name in file.documents)
        documents = {name: range(*ends) for name, ends in zip(names, pairwise(starts), strict=True)}
        super().__init__(LazyPassages(starts[-1], self._passage), documents)

    def files(self) -> list[IndexedFile]:
        """Return the files in the order of their sentences, each with the location that it has now."""
        return self._snapshot.catalogue.at(self._home).files

    def unread(self) -> list[UnreadFile]:
        return self._snapshot.catalogue.unread

    def closeness(self, text: str) -> Scores:
        if self._snapshot.vectors is None:
            return super().closeness(text)  # by vectors that are made in memory
        return closeness(text, self._snapshot.vectors)[self._rows]

    @cached_property
    def _rows(self) -> np.typing.NDArray[np.intp]:
        """Each sentence's place among the vectors, which are in the order of the keys."""
        files = sorted(self._files, key=lambda file: (file.first_key, file.size))
        ends = {file.first_key: end for file, end in zip(files, accumulate(file.size for file in files), strict=True)}
        return joined([range(ends[file.first_key] - file.size, ends[file.first_key]) for file in self._files])

    def _later_keys(self, size: int) -> list[range]:
        """Return the keys of the sentences after the first `size`, in as few ranges as there can be."""
        ranges: list[range] = []
        for n in range(bisect_right(self._file_starts, size) - 1, len(self._files)):
            file = self._files[n]
            start = file.first_key + max(0, size - self._file_starts[n])
            start = ranges.pop().start if ranges and ranges[-1].stop == start else start
            ranges.append(range(start, file.first_key + file.size))
        return ranges

    def _search_first(self, size: int, text: str, limit: int, surroundings: float) -> list[tuple[int, float]]:
        if not self._snapshot.is_searchable:
            return super()._search_first(size, text, limit, surroundings)  # by stems that are made in memory
        hits = self._snapshot.search(text, limit + 1, surroundings, self._keys_from(size))
        if len(hits) > limit and hits[-1][1] == hits[-2][1]:
            hits = self._snapshot.search(text, limit + MOST_TIED, surroundings, self._keys_from(size))
        return sorted(((self._number(key), score) for key, score in hits), key=lambda hit: (-hit[1], hit[0]))[:limit]

    def _number(self, key: int) -> int:
        n = bisect_right(self._first_keys, key) - 1
        return self._first_numbers[n] + key - self._first_keys[n]

    def _passage(self, number: int) -> Passage:
        n = bisect_right(self._file_starts, number) - 1
        file = self._files[n]
        in_block = (number - self._document_starts[bisect_right(self._document_starts, number) - 1]) % BLOCK
        passage = self._snapshot.block(file.first_key + number - self._file_starts[n] - in_block)[in_block]
        return replace(passage, changed=True) if has_changed(file, self._location(n)) else passage


def has_changed(file: IndexedFile, location: str) -> bool:
    if file.is_batch:
        return False
    stamp = stamp_of(location)
    return stamp != file.stamp and _digest(location, stamp) != file.digest


@lru_cache(BLOCKS_HELD)
def _digest(location: str, stamp: str | None) -> str | None:
    return digest_of(location)


def _up_to_date(folder: Path) -> Snapshot:
    """Open an index. One with other stems or vectors than today's is first written again, where that is possible."""
    snapshot = Snapshot(folder)
    if snapshot.is_current or not _is_own(folder):
        return snapshot
    from entails.index.writing import rewrite

    # If another process is writing, the disk is full or the model is out of reach, the index stays as it is.
    with suppress(EntailsError, OSError), sole_writer(folder), progress.task("Compiling the index again"):
        if not (snapshot := Snapshot(folder)).is_current:
            rewrite(snapshot, absolute(folder))
    return Snapshot(folder)


def _is_own(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and (not hasattr(os, "geteuid") or folder.stat().st_uid == os.geteuid())
