"""Score a judge on labelled pairs."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np

from entails.errors import InputError
from entails.evaluation.labels import PAIR_LABELS, with_standard_labels
from entails.evaluation.measures import Flags, decision_scores
from entails.evaluation.summary import Comparison, Evaluation, Outcomes, compare, summarise
from entails.judges import JUDGES, judge_pairs
from entails.options import Options
from entails.readers.records import Pair
from entails.resources import progress
from entails.results import Judgement

ENTAILMENT, NO_ENTAILMENT = PAIR_LABELS.index("entailment"), PAIR_LABELS.index("no_entailment")
_OUTCOME = [("gold", np.int8), ("said", np.int8), ("margin", np.float64)]


def evaluate_pairs(pairs: Iterable[Pair], *, data: str = "pairs", **options: Unpack[Options]) -> Evaluation:
    """Judge labelled pairs and score the judgements. `data` names the pairs in messages and in the signature."""
    labelled = with_standard_labels(pairs, data)
    judgements = []
    with progress.task("Judging pairs", len(labelled)) as advance:
        for judgement in judge_pairs(labelled, **options):
            judgements.append(judgement)
            advance(1)
    return score_pairs(labelled, judgements, data=data, options=options)


def score_pairs(pairs: Sequence[Pair], judgements: Sequence[Judgement], *, data: str, options: Options) -> Evaluation:
    """Score judgements against pairs that have standard labels.

    Entailment is the positive class. Where both sides are three-way, there is also `three_way_accuracy`.
    """
    if len(pairs) != len(judgements) or not pairs:
        raise InputError(f"{data}: {len(judgements)} judgements for {len(pairs)} pairs; give one for each")
    records = [
        (PAIR_LABELS.index(pair.label), PAIR_LABELS.index(judgement.label), judgement.margin)
        for pair, judgement in zip(pairs, judgements, strict=True)
    ]
    outcomes = np.array(records, _OUTCOME)
    gold, said = outcomes["gold"], outcomes["said"]
    three_way = NO_ENTAILMENT not in gold and NO_ENTAILMENT not in said and len(set(gold.tolist())) == 3

    def measures(sample: Outcomes) -> dict[str, float]:
        scores = decision_scores(sample["gold"] == ENTAILMENT, sample["said"] == ENTAILMENT, sample["margin"])
        return scores | ({"three_way_accuracy": float(np.mean(sample["gold"] == sample["said"]))} if three_way else {})

    scores = summarise(outcomes, [pair.task for pair in pairs], PAIR_LABELS, measures, data, options)
    right = (gold == ENTAILMENT) == (said == ENTAILMENT)
    return Evaluation(scores, tuple(right.tolist()), _coverage(judgements, gold == ENTAILMENT))


def _coverage(judgements: Sequence[Judgement], gold: Flags) -> Comparison | None:
    """A meta-classifier's scores hold the margin of each of its judges, under that judge's name."""
    names = [name for name in judgements[0].scores if name in JUDGES]
    if len(names) != 2:
        return None
    first, second = (np.array([judgement.scores[name] > 0 for judgement in judgements]) == gold for name in names)
    return compare(names[0], names[1], first, second)
