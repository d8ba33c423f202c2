"""The methods that ignore the context."""

import numpy as np

from entails.senses.choices import Choices
from entails.wordnet.ragged import Floats


def first_sense(choices: Choices) -> Floats:
    """Score each sense as 1 over its number in WordNet, which lists the most frequent first."""
    return 1 / (np.arange(len(choices.senses)) - choices.bounds[choices.owners] + 1)


def indifferent(choices: Choices) -> Floats:
    """Score a word's senses alike, which leaves the choice to the back-off."""
    return 1 / np.diff(choices.bounds)[choices.owners]
