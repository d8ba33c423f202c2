"""Ask the judge about each claim in rounds, and no more than the answers so far leave open."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from entails.corpus.assessment import Assessment, Candidate, Trial
from entails.corpus.context import SETS_UP_DOUBT, TAKES_BACK, Reading, premise, read
from entails.corpus.methods import Query
from entails.corpus.ranking import AT_A_LOSS, Ranker, Ranking
from entails.corpus.retrieval import shortlist
from entails.corpus.selection import choose_together
from entails.corpus.signals import bearing, contradiction, differs_in_amount, entailment
from entails.judges.neural import NEUTRAL, NeuralJudge, Probabilities
from entails.text.clauses import Clause, split_clauses
from entails.text.comparison import compare
from entails.text.words import stems

# On unfamiliar text the ranker's order holds up better than its scale, so the best few are judged whatever they score.
FEWEST_ALONE = 2
MOST_ALONE = 6
RELEVANT = -0.5  # the ranker's log-odds from which a further sentence is judged alone
FAR_BEHIND = 4.0  # unless it trails the best by this much
LEADERS = 4
SURE = 0.95  # the entailment from which one sentence needs no others beside it
OPEN = 0.3  # the entailment, or half the contradiction, below which the best sentences leave nothing to follow up
UNRELATED = 0.97  # the probability of neutral from which a differing amount is not looked into
SCATTERED = 3  # documents among the leaders, from which none stands out
FAINT = 0.2  # the bearing, or twice the entailment, below which a sentence is beside the point

T = TypeVar("T")
Asking = Generator[list[tuple[str, str]], list[Probabilities], T]
"""Yields pairs for the judge, is sent their probabilities, and returns what it makes of them."""


def assess(queries: Sequence[Query], ranker: Ranker, judge: NeuralJudge) -> list[Assessment | None]:
    """Assess each claim. None stands for one to which no sentence came near. The claims share each round."""
    rankings = shortlist(queries, ranker)
    hearings = {n: _Hearing(queries[n], ranking).run() for n, ranking in enumerate(rankings) if ranking}
    asked = {n: next(hearing) for n, hearing in hearings.items()}
    assessments: list[Assessment | None] = [None] * len(queries)
    while asked:
        rows = iter(judge.probabilities([pair for pairs in asked.values() for pair in pairs]))
        for n, pairs in list(asked.items()):
            try:
                asked[n] = hearings[n].send([next(rows) for _ in pairs])
            except StopIteration as end:
                assessments[n] = end.value
                del asked[n]
    return assessments


class _Hearing:
    """One claim's questions."""

    def __init__(self, query: Query, ranking: Ranking) -> None:
        self.query, self.index, self.words = query, query.index, set(stems(query.claim))
        # A stray from another document would fill a free place, and sway the judge.
        home = self._document(ranking[0][0])
        self.ranking = [(n, odds) for n, odds in ranking if odds > AT_A_LOSS or self._document(n) == home]

    def run(self) -> Asking[Assessment]:
        enough = max(RELEVANT, self.ranking[0][1] - FAR_BEHIND)
        further = [hit for hit in self.ranking[FEWEST_ALONE:MOST_ALONE] if hit[1] > enough]
        alone = yield from self._each_alone(self.ranking[:FEWEST_ALONE])
        best = max(alone, key=lambda candidate: entailment(candidate.trial))
        if self._is_scattered(alone):
            return Assessment(self.query, alone, [best.reading], best.trial, None, None)

        chosen = choose_together(self.index, [number for number, _ in self.ranking], LEADERS, self.words)
        if is_sure := entailment(best.trial) >= SURE:
            alone += yield from self._each_alone(further)
        if is_sure and not self._is_doubted(alone, chosen):
            chosen, together = [best.reading], best.trial
        else:
            together = yield from self._together(chosen, self.query.claim)
        if not is_sure and _is_open(alone, together):
            alone += yield from self._each_alone(further)

        clause = _least_covered(self.query.claim, set(stems(together.comparison.harmonised)))
        part = (yield from self._together(chosen, clause.reading)) if clause else None
        return Assessment(self.query, alone, chosen, together, clause, part)

    def _is_scattered(self, alone: list[Candidate]) -> bool:
        """No document stands out, and the best sentences do not bear on the claim."""
        documents = {self._document(number) for number, _ in self.ranking[:LEADERS]}
        return len(documents) >= SCATTERED and all(max(bearing(c), 2 * entailment(c.trial)) < FAINT for c in alone)

    def _is_doubted(self, alone: list[Candidate], chosen: list[Reading]) -> bool:
        """A claim may stand word for word in a source that goes on to refute it."""
        texts = (self.index.passages[n].sentence.text for reading in chosen for n in (reading.number, *reading.needs))
        doubts = any(SETS_UP_DOUBT.search(text) or TAKES_BACK.match(text) for text in texts)
        return doubts or any(contradiction(candidate.trial) >= 0.5 for candidate in alone)

    def _each_alone(self, hits: Ranking) -> Asking[list[Candidate]]:
        """Judge each sentence. Where its amount differs, ask whether it would entail the claim with the claim's."""
        readings = [(read(self.index, number, self.words), relevance) for number, relevance in hits]
        alone = [Candidate(reading, odds, self._trial([reading], self.query.claim)) for reading, odds in readings]
        trials = [candidate.trial for candidate in alone]
        rows = yield from _ask([(trial.comparison.harmonised, trial.hypothesis) for trial in trials])
        for trial, row in zip(trials, rows, strict=True):
            trial.judged = row
        trials = [trial for trial in trials if differs_in_amount(trial) and trial.judged[NEUTRAL] < UNRELATED]
        rows = yield from _ask([(trial.comparison.corrected, trial.hypothesis) for trial in trials])
        for trial, row in zip(trials, rows, strict=True):
            trial.corrected = row
        return alone

    def _together(self, readings: list[Reading], hypothesis: str) -> Asking[Trial]:
        trial = self._trial(readings, hypothesis)
        [trial.judged] = yield [(trial.comparison.harmonised, hypothesis)]
        return trial

    def _trial(self, readings: list[Reading], hypothesis: str) -> Trial:
        return Trial(hypothesis, compare(hypothesis, premise(self.index, readings, self.words)))

    def _document(self, number: int) -> str:
        return self.index.passages[number].document


def _ask(pairs: list[tuple[str, str]]) -> Asking[list[Probabilities]]:
    """With nothing to ask, a claim goes straight on, so that there are fewer and fuller rounds."""
    return (yield pairs) if pairs else []


def _is_open(alone: list[Candidate], together: Trial) -> bool:
    against = max(contradiction(together), *(contradiction(c.trial) * bearing(c) for c in alone))
    return max(against / 2, entailment(together), *(entailment(c.trial) for c in alone)) >= OPEN


def _least_covered(claim: str, known: set[str]) -> Clause | None:
    def gap(clause: Clause) -> float:
        words = set(stems(clause.text))
        return len(words - known) / (len(words) + 1)

    clauses = split_clauses(claim)
    weakest = max(clauses, key=gap)
    return weakest if len(clauses) > 1 and gap(weakest) else None
