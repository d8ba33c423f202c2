"""A set of documents to check claims against."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, Self, Unpack

from entails.corpus.novelty import find_news
from entails.corpus.results import Novelty, Result, Results
from entails.corpus.statements import Statement, from_answer, from_claims
from entails.corpus.work import Task, run_tasks
from entails.errors import InputError
from entails.index.passages import to_passages
from entails.index.sentences import SentenceIndex
from entails.index.stored import StoredIndex
from entails.judges import Options
from entails.readers import Claim, read_sources, to_claims, to_documents
from entails.readers.documents import OnUnreadable, warn_unreadable
from entails.readers.sources import listed
from entails.readers.values import Sources
from entails.saving import StrPath, is_index

Claims = Iterable[str | Mapping[str, Any] | Claim]


class Corpus:
    """Documents that are read and indexed once, for any number of checks."""

    def __init__(self, index: SentenceIndex) -> None:
        self.index = index

    @classmethod
    def from_paths(cls, paths: Iterable[StrPath], *, on_unreadable: OnUnreadable | None = None) -> Self:
        """Read files, folders and indexes. An index that is not the only source is loaded into memory.

        A file in a folder that cannot be read goes to `on_unreadable`, or is warned of.
        """
        given = list(dict.fromkeys(listed(paths)))
        stored = [cls.open(path) for path in given if is_index(path)]
        if len(stored) == len(given) == 1:
            return stored[0]
        files = read_sources(filterfalse(is_index, given), on_unreadable=on_unreadable or warn_unreadable)
        loaded = ((name, part.index.only(name).passages) for part in stored for name in part.index.documents)
        read = ((document.id, to_passages(document)) for document in files)
        return cls(SentenceIndex.from_passages(chain(loaded, read)))

    @classmethod
    def open(cls, index: StrPath) -> Self:
        """Open a stored index as it is now. Open it again to see later updates."""
        return cls(StoredIndex(Path(index)))

    @classmethod
    def from_texts(cls, sources: Sources) -> Self:
        """Take strings, or mappings with `text` and optionally `id` and `title`."""
        return cls(SentenceIndex.from_documents(to_documents(sources)))

    @property
    def document_ids(self) -> list[str]:
        return list(self.index.documents)

    def check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool = False,
        **options: Unpack[Options],
    ) -> list[Result]:
        """Return a result for each claim, or for each sentence of `answer`.

        `question` says what a short answer means. With `each`, every claim is checked against each document alone,
        and a result's `case` is the document's id.
        """
        return Results(self.iter_check(claims, answer=answer, question=question, each=each, **options))

    def iter_check(
        self,
        claims: Claims | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        each: bool = False,
        **options: Unpack[Options],
    ) -> Iterator[Result]:
        """The streaming form of `check`."""
        statements = to_statements(claims, answer, question)
        indexes = ((self.index.only(name), name) for name in self.index.documents) if each else [(self.index, None)]
        tasks = (Task(statement, *index) for index in indexes for statement in statements)
        return as_case(run_tasks(tasks, options), answer)

    def novel(self, documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
        """Say of each sentence of `documents` whether this corpus repeats it, conflicts with it, or lacks it."""
        return Results(self.iter_novel(documents, **options))

    def iter_novel(self, documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
        """The streaming form of `novel`."""
        return find_news(to_documents(documents), lambda _: self.index, options)


def to_statements(claims: Claims | None, answer: str | None, question: str | None) -> list[Statement]:
    """Return what there is to check, from either claims or an answer."""
    if claims is not None and answer is None:
        return from_claims(to_claims(claims), question)
    if claims is None and answer is not None:
        return from_answer(answer, question)
    raise InputError("give either claims or an answer")


def as_case(results: Iterable[Result], answer: str | None) -> Iterator[Result]:
    """Give the results of one case what reports need of it: where it opens, and the answer's own words."""
    for position, result in enumerate(results):
        written = answer[result.start : result.end] if answer and result.spans else None
        yield replace(result, opens_case=position == 0, written=written)
