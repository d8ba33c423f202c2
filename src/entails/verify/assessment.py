"""What the models made of a claim, and the few numbers that the decision weighs. None depends on other documents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from entails.statements import Query
from entails.text.comparison import Comparison, compare
from entails.text.document import Range
from entails.text.rows import names_another_cell
from entails.text.words import stems
from entails.text.working import Working
from entails.verify.context import Excerpt
from entails.verify.decision import IN_ANSWER, logistic
from entails.verify.judge import CONTRADICTION, ENTAILMENT, RELEVANCE, Probabilities
from entails.verify.reader import Tags

Signals = dict[str, float]

SUREST = 7.0
EVIDENCE = 0.5  # the relevance from which a sentence bears on a claim
SURE = 0.85  # what a sentence needs to entail or contradict on its own
SAME_BUT_FOR_VALUE = 0.8
"""How surely a source must entail a claim, once given the claim's values, for the two to be about the same thing."""
SAME_WORDING = 0.85
LONG_ANSWER = 12  # sentences, up to which each one of a longer answer is less likely to be the faulty one


@dataclass(eq=False, slots=True)
class JudgedPair:
    """A premise and a hypothesis for the judge. The probabilities are filled in when a batch of pairs has run."""

    hypothesis: str
    comparison: Comparison
    judged: Probabilities = field(default_factory=lambda: np.zeros(4))
    corrected: Probabilities | None = None
    """The judgement if the premise's conflicting values were the hypothesis's."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A sentence that is judged alone."""

    excerpt: Excerpt
    rank_odds: float
    pair: JudgedPair


@dataclass(slots=True)
class Assessment:
    """All that the decision on a claim rests on. Each step fills in its part, and may find the next one needless."""

    query: Query
    tags: Tags | None = None
    read: Sequence[int] = ()
    """The sentences of the sources that were read with the claim."""
    workings: Sequence[Working] = ()
    unfounded: Sequence[Range] = ()
    """The places of the claim's figures and identifiers that no source has."""
    nearest: dict[int, float] = field(default_factory=dict)
    """Where the judge is not asked, the sentences to quote, with their scores."""
    alone: list[Candidate] = field(default_factory=list)
    untitled: dict[int, JudgedPair] = field(default_factory=dict)
    """Some of those again, without their titles. That tells which to quote, and has no say in the verdict."""
    chosen: list[Excerpt] = field(default_factory=list)
    together: JudgedPair | None = None
    """The pair of the chosen sentences."""
    dissents: dict[int, bool] = field(default_factory=dict)
    """Sentences that the judge takes for contradictions, and whether the reader bears that out."""

    @property
    def backed(self) -> float:
        """The reader's log-odds; even, if it has not read the claim."""
        return self.tags.backed if self.tags else 0.0

    @property
    def is_skipped(self) -> bool:
        return self.query.in_answer and self.tags is not None and (not self.tags or self.tags.asserts < 0)

    @property
    def is_decidable(self) -> bool:
        """Whether the decision has a say: the claim asserts something, and some sentence came near it."""
        return bool(self.alone or self.nearest)

    @property
    def pairs(self) -> list[JudgedPair]:
        return [*(candidate.pair for candidate in self.alone), *filter(None, [self.together])]


def log_odds(probability: float) -> float:
    return _clipped(math.log((probability + 1e-9) / (1 - probability + 1e-9)))


def _clipped(odds: float) -> float:
    return max(-SUREST, min(SUREST, odds))


def differs_in_amount(pair: JudgedPair) -> bool:
    """Dates are left to the judge: another date may be another occasion."""
    conflicts = pair.comparison.conflicting
    return bool(conflicts) and all(claimed.unit != "date" for claimed, _ in conflicts)


def clashes(pair: JudgedPair) -> bool:
    """Return whether a sentence says what the claim says, but with another amount.

    A reworded claim that the judge accepts is left alone. Its amount may be worked out from the source's, as "grew by
    200" is from "rose from 700 to 900".
    """
    if pair.corrected is None or pair.corrected[ENTAILMENT] < SAME_BUT_FOR_VALUE:
        return False
    return pair.judged[ENTAILMENT] < 0.5 or _covered(pair.hypothesis, pair.comparison.corrected) >= SAME_WORDING


def _covered(claim: str, text: str) -> float:
    words = set(stems(claim))
    return len(words.intersection(stems(text))) / max(len(words), 1)


