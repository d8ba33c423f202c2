"""Sentences as spaCy parses them: words, dependencies, named entities and mentions."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from entails.judges.parsed_mentions import name_spans, parsed_mentions
from entails.resources.pipeline import load_pipeline
from entails.text.document import Document
from entails.text.mentions import Mention
from entails.text.sentences import split_sentences
from entails.text.tagged import UNIVERSAL_TAGS
from entails.text.words import STOP_WORDS

if TYPE_CHECKING:
    from spacy.tokens import Doc

REMEMBERED = 60_000
"""Sentences whose parse is kept, since one is often a candidate for many claims."""


class Word(NamedTuple):
    text: str
    lemma: str
    """In lower case."""
    tag: str
    """The universal part of speech, such as `NOUN`."""
    start: int
    head: int
    """The number of the word that it depends on; its own for a root."""
    relation: str

    @property
    def pos(self) -> str | None:
        """WordNet's part of speech, for an open-class word."""
        return UNIVERSAL_TAGS.get(self.tag)

    @property
    def is_content(self) -> bool:
        """Whether it is neither punctuation nor a stop word. "US" and "May" are names, whatever their spelling."""
        if self.tag in ("PUNCT", "SPACE", "AUX") or self.relation == "case" or not any(map(str.isalnum, self.text)):
            return False
        return self.tag == "PROPN" or self.lemma not in STOP_WORDS


@dataclass(frozen=True, slots=True, eq=False)
class Parse:
    """One sentence. Each of its mentions says that it is in sentence 0."""

    text: str
    words: tuple[Word, ...]
    names: tuple[str, ...]
    mentions: tuple[Mention, ...]


_parses: OrderedDict[str, Parse] = OrderedDict()
_lock = threading.Lock()


def parse_sentences(sentences: Iterable[str]) -> list[Parse]:
    """Parse each sentence. Many at once are faster than one at a time."""
    wanted = list(sentences)
    with _lock:
        fresh = [sentence for sentence in dict.fromkeys(wanted) if sentence not in _parses]
        if fresh:
            _parses.update(zip(fresh, map(_to_parse, load_pipeline().pipe(fresh, batch_size=64)), strict=True))
        found = [_parses[sentence] for sentence in wanted]
        for sentence in wanted:
            _parses.move_to_end(sentence)
        while len(_parses) > REMEMBERED:
            _parses.popitem(last=False)
    return found


def parse_groups(groups: Sequence[Sequence[str]]) -> list[list[Parse]]:
    """Parse several lists of sentences in one batch."""
    parses = iter(parse_sentences(sentence for group in groups for sentence in group))
    return [list(islice(parses, len(group))) for group in groups]


def parse_pairs(pairs: Iterable[tuple[str, str]]) -> list[tuple[list[Parse], list[Parse]]]:
    """Split both texts of each pair into sentences, and parse them."""
    sides = parse_groups([[s.text for s in split_sentences(Document("", text))] for pair in pairs for text in pair])
    return list(zip(sides[::2], sides[1::2], strict=True))


def content_words(parses: Iterable[Parse]) -> list[Word]:
    return [word for parse in parses for word in parse.words if word.is_content]


def _to_parse(doc: "Doc") -> Parse:
    words = tuple(Word(t.text, (t.lemma_ or t.text).lower(), t.pos_, t.idx, t.head.i, t.dep_) for t in doc)
    names = tuple(name.text for name in name_spans(doc))
    return Parse(doc.text, words, names, tuple(parsed_mentions(doc)))
