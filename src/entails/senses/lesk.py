"""Lesk's overlap methods: the original, the simplified and the extended."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from entails.senses.choices import Choices
from entails.senses.descriptions import Descriptions, content_words, load_descriptions
from entails.text.words import stems
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Floats, Ints, bounds_of

_MANY = 1 << 20  # more than any count of one stem in a window


def simplified(choices: Choices, *, window: int, weighting: str) -> Floats:
    """Count the stems that a sense's gloss and examples share with the context (Kilgarriff and Rosenzweig, 2000).

    The target's own stem does not count. With `idf`, a stem weighs ln(synsets / descriptions that have it).
    """
    descriptions = load_descriptions(choices.wordnet)
    stems = _token_stems(choices, descriptions)
    context = _windows(choices, stems, window) @ stems
    context.sort_indices()  # sorted rows are merged, which is quicker
    return _overlaps(choices, descriptions.full, context > stems[choices.targets] * _MANY, descriptions, weighting)


def original(choices: Choices, *, window: int, weighting: str) -> Floats:
    """Count the stems that a sense's gloss shares with the glosses of the context words' senses (Lesk, 1986)."""
    descriptions, wordnet = load_descriptions(choices.wordnet), choices.wordnet
    stems = _token_stems(choices, descriptions)
    senses = [wordnet.sense_ids(token.lemma, token.pos) for token in choices.tokens]
    synsets = _incidence(wordnet.arrays["sense_synsets"][_flat(senses)], bounds_of(map(len, senses)), len(wordnet))
    context = _windows(choices, stems, window) @ synsets @ descriptions.glosses
    return _overlaps(choices, descriptions.glosses, context > 0, descriptions, weighting)


def _overlaps(choices: Choices, bags: csr_array, context: csr_array, stems: Descriptions, weighting: str) -> Floats:
    shared = bags[choices.synsets].multiply(context[choices.owners])
    return np.asarray(shared @ (stems.idf if weighting == "idf" else np.ones(stems.width)))


def _token_stems(choices: Choices, descriptions: Descriptions) -> csr_array:
    columns = list(map(descriptions.columns, [token.lemma for token in choices.tokens]))
    return _incidence(_flat(columns), bounds_of(map(len, columns)), descriptions.width)


def _windows(choices: Choices, stems: csr_array, window: int) -> csr_array:
    owners, tokens = choices.neighbours(np.flatnonzero(np.diff(stems.indptr)), window)
    return _incidence(tokens, bounds_of(np.bincount(owners, minlength=len(choices.targets))), len(choices.tokens))


def _incidence(columns: Ints, bounds: Ints, width: int) -> csr_array:
    entries = np.ones(len(columns), np.int32), columns.astype(np.int32), bounds.astype(np.int32)
    return csr_array(entries, shape=(len(bounds) - 1, width))


def _flat(rows: Sequence[Sequence[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(rows), np.intp)


RELATIONS = (
    *("hypernym", "instance_hypernym", "hyponym", "attribute", "similar_to", "also_see", "pertainym"),
    *(f"{kind}_{side}" for kind in ("member", "part", "substance") for side in ("holonym", "meronym")),
)


def extended(choices: Choices, *, window: int) -> Floats:
    """Sum a sense's overlaps with every sense of each context word (Banerjee and Pedersen, 2002 and 2003).

    A sense is described by its gloss, its examples and the glosses of the synsets that `RELATIONS` lead to. A shared
    phrase of n stems scores n²: 1 for each of its n single stems, and 2 for each of its n(n-1)/2 longer runs.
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
