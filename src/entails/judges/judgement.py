"""What a judge of pairs is, what it returns, and the options that choose one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypedDict

from entails.encoder.spec import Precision
from entails.readers.records import Pair


class Options(TypedDict, total=False):
    """The keyword options of every call that judges or checks."""

    method: str
    model: str | None
    """For `neural`, a hub name or a folder; for the other methods, a file written by `train`."""
    precision: Precision
    threshold: float | None
    calibration: str | None
    explain: bool
    top: int | None
    """How many of BM25's best sentences are taken for each claim."""
    causes: str | None
    """A cause-effect database, in place of the default one."""
    counts: str | None
    """A source of hit counts, in place of the default one."""
    one_sense: bool
    """Give each word one sense across the text and the hypothesis."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether a text entails a hypothesis."""

    id: str
    label: str
    """`entailment`, `neutral` or `contradiction`; from a two-way judge, `entailment` or `no_entailment`."""
    scores: dict[str, float]
    reasons: tuple[str, ...] = ()

    @property
    def margin(self) -> float:
        """How far the pair lies on the side of entailment. It ranks the pairs of one judge; its unit is the judge's."""
        return self.scores["margin"] if "margin" in self.scores else self.scores["entailment"] - 0.5


def two_way(id: str, margin: float, scores: dict[str, float], reasons: Iterable[str] = ()) -> Judgement:
    """Return the judgement that a margin makes: entailment above zero."""
    return Judgement(id, "entailment" if margin > 0 else "no_entailment", {**scores, "margin": margin}, tuple(reasons))


class Judge(Protocol):
    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """Judge each pair, in order. A pair's judgement does not depend on the others."""
