"""BM25 search over sentences, with tantivy."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

import tantivy

from entails.errors import InputError
from entails.index.passages import Passage, to_passages
from entails.text.document import Document
from entails.text.words import analyzer, stems

REACH = 2  # sentences on each side that count as a sentence's surroundings
CONTEXT_CHARACTERS = 300  # of a title, heading or lead-in, which every sentence under it repeats


class SentenceIndex:
    """The sentences of some documents. They are numbered from 0, and a document's numbers are consecutive."""

    def __init__(self, passages: Sequence[Passage], documents: dict[str, range]) -> None:
        self.passages = passages
        self.documents = documents

    @classmethod
    def from_documents(cls, documents: Iterable[Document]) -> Self:
        passages: list[Passage] = []
        numbers: dict[str, range] = {}
        for document in documents:
            if document.id in numbers:
                raise InputError(f"two sources have the id {document.id!r}; give each its own")
            first = len(passages)
            passages += to_passages(document)
            numbers[document.id] = range(first, len(passages))
        return cls(passages, numbers)

    def only(self, document: str) -> "SentenceIndex":
        """Return an index of one of the documents."""
        numbers = self.documents[document]
        return SentenceIndex(self.passages[numbers.start : numbers.stop], {document: range(len(numbers))})

    def around(self, number: int, before: int, after: int) -> range:
        """Return the numbers of a sentence and of its neighbours in the same document."""
        whole = self.documents[self.passages[number].document]
        return range(max(whole.start, number - before), min(whole.stop, number + after + 1))

    def search(self, text: str, limit: int, *, surroundings: float = 0) -> list[tuple[int, float]]:
        """Return the number and BM25 score of the sentences that best match `text`, best first.

        `surroundings` weighs matches in a sentence's title, headings and neighbours against those in the sentence.
        """
        schema, searcher = self._searcher
        terms = list(dict.fromkeys(stems(text)))
        fields = {"text": 1.0, "surroundings": surroundings} if surroundings else {"text": 1.0}
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.boost_query(tantivy.Query.term_query(schema, field, term, "freq"), by))
            for field, by in fields.items()
            for term in terms
        ]
        hits = searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        numbers = searcher.fast_field_values("number", [address for _, address in hits])
        return [(int(number or 0), score) for number, (score, _) in zip(numbers, hits, strict=True)]

    @cached_property
    def _searcher(self) -> tuple[tantivy.Schema, tantivy.Searcher]:
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("number", fast=True)
        for field in ("text", "surroundings"):
            builder.add_text_field(field, tokenizer_name="stems", index_option="freq")
        schema = builder.build()
        index = tantivy.Index(schema)
        index.register_tokenizer("stems", analyzer())
        index.config_reader("manual")
        writer = index.writer(num_threads=1)  # one thread keeps the order, which breaks ties
        for entry in self._entries():
            writer.add_document(entry)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        return schema, index.searcher()

    def _entries(self) -> Iterator[tantivy.Document]:
        for number, passage in enumerate(self.passages):
            sentence = passage.sentence
            context = [part[-CONTEXT_CHARACTERS:] for part in (passage.title, sentence.heading, sentence.lead_in)]
            neighbours = [self.passages[n].sentence.text for n in self.around(number, REACH, REACH)]
            entry = tantivy.Document()
            entry.add_integer("number", number)
            entry.add_text("text", sentence.text)
            entry.add_text("surroundings", " ".join(context + neighbours))
            yield entry
