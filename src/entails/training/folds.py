"""Choose a learner's settings by cross-validation."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold

from entails.evaluation.measures import Flags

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
