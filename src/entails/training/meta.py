"""Fit the learner that tells a meta-classifier which judge to trust."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from entails.evaluation.measures import Flags
from entails.evaluation.summary import compare
from entails.judges.fitted import Fitted
from entails.judges.judgement import Options
from entails.judges.meta import bag_of_words, signed_margin
from entails.judges.table import load_judge
from entails.readers.records import Pair
from entails.training.augment import original_id
from entails.training.folds import fit_best

PENALTIES = {"C": (0.001, 0.01, 0.1, 1.0, 10.0)}


def fit_meta(method: str, pairs: Sequence[Pair], gold: Flags, bases: Sequence[tuple[Options, Fitted | None]]) -> Fitted:
    """Learn from the pairs on which the two judges disagree, since only there does the choice matter."""
    margins = np.array([[signed_margin(found) for found in load_judge(*base).judge(pairs)] for base in bases])
    first_right, second_right = (margins > 0) == gold
    disputed = first_right != second_right
    bias, weights = _learn([pair for pair, flag in zip(pairs, disputed, strict=True) if flag], first_right[disputed])
    judges = [
        {"method": options["method"], "parameters": fitted and fitted.parameters, "spread": float(spread)}
        for (options, fitted), spread in zip(bases, margins.std(axis=1), strict=True)
    ]
    coverage = compare(bases[0][0]["method"], bases[1][0]["method"], first_right, second_right)
    return Fitted(method, {"judges": judges, "bias": bias, "weights": weights}, {"coverage": asdict(coverage)})


def _learn(pairs: Sequence[Pair], trust_first: Flags) -> tuple[float, dict[str, float]]:
    if len(set(trust_first.tolist())) < 2 or not any(map(bag_of_words, pairs)):
        return (1.0 if 2 * trust_first.sum() > len(pairs) else -1.0), {}
    words = CountVectorizer(analyzer=bag_of_words, binary=True)
    rows = words.fit_transform(pairs)
    learner, _ = fit_best(
        LogisticRegression(max_iter=1000), PENALTIES, rows, trust_first, list(map(original_id, pairs))
    )
    weights = zip(words.get_feature_names_out(), learner.coef_[0], strict=True)
    return float(learner.intercept_[0]), {str(stem): float(f"{weight:.4g}") for stem, weight in weights}
