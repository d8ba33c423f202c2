"""Fit the default method's decision to a user's own labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from entails.batching import chunks
from entails.corpus.assessment import Assessment
from entails.corpus.batch import case_tasks
from entails.corpus.decision import Decision, claim_signal
from entails.corpus.findings import to_result
from entails.corpus.methods import METHODS
from entails.corpus.neural import NeuralChecker
from entails.corpus.signals import signals
from entails.corpus.work import Task
from entails.errors import InputError
from entails.evaluation.claims import labelled_cases
from entails.judges.judgement import Options
from entails.judges.table import find_method
from entails.readers.records import BadCase, Case
from entails.resources import progress
from entails.training.decision import Labelled, fit_decision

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
class _Heard:
    case: int
    assessment: Assessment
    labelled: Labelled


def calibrate(cases: Iterable[Case | BadCase], *, name: str = "the cases", **options: Unpack[Options]) -> Calibration:
    """Fit a decision to labelled cases. Write `decision.to_json()` to a file, and give that as `calibration`."""
    find_method({"neural": METHODS["neural"]}, options)
    labelled = labelled_cases(cases, name)
    supported = [claim.label == "supported" for case in labelled for claim in case.claims]
    if len(supported) < FEWEST_CLAIMS or len(set(supported)) < 2:
        raise InputError(
            f"{name}: {len(supported)} labelled claims, {sum(supported)} of them supported; "
            f"give at least {FEWEST_CLAIMS}, some supported and some not"
        )
    checker = NeuralChecker(options)
    heard = _hear(labelled, checker)
    prior = replace(checker.decision, model=options.get("model"))

    def fit(rows: Sequence[_Heard]) -> Decision:
        return fit_decision([row.labelled for row in rows], prior)

    def right(decision: Decision, row: _Heard) -> bool:
        probabilities = decision.probabilities(row.assessment.query.claim, row.labelled.signals)
        verdict = to_result(row.assessment, *probabilities, checker.threshold, ()).verdict
        return verdict != "supported" if row.labelled.label == "not_supported" else verdict == row.labelled.label

    # Claims about one source are alike, so a case stays in one fold if there are enough cases.
    folds = [(row.case if len(labelled) >= FOLDS else n) % FOLDS for n, row in enumerate(heard)]
    fitted = [fit([row for row, own in zip(heard, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    before = sum(right(prior, row) for row in heard) / len(heard)
    after = sum(right(fitted[fold], row) for row, fold in zip(heard, folds, strict=True)) / len(heard)
    return Calibration(fit(heard), len(heard), before, after)


def _hear(cases: Sequence[Case], checker: NeuralChecker) -> list[_Heard]:
    """Assess the claims that the decision has a say in: not one with no sentence to judge."""
    asked = [
        (n, claim.label or "", query)
        for n, case in enumerate(cases)
        for claim, task in zip(case.claims, case_tasks(case, case.id), strict=False)
        if isinstance(task, Task) and (query := task.query)
    ]
    times = Counter(query.claim for _, _, query in asked)
    heard = []
    with progress.task("Checking claims", len(asked)) as advance:
        for chunk in chunks(asked, first=16, largest=64):
            for (n, label, query), found in zip(chunk, checker.assess([query for _, _, query in chunk]), strict=True):
                own = {claim_signal(query.claim): 1.0} if times[query.claim] >= RECURRING else {}
                heard += [_Heard(n, found, Labelled(signals(found) | own, label))] if found.is_decidable else []
            advance(len(chunk))
    if not heard:
        raise InputError("no claim has a source sentence to be judged against; give cases with sources")
    return heard
