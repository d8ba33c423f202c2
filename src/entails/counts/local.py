"""Hit counts from a tantivy index on this machine. A hit is a passage of a few sentences."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from entails.counts.hits import Clause, alternatives
from entails.errors import ResourceError, find_name
from entails.permissions import narrow
from entails.resources import progress
from entails.resources.cache import cached
from entails.resources.packages import PLAIN_CORPORA, plain_texts
from entails.text.words import analyzer_fingerprint, encodable

PASSAGE_WORDS = 50
INDEX_VERSION = 1  # raise it when the index changes, so that older ones are not picked up

_FIELD = "text"
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n\s*\n")


class LocalCounts:
    """Counts the passages that hold every clause. Case and inflection are ignored. Threads may share it."""

    def __init__(self, index: tantivy.Index) -> None:
        self._schema = index.schema
        self._searcher = index.searcher()
        self._phrase = lru_cache(1 << 16)(self._phrase_query)

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "LocalCounts":
        """Index any texts, in memory."""
        return cls(_build(texts, None))

    def count(self, clauses: Sequence[Clause]) -> int:
        if not clauses:
            return self._searcher.num_docs
        query = Query.boolean_query([(Occur.Must, self._any_of(alternatives(clause))) for clause in clauses])
        return int(self._searcher.search(query, 1, count=True).count)  # type: ignore[attr-defined]

    def _any_of(self, phrases: Sequence[str]) -> Query:
        if len(phrases) == 1:
            return self._phrase(phrases[0])
        return Query.boolean_query([(Occur.Should, self._phrase(phrase)) for phrase in phrases])

    def _phrase_query(self, phrase: str) -> Query:
        terms = _analyzer().analyze(encodable(phrase))
        if len(terms) > 1:
            return Query.phrase_query(self._schema, _FIELD, list(terms))
        return Query.term_query(self._schema, _FIELD, terms[0], "basic") if terms else Query.empty_query()


def open_counts(detail: str | None = None) -> LocalCounts:
    """Return the counts of a file or folder of documents, or of NLTK's corpora: all, or those named with commas.

    The index is built once and kept in the cache.
    """
    if detail and (path := Path(detail).expanduser()).exists():
        from entails.readers import read_sources, source_files
        from entails.readers.documents import warn_unreadable

        files = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in source_files(path)]
        documents = read_sources(path, on_unreadable=warn_unreadable)
        return _open(files, lambda: (document.text for document in documents), [file for file, _, _ in files])
    names = sorted(set(detail.split(",")) if detail else PLAIN_CORPORA)
    for name in names:
        find_name("folder or corpus", name, PLAIN_CORPORA)
    return _open(names, lambda: plain_texts(names))


def passages(text: str) -> Iterator[str]:
    """Yield runs of whole sentences, each ending once it has `PASSAGE_WORDS` words. A longer sentence is cut."""
    words: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        words += sentence.split()
        if len(words) >= PASSAGE_WORDS:
            yield from (" ".join(words[n : n + 4 * PASSAGE_WORDS]) for n in range(0, len(words), 4 * PASSAGE_WORDS))
            words = []
    if words:
        yield " ".join(words)


def _open(identity: object, texts: Callable[[], Iterable[str]], sources: Sequence[str] = ()) -> LocalCounts:
    def build(empty: Path) -> None:
        narrow(empty, sources)
        with progress.task("Compiling the hit counts"):
            _build(texts(), empty)

    key = (INDEX_VERSION, PASSAGE_WORDS, analyzer_fingerprint(), identity)
    digest = hashlib.sha256(ascii(key).encode()).hexdigest()
    folder = cached(f"counts/{digest[:16]}", build)
    try:
        return LocalCounts(tantivy.Index.open(str(folder)))
    except ValueError as error:
        raise ResourceError(f"the counts in {folder} are damaged; delete that folder and it is made again") from error


def _build(texts: Iterable[str], folder: Path | None) -> tantivy.Index:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field(_FIELD, tokenizer_name="stems")
    index = tantivy.Index(builder.build(), str(folder) if folder else None)
    index.register_tokenizer("stems", _analyzer())
    writer = index.writer(256_000_000, 1)
    for text in texts:
        for passage in passages(text):
            writer.add_document(tantivy.Document(text=passage))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    return index


@cache
def _analyzer() -> tantivy.TextAnalyzer:
    """Stop words are kept, unlike in the sentence index, since a phrase needs them."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    return builder.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.stemmer("english")).build()
