"""Fit the parameters that the papers' methods start with: `python -m entails.training.shipped [METHOD]...`."""

import sys
from collections.abc import Container
from dataclasses import replace

from entails.evaluation.rte import labelled_pairs
from entails.judges.fitted import shipped_path
from entails.judges.table import TRAINABLE
from entails.options import Options
from entails.training.train import train

DATA = "rte3-dev"
"""What Sagan's best run was trained on."""
CREDIT = "Fitted to the RTE-3 development pairs of the PASCAL RTE organisers."
RUNS: list[Options] = [
    *(Options(method=method) for method in TRAINABLE if method != "levenshtein"),  # its rule has nothing to fit
    {"method": "sagan", "one_sense": True},
]


def refit(methods: Container[str] = TRAINABLE) -> None:
    pairs = labelled_pairs(DATA)
    for options in RUNS:
        if options["method"] in methods:
            fitted = train(pairs, data=DATA, **options)
            replace(fitted, summary={"credit": CREDIT, **fitted.summary}).save(shipped_path(options))


if __name__ == "__main__":
    refit(sys.argv[1:] or TRAINABLE)
