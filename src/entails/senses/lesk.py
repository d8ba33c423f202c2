"""Lesk's overlap methods, for all the candidates of a batch at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from entails.senses.choices import Choices
from entails.senses.descriptions import Descriptions, load_descriptions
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
