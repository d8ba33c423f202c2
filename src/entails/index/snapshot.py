"""Open the current generation of an index, once its files have passed their checksums."""

import os
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import tantivy

from entails.errors import InputError
from entails.index.blocks import BLOCK, unpack
from entails.index.bm25 import Searcher
from entails.index.catalogue import Catalogue, IndexedFile
from entails.index.folder import CATALOGUE, current_generation, damaged, verify_lists
from entails.index.passages import Passage
from entails.index.segments import META, listed_segments, segment_files, verify
from entails.text.words import analyzer_fingerprint

BLOCKS_HELD = 2048


class Snapshot:
    """One generation of an index. It stays readable after later updates."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.catalogue, self._searcher = _open(folder)
        self.block = lru_cache(BLOCKS_HELD)(self._block)

    @property
    def is_searchable(self) -> bool:
        """Whether its stems are those that a query gets now. Its text can be read either way."""
        return self.catalogue.analyzer == analyzer_fingerprint()

    def search(self, text: str, limit: int, surroundings: float) -> list[tuple[int, float]]:
        try:
            return self._searcher.search(text, limit, surroundings)
        except ValueError as error:
            raise damaged(self.folder, error) from error

    def documents(self, file: IndexedFile) -> Iterator[tuple[str, list[Passage]]]:
        """Yield the id and the sentences of each of a file's documents."""
        first = file.first_key
        for name, size in file.documents.items():
            yield name, [passage for key in range(first, first + size, BLOCK) for passage in self.block(key)]
            first += size

    def _block(self, key: int) -> list[Passage]:
        snapshot = self._searcher.snapshot
        try:
            query = tantivy.Query.term_query(self._searcher.schema, "block", key, "basic")
            [(_, address)] = snapshot.search(query, 1, count=False).hits
            return unpack(snapshot.doc(address)["sentences"][0])
        except (ValueError, OSError) as error:
            raise damaged(self.folder, error) from error


def _open(folder: Path) -> tuple[Catalogue, Searcher]:
    while generation := current_generation(folder):
        try:
            verify_lists(generation)
            opened = Catalogue.load(generation / CATALOGUE), _searcher(generation)
        except (OSError, ValueError, TypeError, KeyError) as error:
            if current_generation(folder) == generation:
                raise damaged(folder, error) from error
        else:
            if current_generation(folder) == generation:  # or else an update was removing it as it was opened
                return opened
    raise InputError(f"{folder}: the index has not been built yet; run entails index on it, and let it finish")


def _searcher(generation: Path) -> Searcher:
    files = segment_files(generation, listed_segments(generation))
    for file in files:
        verify(file)
    if os.access(generation, os.W_OK):
        return Searcher(tantivy.Index.open(str(generation)))
    with tempfile.TemporaryDirectory() as writable:  # tantivy makes a lock file even to read
        for file in (generation / META, *files):
            Path(writable, file.name).symlink_to(file.absolute())
        return Searcher(tantivy.Index.open(writable))
