"""Train Sagan's support vector machine, and the learner that tells a meta-classifier which judge to trust."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from entails.batching import chunks
from entails.evaluation.measures import Flags, Numbers
from entails.evaluation.summary import compare
from entails.judges.fitted import Fitted
from entails.judges.meta import bag_of_words, signed_margin
from entails.judges.sagan.judge import SaganAnalyser, Svm, read_together
from entails.judges.table import load_judge
from entails.options import Options
from entails.readers.records import Pair
from entails.resources import progress
from entails.training.augment import original_id

FOLDS = 5


def fit_best(
    learner: Any, grid: Mapping[str, Sequence[float]], rows: Any, targets: Flags, groups: Sequence[str]
) -> tuple[Any, float | None]:
    """Return the learner fitted with the grid's most accurate settings, the first on a tie, and that accuracy.

    Rows of one group, such as a pair and its translations, stay in one fold. With too few groups to hold any out,
    the learner keeps the settings that it has.
    """
    names = np.array(groups)
    if min(len(set(names[targets])), len(set(names[~targets]))) < FOLDS:
        return learner.fit(rows, targets), None
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
    search = GridSearchCV(learner, grid, cv=folds).fit(rows, targets, groups=names)
    return search.best_estimator_, float(search.best_score_)


SETTINGS = {"C": (1.0, 10.0, 100.0, 1000.0), "gamma": (0.003, 0.01, 0.03)}


def fit_svm(rows: Numbers, gold: Flags, groups: Sequence[str]) -> tuple[Svm, dict[str, float | None]]:
    """Fit a machine to standardised rows. Also return the settings that cross-validation chose, and their accuracy."""
    scaler = StandardScaler().fit(rows)
    machine, accuracy = fit_best(SVC(C=10.0, gamma=0.1), SETTINGS, scaler.transform(rows), gold, groups)
    parts = (machine.support_vectors_, machine.dual_coef_[0], np.array(machine.gamma), np.array(machine.intercept_[0]))
    return Svm(scaler.mean_, scaler.scale_, *parts), {
        "C": machine.C,
        "gamma": machine.gamma,
        "cross_validated": accuracy,
    }


def fit_sagan(pairs: Sequence[Pair], gold: Flags, options: Options) -> Fitted:
    one_sense = options.get("one_sense", False)
    analyser, rows = SaganAnalyser(one_sense=one_sense), []
    with progress.task("Computing features", len(pairs)) as advance:
        for chunk in chunks(pairs, first=256, largest=256):
            rows.append(analyser.rows(read_together(chunk)))
            advance(len(chunk))
    svm, summary = fit_svm(np.concatenate(rows), gold, list(map(original_id, pairs)))
    return Fitted("sagan", {"one_sense": one_sense, "svm": svm.to_data()}, summary)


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
