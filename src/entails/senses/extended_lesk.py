"""Extended gloss overlaps (Banerjee and Pedersen, 2002 and 2003)."""

from collections import Counter
from functools import lru_cache

import numpy as np

from entails.senses.choices import Choices
from entails.senses.descriptions import content_words
from entails.text.words import stems
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Floats

RELATIONS = (
    *("hypernym", "instance_hypernym", "hyponym", "attribute", "similar_to", "also_see", "pertainym"),
    *(f"{kind}_{side}" for kind in ("member", "part", "substance") for side in ("holonym", "meronym")),
)


def score(choices: Choices, *, window: int) -> Floats:
    """Sum a sense's overlaps with every sense of each context word. A shared phrase of n stems scores n².

    A sense is described by its gloss, its examples and the glosses of the synsets that `RELATIONS` lead to. A phrase
    of n stems holds n single stems and n(n-1)/2 longer runs, so 1 for each stem and 2 for each run make n².
    """
    wordnet, scores = choices.wordnet, np.zeros(len(choices.senses))
    for target, place in zip(*(column.tolist() for column in content_words(choices, window)), strict=True):
        token = choices.tokens[place]
        weights = _word_runs(wordnet, token.lemma, token.pos)
        for candidate in choices.candidates(target):
            shared = weights.keys() & _extended_runs(wordnet, choices.synsets.item(candidate))
            scores[candidate] += sum(weights[run] for run in shared)
    return scores


@lru_cache(1 << 10)
def _word_runs(wordnet: WordNet, lemma: str, pos: str | None) -> dict[str, int]:
    counts = Counter(run for synset in wordnet.synsets(lemma, pos) for run in _extended_runs(wordnet, synset.id))
    return {run: count * (2 if " " in run else 1) for run, count in counts.items()}


@lru_cache(1 << 13)
def _extended_runs(wordnet: WordNet, row: int) -> frozenset[str]:
    synset = wordnet.synset_at(row)
    texts = (synset.gloss, *synset.examples, *(other.gloss for other in wordnet.related(synset, *RELATIONS)))
    return frozenset(run for text in texts for run in _runs(text))


@lru_cache(1 << 15)
def _runs(text: str) -> list[str]:
    words = stems(text)
    return [" ".join(words[start:end]) for end in range(1, len(words) + 1) for start in range(end)]
