"""Add the documents of a feed to a stored index, as a batch: they stay, whatever becomes of their files.

An id belongs to its latest document. An earlier one with other text stays known, under its id and a time.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from entails.index.catalogue import Catalogue, IndexedFile, absolute, batch_location, digest_of
from entails.index.folder import current_generation, sole_writer
from entails.index.passages import Passage
from entails.index.sentences import SentenceIndex
from entails.index.snapshot import Snapshot
from entails.index.stored import StoredIndex
from entails.index.writing import Draft, drafting, writing_to
from entails.saving import StrPath
from entails.text.document import Document


class Addition:
    """An index as it will be once some documents have joined it."""

    def __init__(self, index: StoredIndex, digests: Mapping[str, str], batch: IndexedFile | None, added: int) -> None:
        self.index = index
        self.added = added
        """How many of the documents the index lacked."""
        self.first_run = batch.name if batch and not added else None
        """The time of an earlier run that added just these documents."""
        numbers = {item: index.documents[name] for name, item in _items(batch)} if batch else {}
        end = max((own.stop for own in numbers.values()), default=len(index.passages))
        self._known: dict[str, int] = {}
        for name in reversed(list(digests)):
            end = self._known[name] = numbers[digests[name]].start if digests[name] in numbers else end

    def known_to(self, document: str) -> SentenceIndex:
        """Return what the index held before the batch, with the batch's documents that come before this one."""
        return self.index.beginning(self._known[document])


@contextmanager
def adding(folder: Path, documents: Sequence[Document], holding: Iterable[StrPath] = ()) -> Iterator[Addition]:
    """Give the block the index with `documents`, which join it if the block ends well. No one else writes meanwhile.

    The index becomes no more readable than their files, or than those of `holding`.
    """
    passages = SentenceIndex.from_documents(documents)
    sentences = {name: passages.only(name).passages for name in passages.documents}
    digests = {name: item_digest(name, own) for name, own in sentences.items()}
    run, home = _digest(*digests.values()), absolute(folder)
    sources = {absolute(document.path) for document in documents if document.path}
    with ExitStack() as stack:
        with writing_to(folder):
            stack.enter_context(sole_writer(folder))
            snapshot = Snapshot(folder) if current_generation(folder) else None
            old = snapshot.catalogue.at(home) if snapshot else Catalogue(home, [])
            held = set(_held(snapshot, old.files, digests)) if snapshot else set()
            fresh = {name: digest for name, digest in digests.items() if digest not in held}
            batch = None if fresh else next((file for file in old.files if file.run == run), None)
            draft = None
            if fresh or not (snapshot and snapshot.is_current):
                draft = stack.enter_context(drafting(folder, snapshot))
                files = _kept(draft, snapshot, old, fresh, sources) if snapshot else []
                if fresh:
                    entry = _as_batch(home, list(fresh.values()), run)
                    files.append(batch := draft.add(entry, ((name, sentences[name]) for name in fresh)))
                draft.finish(home, files, old.unread)
                snapshot = Snapshot(folder, draft.generation)
        yield Addition(StoredIndex(folder, snapshot), digests, batch, len(fresh))
        if draft:
            with writing_to(folder):
                draft.publish([*sources, *map(str, holding)])


def take_over(
    draft: Draft, snapshot: Snapshot, files: Sequence[IndexedFile], claimed: Mapping[str, str], taken: Iterable[str]
) -> list[IndexedFile | None]:
    """Keep files in a draft that gets documents with the ids `taken`. `claimed` has the digests of those that clash.

    Of two documents with one id, the earlier is dropped if it is the same, and else renamed. None stands for a file
    that is left with nothing.
    """
    names = {*taken, *(name for file in files for name in file.documents)}

    def make_way(file: IndexedFile) -> IndexedFile | None:
        kept: list[tuple[str, Sequence[Passage]]] = []
        items, time = [], file.name if file.is_batch else _now()
        for n, (name, passages) in enumerate(snapshot.documents(file)):
            if file.items and claimed.get(name) == file.items[n]:
                continue
            if name in claimed:
                choices = (f"{name} ({time}{f', {k}' * (k > 1)})" for k in count(1))
                names.add(name := next(choice for choice in choices if choice not in names))
                passages = [replace(passage, document=name) for passage in passages]
            kept.append((name, passages))
            items += file.items[n : n + 1] if file.items else []
        if file.is_batch:
            file = file._replace(items=items, run=file.run if items == file.items else None)
        return draft.add(file, kept) if kept else None

    clashes = [any(name in claimed for name in file.documents) for file in files]
    for file, clash in zip(files, clashes, strict=True):
        if clash:
            draft.release(file)
    return [make_way(f) if clash else draft.keep(f, snapshot) for f, clash in zip(files, clashes, strict=True)]


def item_digest(name: str, passages: Iterable[Passage]) -> str:
    """Return what is the same for a document with the same id, title, date and sentences."""
    return _digest(name, *(text for p in passages for text in (p.title, p.quote, p.sentence.text)))


def _held(snapshot: Snapshot, files: Iterable[IndexedFile], digests: Mapping[str, str]) -> Iterator[str]:
    """Yield the digests of the documents that the index has and that may be among these."""
    for file in files:
        if file.items is not None:
            yield from file.items
        elif any(name in digests for name in file.documents):
            yield from (item_digest(*document) for document in snapshot.documents(file))


def _kept(
    draft: Draft, snapshot: Snapshot, old: Catalogue, fresh: Mapping[str, str], sources: set[str]
) -> list[IndexedFile]:
    """An indexed file that the feed has since overwritten becomes a batch, or the next update would drop its text."""

    def detached(file: IndexedFile) -> IndexedFile:
        if file.is_batch or file.location not in sources or digest_of(file.location) == file.digest:
            return file
        batch = _as_batch(old.home, [item_digest(*document) for document in snapshot.documents(file)], None)
        return batch._replace(first_key=file.first_key, documents=file.documents)

    return list(filter(None, take_over(draft, snapshot, list(map(detached, old.files)), fresh, fresh)))


def _as_batch(home: str, items: list[str], run: str | None) -> IndexedFile:
    return IndexedFile(_now(), batch_location(home), None, None, 0, {}, None, items, run)


def _items(batch: IndexedFile) -> Iterator[tuple[str, str]]:
    return zip(batch.documents, batch.items or (), strict=True)


def _now() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M}"


def _digest(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:24]
