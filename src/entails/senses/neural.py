"""The default method: match a word's vector in its passage against the vectors of its senses."""

import numpy as np

from entails.senses.choices import Choices
from entails.senses.vectors import encode, passages
from entails.senses.weights import load_weights
from entails.wordnet.ragged import Floats, bounds_of

PASSAGES_AT_ONCE = 256  # their token vectors are all held at once


def score(choices: Choices) -> Floats:
    """Return the probability of each candidate. A word's candidates sum to 1."""
    every = [passage for text in choices.texts for passage in passages(text)]
    bounds = bounds_of(len(passage.spans) for passage in every)
    logits = np.zeros(len(choices.senses))
    for start in range(0, len(every), PASSAGES_AT_ONCE):
        batch, weights = every[start : start + PASSAGES_AT_ONCE], load_weights()
        first, last = bounds[start], bounds[start + len(batch)]
        own = slice(choices.bounds[first], choices.bounds[last])
        queries = weights.queries(encode(batch))[choices.owners[own] - first]
        logits[own] = weights.logits(queries, choices.wordnet.arrays["sense_keys"][choices.senses[own]].tolist())
    odds = np.exp(logits)
    return odds / np.bincount(choices.owners, odds)[choices.owners]
