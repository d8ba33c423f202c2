"""Read files, folders, stored indexes and texts into one set of sources."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse
from pathlib import Path
from typing import Self

from entails.errors import InputError, require_type
from entails.index.catalogue import IndexedFile, absolute, stamp_of
from entails.index.exclusion import Exclusion, Indexed, copies, without
from entails.index.folder import current_generation
from entails.index.passages import Passage, to_passages
from entails.index.sentences import SentenceIndex
from entails.index.stored import StoredIndex, has_changed
from entails.readers import Claim, read_sources, to_documents
from entails.readers.documents import OnUnreadable, warn_unreadable
from entails.readers.files import STDIN, name_of
from entails.readers.records import BadCase, Excluded, Unreadable
from entails.readers.sources import listed
from entails.readers.values import Sources
from entails.saving import StrPath, as_path, is_index
from entails.text.document import Document


class Collection:
    """The sentences of some documents, and the files that they come from."""

    def __init__(
        self,
        index: SentenceIndex,
        files: Sequence[IndexedFile] = (),
        left_out: Iterable[Unreadable] = (),
        *,
        knows_own: bool = False,
    ) -> None:
        self.index = index
        self.files = files
        """The files that the documents come from, in order. Only those of a stored index have a digest."""
        self.left_out = tuple(left_out)
        """The files that are not among the sources, in whole or in part, and why."""
        self._knows_own = knows_own

    @classmethod
    def from_paths(
        cls,
        paths: Iterable[StrPath],
        *,
        on_unreadable: OnUnreadable | None = None,
        exclude: Iterable[StrPath | int] | None = None,
    ) -> Self:
        """Read files, folders and indexes. An index that is not the only source is loaded into memory.

        `exclude` names the files that are to be checked, so that none supports itself. Without it, a check leaves out
        any file that is its whole text. Reports of entails are always left out. Such files, and those in a folder
        that cannot be read, go to `on_unreadable` or are warned of.
        """
        require_type("on_unreadable", on_unreadable or warn_unreadable, Callable, "a function")
        left_out: dict[Unreadable, None] = {}

        def report(file: Unreadable) -> None:
            if file not in left_out:
                left_out[file] = None
                (on_unreadable or warn_unreadable)(file)

        given = list(dict.fromkeys(listed(paths)))
        own = () if exclude is None else listed(exclude, name="exclude", kind=str | os.PathLike | int)
        exclusion = Exclusion(own, report)
        stored = [StoredIndex(Path(path)) for path in given if is_index(path)]
        parts = [_stored(one, exclusion) for one in stored]
        if len(parts) == len(given) == 1:
            [(index, files)] = parts
        else:
            documents = read_sources(filterfalse(is_index, given), on_unreadable=report, skip=exclusion.skips)
            index, files = _in_memory(parts, documents)
        if left_out and not files:
            first = next((file for file in left_out if isinstance(file, Excluded)), next(iter(left_out)))
            raise InputError(f"no source is left to check against ({first}); name other documents")
        unread = [Unreadable(file.name, file.reason) for one in stored for file in one.unread()]  # told of when indexed
        return cls(index, files, dict.fromkeys([*unread, *left_out]), knows_own=exclude is not None)

    @classmethod
    def open(cls, index: StrPath) -> Self:
        """Open a stored index as it is now. Open it again to see later updates."""
        current_generation(as_path("index", index))  # refuses what is not an index
        return cls.from_paths([index])

    @classmethod
    def from_texts(cls, sources: Sources) -> Self:
        """Take strings, or mappings with `text` and optionally `id` and `title`."""
        return cls(SentenceIndex.from_documents(to_documents(sources, of="the sources")))

    @property
    def document_ids(self) -> list[str]:
        return list(self.index.documents)

    def without_copies(self, checked: Iterable[Claim] | str, report: OnUnreadable, *, always: bool = False) -> Self:
        """Leave out the files that hold just these claims or this answer, unless there are no others.

        Sources that were read with `exclude` are taken to have none, but for `always`.
        """
        if self._knows_own and not always:
            return self
        text = checked if isinstance(checked, str) else "\n".join(claim.text for claim in checked)
        found = list(copies(text, self.files, self.index)) if len(self.files) > 1 and text.strip() else []
        if len(found) in (0, len(self.files)):
            return self
        for _, excluded in found:
            report(excluded)
        index, files = without([file for file, _ in found], self.files, self.index)
        return type(self)(index, files, (*self.left_out, *(excluded for _, excluded in found)), knows_own=True)

    def index_without(self, documents: Iterable[Document]) -> SentenceIndex:
        """The file that a document was read from is no source for it."""
        if self._knows_own or not (paths := {document.path for document in documents if document.path}):
            return self.index
        return without(Exclusion(paths, warn_unreadable).among(self.files, self.index), self.files, self.index)[0]

    def require_current(self, documents: Iterable[str]) -> None:
        """Refuse verdicts that rest on `documents`, if the indexed file of one is still there and has changed."""
        wanted = set(documents)
        indexed = (file for file in self.files if file.digest and not wanted.isdisjoint(file.documents))
        if changed := [file.name for file in indexed if stamp_of(file.location) and has_changed(file, file.location)]:
            more = f" (and {len(changed) - 1:,} more)" if len(changed) > 1 else ""
            raise InputError(
                f"a verdict rests on {changed[0]}{more}, which has changed since it was indexed; "
                "update the index with entails index, and check again"
            )

    def unread_documents(self) -> Iterator[BadCase]:
        for file in self.left_out:
            if not isinstance(file, Excluded) and file.path not in self.index.documents:  # or else part of it was read
                yield BadCase(file.path, str(file))


def _stored(index: StoredIndex, exclusion: Exclusion) -> Indexed:
    if not (files := index.files()):
        raise InputError(f"{index.folder}: the index has no documents; add some with entails index")
    return without(exclusion.among(files, index), files, index)


def _in_memory(parts: Sequence[Indexed], documents: Iterable[Document]) -> Indexed:
    read: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def sentences(document: Document) -> tuple[str, list[Passage]]:
        passages = to_passages(document)
        read[document.path or name_of(STDIN)][document.id] = len(passages)
        return document.id, passages

    loaded = ((name, index.only(name).passages) for index, _ in parts for name in index.documents)
    whole = SentenceIndex.from_passages(chain(loaded, map(sentences, documents)))
    fresh = (IndexedFile(name, absolute(name), None, None, 0, sizes) for name, sizes in read.items())
    return whole, [*(file for _, files in parts for file in files), *fresh]
