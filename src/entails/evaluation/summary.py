"""Scores with bootstrap intervals, overall and by task, and the paired comparison of two methods."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entails.evaluation.measures import Flags
from entails.options import Options, given_options

ALL = "all"
RESAMPLES = 1000
SEED = 0

Outcomes = NDArray[Any]
"""A structured array with a record for each item. It has the fields `gold` and `said`, which index the labels."""
Measures = Callable[[Outcomes], dict[str, float]]


@dataclass(frozen=True, slots=True)
class Scores:
    """How one method did on the items of one task, or on `ALL`. A measure that is undefined there is None."""

    method: str
    task: str
    count: int
    measures: dict[str, float | None]
    intervals: dict[str, tuple[float, float]]
    """95% percentile bootstrap intervals."""
    matrix: dict[str, dict[str, int]]
    """The contingency matrix: counts by the method's label, then by the gold label."""
    signature: str


@dataclass(frozen=True, slots=True)
class Comparison:
    """Which of two methods get each item right: the coverage breakdown of the thesis's figure 4.9."""

    first: str
    second: str
    both: int
    only_first: int
    only_second: int
    neither: int
    p_value: float
    """McNemar's exact two-sided test of whether they are equally accurate."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One method's scores, first on all the items and then by task, and whether it got each item right."""

    scores: tuple[Scores, ...]
    right: tuple[bool, ...]
    coverage: Comparison | None = None
    """For a meta-classifier, the comparison of its two judges."""

    @property
    def overall(self) -> Scores:
        return self.scores[0]

    def compare(self, other: "Evaluation") -> Comparison:
        """Compare with another method's evaluation on the same items."""
        return compare(self.overall.method, other.overall.method, np.array(self.right), np.array(other.right))


def compare(first: str, second: str, first_right: Flags, second_right: Flags) -> Comparison:
    """Count the items that each of two methods gets right, and test the difference."""
    from scipy.special import bdtr

    neither, only_second, only_first, both = np.bincount(2 * first_right + second_right, minlength=4).tolist()
    p_value = min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))
    return Comparison(first, second, both, only_first, only_second, neither, p_value)


def summarise(
    outcomes: Outcomes,
    tasks: Sequence[str | None],
    labels: Sequence[str],
    measures: Measures,
    data: str,
    options: Options,
) -> tuple[Scores, ...]:
    """Return the scores of all the outcomes and, if they have several tasks, of each."""
    method, signed = _name(options), signature(data, options, f"bootstrap:{RESAMPLES}", f"seed:{SEED}")
    return tuple(
        Scores(method, task, len(part), *_estimates(part, measures), _matrix(part, labels), signed)
        for task, part in _by_task(outcomes, tasks)
    )


def signature(data: str, options: Options, *more: str) -> str:
    """Return the settings that a score was measured with."""
    settings = [f"{name}:{value}" for name, value in sorted(given_options(options).items())]
    method, version = options.get("method", "neural"), metadata.version("entails")
    return "|".join([f"data:{data}", f"method:{method}", *settings, *more, f"version:{version}"])


def defined(measures: dict[str, float]) -> dict[str, float | None]:
    """Return the measures with None for NaN, which JSON lacks."""
    return {name: None if math.isnan(value) else value for name, value in measures.items()}


def _name(options: Options) -> str:
    method, model = options.get("method", "neural"), options.get("model")
    return f"{method}={Path(model).name}" if model else method


def _by_task(outcomes: Outcomes, tasks: Iterable[str | None]) -> Iterator[tuple[str, Outcomes]]:
    yield ALL, outcomes
    members = defaultdict(list)
    for n, task in enumerate(tasks):
        members[task or "none"].append(n)
    if len(members) > 1:
        yield from ((task, outcomes[members[task]]) for task in sorted(members))


def _estimates(
    outcomes: Outcomes, measures: Measures
) -> tuple[dict[str, float | None], dict[str, tuple[float, float]]]:
    values = defined(measures(outcomes))
    generator = np.random.default_rng(SEED)
    resamples = [measures(outcomes[generator.integers(len(outcomes), size=len(outcomes))]) for _ in range(RESAMPLES)]
    intervals = {}
    for name, value in values.items():
        if value is not None:
            low, high = np.nanpercentile([resample[name] for resample in resamples], [2.5, 97.5])
            intervals[name] = (float(low), float(high))
    return values, intervals


def _matrix(outcomes: Outcomes, labels: Sequence[str]) -> dict[str, dict[str, int]]:
    counts = Counter(zip(outcomes["said"].tolist(), outcomes["gold"].tolist(), strict=True))
    golds = sorted({gold for _, gold in counts})
    return {labels[s]: {labels[g]: counts[s, g] for g in golds} for s in sorted({said for said, _ in counts})}
