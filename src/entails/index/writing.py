"""Write the next generation of an index."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import tantivy

from entails.errors import ResourceError
from entails.index.blocks import BLOCK, pack
from entails.index.bm25 import entries, schema_builder
from entails.index.catalogue import Catalogue, IndexedFile
from entails.index.folder import CATALOGUE, next_generation
from entails.index.passages import Passage

HEAP_BYTES = 256_000_000


class Draft:
    """The sentences of a generation that is being written."""

    def __init__(self, generation: Path, next_key: int) -> None:
        builder = schema_builder()
        builder.add_integer_field("file", indexed=True)
        builder.add_integer_field("block", indexed=True)
        builder.add_bytes_field("sentences", stored=True)
        self._generation = generation
        with _as_os_error():
            index = tantivy.Index(builder.build(), str(generation))
            index.config_reader("manual")
            self._writer = index.writer(HEAP_BYTES, num_threads=1)
        self.next_key = next_key

    def add(self, file: IndexedFile, documents: Iterable[tuple[str, Sequence[Passage]]]) -> IndexedFile:
        """Add a file's documents, and return its record for the catalogue."""
        first_key, sizes = self.next_key, {}
        for name, passages in documents:
            with _as_os_error():
                for n, entry in enumerate(entries(passages, self.next_key)):
                    entry.add_integer("file", first_key)
                    if n % BLOCK == 0:
                        entry.add_integer("block", self.next_key + n)
                        entry.add_bytes("sentences", pack(passages[n : n + BLOCK]))
                    self._writer.add_document(entry)
            self.next_key += len(passages)
            sizes[name] = len(passages)
        return file._replace(first_key=first_key, documents=sizes)

    def remove(self, file: IndexedFile) -> None:
        if file.size:  # or else its key is the next file's
            self._writer.delete_documents_by_term("file", file.first_key)

    def finish(self, catalogue: Catalogue) -> None:
        with _as_os_error():
            self._writer.commit()
            self._writer.wait_merging_threads()
        (self._generation / CATALOGUE).write_bytes(catalogue.dump())

    def abandon(self) -> None:
        """Stop tantivy's threads, so that nothing writes to the generation as it is removed."""
        with suppress(ValueError, RuntimeError):
            self._writer.wait_merging_threads()


@contextmanager
def drafting(folder: Path, next_key: int) -> Iterator[Draft]:
    """Give the block a draft to fill and finish. With a `next_key` of 0, it starts empty."""
    with next_generation(folder, empty=not next_key) as generation:
        draft = Draft(generation, next_key)
        try:
            yield draft
        except BaseException:
            draft.abandon()
            raise


def cannot_write(folder: Path, error: OSError) -> ResourceError:
    return ResourceError(
        f"{folder}: cannot write the index ({error.strerror or error}), so it is as it was; "
        "check the free space and the permissions, and run this again"
    )


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:  # tantivy's only kind of error, which does not pass on why a thread failed
        raise OSError("the disk may be full" if "writer was killed" in str(error) else str(error)) from error
