"""Reduce an assessment to the few numbers that the decision weighs. None depends on the rest of the corpus."""

import math

from entails.corpus.assessment import Assessment, Candidate, Trial
from entails.corpus.decision import IN_ANSWER, logistic
from entails.corpus.reader import Tags
from entails.judges.neural import BEARING, CONTRADICTION, ENTAILMENT
from entails.text.comparison import compare
from entails.text.words import stems

Signals = dict[str, float]

SUREST = 7.0
EVIDENCE = 0.5  # the bearing from which a sentence is quoted
SURE = 0.85  # what a sentence needs to entail or contradict on its own
SAME_BUT_FOR_VALUE = 0.8
"""How surely a source must entail a claim, once given the claim's values, for the two to be about the same thing."""
SAME_WORDING = 0.85
LONG_ANSWER = 12  # sentences, up to which each one of a longer answer is less likely to be the faulty one


def log_odds(probability: float) -> float:
    return _clipped(math.log((probability + 1e-9) / (1 - probability + 1e-9)))


def _clipped(odds: float) -> float:
    return max(-SUREST, min(SUREST, odds))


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


def surely_entails(candidate: Candidate) -> bool:
    return entailment(candidate.trial) >= SURE and bearing(candidate) >= EVIDENCE / 2


def surely_contradicts(candidate: Candidate) -> bool:
    return contradiction(candidate.trial) >= SURE and bearing(candidate) >= EVIDENCE


def signals(assessment: Assessment) -> Signals:
    """Return the signals by name. Stored calibrations use these names, so each keeps its meaning.

    Where a step was needless, what made it so stands in for it. A sentence of an answer has each signal twice, so that
    answers can have weights of their own on top of the others.
    """
    tags, alone = assessment.tags, assessment.alone
    judged = _as_read(tags) if tags and not alone else _as_judged(assessment)
    backed = judged["together_entails"]
    if tags:
        # A claim that asserts nothing is not thereby supported.
        backed = _clipped(tags.backed if assessment.query.in_answer else min(tags.backed, tags.asserts))
    found = {
        "bias": 1.0,
        **judged,
        "weakest_part": min(0.0, backed - judged["together_entails"]),
        "reader_backs": backed,
        "reader_conflict": _clipped(tags.conflict) if tags else judged["together_contradicts"],
        "arithmetic": float(min((1 if w.holds else -1 for w in assessment.workings if w.holds is not None), default=0)),
    }
    if (wording := assessment.query.wording) and wording.in_answer:
        found |= {f"{IN_ANSWER}{name}": value for name, value in found.items()}
        found[f"{IN_ANSWER}length"] = math.log(min(wording.sentences, LONG_ANSWER))
    return found


def _as_read(tags: Tags) -> Signals:
    entails = _clipped(tags.backed)
    contradicts = log_odds(logistic(-tags.backed) * logistic(tags.conflict))
    stances = {"entails": entails, "contradicts": contradicts}
    found = {f"{way}_{stance}": value for way in ("together", "alone") for stance, value in stances.items()}
    return found | {"relevance": max(entails, contradicts)}


def _as_judged(assessment: Assessment) -> Signals:
    alone = assessment.alone
    together = assessment.together or max((candidate.trial for candidate in alone), key=entailment)
    entails, contradicts = log_odds(entailment(together)), log_odds(contradiction(together))
    if assessment.tags and not assessment.together:
        read = _as_read(assessment.tags)
        entails, contradicts = read["together_entails"], read["together_contradicts"]
    # Where the value differs in the very sentence that is about the claim, the models may still overlook it.
    if any(clashes(c.trial) for c in alone) and _differs_throughout(assessment):
        entails, contradicts = -SUREST, max(contradicts, log_odds(SAME_BUT_FOR_VALUE))
    return {
        "together_entails": entails,
        "together_contradicts": contradicts,
        "alone_entails": log_odds(max(entailment(candidate.trial) for candidate in alone)),
        "alone_contradicts": log_odds(max(contradiction(c.trial) * bearing(c) for c in alone)),
        "relevance": log_odds(max(map(bearing, alone))),
    }


def _differs_throughout(assessment: Assessment) -> bool:
    """Whether a figure of the claim still conflicts when the chosen sentences and the arithmetic are taken together."""
    texts = [*(reading.text for reading in assessment.chosen), *(working.statement for working in assessment.workings)]
    return bool(compare(assessment.query.claim, " ".join(texts)).conflicting)
