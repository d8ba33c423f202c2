"""Fit the decision to held-out assessments, and score it on claims that it was not fitted to either."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from claims import PUBLIC, WITHOUT_EVIDENCE, Item

from entails.corpus.assessment import Assessment
from entails.corpus.decision import Decision
from entails.corpus.findings import to_result
from entails.corpus.neural import THRESHOLD
from entails.corpus.results import Result
from entails.corpus.signals import signals
from entails.evaluation.claims import score_claims
from entails.training.decision import Labelled, fit_decision

Rows = Sequence[tuple[Item, Assessment]]

SET_WEIGHT = 600  # each set counts as this many claims
MEASURES = ("support", "support_by_claim", "evidence_f1", "false_conflict", "verdict_f1")
STAGES = {
    "the best sentence alone": ("bias", "alone_entails", "alone_contradicts"),
    "alone and together": ("bias", "alone_entails", "alone_contradicts", "together_entails", "together_contradicts"),
}


def decide(rows: Rows, only: Sequence[str] = ()) -> Decision:
    """Fit the decision. `only` names the signals to use, if not all."""
    sizes = Counter(item.source for item, _ in rows)
    labelled = [
        Labelled(
            {name: value for name, value in signals(assessment).items() if name in only or not only},
            item.claim.label or "",
            SET_WEIGHT / sizes[item.source],
        )
        for item, assessment in rows
    ]
    return fit_decision(labelled, Decision({}, {}))


def cross_validate(
    rows: Rows, fitted_to: Rows, group: Callable[[Item], object], only: Sequence[str] = ()
) -> list[Result]:
    """Decide each row with a decision that was fitted without its group."""
    groups = {group(item) for item, _ in rows}
    decisions = {name: decide([row for row in fitted_to if group(row[0]) != name], only) for name in groups}
    return [to_result(a, *decisions[group(item)].probabilities("", signals(a)), THRESHOLD, ()) for item, a in rows]


def report(adapted: Rows, stock: Rows, unseen_sets: Rows) -> None:
    """Print the scores of the default, of its stages, and of each set when it is left out of all fitting."""

    def fold(item: Item) -> int:
        return item.fold

    for stage, only in STAGES.items():
        _print(f"stock judge, {stage}", stock, cross_validate(stock, stock, fold, only))
    _print("stock judge, all signals", stock, cross_validate(stock, stock, fold))
    _print("default", adapted, cross_validate(adapted, adapted, fold))
    _print("default, without the set", unseen_sets, cross_validate(unseen_sets, adapted, lambda item: item.source))


def _print(title: str, rows: Rows, results: Sequence[Result]) -> None:
    claims = [(i.source, replace(i.claim, evidence=None) if i.source in WITHOUT_EVIDENCE else i.claim) for i, _ in rows]
    public = [
        (r.support, i.claim.label == "supported") for (i, _), r in zip(rows, results, strict=True) if i.source in PUBLIC
    ]
    print(f"{title} (calibration error {_calibration_error(*np.array(public, float).T):.3f})")
    for scores in score_claims(claims, results, options={}).scores[1:]:
        shown = (f"{name} {100 * value:.1f}" for name in MEASURES if (value := scores.measures.get(name)) is not None)
        print(f"  {scores.task} ({scores.count}): {', '.join(shown)}")


def _calibration_error(said: np.ndarray, true: np.ndarray) -> float:
    """The expected calibration error over ten equal bins."""
    return float(np.abs(np.bincount(np.minimum(said * 10, 9).astype(int), said - true)).sum() / len(said))
