"""Measures of yes-or-no decisions, from 0 to 1. One that would divide by zero is NaN."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]
Numbers = NDArray[np.float64]


def share(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else math.nan


def f1(precision: float, recall: float) -> float:
    """Return 2PR / (P + R). It is 0 if either is 0, even where the other is undefined."""
    return 0.0 if precision == 0 or recall == 0 else 2 * precision * recall / (precision + recall)


def class_scores(gold: Flags, said: Flags) -> dict[str, float]:
    """Return precision, recall and F1 with True as the positive class."""
    precision, recall = (share(np.count_nonzero(gold & said), np.count_nonzero(whole)) for whole in (said, gold))
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}


def balanced_accuracy(gold: Flags, said: Flags) -> float:
    """Return the mean of the two classes' recalls."""
    return (class_scores(gold, said)["recall"] + class_scores(~gold, ~said)["recall"]) / 2


def confidence_weighted_score(right: Flags, confidence: Numbers) -> float:
    """Return the mean, over i, of the accuracy of the i most confident decisions (RTE-1).

    Decisions that tie share their credit, so that their order in the file does not count.
    """
    _, group, sizes = np.unique(-confidence, return_inverse=True, return_counts=True)
    credit = np.repeat(np.bincount(group, right) / sizes, sizes)
    return float(np.mean(np.cumsum(credit) / np.arange(1, len(right) + 1)))


def average_precision(gold: Flags, scores: Numbers) -> float:
    """Return the mean, over the positive items, of the precision of the ranking down to that item's score (RTE-2)."""
    _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    positives = np.bincount(group, gold)
    return share(positives @ (np.cumsum(positives) / np.cumsum(sizes)), positives.sum())


def decision_scores(gold: Flags, said: Flags, margins: Numbers) -> dict[str, float]:
    """Return the thesis's measures and the two ranking measures. These are NaN where a margin is."""
    ranked = not np.isnan(margins).any()
    return {
        "accuracy": float(np.mean(gold == said)),
        **class_scores(gold, said),
        "cws": confidence_weighted_score(gold == said, np.where(said, margins, -margins)) if ranked else math.nan,
        "average_precision": average_precision(gold, margins) if ranked else math.nan,
    }
