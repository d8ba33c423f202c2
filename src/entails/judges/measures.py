"""What the judges that compare one measure with a threshold have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from typing import ClassVar, Generic, NamedTuple, TypeVar

from entails.errors import InputError, LimitError
from entails.judges.fitted import Fitted, find_fitted
from entails.judges.table import two_way
from entails.options import Options, threshold_of
from entails.readers.records import Pair
from entails.results import Judgement

MOST_LISTED = 30

Side = TypeVar("Side")


class Measurement(NamedTuple):
    scores: dict[str, float]
    """The first is the one that meets the threshold."""
    working: Iterable[str] = ()
    """Read only under `explain`, so a generator costs nothing."""


class MeasureJudge(ABC, Generic[Side]):
    """Says entailment when a measure is past a threshold: the given one, or else a fitted one."""

    lower_entails: ClassVar[bool] = False
    published_threshold: ClassVar[float | None] = None
    """Where the method's definition fixes the threshold, none is shipped."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        self._explain = options.get("explain", False)
        threshold = threshold_of(options)
        if threshold is not None and options.get("model"):
            raise InputError(f"a model for {options['method']} is only a threshold; give --model or --threshold")
        if threshold is None and not (fitted or options.get("model")):
            threshold = self.published_threshold
        if threshold is None:
            with (fitted or find_fitted(options)).unpacked() as parameters:
                threshold = float(parameters["threshold"])
        self.threshold = threshold

    @abstractmethod
    def measure(self, text: Side, hypothesis: Side) -> Measurement:
        """Measure one pair."""

    @abstractmethod
    def prepare(self, pairs: list[tuple[str, str]]) -> Iterable[tuple[Side, Side]]:
        """Return each pair's two sides as `measure` takes them."""

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        prepared = self.prepare([(pair.text, pair.hypothesis) for pair in pairs])
        return [self._decide(pair, self.measure(*sides)) for pair, sides in zip(pairs, prepared, strict=True)]

    def _decide(self, pair: Pair, measurement: Measurement) -> Judgement:
        name, score = next(iter(measurement.scores.items()))
        margin = self.threshold - score if self.lower_entails else score - self.threshold
        reasons = []
        if self._explain:
            side = "below" if self.lower_entails else "above"
            reasons = [f"Entailment needs {name} {side} {self.threshold:.4g}; it is {score:.4g}.", *measurement.working]
        return two_way(pair.id, margin, measurement.scores, reasons)


class TextJudge(MeasureJudge[str]):
    """A measure of the texts as they are."""

    def prepare(self, pairs: list[tuple[str, str]]) -> Iterable[tuple[str, str]]:
        return pairs


def listing(title: str, items: Iterable[str]) -> str:
    """Return one line of a judge's working.

    >>> listing("Shared", ["ferry", "Monday"]), listing("Missing", [])
    ('Shared: ferry, Monday.', 'Missing: none.')
    """
    found = list(items)
    more = [f"and {len(found) - MOST_LISTED:,} more"] if len(found) > MOST_LISTED else []
    return f"{title}: {', '.join(found[:MOST_LISTED] + more) or 'none'}."


MOST_CELLS = 400_000


def cell_count(text: Sized, hypothesis: Sized) -> int:
    """Return the words of the text times the words of the hypothesis, which must be within the limit."""
    if (cells := len(text) * len(hypothesis)) > MOST_CELLS:
        raise LimitError(
            f"{len(text):,} words against {len(hypothesis):,} are over this method's limit of {MOST_CELLS:,} "
            "comparisons; use `entails check`, which goes sentence by sentence"
        )
    return cells
