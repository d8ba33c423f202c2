"""The words whose senses are wanted, with their candidate senses as flat arrays, and the scores that need no more."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from entails.text.tagged import TaggedText
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Floats, Ints, bounds_of, spread


class Choices:
    """What a method scores. Target n is `tokens[targets[n]]`, and its candidates are `senses[bounds[n]:bounds[n+1]]`.

    Candidates are in WordNet's order, most frequent first. A word that WordNet lacks has none.
    """

    def __init__(self, wordnet: WordNet, texts: Sequence[TaggedText]) -> None:
        sentences = [sentence for text in texts for sentence in text.sentences]
        self.wordnet = wordnet
        self.texts = texts
        self.tokens = list(chain.from_iterable(sentences))
        self.sentence_bounds = bounds_of(map(len, sentences))
        self.text_bounds = bounds_of(len(text.sentences) for text in texts)
        """Which sentences each text has."""
        places = [n for n, token in enumerate(self.tokens) if token.target]
        self.targets = np.array(places, np.intp)
        self.words = [self.tokens[n] for n in places]
        entries = [find_entry(wordnet, token.word, token.lemma, token.pos) for token in self.words]
        starts, lengths = np.fromiter(chain.from_iterable(entries), np.intp).reshape(-1, 2).T
        self.bounds = bounds_of(lengths)
        self.owners, self.senses = spread(starts, lengths)
        self.synsets: Ints = wordnet.arrays["sense_synsets"][self.senses]

    @cached_property
    def sentences(self) -> Ints:
        """The sentence of each target."""
        return self.sentence_bounds.searchsorted(self.targets, "right") - 1

    @cached_property
    def sources(self) -> Ints:
        """The text of each target."""
        return self.text_bounds.searchsorted(self.sentences, "right") - 1

    @cached_property
    def ambiguous(self) -> list[int]:
        """The targets that have more than one candidate."""
        return [int(n) for n in np.flatnonzero(np.diff(self.bounds) > 1)]

    def candidates(self, target: int) -> range:
        """Return the places of a target's candidates."""
        return range(self.bounds.item(target), self.bounds.item(target + 1))

    def neighbours(self, counted: Ints, window: int) -> tuple[Ints, Ints]:
        """Return (target, token) for the `window` counted tokens each side of each target, within its sentence.

        `counted` holds the places of the tokens that count, in order. A window of 0 is the whole sentence.
        """
        edges = counted.searchsorted(self.sentence_bounds)
        first, last = edges[self.sentences], edges[self.sentences + 1]
        if window:
            first = np.maximum(first, counted.searchsorted(self.targets) - window)
            last = np.minimum(last, counted.searchsorted(self.targets, "right") + window)
        owners, places = spread(first, last - first)
        others = counted[places] != self.targets[owners]
        return owners[others], counted[places[others]]


@lru_cache(1 << 17)
def find_entry(wordnet: WordNet, word: str, lemma: str, pos: str | None) -> tuple[int, int]:
    """Return the first row and the number of a token's senses. If its tag finds none, try the other tags."""
    for part in dict.fromkeys((pos or "n", *"nvar")):
        for form in (lemma, word):
            if found := wordnet.lemmas(form, part):
                senses = wordnet.entry(found[0], part)
                return senses.start, len(senses)
    return 0, 0


def first_sense(choices: Choices) -> Floats:
    """Score each sense as 1 over its number in WordNet, which lists the most frequent first."""
    return 1 / (np.arange(len(choices.senses)) - choices.bounds[choices.owners] + 1)


def indifferent(choices: Choices) -> Floats:
    """Score a word's senses alike, which leaves the choice to the back-off."""
    return 1 / np.diff(choices.bounds)[choices.owners]
