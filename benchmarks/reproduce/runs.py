"""Fit a method on a challenge's development pairs, and score it on that challenge's test pairs."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from entails import Judgement, Pair, judge_pairs
from entails.evaluation.pairs import score_pairs
from entails.evaluation.rte import labelled_pairs
from entails.evaluation.summary import Evaluation
from entails.judges.table import TRAINABLE
from entails.training.augment import augment
from entails.training.train import train


@cache
def pairs(name: str) -> list[Pair]:
    """A named set; `rte3-4c` is RTE-3's development pairs with their translations."""
    return list(augment(pairs("rte3-dev"))) if name == "rte3-4c" else labelled_pairs(name)


class Runs:
    """Keeps each run's judgements in `folder`, so that a reproduction that was stopped can go on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.evaluate = cache(self._evaluate)

    def judgements(self, method: str, test: str, training: str | None, **options) -> Sequence[Judgement]:
        path = self._folder / f"{'_'.join(map(str, (method, test, training, *options, *options.values())))}.json"
        if not path.exists():
            with tempfile.TemporaryDirectory() as scratch:
                if training:
                    train(pairs(training), method=method, **options).save(model := f"{scratch}/model.json")
                    options["model"] = model
                path.write_text(json.dumps([asdict(x) for x in judge_pairs(pairs(test), method=method, **options)]))
        return [Judgement(**found) for found in json.loads(path.read_text())]

    def _evaluate(self, method: str, challenge: int, training: str | None = None, **options) -> Evaluation:
        if method in TRAINABLE and method != "levenshtein" and "threshold" not in options:
            training = training or f"rte{challenge}-dev"
        test = f"rte{challenge}-test"
        judgements = self.judgements(method, test, training, **options)
        return score_pairs(pairs(test), judgements, data=test, options={"method": method, **options})
