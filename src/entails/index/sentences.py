"""The sentences of some documents, numbered, with search by their words and by their meaning."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

import tantivy

from entails.errors import InputError
from entails.index.bm25 import Searcher, entries, schema_builder
from entails.index.passages import LazyPassages, Passage, to_passages
from entails.index.vectors import Scores, Vectors, best, closeness, passage_vectors
from entails.text.document import Document, Origin


class SentenceIndex:
    """The sentences of some documents. They are numbered from 0, and a document's numbers are consecutive."""

    def __init__(self, passages: Sequence[Passage], documents: dict[str, range]) -> None:
        self.passages = passages
        self.documents = documents
        self.origins: dict[str, Origin] = {}

    @classmethod
    def from_documents(cls, documents: Iterable[Document]) -> Self:
        documents = list(documents)
        index = cls.from_passages((document.id, to_passages(document)) for document in documents)
        index.origins = {document.id: document.origin for document in documents if document.origin}
        return index

    @classmethod
    def from_passages(cls, documents: Iterable[tuple[str, Sequence[Passage]]]) -> Self:
        """Take each document's id with its sentences."""
        passages: list[Passage] = []
        numbers: dict[str, range] = {}
        for name, sentences in documents:
            if name in numbers:
                raise InputError(f"two sources have the id {name!r}; give each its own")
            first = len(passages)
            passages += sentences
            numbers[name] = range(first, len(passages))
        return cls(passages, numbers)

    @property
    def whole(self) -> "SentenceIndex":
        """The index that this is a view of, or else itself. What is worked out for a sentence holds for both."""
        return self

    def only(self, document: str) -> "SentenceIndex":
        """Return an index of one of the documents."""
        numbers = self.documents[document]
        return SentenceIndex(self.passages[numbers.start : numbers.stop], {document: range(len(numbers))})

    def before(self, document: str) -> "SentenceIndex":
        """Return a view, made in constant time, of the sentences that come before a document."""
        return self.beginning(self.documents[document].start)

    def beginning(self, size: int) -> "SentenceIndex":
        """Return a view of the first sentences."""
        return _Beginning(self, size)

    def around(self, number: int, before: int, after: int) -> range:
        """Return the numbers of a sentence and of its neighbours in the same document."""
        whole = self.documents[self.passages[number].document]
        return range(max(whole.start, number - before), min(whole.stop, number + after + 1))

    def search(self, text: str, limit: int, *, surroundings: float = 0) -> list[tuple[int, float]]:
        """Return the number and BM25 score of the sentences that best match `text`, best first.

        `surroundings` weighs matches in a sentence's title, headings and neighbours against those in the sentence.
        """
        return self._search_first(len(self.passages), text, limit, surroundings)

    def nearest(self, text: str, limit: int) -> list[int]:
        """Return the numbers of the sentences whose vectors are nearest to that of `text`, best first."""
        return best(self.closeness(text), limit)

    def closeness(self, text: str) -> Scores:
        """Return how near each sentence is to `text` in meaning. No score depends on another sentence."""
        return closeness(text, [self._vectors])

    def _search_first(self, size: int, text: str, limit: int, surroundings: float) -> list[tuple[int, float]]:
        later = range(size, len(self.passages))
        return self._searcher.search(text, limit, surroundings, [later] if later else [])

    @cached_property
    def _vectors(self) -> Vectors:
        return passage_vectors(self.passages)

    @cached_property
    def _searcher(self) -> Searcher:
        index = tantivy.Index(schema_builder().build())
        index.config_reader("manual")
        writer = index.writer(num_threads=1)  # one thread keeps the order, which breaks ties
        for numbers in self.documents.values():
            for entry in entries(self.passages[numbers.start : numbers.stop], numbers.start):
                writer.add_document(entry)
        writer.commit()
        writer.wait_merging_threads()
        return Searcher(index)


class _Beginning(SentenceIndex):
    """The first sentences of an index. BM25's statistics and the table of documents are those of the whole."""

    def __init__(self, whole: SentenceIndex, size: int) -> None:
        super().__init__(LazyPassages(size, whole.passages.__getitem__), whole.documents)
        self._whole = whole

    @property
    def whole(self) -> SentenceIndex:
        return self._whole

    def closeness(self, text: str) -> Scores:
        return self._whole.closeness(text)[: len(self.passages)]

    def _search_first(self, size: int, text: str, limit: int, surroundings: float) -> list[tuple[int, float]]:
        return self._whole._search_first(size, text, limit, surroundings)
