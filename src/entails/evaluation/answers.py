"""Score whole answers, as a gate sees them. An answer is flagged if any of its sentences is."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from entails.evaluation.cases import LabelledCase
from entails.evaluation.measures import Flags, balanced_accuracy, class_scores, f1, share
from entails.evaluation.summary import Evaluation, Outcomes, summarise
from entails.options import Options
from entails.results import Result

ANSWER_LABELS = ("pass", "fail")
CONFLICTS = ("contradicted", "disputed")
FLAGS = (*CONFLICTS, "unsupported")
_COUNTS = ("checked", "conflicts", "labelled", "marked", "both")
_OUTCOME = [("gold", np.int8), ("said", np.int8), ("has_spans", np.bool_), *((name, np.int32) for name in _COUNTS)]


def score_answers(answers: Sequence[tuple[str, LabelledCase, Sequence[Result]]], *, options: Options) -> Evaluation:
    """Score the results of each (name of its set, answer). `docs/evaluation.md` defines the measures."""
    outcomes = np.array([_outcome(labelled, results) for _, labelled, results in answers], _OUTCOME)
    tasks, data = [one.task or name for name, one, _ in answers], "+".join(dict.fromkeys(row[0] for row in answers))
    scores = summarise(outcomes, tasks, ANSWER_LABELS, _measures, data, options)
    return Evaluation(scores, tuple((outcomes["gold"] == outcomes["said"]).tolist()))


def gate_scores(unfaithful: Flags, flagged: Flags) -> dict[str, float]:
    return {
        "answer_f1": class_scores(unfaithful, flagged)["f1"],
        "answer_support": balanced_accuracy(unfaithful, flagged),
        "false_alarms": class_scores(~unfaithful, flagged)["recall"],
        "caught": class_scores(unfaithful, flagged)["recall"],
        "exact": float(np.mean(unfaithful == flagged)),
    }


def _outcome(labelled: LabelledCase, results: Sequence[Result]) -> tuple[int, ...]:
    flagged = [result for result in results if result.verdict in FLAGS]
    gold = _characters((span.start, span.end) for span in labelled.spans or ())
    marked = _characters((part.start or 0, part.end or 0) for result in flagged for part in result.spans or [result])
    checked, conflicts = sum(r.verdict != "skipped" for r in results), sum(r.verdict in CONFLICTS for r in results)
    counts = (checked, conflicts, len(gold), len(marked), len(gold & marked))
    return bool(labelled.is_unfaithful), bool(flagged), labelled.spans is not None, *counts


def _characters(ranges: Iterable[tuple[int, int]]) -> set[int]:
    return set().union(*(range(*one) for one in ranges))


def _measures(outcomes: Outcomes) -> dict[str, float]:
    unfaithful = outcomes["gold"] == 1
    faithful, spanned = outcomes[~unfaithful], outcomes[outcomes["has_spans"]]
    both, marked, labelled = (spanned[name].sum() for name in ("both", "marked", "labelled"))
    return {
        **gate_scores(unfaithful, outcomes["said"] == 1),
        "span_f1": f1(share(both, marked), share(both, labelled)) if len(spanned) else math.nan,
        "false_conflict": share(faithful["conflicts"].sum(), faithful["checked"].sum()),
    }
