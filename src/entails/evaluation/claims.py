"""Score a corpus method on labelled cases."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Unpack

import numpy as np

from entails.checker import Checker, Task
from entails.errors import InputError
from entails.evaluation.answers import score_answers
from entails.evaluation.cases import Cases, LabelledCase, labelled_cases
from entails.evaluation.labels import CLAIM_LABELS
from entails.evaluation.measures import balanced_accuracy, class_scores, decision_scores, f1, share
from entails.evaluation.summary import Evaluation, Outcomes, summarise
from entails.options import Options
from entails.readers.records import Claim, Span
from entails.resources import progress
from entails.results import Evidence, Result

_STANCES = {"supported": "entailment", "contradicted": "contradiction"}


class EvidenceCounts(NamedTuple):
    returned: int
    right: int
    wanted: int
    found: int
    """One quoted sentence can cover several marked spans, so this may be more than `right`."""


def count_evidence(claim: Claim, result: Result) -> EvidenceCounts:
    """Count the quotes that are right, and the marked spans that they find.

    A quote is right if it takes the side of the label, as the verdict does; if marked spans cover half of it; and
    if it covers half of a marked span that no earlier quote found.
    """
    marked = set(claim.evidence or ())
    missing, right = set(marked), 0
    stance = _STANCES.get(claim.label or "") if result.verdict in (claim.label, "disputed") else None
    for quote in result.evidence:
        overlaps = {span: _overlap(quote, span) for span in marked}
        if quote.label == stance and 2 * sum(overlaps.values()) >= quote.end - quote.start:
            covered = {span for span in missing if 2 * overlaps[span] >= span.end - span.start}
            missing -= covered
            right += bool(covered)
    return EvidenceCounts(len(result.evidence), right, len(marked), len(marked) - len(missing))


def _overlap(quote: Evidence, span: Span) -> int:
    return max(0, min(quote.end, span.end) - max(quote.start, span.start)) if quote.document == span.document else 0


RECURRING = 10
"""A claim that is asked of this many cases also counts towards `support_by_claim`."""

SUPPORTED, CONTRADICTED, DISPUTED, UNSUPPORTED, NOT_SUPPORTED, _ = range(len(CLAIM_LABELS))
_VERDICTS = (SUPPORTED, CONTRADICTED, UNSUPPORTED)
_OUTCOME = [
    ("gold", np.int8),
    ("said", np.int8),
    ("margin", np.float64),
    ("recurring", np.int32),
    ("marked", np.bool_),
    *((name, np.int32) for name in EvidenceCounts._fields),
]


def evaluate_cases(sets: Mapping[str, Cases], **options: Unpack[Options]) -> Evaluation:
    """Check one or more named sets of labelled cases, and score their claims or their whole answers."""
    checker = Checker(**options)
    cases = [(name, one) for name, given in sets.items() for one in labelled_cases(given, name)]
    whole = [one.is_unfaithful is not None for _, one in cases]
    if any(whole) and not all(whole):
        raise InputError("some cases label claims and others whole answers, whose measures differ; score them apart")
    claims: list[Claim] = []

    def tasks(named: tuple[str, LabelledCase]) -> list[Task]:
        found = named[1].tasks(checker)
        if named[1].is_unfaithful is not None:
            return found
        labelled = named[1].claims(found)
        claims.extend(claim for claim, _ in labelled)
        return [task for _, task in labelled]

    total = sum(len(one.case.claims or one.sentences) for _, one in cases)
    with progress.task("Checking claims", total or None) as advance:
        done = [(name, one, results) for (name, one), _, results in checker.run_groups(cases, tasks, advance)]
    if any(whole):
        return score_answers(done, options=options)
    names = (name for name, _, results in done for _ in results)
    results = [result for _, _, results in done for result in results]
    return score_claims(list(zip(names, claims, strict=True)), results, options=options)


def score_claims(claims: Sequence[tuple[str, Claim]], results: Sequence[Result], *, options: Options) -> Evaluation:
    """Score results against (task, claim with a standard label). `docs/evaluation.md` defines the measures."""
    if len(claims) != len(results) or not claims:
        raise InputError(f"{len(results)} results for {len(claims)} labelled claims; give one for each")
    texts = Counter(claim.text for _, claim in claims)
    recurring = {text: n for n, text in enumerate((text for text in texts if texts[text] >= RECURRING), 1)}
    records = [
        (
            CLAIM_LABELS.index(claim.label),
            CLAIM_LABELS.index(result.verdict),
            math.nan if result.support is None else result.support - 0.5,
            recurring.get(claim.text, 0),
            claim.evidence is not None,
            *count_evidence(claim, result),
        )
        for (_, claim), result in zip(claims, results, strict=True)
    ]
    outcomes, tasks = np.array(records, _OUTCOME), [task for task, _ in claims]
    scores = summarise(outcomes, tasks, CLAIM_LABELS, _measures, "+".join(dict.fromkeys(tasks)), options)
    return Evaluation(scores, tuple(((outcomes["gold"] == SUPPORTED) == (outcomes["said"] == SUPPORTED)).tolist()))


def _measures(outcomes: Outcomes) -> dict[str, float]:
    gold, said = outcomes["gold"], outcomes["said"]
    true, passed = gold == SUPPORTED, said == SUPPORTED
    conflict = (said == CONTRADICTED) | (said == DISPUTED)
    return {
        "support": balanced_accuracy(true, passed),
        **decision_scores(true, passed, outcomes["margin"]),
        "support_by_claim": _support_by_claim(outcomes[outcomes["recurring"] > 0]),
        "novelty_f1": class_scores(~true, ~passed)["f1"],
        "verdict_f1": _verdict_f1(outcomes[gold != NOT_SUPPORTED]) if CONTRADICTED in gold else math.nan,
        "exact": float(np.mean((gold == said) | ((gold == NOT_SUPPORTED) & ~passed))),
        "false_conflict": share(np.count_nonzero(true & conflict), np.count_nonzero(true)),
        **_evidence_scores(outcomes[outcomes["marked"]]),
    }


def _support_by_claim(outcomes: Outcomes) -> float:
    cells = 4 * outcomes["recurring"] + 2 * (outcomes["gold"] == SUPPORTED) + (outcomes["said"] == SUPPORTED)
    tables = np.bincount(cells, minlength=4 * (outcomes["recurring"].max(initial=0) + 1)).reshape(-1, 2, 2)
    tables = tables[tables.sum(axis=2).all(axis=1)]
    recalls = tables.diagonal(axis1=1, axis2=2) / tables.sum(axis=2)
    return share(recalls.sum(), recalls.size)


def _verdict_f1(outcomes: Outcomes) -> float:
    scores = [class_scores(outcomes["gold"] == verdict, outcomes["said"] == verdict)["f1"] for verdict in _VERDICTS]
    return float(np.nanmean(scores))


def _evidence_scores(outcomes: Outcomes) -> dict[str, float]:
    returned, right, wanted, found = (outcomes[name].sum() for name in EvidenceCounts._fields)
    precision, recall = share(right, returned), share(found, wanted)
    return {"evidence_precision": precision, "evidence_recall": recall, "evidence_f1": f1(precision, recall)}
