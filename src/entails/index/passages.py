"""A sentence as the index keeps it: with its place, its exact words and its context."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import overload

from entails.text.document import Document
from entails.text.sentences import Sentence, split_sentences


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence of a document."""

    document: str
    path: str | None
    title: str
    """Its document's title and date."""
    position: int
    """Its number in the document, from 0."""
    quote: str
    """The document's text from the sentence's start to its end."""
    sentence: Sentence
    changed: bool = False
    """It is from a stored index, and its file has changed since."""


class LazyPassages(Sequence[Passage]):
    """Sentences that are fetched by number when they are wanted."""

    def __init__(self, size: int, fetch: Callable[[int], Passage]) -> None:
        self._numbers = range(size)
        self._fetch = fetch

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> Passage: ...
    @overload
    def __getitem__(self, at: slice) -> list[Passage]: ...
    def __getitem__(self, at: int | slice) -> Passage | list[Passage]:
        return list(map(self._fetch, self._numbers[at])) if isinstance(at, slice) else self._fetch(self._numbers[at])


def to_passages(document: Document) -> list[Passage]:
    """Return the sentences of `document`, in order."""
    path = document.path if document.path != document.id else None
    title = document.headline
    return [
        Passage(document.id, path, title, position, document.text[sentence.start : sentence.end], sentence)
        for position, sentence in enumerate(split_sentences(document))
    ]
