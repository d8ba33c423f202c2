"""Fit the threshold of a measure."""

from collections.abc import Sequence

import numpy as np

from entails.evaluation.measures import Flags, Numbers
from entails.judges.fitted import Fitted
from entails.judges.judgement import Options
from entails.judges.measures import MeasureJudge
from entails.judges.table import load_judge
from entails.readers.records import Pair


def best_cut(scores: Numbers, gold: Flags) -> tuple[float, float]:
    """Return the cut for which "score > cut" is most often right, the lowest on a tie, and how often that is.

    >>> best_cut(np.array([1.0, 2.0, 4.0, 5.0]), np.array([False, False, True, True]))
    (3.0, 1.0)
    """
    values, group = np.unique(scores, return_inverse=True)
    gains = np.bincount(group, np.where(gold, -1, 1))
    right = gold.sum() + np.concatenate([[0], np.cumsum(gains)])
    cuts = np.concatenate([[values[0] - 1], (values[1:] + values[:-1]) / 2, [values[-1] + 1]])
    return float(cuts[right.argmax()]), float(right.max() / len(gold))


def fit_threshold(pairs: Sequence[Pair], gold: Flags, options: Options) -> Fitted:
    """Return the threshold with the best accuracy on `pairs`."""
    judge = load_judge({**options, "threshold": 0.0})
    assert isinstance(judge, MeasureJudge)
    cut, accuracy = best_cut(np.array([judgement.margin for judgement in judge.judge(pairs)]), gold)
    return Fitted(options["method"], {"threshold": -cut if judge.lower_entails else cut}, {"accuracy": accuracy})
