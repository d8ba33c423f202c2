"""A run fits adapters without some claims, and assesses those claims with them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from adapters import RECIPES, fit_adapter
from claims import FOLDS, PUBLIC, Item
from on_gpu import load_fastest

from entails.corpus.assessment import Assessment
from entails.corpus.hearing import assess
from entails.corpus.methods import Query
from entails.corpus.ranking import Ranker
from entails.index.sentences import SentenceIndex
from entails.judges.neural import NeuralJudge
from examples import Example

FOLD_RUNS = tuple(f"fold-{n}" for n in range(FOLDS))
SET_RUNS = tuple(f"without-{name}" for name in (*PUBLIC, "written"))
FINAL_RUN = "all"
NO_INDEX = SentenceIndex([], {})


def held_out(run: str, claim: Item | Example) -> bool:
    return run in (f"fold-{claim.fold}", f"without-{claim.source}")


def fit_run(folder: Path, examples: dict[str, list[Example]]) -> None:
    """Write the adapters of the run that `folder` is named for, unless they are there."""
    folder.mkdir(parents=True, exist_ok=True)
    for part, recipe in RECIPES.items():
        if not (path := folder / f"{part}.safetensors").exists():
            fit_adapter(recipe, [example for example in examples[part] if not held_out(folder.name, example)], path)


def assess_run(folder: Path, items: Sequence[Item], *, stock: bool) -> dict[int, Assessment]:
    """Assess the run's held-out claims. The results leave their index behind."""
    with (
        patch("entails.judges.neural.load_model", load_fastest),
        patch("entails.corpus.ranking.load_model", load_fastest),
    ):
        judge = NeuralJudge({}, adapter=None if stock else folder / "judge.safetensors")
        ranker = Ranker(folder / "ranker.safetensors")
    numbers = [n for n, item in enumerate(items) if held_out(folder.name, item)]
    found = assess([items[n].query for n in numbers], ranker, judge)
    return {n: replace(a, query=Query(a.query.claim, NO_INDEX)) for n, a in zip(numbers, found, strict=True) if a}
