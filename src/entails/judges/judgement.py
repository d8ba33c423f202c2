"""What a judge of pairs is, what it returns, and the options that choose one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypedDict

from entails.encoder.spec import Precision
from entails.readers.records import Pair


class Options(TypedDict, total=False):
    """The keyword options of every call that judges or checks."""

    method: str
    model: str | None
    precision: Precision
    threshold: float | None
    calibration: str | None


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether a text entails a hypothesis."""

    id: str
    label: str
    """`entailment`, `neutral` or `contradiction`; from a two-way judge, `entailment` or `no_entailment`."""
    scores: dict[str, float]
    reasons: tuple[str, ...] = ()


class Judge(Protocol):
    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """Judge each pair, in order. A pair's judgement does not depend on the others."""
