"""A collection of documents with the calls that check against it."""

from collections.abc import Iterator
from typing import Literal, Self, SupportsInt, Unpack, overload

from entails.checker import Checker, Claims
from entails.errors import require_type
from entails.index.collection import Collection
from entails.novelty import against_known
from entails.options import Options
from entails.readers import BadCase
from entails.readers.values import Sources, refuse_path
from entails.results import Novelty, Result, Results


class Corpus(Collection):
    """Documents that are read and indexed once, for any number of checks."""

    @classmethod
    def from_texts(cls, sources: Sources) -> Self:
        """Take strings, mappings with `text` and optionally `id` and `title`, or objects with `text` and `metadata`."""
        refuse_path(sources)
        return super().from_texts(sources)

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
        checker = Checker(**options)
        return (checker.each if each else checker.iter_check)(claims, self, answer=answer, question=question)

    def novel(self, documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
        """Say of each sentence of `documents` whether this corpus repeats it, conflicts with it, or lacks it."""
        return Results(self.iter_novel(documents, **options))

    def iter_novel(self, documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
        """The streaming form of `novel`. The file that a `Document` was read from is no source for it."""
        return against_known(Checker(**options), documents, self)
