"""What every tantivy index of sentences has in common: its fields, a sentence's entry, and the query."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import tantivy

from entails.index.passages import Passage
from entails.lazy import cache_words
from entails.text.words import stems

REACH = 2  # sentences on each side that count as a sentence's surroundings
CONTEXT_CHARACTERS = 300  # of a title, heading or lead-in, which every sentence under it repeats


def schema_builder() -> tantivy.SchemaBuilder:
    """Text is entered as stems, since each sentence stands in six fields and is stemmed only once."""
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", fast=True)
    for field in ("text", "surroundings"):
        builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
    return builder


def entries(passages: Sequence[Passage], first_key: int) -> Iterator[tantivy.Document]:
    """Yield an entry for each sentence of one document, with consecutive keys."""
    texts = [_stemmed(passage.sentence.text) for passage in passages]
    for n, passage in enumerate(passages):
        context = _context(passage.title, passage.sentence.heading, passage.sentence.lead_in)
        entry = tantivy.Document()
        entry.add_integer("key", first_key + n)
        entry.add_text("text", texts[n])
        entry.add_text("surroundings", context + "".join(texts[max(0, n - REACH) : n + REACH + 1]))
        yield entry


class Searcher:
    """Searches a tantivy index as it is now, whatever is written to it later."""

    def __init__(self, index: tantivy.Index) -> None:
        index.config_reader("manual")
        self.schema = index.schema
        self.snapshot = index.searcher()

    def search(
        self, text: str, limit: int, surroundings: float, without: Sequence[range] = ()
    ) -> list[tuple[int, float]]:
        """Return the keys and scores of the best sentences, other than those with a key in `without`."""
        query, schema = tantivy.Query, self.schema
        terms = list(dict.fromkeys(stems(text)))
        fields = {"text": 1.0, "surroundings": surroundings} if surroundings else {"text": 1.0}
        wanted = query.boolean_query(
            [
                (tantivy.Occur.Should, query.boost_query(query.term_query(schema, field, term, "freq"), weight))
                for field, weight in fields.items()
                for term in terms
            ]
        )
        if without:
            kind = tantivy.FieldType.Integer
            ranges = (query.range_query(schema, "key", kind, keys[0], keys[-1]) for keys in without if keys)
            excluded = ((tantivy.Occur.MustNot, keys) for keys in ranges)
            wanted = query.boolean_query([(tantivy.Occur.Must, wanted), *excluded])
        hits = self.snapshot.search(wanted, limit, count=False).hits
        keys = self.snapshot.fast_field_values("key", [address for _, address in hits])
        return [(int(key or 0), score) for key, (score, _) in zip(keys, hits, strict=True)]


def _stemmed(text: str) -> str:
    return "".join(map(_stemmed_word, text.split()))


@cache_words
def _stemmed_word(word: str) -> str:
    return "".join([f"{stem} " for stem in stems(word)])


@lru_cache(64)
def _context(*parts: str) -> str:
    return "".join(_stemmed(part[-CONTEXT_CHARACTERS:]) for part in parts)
