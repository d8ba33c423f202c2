"""A set of documents to check claims against."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import tee
from typing import Any, Self, Unpack

from entails.corpus.results import Novelty, Result, Status, Verdict
from entails.corpus.statements import Statement, from_answer, from_claims, from_document
from entails.corpus.work import Task, run_tasks
from entails.errors import InputError
from entails.index.sentences import SentenceIndex
from entails.judges import Options
from entails.readers import Claim, Unreadable, read_sources, to_claims, to_documents
from entails.readers.documents import warn_unreadable
from entails.text.document import Document

Claims = Iterable[str | Mapping[str, Any] | Claim]
Sources = Iterable[str | Mapping[str, Any] | Document]

STATUS: dict[Verdict, Status] = {
    "supported": "repeated",
    "contradicted": "conflicting",
    "disputed": "conflicting",
    "unsupported": "new",
    "skipped": "skipped",
}


class Corpus:
    """Documents that are read and indexed once, for any number of checks."""

    def __init__(self, index: SentenceIndex) -> None:
        self.index = index

    @classmethod
    def from_paths(
        cls, paths: Iterable[str | os.PathLike[str]], *, on_unreadable: Callable[[Unreadable], None] | None = None
    ) -> Self:
        """Read files and folders. A file in a folder that cannot be read goes to `on_unreadable`, or is warned of."""
        return cls(SentenceIndex.from_documents(read_sources(paths, on_unreadable=on_unreadable or warn_unreadable)))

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
        return list(self.iter_check(claims, answer=answer, question=question, each=each, **options))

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
        return run_tasks((Task(statement, *index) for index in indexes for statement in statements), options)

    def novel(self, documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
        """Say of each sentence of `documents` whether this corpus repeats it, conflicts with it, or lacks it."""
        return list(self.iter_novel(documents, **options))

    def iter_novel(self, documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
        """The streaming form of `novel`."""
        ahead, behind = tee((new, statement) for new in to_documents(documents) for statement in from_document(new))
        results: Iterator[Result] = run_tasks((Task(statement, self.index) for _, statement in ahead), options)
        for result, (document, statement) in zip(results, behind, strict=True):
            yield to_novelty(document, statement, result)


def to_statements(claims: Claims | None, answer: str | None, question: str | None) -> list[Statement]:
    """Return what there is to check, from either claims or an answer."""
    if claims is not None and answer is None:
        return from_claims(to_claims(claims), question)
    if claims is None and answer is not None:
        return from_answer(answer, question)
    raise InputError("give either claims or an answer")


def to_novelty(document: Document, statement: Statement, result: Result) -> Novelty:
    """Restate the result for a sentence of a new document."""
    place = statement.sentence
    assert place is not None
    text, status = document.text[place.start : place.end], STATUS[result.verdict]
    where = (document.id, place.start, place.end, place.line, place.page)
    return Novelty(*where, text, status, result.support, result.evidence, result.reasons)
