"""Train Sagan's support vector machine."""

from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from entails.batching import chunks
from entails.evaluation.measures import Flags, Numbers
from entails.judges.fitted import Fitted
from entails.judges.judgement import Options
from entails.judges.sagan import SaganAnalyser, read_together
from entails.judges.svm import Svm
from entails.readers.records import Pair
from entails.resources import progress
from entails.training.augment import original_id
from entails.training.folds import fit_best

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
