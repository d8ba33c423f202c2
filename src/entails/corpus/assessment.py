"""What the models made of a claim: each relevant sentence alone, and the best ones together."""

from dataclasses import dataclass, field

import numpy as np

from entails.corpus.context import Reading
from entails.corpus.methods import Query
from entails.judges.neural import Probabilities
from entails.text.clauses import Clause
from entails.text.comparison import Comparison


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
    """The trial of the chosen sentences. Where others could add nothing, it is the best sentence's own."""
    clause: Clause | None
    """The part of a compound claim that the chosen sentences cover least."""
    part: Trial | None

    @property
    def trials(self) -> list[Trial]:
        return [*(candidate.trial for candidate in self.alone), self.together, *filter(None, [self.part])]
