"""Fit the default method's decision to a user's own labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Unpack, cast

from entails.batching import chunks
from entails.checker import Checker
from entails.errors import InputError
from entails.evaluation.claims import labelled_cases
from entails.judges.table import METHODS
from entails.options import Options, find_method
from entails.readers.records import BadCase, Case
from entails.resources import progress
from entails.training.decision import Labelled, fit_decision
from entails.verify.assessment import Assessment, signals
from entails.verify.decision import Decision, claim_signal
from entails.verify.findings import to_finding
from entails.verify.method import DefaultMethod

FOLDS = 5
FEWEST_CLAIMS = 20
RECURRING = 5  # a claim that is asked this often, as in a checklist, gets a weight of its own


@dataclass(frozen=True, slots=True)
class Calibration:
    """A fitted decision, with the share of right verdicts before it and, cross-validated, with it."""

    decision: Decision
    claims: int
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class _Assessed:
    case: int
    assessment: Assessment
    labelled: Labelled


def calibrate(cases: Iterable[Case | BadCase], *, name: str = "the cases", **options: Unpack[Options]) -> Calibration:
    """Fit a decision to labelled cases. Write `decision.to_json()` to a file, and give that as `calibration`."""
    checker = Checker(**options)
    find_method({"neural": METHODS["neural"]}, options)
    labelled = labelled_cases(cases, name)
    supported = [claim.label == "supported" for case in labelled for claim in case.claims]
    if len(supported) < FEWEST_CLAIMS or len(set(supported)) < 2:
        raise InputError(
            f"{name}: {len(supported)} labelled claims, {sum(supported)} of them supported; "
            f"give at least {FEWEST_CLAIMS}, some supported and some not"
        )
    method = cast(DefaultMethod, checker.method)
    assessed = _assess(labelled, checker, method)
    prior = replace(method.decision, model=options.get("model"))

    def fit(rows: Sequence[_Assessed]) -> Decision:
        return fit_decision([row.labelled for row in rows], prior)

    def right(decision: Decision, row: _Assessed) -> bool:
        probabilities = decision.probabilities(row.assessment.query.claim, row.labelled.signals)
        verdict = to_finding(row.assessment, *probabilities, method.threshold, ()).verdict
        return verdict != "supported" if row.labelled.label == "not_supported" else verdict == row.labelled.label

    # Claims about one source are alike, so a case stays in one fold if there are enough cases.
    folds = [(row.case if len(labelled) >= FOLDS else n) % FOLDS for n, row in enumerate(assessed)]
    fitted = [fit([row for row, own in zip(assessed, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    before = sum(right(prior, row) for row in assessed) / len(assessed)
    after = sum(right(fitted[fold], row) for row, fold in zip(assessed, folds, strict=True)) / len(assessed)
    return Calibration(fit(assessed), len(assessed), before, after)


def _assess(cases: Sequence[Case], checker: Checker, method: DefaultMethod) -> list[_Assessed]:
    """Assess the claims that the decision has a say in: not one with no sentence to judge."""
    asked = [
        (n, claim.label or "", query)
        for n, case in enumerate(cases)
        if not isinstance(tasks := checker.plan(case, case.id), BadCase)
        for claim, task in zip(case.claims, tasks, strict=True)
        if (query := task.query)
    ]
    times = Counter(query.claim for _, _, query in asked)
    assessed = []
    with progress.task("Checking claims", len(asked)) as advance:
        for chunk in chunks(asked, first=16, largest=64):
            for (n, label, query), found in zip(chunk, method.assess([query for _, _, query in chunk]), strict=True):
                own = {claim_signal(query.claim): 1.0} if times[query.claim] >= RECURRING else {}
                assessed += [_Assessed(n, found, Labelled(signals(found) | own, label))] if found.is_decidable else []
            advance(len(chunk))
    if not assessed:
        raise InputError("no claim has a source sentence to be judged against; give cases with sources")
    return assessed
