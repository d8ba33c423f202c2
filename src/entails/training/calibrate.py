"""Fit the default method's decision to a user's own labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack, cast

import numpy as np

from entails.batching import chunks
from entails.checker import Checker, Task
from entails.errors import InputError
from entails.evaluation.answers import FLAGS, gate_scores
from entails.evaluation.cases import Cases, LabelledCase, labelled_cases, overlap
from entails.evaluation.summary import defined
from entails.judges.table import METHODS
from entails.options import Options, find_method
from entails.resources import progress
from entails.training.decision import Labelled, fit_decision
from entails.verify.assessment import Assessment, Signals, signals
from entails.verify.decision import Decision, claim_signal
from entails.verify.exact import without_model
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
    answers: int = 0
    """How many were labelled as a whole. Each counts as one verdict."""
    answer_measures: dict[str, tuple[float | None, float | None]] = field(default_factory=dict)
    """Those of `eval check`, before and after."""


@dataclass(frozen=True, slots=True)
class _Assessed:
    """A claim or a sentence that the decision has a say in."""

    case: int
    assessment: Assessment
    signals: Signals
    label: str | None


def calibrate(cases: Cases, *, name: str = "the cases", **options: Unpack[Options]) -> Calibration:
    """Fit a decision to labelled cases. Write `decision.to_json()` to a file, and give that as `calibration`."""
    checker = Checker(**options)
    find_method({"neural": METHODS["neural"]}, options)
    labelled = labelled_cases(cases, name)
    asked = [(n, *pair) for n, case in enumerate(labelled) for pair in _labelled_tasks(case, case.tasks(checker))]
    supported = [label == "supported" for _, label, _ in asked]
    if len(supported) < FEWEST_CLAIMS or len(set(supported)) < 2:
        raise InputError(
            f"{name}: {len(supported)} labelled claims, {sum(supported)} of them supported; "
            f"give at least {FEWEST_CLAIMS}, some supported and some not"
        )
    method = cast(DefaultMethod, checker.method)
    assessed, flagged = _assess(asked, method)
    prior = replace(method.decision, model=options.get("model"))
    weakest = {
        row.case: row
        for row in sorted(assessed, key=lambda r: -prior.probabilities(r.assessment.query.claim, r.signals)[0])
    }

    def fit(rows: Sequence[_Assessed]) -> Decision:
        """Of an answer that is only known to fail, the least supported sentence is taken to be the fault."""
        known = (row for row in rows if row.label or weakest[row.case] is row)
        return fit_decision([Labelled(row.signals, row.label or "not_supported") for row in known], prior)

    answers = [n for n, case in enumerate(labelled) if case.is_unfaithful is not None]
    unfaithful = np.array([labelled[n].is_unfaithful for n in answers], bool)

    def score(decisions: Sequence[Decision]) -> tuple[list[bool], dict[str, float | None]]:
        """Return whether each claim and each whole answer is right, and the measures of the answers."""
        right, failing = [], set(flagged)
        for row, decision in zip(assessed, decisions, strict=True):
            probabilities = decision.probabilities(row.assessment.query.claim, row.signals)
            verdict = to_finding(row.assessment, *probabilities, method.threshold, ()).verdict
            failing.update([row.case] * (verdict in FLAGS))
            if labelled[row.case].is_unfaithful is None:
                right.append(verdict != "supported" if row.label == "not_supported" else verdict == row.label)
        said = np.array([n in failing for n in answers], bool)
        return right + (said == unfaithful).tolist(), defined(gate_scores(unfaithful, said)) if answers else {}

    # Claims about one source are alike, so a case stays in one fold if there are enough cases.
    folds = [(row.case if len(labelled) >= FOLDS else n) % FOLDS for n, row in enumerate(assessed)]
    fitted = [fit([row for row, own in zip(assessed, folds, strict=True) if own != fold]) for fold in range(FOLDS)]
    (before, usual), (after, own) = score([prior] * len(assessed)), score([fitted[fold] for fold in folds])
    measures = {name: (usual[name], own[name]) for name in usual}
    shares = (sum(before) / len(before), sum(after) / len(after))
    return Calibration(fit(assessed), len(before) - len(answers), *shares, len(answers), measures)


def _labelled_tasks(case: LabelledCase, tasks: Sequence[Task]) -> Iterator[tuple[str | None, Task]]:
    """A sentence takes the label of the spans that touch it. It has none if its answer fails and no span says where."""
    if case.is_unfaithful is None:
        # Whether a sentence asserts anything is the reader's to say, not the decision's.
        yield from ((c.label, task) for c, task in case.claims(tasks) if case.case.claims or c.label != "skipped")
        return
    for task in tasks:
        labels = {span.label for span in case.spans or () if overlap(task, span)}
        if not case.is_unfaithful or (case.spans and not labels):
            yield "supported", task
        elif not labels:
            yield None, task
        elif "contradicted" in labels:
            yield "contradicted", task
        else:
            yield "unsupported" if labels == {"unsupported"} else "not_supported", task


def _assess(asked: Sequence[tuple[int, str | None, Task]], method: DefaultMethod) -> tuple[list[_Assessed], set[int]]:
    """Return what the decision has a say in, and the cases that are flagged whatever it says."""
    prose = [(n, label, query) for n, label, task in asked if (query := task.query)]
    flagged = {n for n, _, t in asked if not t.query and without_model(t.statement, t.index).verdict in FLAGS}
    times = Counter(query.claim for _, _, query in prose)
    assessed = []
    with progress.task("Checking claims", len(prose)) as advance:
        for chunk in chunks(prose, first=16, largest=64):
            for (n, label, query), found in zip(chunk, method.assess([query for _, _, query in chunk]), strict=True):
                if found.is_decidable and not found.is_skipped:
                    own = {claim_signal(query.claim): 1.0} if times[query.claim] >= RECURRING else {}
                    assessed.append(_Assessed(n, found, signals(found) | own, label))
                elif method.decide(found).verdict in FLAGS:
                    flagged.add(n)
            advance(len(chunk))
    if not assessed:
        raise InputError("no claim has a source sentence to be judged against; give cases with sources")
    return assessed, flagged
