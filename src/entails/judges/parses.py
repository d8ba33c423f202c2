"""Sentences as spaCy parses them: words, dependencies, named entities and mentions."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import islice, starmap
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from entails.judges.parsed_mentions import name_spans, parsed_mentions
from entails.judges.sharing import Batch, Team
from entails.resources.packages import load_pipeline
from entails.text.document import Document
from entails.text.mentions import Mention
from entails.text.sentences import split_sentences
from entails.text.tagged import UNIVERSAL_TAGS
from entails.text.words import STOP_WORDS

if TYPE_CHECKING:
    from spacy.tokens import Doc

REMEMBERED = 60_000
"""Sentences whose parse is kept, since one is often a candidate for many claims."""
BATCH = 64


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


class _Parser:
    """Remembers each sentence's parse, or the batch in which it waits. Who parses a batch makes no difference."""

    def __init__(self) -> None:
        self._team = Team(f"{__name__}:_parse_batch")
        self._known: OrderedDict[str, Parse | Batch] = OrderedDict()
        self._lock = threading.Lock()

    def start(self, sentences: Iterable[str]) -> dict[str, Parse | Batch]:
        with self._lock:
            found = {sentence: self._known.get(sentence) for sentence in sentences}
            fresh = [sentence for sentence, known in found.items() if known is None]
            batches = [Batch(fresh[n : n + BATCH]) for n in range(0, len(fresh), BATCH)]
            self._known.update((sentence, batch) for batch in batches for sentence in batch.texts)
            started = {sentence: self._known[sentence] for sentence in found}
        self._remember(started)
        self._team.offer(batches)
        return started

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        parses = {}
        for sentence, known in self.start(sentences).items():
            if isinstance(known, Batch):
                self._finish(known)
                words, names, mentions = known.results[sentence]
                known = Parse(sentence, tuple(map(Word._make, words)), tuple(names), tuple(starmap(Mention, mentions)))
            parses[sentence] = known
        self._remember(parses)
        return [parses[sentence] for sentence in sentences]

    def _finish(self, batch: Batch) -> None:
        try:
            self._team.finish(batch)
        except Exception:  # or else a bad sentence would fail the others of its batch for good
            with self._lock:
                self._known.clear()
            raise

    def _remember(self, found: Mapping[str, Parse | Batch]) -> None:
        with self._lock:
            for sentence, known in found.items():
                self._known[sentence] = known
                self._known.move_to_end(sentence)
            while len(self._known) > REMEMBERED:
                self._known.popitem(last=False)


@cache
def _parser(process: int) -> _Parser:
    """One for each process, since neither threads nor their locks survive a fork."""
    return _Parser()


def parse_sentences(sentences: Iterable[str]) -> list[Parse]:
    """Parse each sentence. Many at once are faster than one at a time, and are shared among the cores."""
    return _parser(os.getpid()).parse(list(sentences))


def parse_ahead(sentences: Iterable[str]) -> None:
    """Have the other cores start on sentences that will be wanted in this order."""
    _parser(os.getpid()).start(list(dict.fromkeys(sentences))[: REMEMBERED // 2])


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


_pipeline_lock = threading.Lock()
_mention_fields = attrgetter(*(field.name for field in fields(Mention)))


def _parse_batch(sentences: Sequence[str]) -> list[Any]:
    with _pipeline_lock:
        return list(map(_described, load_pipeline().pipe(sentences, batch_size=BATCH)))


def _described(doc: "Doc") -> tuple[object, ...]:
    words = [(t.text, (t.lemma_ or t.text).lower(), t.pos_, t.idx, t.head.i, t.dep_) for t in doc]
    return words, [name.text for name in name_spans(doc)], list(map(_mention_fields, parsed_mentions(doc)))