def entailment(pair: JudgedPair) -> float:
    """The judge's probability of entailment, unless arithmetic rules it out."""
    return 0.0 if clashes(pair) else float(pair.judged[ENTAILMENT])


def contradiction(pair: JudgedPair) -> float:
    """The judge's probability of contradiction, unless arithmetic settles it."""
    if clashes(pair) and pair.corrected is not None:
        return float(max(pair.corrected[ENTAILMENT], pair.judged[CONTRADICTION]))
    return 0.0 if pair.comparison.other_period else float(pair.judged[CONTRADICTION])


def relevance(candidate: Candidate) -> float:
    """The probability that a sentence is evidence, by the ranker and the judge together."""
    return logistic((candidate.rank_odds + log_odds(candidate.pair.judged[RELEVANCE])) / 2)


def surely_entails(candidate: Candidate) -> bool:
    return entailment(candidate.pair) >= SURE and relevance(candidate) >= EVIDENCE / 2


def surely_contradicts(candidate: Candidate) -> bool:
    return contradiction(candidate.pair) >= SURE and relevance(candidate) >= EVIDENCE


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
    conflict = _clipped(tags.conflict) if tags else judged["together_contradicts"]
    if _has_wrong_cell(assessment):
        judged |= {"together_entails": -SUREST, "together_contradicts": SUREST / 2}
        backed, conflict = -SUREST / 2, max(conflict, SUREST / 2)
    found = {
        "bias": 1.0,
        **judged,
        "weakest_part": min(0.0, backed - judged["together_entails"]),
        "reader_backs": backed,
        "reader_conflict": conflict,
        "arithmetic": float(min((1 if w.holds else -1 for w in assessment.workings if w.holds is not None), default=0)),
    }
    if (wording := assessment.query.wording) and wording.in_answer:
        found |= {f"{IN_ANSWER}{name}": value for name, value in found.items()}
        found[f"{IN_ANSWER}length"] = math.log(min(wording.sentences, LONG_ANSWER))
        found[f"{IN_ANSWER}archive"] = float(assessment.query.in_archive)
    return found


def _has_wrong_cell(assessment: Assessment) -> bool:
    """The reader overlooks a figure from the wrong column. The judge and the columns' names must both tell of it."""
    if not assessment.alone or assessment.workings or any(entailment(c.pair) >= 0.5 for c in assessment.alone):
        return False
    best = max(assessment.alone, key=relevance)
    is_row = assessment.query.index.passages[best.excerpt.number].sentence.kind == "row"
    return is_row and contradiction(best.pair) >= 0.5 and names_another_cell(best.excerpt.text, assessment.query.claim)


def _as_read(tags: Tags) -> Signals:
    entails = _clipped(tags.backed)
    contradicts = log_odds(logistic(-tags.backed) * logistic(tags.conflict))
    stances = {"entails": entails, "contradicts": contradicts}
    found = {f"{way}_{stance}": value for way in ("together", "alone") for stance, value in stances.items()}
    return found | {"relevance": max(entails, contradicts)}


def _as_judged(assessment: Assessment) -> Signals:
    alone = assessment.alone
    together = assessment.together or max((candidate.pair for candidate in alone), key=entailment)
    entails, contradicts = log_odds(entailment(together)), log_odds(contradiction(together))
    if assessment.tags and not assessment.together:
        read = _as_read(assessment.tags)
        entails, contradicts = read["together_entails"], read["together_contradicts"]
    # Where the value differs in the very sentence that is about the claim, the models may still overlook it.
    if any(clashes(c.pair) for c in alone) and _differs_throughout(assessment):
        entails, contradicts = -SUREST, max(contradicts, log_odds(SAME_BUT_FOR_VALUE))
    return {
        "together_entails": entails,
        "together_contradicts": contradicts,
        "alone_entails": log_odds(max(entailment(candidate.pair) for candidate in alone)),
        "alone_contradicts": log_odds(max(contradiction(c.pair) * relevance(c) for c in alone)),
        "relevance": log_odds(max(map(relevance, alone))),
    }


def _differs_throughout(assessment: Assessment) -> bool:
    """Whether a figure of the claim still conflicts when the chosen sentences and the arithmetic are taken together."""
    texts = [*(excerpt.text for excerpt in assessment.chosen), *(working.statement for working in assessment.workings)]
    return bool(compare(assessment.query.claim, " ".join(texts)).conflicting)
