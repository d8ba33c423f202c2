"""What the models made of a claim: the reader's tags, and the judge's view of the best sentences."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from entails.corpus.context import Reading
from entails.corpus.methods import Query
from entails.corpus.reader import Tags
from entails.judges.neural import Probabilities
from entails.text.comparison import Comparison
from entails.text.document import Range
from entails.text.working import Working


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
    chosen: list[Reading] = field(default_factory=list)
    together: Trial | None = None
    """The trial of the chosen sentences."""
    beside_the_point: set[int] = field(default_factory=set)
    """Sentences that the judge takes for contradictions, and the reader for reports of something else."""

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
    def trials(self) -> list[Trial]:
        return [*(candidate.trial for candidate in self.alone), *filter(None, [self.together])]
