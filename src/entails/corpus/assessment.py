"""Gather what the models make of a claim: each relevant sentence alone, and the best ones together."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from entails.corpus.context import Reading, premise, read
from entails.corpus.methods import Query
from entails.corpus.ranking import AT_A_LOSS, Ranker, Ranking, with_nearest_first
from entails.corpus.retrieval import find_candidates
from entails.corpus.selection import choose_together
from entails.judges.neural import NeuralJudge, Probabilities
from entails.text.clauses import Clause, split_clauses
from entails.text.comparison import Comparison, compare
from entails.text.words import stems

# On unfamiliar text the ranker's order holds up better than its scale, so the best few are judged whatever they score.
FEWEST_ALONE = 2
MOST_ALONE = 6
RELEVANT = -0.5  # the ranker's log-odds from which a further sentence is judged alone
LEADERS = 4


@dataclass(eq=False, slots=True)
class Trial:
    """A premise and a hypothesis for the judge. The probabilities are filled in when a batch of trials has run."""

    hypothesis: str
    comparison: Comparison
    judged: Probabilities = field(default_factory=lambda: np.zeros(4))
    corrected: Probabilities | None = None
    """The judgement if the premise's conflicting values were the hypothesis's."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A sentence that is judged alone."""

    reading: Reading
    relevance: float
    trial: Trial


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that the decision on a claim rests on."""

    query: Query
    alone: list[Candidate]
    chosen: list[Reading]
    together: Trial
    clause: Clause | None
    """The part of a compound claim that the chosen sentences cover least."""
    part: Trial | None

    @property
    def trials(self) -> list[Trial]:
        return [*(candidate.trial for candidate in self.alone), self.together, *filter(None, [self.part])]


def assess(queries: Sequence[Query], ranker: Ranker, judge: NeuralJudge) -> list[Assessment | None]:
    """Assess each claim. None stands for one to which no sentence came near."""
    rankings = list(map(with_nearest_first, queries, ranker.rank(queries, find_candidates(queries))))
    assessments = [_plan(query, ranking) if ranking else None for query, ranking in zip(queries, rankings, strict=True)]
    trials = [trial for assessment in assessments if assessment for trial in assessment.trials]
    alone = [candidate.trial for assessment in assessments if assessment for candidate in assessment.alone]
    clashing = [trial for trial in alone if trial.comparison.conflicting]
    pairs = [(trial.comparison.harmonised, trial.hypothesis) for trial in trials]
    rows = iter(judge.probabilities(pairs + [(trial.comparison.corrected, trial.hypothesis) for trial in clashing]))
    for trial in trials:
        trial.judged = next(rows)
    for trial in clashing:
        trial.corrected = next(rows)
    return assessments


def _plan(query: Query, ranking: Ranking) -> Assessment:
    index, words = query.index, set(stems(query.claim))
    # A stray from another document would fill a free place, and sway the judge.
    home = index.passages[ranking[0][0]].document
    ranking = [(n, odds) for n, odds in ranking if odds > AT_A_LOSS or index.passages[n].document == home]

    def trial(readings: list[Reading], hypothesis: str = query.claim) -> Trial:
        return Trial(hypothesis, compare(hypothesis, premise(index, readings, words)))

    relevant = [hit for n, hit in enumerate(ranking[:MOST_ALONE]) if n < FEWEST_ALONE or hit[1] > RELEVANT]
    readings = [(read(index, number, words), relevance) for number, relevance in relevant]
    alone = [Candidate(reading, relevance, trial([reading])) for reading, relevance in readings]
    chosen = choose_together(index, [number for number, _ in ranking], LEADERS, words)
    together = trial(chosen)
    clause = _least_covered(query.claim, set(stems(together.comparison.harmonised)))
    return Assessment(query, alone, chosen, together, clause, trial(chosen, clause.reading) if clause else None)


def _least_covered(claim: str, known: set[str]) -> Clause | None:
    def gap(clause: Clause) -> float:
        words = set(stems(clause.text))
        return len(words - known) / (len(words) + 1)

    clauses = split_clauses(claim)
    weakest = max(clauses, key=gap)
    return weakest if len(clauses) > 1 and gap(weakest) else None
