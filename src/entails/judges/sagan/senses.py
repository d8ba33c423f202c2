"""Sagan's first step: choose each word's sense by Lesk's algorithm."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from entails.judges.parses import Word
from entails.judges.sagan.features import NO_SYNSET, Concept, Sides
from entails.judges.sagan.substitution import Rewritten
from entails.senses.choices import Choices
from entails.senses.lesk import simplified
from entails.senses.results import select
from entails.text.tagged import TaggedText, Token
from entails.wordnet import WordNet

ParsedPair = tuple[Sequence[Rewritten], Sequence[Rewritten]]
"""The sentences of the text and of the hypothesis, after the substitution."""

WINDOW = 2
"""Content words each side. On RTE-3's development pairs it does better than the whole sentence."""


def choose_senses(wordnet: WordNet, parsed: Sequence[ParsedPair], *, one_sense: bool = False) -> list[Sides]:
    """Return the content words of each reading. A word takes the sense whose gloss shares most with its neighbours.

    On a tie it takes the most frequent. With `one_sense`, the overlaps of all its uses in the pair are added up.
    """
    if not parsed:
        return []
    sentences = [[[_tokens(sentence.words) for sentence in side] for side in reading] for reading in parsed]
    choices = Choices(wordnet, [TaggedText("", [*text, *hypothesis]) for text, hypothesis in sentences])
    scores = simplified(choices, window=WINDOW, weighting="plain")
    if one_sense:
        uses = choices.sources[choices.owners] * len(wordnet.arrays["sense_synsets"]) + choices.senses
        _, sense = np.unique(uses, return_inverse=True)
        scores = np.bincount(sense, scores)[sense].astype(np.float64)
    pairs: list[Sides] = []
    for (text, hypothesis), found in zip(
        sentences, select(choices, scores, backoff="first-sense", seed=0, top=0), strict=True
    ):
        synsets = iter(_synset(wordnet, sense.key) if sense.key else NO_SYNSET for sense in found)
        t, h = (
            [Concept(x.word, x.lemma, next(synsets) if x.target else NO_SYNSET) for tokens in side for x in tokens]
            for side in (text, hypothesis)
        )
        pairs.append((t, h))
    return pairs


def _tokens(words: Sequence[Word]) -> list[Token]:
    return [Token(word.text, word.lemma, word.pos, 0, 0, word.pos is not None) for word in words if word.is_content]


@lru_cache(1 << 16)
def _synset(wordnet: WordNet, key: str) -> int:
    return wordnet.synset_id(key)
