"""Lesk with hit counts in place of word overlaps (Ríos Gaona, 2010, table 3.2)."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from entails.counts import Clause, HitCounts, load_counts
from entails.errors import LimitError
from entails.senses.choices import Choices
from entails.senses.descriptions import content_stems, content_words
from entails.wordnet.lexicon import Synset
from entails.wordnet.ragged import Floats

Count = Callable[..., int]

COMMON_SHARE = 0.02
"""A description's word that has more than this share of all hits says nothing about the sense."""

_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A target in its window."""

    lemma: str
    context: tuple[str, ...]
    """The content words of the window."""
    before: str
    after: str
    """The words of the window on each side, stop words included."""


def bag(count: Count, word: Occurrence, synset: Synset) -> float:
    """Return count(description and context) / count(description), where a hit has every word: table 3.2 itself."""
    description = _content((synset.gloss, *synset.examples))
    return _ratio(count, description, tuple(dict.fromkeys((*description, *word.context))))


def string(count: Count, word: Occurrence, synset: Synset) -> float:
    """Return count(the window as a phrase, with the gloss in place of the word) / count(gloss): section 3.4."""
    return _ratio(count, (synset.gloss,), (f"{word.before} {synset.gloss} {word.after}".strip(),))


def relaxed(count: Count, word: Occurrence, synset: Synset) -> float:
    """Return count(word, description, context) / (count(word, description) + count(word)).

    A hit needs the word itself, but only one word of the description and one of the context. The description includes
    the synonyms and leaves out common words. Adding count(word) keeps a sense with one hit of one from winning.
    """
    texts = (synset.gloss, *synset.examples, *synset.lemmas)
    own = set(content_stems(word.lemma))
    words = (item for item in _content(texts) if own.isdisjoint(content_stems(item)))
    description = tuple(item for item in words if count(item) <= COMMON_SHARE * count())
    if not description or not word.context or not (hits := count(word.lemma, description)):
        return 0
    return count(word.lemma, description, word.context) / (hits + count(word.lemma))


FORMS: Mapping[str, Callable[[Count, Occurrence, Synset], float]] = {"relaxed": relaxed, "bag": bag, "string": string}


def score(choices: Choices, *, window: int, query: str, counts: str | HitCounts) -> Floats:
    """Return each candidate's weight. A word with one sense is not looked up, and weighs 0."""
    source = load_counts(counts) if isinstance(counts, str) else counts

    @lru_cache(1 << 17)
    def count(*clauses: Clause) -> int:
        try:
            return source.count(clauses)
        except LimitError:
            warnings.warn("some queries are past the service's limits, so they count as no hits", stacklevel=1)
            return 0

    neighbours: dict[int, list[int]] = {}
    for target, place in zip(*(column.tolist() for column in content_words(choices, window)), strict=True):
        neighbours.setdefault(target, []).append(place)
    scores = np.zeros(len(choices.senses))
    for target in choices.ambiguous:
        word = _occurrence(choices, target, neighbours.get(target, []), window)
        for n in choices.candidates(target):
            scores[n] = FORMS[query](count, word, choices.wordnet.synset_at(choices.synsets.item(n)))
    return scores


def _occurrence(choices: Choices, target: int, neighbours: list[int], window: int) -> Occurrence:
    tokens, place, sentence = choices.tokens, choices.targets[target], choices.sentences[target]
    start, end = choices.sentence_bounds[sentence : sentence + 2]
    before, after = (
        [token.word for token in side if any(map(str.isalnum, token.word))]
        for side in (tokens[start:place], tokens[place + 1 : end])
    )
    return Occurrence(
        choices.wordnet.sense_at(choices.senses.item(choices.bounds[target])).lemma.replace("_", " "),
        tuple(dict.fromkeys(tokens[n].word.lower().replace("_", " ") for n in neighbours)),
        " ".join(before[-window:]),
        " ".join(after[: window or None]),
    )


def _content(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(_WORD.findall(" ".join(texts).lower())) if content_stems(word))


def _ratio(count: Count, description: tuple[str, ...], with_context: tuple[str, ...]) -> float:
    hits = count(*description) if description else 0
    return count(*with_context) / hits if hits else 0
