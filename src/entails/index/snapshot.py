"""Open the current generation of an index, once its files have passed their checksums."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import tantivy

from entails.encoder.static import VECTORS_VERSION
from entails.errors import InputError
from entails.index.bm25 import Searcher
from entails.index.catalogue import Catalogue, IndexedFile
from entails.index.folder import CATALOGUE, current_generation, damaged, verify_lists
from entails.index.passages import BLOCK, Passage, unpack
from entails.index.segments import META, listed_segments, open_vectors, segment_files, verify
from entails.index.vectors import Vectors
from entails.resources.cores import allowed_cores
from entails.text.words import analyzer_fingerprint

BLOCKS_HELD = 2048


class Snapshot:
    """One generation of an index. It stays readable after later updates."""

    def __init__(self, folder: Path, draft: Path | None = None) -> None:
        """The index's writer may name a complete `draft`, to read that."""
        self.folder = folder
        self.catalogue, self._searcher, self.vectors = _open_generation(draft) if draft else _open(folder)
        self.block = lru_cache(BLOCKS_HELD)(self._block)

    @property
    def is_searchable(self) -> bool:
        """Whether its stems are those that a query gets now. Its text can be read either way."""
        return self.catalogue.analyzer == analyzer_fingerprint()

    @property
    def is_current(self) -> bool:
        """Whether that holds of its vectors too."""
        return self.is_searchable and self.vectors is not None

    def search(self, text: str, limit: int, surroundings: float, without: Sequence[range]) -> list[tuple[int, float]]:
        try:
            return self._searcher.search(text, limit, surroundings, without)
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


_Opened = tuple[Catalogue, Searcher, list[Vectors] | None]
"""The vectors are those of each part, unless they would not match a query's."""


def _open(folder: Path) -> _Opened:
    while generation := current_generation(folder):
        try:
            verify_lists(generation)
            opened = _open_generation(generation)
        except (OSError, ValueError, TypeError, KeyError) as error:
            if current_generation(folder) == generation:
                raise damaged(folder, error) from error
        else:
            if current_generation(folder) == generation:  # or else an update was removing it as it was opened
                return opened
    raise InputError(f"{folder}: the index has not been built yet; run entails index on it, and let it finish")


def _open_generation(generation: Path) -> _Opened:
    catalogue, searcher = Catalogue.load(generation / CATALOGUE), _searcher(generation)
    if catalogue.vectors != VECTORS_VERSION:
        return catalogue, searcher, None
    return catalogue, searcher, [open_vectors(generation, part.segments, part.size) for part in catalogue.parts]


def _searcher(generation: Path) -> Searcher:
    files = segment_files(generation, listed_segments(generation))
    with ThreadPoolExecutor(allowed_cores()) as workers:
        list(workers.map(verify, files))
    if os.access(generation, os.W_OK):
        return Searcher(tantivy.Index.open(str(generation)))
    with tempfile.TemporaryDirectory() as writable:  # tantivy makes a lock file even to read
        for file in (generation / META, *files):
            Path(writable, file.name).symlink_to(file.absolute())
        return Searcher(tantivy.Index.open(writable))
