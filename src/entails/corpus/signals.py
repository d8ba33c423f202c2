"""Reduce an assessment to the few numbers that the decision weighs. None depends on the rest of the corpus."""

import math

from entails.corpus.assessment import Assessment, Candidate, Trial
from entails.corpus.decision import logistic
from entails.judges.neural import BEARING, CONTRADICTION, ENTAILMENT
from entails.text.words import stems

Signals = dict[str, float]

SUREST = 7.0
SAME_BUT_FOR_VALUE = 0.8
"""How surely a source must entail a claim, once given the claim's values, for the two to be about the same thing."""
SAME_WORDING = 0.85


def log_odds(probability: float) -> float:
    return max(-SUREST, min(SUREST, math.log((probability + 1e-9) / (1 - probability + 1e-9))))


def differs_in_amount(trial: Trial) -> bool:
    """Dates are left to the judge: another date may be another occasion."""
    conflicts = trial.comparison.conflicting
    return bool(conflicts) and all(claimed.unit != "date" for claimed, _ in conflicts)


def clashes(trial: Trial) -> bool:
    """Return whether a sentence says what the claim says, but with another amount.

    A reworded claim that the judge accepts is left alone. Its amount may be worked out from the source's, as "grew by
    200" is from "rose from 700 to 900".
    """
    if trial.corrected is None or trial.corrected[ENTAILMENT] < SAME_BUT_FOR_VALUE:
        return False
    return trial.judged[ENTAILMENT] < 0.5 or _covered(trial.hypothesis, trial.comparison.corrected) >= SAME_WORDING


def _covered(claim: str, text: str) -> float:
    words = set(stems(claim))
    return len(words.intersection(stems(text))) / max(len(words), 1)


def entailment(trial: Trial) -> float:
    """The judge's probability of entailment, unless arithmetic rules it out."""
    return 0.0 if clashes(trial) else float(trial.judged[ENTAILMENT])


def contradiction(trial: Trial) -> float:
    """The judge's probability of contradiction, unless arithmetic settles it."""
    if clashes(trial) and trial.corrected is not None:
        return float(max(trial.corrected[ENTAILMENT], trial.judged[CONTRADICTION]))
    return 0.0 if trial.comparison.other_period else float(trial.judged[CONTRADICTION])


def bearing(candidate: Candidate) -> float:
    """The probability that a sentence is evidence, by the ranker and the judge together."""
    return logistic((candidate.relevance + log_odds(candidate.trial.judged[BEARING])) / 2)


def signals(assessment: Assessment) -> Signals:
    """Return the signals by name. Stored calibrations use these names, so each keeps its meaning."""
    together, alone = assessment.together, assessment.alone
    # Where the value differs in the very sentence that is about the claim, the judge may still overlook it.
    clash = bool(together.comparison.conflicting) and any(clashes(candidate.trial) for candidate in alone)
    entailed = log_odds(0.0 if clash else entailment(together))
    return {
        "bias": 1.0,
        "together_entails": entailed,
        "together_contradicts": log_odds(max(contradiction(together), SAME_BUT_FOR_VALUE * clash)),
        "alone_entails": log_odds(max(entailment(candidate.trial) for candidate in alone)),
        "alone_contradicts": log_odds(max(contradiction(c.trial) * bearing(c) for c in alone)),
        "weakest_part": min(0.0, log_odds(entailment(assessment.part)) - entailed) if assessment.part else 0.0,
        "bearing": log_odds(max(map(bearing, alone))),
    }
