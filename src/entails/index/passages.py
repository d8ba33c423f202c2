"""A sentence as the index keeps it: with its place, its exact words and its context, and as it is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import overload

import orjson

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


BLOCK = 32
"""A stored index keeps its text in blocks of this many sentences, each held by the entry of its first."""

# The order of these fields is part of the format.
_SENTENCE = ("start", "end", "line", "page", "text", "kind", "heading", "lead_in", "opens_block")
_fields = attrgetter(*(f"sentence.{name}" for name in _SENTENCE))


def pack(passages: Sequence[Passage]) -> bytes:
    """Encode neighbouring sentences of one document. A quote is kept only where it is not the text as it is read."""
    first = passages[0]
    rows = [(None if p.quote == p.sentence.text else p.quote, _fields(p)) for p in passages]
    return orjson.dumps([first.document, first.path, first.title, first.position, rows])


def unpack(block: bytes) -> list[Passage]:
    document, path, title, first, rows = orjson.loads(block)
    sentences = ((quote, Sentence(**dict(zip(_SENTENCE, fields, strict=True)))) for quote, fields in rows)
    return [
        Passage(document, path, title, position, sentence.text if quote is None else quote, sentence)
        for position, (quote, sentence) in enumerate(sentences, first)
    ]
