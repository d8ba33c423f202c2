"""Read an index on disk. Sentences are loaded as they are wanted."""

import os
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from entails.errors import InputError
from entails.index.blocks import BLOCK
from entails.index.catalogue import IndexedFile, absolute, digest_of, stamp_of
from entails.index.folder import sole_writer
from entails.index.passages import LazyPassages, Passage
from entails.index.sentences import SentenceIndex
from entails.index.snapshot import BLOCKS_HELD, Snapshot
from entails.resources import progress

MOST_TIED = 256
"""How far past a search's limit equal scores are put in the documents' order, as they are in memory."""


class StoredIndex(SentenceIndex):
    """Sentences are numbered in the order of their files, as they are when the same files are read into memory."""

    def __init__(self, folder: Path) -> None:
        self._snapshot = _up_to_date(folder)
        self._home = absolute(folder)
        self._files = files = self._snapshot.catalogue.files
        self._file_starts = [0, *accumulate(file.size for file in files)]
        self._document_starts = starts = [0, *accumulate(size for file in files for size in file.documents.values())]
        by_key = sorted((file.first_key, self._file_starts[n]) for n, file in enumerate(files) if file.size)
        self._first_keys, self._first_numbers = [key for key, _ in by_key], [number for _, number in by_key]
        self._location = lru_cache(BLOCKS_HELD)(lambda n: self._snapshot.catalogue.locate(files[n], self._home))
        names = (name for file in files for name in file.documents)
        documents = {name: range(*ends) for name, ends in zip(names, pairwise(starts), strict=True)}
        super().__init__(LazyPassages(starts[-1], self._passage), documents)

    def files(self) -> list[IndexedFile]:
        """Return the files in the order of their sentences, each with the location that it has now."""
        catalogue = self._snapshot.catalogue
        if catalogue.home == self._home:
            return self._files
        return [file._replace(location=catalogue.locate(file, self._home)) for file in self._files]

    def search(self, text: str, limit: int, *, surroundings: float = 0) -> list[tuple[int, float]]:
        if not self._snapshot.is_searchable:
            return super().search(text, limit, surroundings=surroundings)  # by stems that are made in memory
        hits = self._snapshot.search(text, limit + 1, surroundings)
        if len(hits) > limit and hits[-1][1] == hits[-2][1]:
            hits = self._snapshot.search(text, limit + MOST_TIED, surroundings)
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
    stamp = stamp_of(location)
    return stamp != file.stamp and _digest(location, stamp) != file.digest


@lru_cache(BLOCKS_HELD)
def _digest(location: str, stamp: str | None) -> str | None:
    return digest_of(location)


def _up_to_date(folder: Path) -> Snapshot:
    """Open an index. One with another analyzer's stems is first written again, where that is possible."""
    snapshot = Snapshot(folder)
    if snapshot.is_searchable or not _is_own(folder):
        return snapshot
    from entails.index.writing import restem

    # If another process is writing or the disk is full, the index stays as it is.
    with suppress(InputError, OSError), sole_writer(folder), progress.task("Compiling the index's stems again"):
        if not (snapshot := Snapshot(folder)).is_searchable:
            restem(snapshot, absolute(folder))
    return Snapshot(folder)


def _is_own(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and (not hasattr(os, "geteuid") or folder.stat().st_uid == os.geteuid())
