"""Read an index on disk. Sentences are loaded as they are wanted."""

import os
import tempfile
from bisect import bisect_right
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import tantivy

from entails.errors import InputError
from entails.index.blocks import BLOCK, unpack
from entails.index.bm25 import Searcher
from entails.index.catalogue import Catalogue, IndexedFile, absolute, digest_of, stamp_of
from entails.index.folder import CATALOGUE, current_generation, damaged, search_files
from entails.index.passages import LazyPassages, Passage
from entails.index.sentences import SentenceIndex

BLOCKS_HELD = 2048
MOST_TIED = 256
"""How far past a search's limit equal scores are put in the documents' order, as they are in memory."""


class Snapshot:
    """One generation of an index. It stays readable after later updates."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.catalogue, self.searcher = _open(folder)
        self.block = lru_cache(BLOCKS_HELD)(self._block)

    def _block(self, key: int) -> list[Passage]:
        snapshot = self.searcher.snapshot
        try:
            query = tantivy.Query.term_query(self.searcher.schema, "block", key, "basic")
            [(_, address)] = snapshot.search(query, 1, count=False).hits
            return unpack(snapshot.doc(address)["sentences"][0])
        except (ValueError, OSError) as error:
            raise damaged(self.folder, error) from error

    def passages(self, first_key: int, size: int) -> list[Passage]:
        """Return the sentences of a document."""
        return [passage for key in range(first_key, first_key + size, BLOCK) for passage in self.block(key)]


class StoredIndex(SentenceIndex):
    """Sentences are numbered in the order of their files, as they are when the same files are read into memory."""

    def __init__(self, folder: Path) -> None:
        self._snapshot = Snapshot(folder)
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

    def search(self, text: str, limit: int, *, surroundings: float = 0) -> list[tuple[int, float]]:
        hits = self._snapshot.searcher.search(text, limit + 1, surroundings)
        if len(hits) > limit and hits[-1][1] == hits[-2][1]:
            hits = self._snapshot.searcher.search(text, limit + MOST_TIED, surroundings)
        return sorted(((self._number(key), score) for key, score in hits), key=lambda hit: (-hit[1], hit[0]))[:limit]

    def _number(self, key: int) -> int:
        n = bisect_right(self._first_keys, key) - 1
        return self._first_numbers[n] + key - self._first_keys[n]

    def _passage(self, number: int) -> Passage:
        n = bisect_right(self._file_starts, number) - 1
        file = self._files[n]
        in_block = (number - self._document_starts[bisect_right(self._document_starts, number) - 1]) % BLOCK
        passage = self._snapshot.block(file.first_key + number - self._file_starts[n] - in_block)[in_block]
        return replace(passage, changed=True) if _has_changed(file, self._location(n)) else passage


def _has_changed(file: IndexedFile, location: str) -> bool:
    stamp = stamp_of(location)
    return stamp != file.stamp and _digest(location, stamp) != file.digest


@lru_cache(BLOCKS_HELD)
def _digest(location: str, stamp: str | None) -> str | None:
    return digest_of(location)


def _open(folder: Path) -> tuple[Catalogue, Searcher]:
    while generation := current_generation(folder):
        try:
            opened = Catalogue.load(generation / CATALOGUE), _searcher(generation)
        except (OSError, ValueError, TypeError) as error:
            if current_generation(folder) == generation:
                raise damaged(folder, error) from error
        else:
            if current_generation(folder) == generation:  # or else an update was removing it as it was opened
                return opened
    raise InputError(f"{folder}: the index has not been built yet; run entails index on it, and let it finish")


def _searcher(generation: Path) -> Searcher:
    if os.access(generation, os.W_OK):
        return Searcher(tantivy.Index.open(str(generation)))
    with tempfile.TemporaryDirectory() as writable:  # tantivy makes a lock file even to read
        for file in search_files(generation.resolve()):
            Path(writable, file.name).symlink_to(file)
        return Searcher(tantivy.Index.open(writable))
