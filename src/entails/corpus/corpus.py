"""A set of documents to check claims against."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, Literal, Self, SupportsInt, Unpack, overload

from entails.corpus.exclusion import Exclusion, Indexed, copies, without
from entails.corpus.novelty import find_news
from entails.corpus.results import Novelty, Result, Results
from entails.corpus.statements import Statement, from_answer, from_claims
from entails.corpus.work import Task, run_tasks
from entails.errors import InputError, require_type
from entails.index.catalogue import IndexedFile, absolute, stamp_of
from entails.index.folder import current_generation
from entails.index.passages import Passage, to_passages
from entails.index.sentences import SentenceIndex
from entails.index.stored import StoredIndex, has_changed
from entails.judges import Options
from entails.readers import Claim, read_sources, to_claims, to_documents
from entails.readers.documents import OnUnreadable, warn_unreadable
from entails.readers.fields import as_text
from entails.readers.files import STDIN, name_of
from entails.readers.records import BadCase, Excluded, Unreadable
from entails.readers.sources import listed
from entails.readers.values import Sources
from entails.saving import StrPath, as_path, is_index
from entails.text.document import Document

Claims = Iterable[str | Mapping[str, Any] | Claim]


class Corpus:
    """Documents that are read and indexed once, for any number of checks."""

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
        parts = [_stored(Path(path), exclusion) for path in given if is_index(path)]
        if len(parts) == len(given) == 1:
            [(index, files)] = parts
        else:
            documents = read_sources(filterfalse(is_index, given), on_unreadable=report, skip=exclusion.skips)
            index, files = _in_memory(parts, documents)
        if left_out and not files:
            first = next((file for file in left_out if isinstance(file, Excluded)), next(iter(left_out)))
            raise InputError(f"no source is left to check against ({first}); name other documents")
        return cls(index, files, left_out, knows_own=exclude is not None)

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

    @overload
    def check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: Literal[False] = False,
        **options: Unpack[Options],
    ) -> list[Result]: ...
    @overload
    def check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool,
        **options: Unpack[Options],
    ) -> list[Result | BadCase]: ...
    def check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool = False,
        **options: Unpack[Options],
    ) -> list[Result] | list[Result | BadCase]:
        """Return a result for each claim, or for each sentence of `answer`.

        `question` says what a short answer means. With `each`, every claim is checked against each document alone,
        and a result's `case` is the document's id. A `BadCase` then follows for each one that could not be read.
        """
        return Results(self.iter_check(claims, answer=answer, question=question, each=each, **options))

    @overload
    def iter_check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: Literal[False] = False,
        **options: Unpack[Options],
    ) -> Iterator[Result]: ...
    @overload
    def iter_check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool,
        **options: Unpack[Options],
    ) -> Iterator[Result | BadCase]: ...
    def iter_check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[Result | BadCase]:
        """The streaming form of `check`."""
        require_type("each", each, SupportsInt | None, "True or False")
        claims = None if claims is None else to_claims(claims)
        statements = to_statements(claims, answer, question)
        if each and not self.index.documents:
            raise InputError("there is no document to check the claims against; give some")
        copied: list[Unreadable] = []
        corpus = self if self._knows_own else self.without_copies(claims or answer or "", copied.append)
        whole = corpus.index
        indexes = ((whole.only(name), name) for name in whole.documents) if each else [(whole, None)]
        tasks = (Task(statement, *index) for index in indexes for statement in statements)
        results = as_case(run_tasks(tasks, options), answer, tuple(f"{file}." for file in copied))
        return chain(results, self._unread_documents() if each else ())

    def novel(self, documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
        """Say of each sentence of `documents` whether this corpus repeats it, conflicts with it, or lacks it."""
        return Results(self.iter_novel(documents, **options))

    def iter_novel(self, documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
        """The streaming form of `novel`. The file that a `Document` was read from is no source for it."""
        new, index = to_documents(documents), self.index
        if not self._knows_own and (paths := {document.path for document in new if document.path}):
            index, _ = without(Exclusion(paths, warn_unreadable).among(self.files, index), self.files, index)
        return find_news(new, lambda _: index, options)

    def without_copies(self, checked: Iterable[Claim] | str, report: OnUnreadable) -> Self:
        """Leave out the files that hold just these claims or this answer, unless there are no others."""
        text = checked if isinstance(checked, str) else "\n".join(claim.text for claim in checked)
        found = list(copies(text, self.files, self.index)) if len(self.files) > 1 and text.strip() else []
        if len(found) in (0, len(self.files)):
            return self
        for _, excluded in found:
            report(excluded)
        index, files = without([file for file, _ in found], self.files, self.index)
        return type(self)(index, files, (*self.left_out, *(excluded for _, excluded in found)), knows_own=True)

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

    def _unread_documents(self) -> Iterator[BadCase]:
        for file in self.left_out:
            if not isinstance(file, Excluded) and file.path not in self.index.documents:  # or else part of it was read
                yield BadCase(file.path, str(file))


def _stored(folder: Path, exclusion: Exclusion) -> Indexed:
    index = StoredIndex(folder)
    if not (files := index.files()):
        raise InputError(f"{folder}: the index has no documents; add some with entails index")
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


def to_statements(claims: Claims | None, answer: str | None, question: str | None) -> list[Statement]:
    """Return what there is to check, from either claims or an answer."""
    question = None if question is None else as_text(question, "the question")
    if claims is not None and answer is None:
        return from_claims(to_claims(claims), question)
    if claims is None and answer is not None:
        return from_answer(as_text(answer, "the answer"), question)
    raise InputError("give either claims or an answer")


def as_case(results: Iterable[Result], answer: str | None, notes: tuple[str, ...] = ()) -> Iterator[Result]:
    """Give the results of one case what reports need of it: where it opens, the answer's own words and any notes."""
    for position, result in enumerate(results):
        written = answer[result.start : result.end] if answer and result.spans else None
        yield replace(result, opens_case=position == 0, written=written, reasons=result.reasons + notes)
