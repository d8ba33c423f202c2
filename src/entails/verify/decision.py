"""The fitted decision: two logistic regressions over a claim's signals, stored as JSON."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from entails.errors import InputError

FORMAT = "entails-calibration"
VERSION = 2
IN_ANSWER = "answer:"
"""Begins the name of a signal that only the sentences of an answer have."""

_RENAMED = {"bearing": "relevance"}  # since version 1
# The default that calibrations of version 1 were fitted from, for support and for conflict.
_FIRST_DEFAULT = {
    "bias": (-0.2915, 0.9606),
    "together_entails": (0.3578, 0.1046),
    "together_contradicts": (-0.0254, 0.4399),
    "alone_entails": (0.1347, -0.023),
    "alone_contradicts": (-0.1104, 0.1739),
    "weakest_part": (0.3107, 1.2218),
    "relevance": (0.0473, 0.1837),
}


@dataclass(frozen=True, slots=True)
class Decision:
    """Weights by signal name. A signal without a weight counts for nothing."""

    support: dict[str, float]
    conflict: dict[str, float]
    """For the probability that a claim is contradicted, given that it is not supported."""
    model: str | None = None
    """The judge that it was fitted with, if that is not the default one."""

    def probabilities(self, claim: str, signals: Mapping[str, float]) -> tuple[float, float]:
        """Return the probability of support, and that of conflict."""
        named = {**signals, claim_signal(claim): 1.0}
        support, conflict = (
            sum(weights.get(name, 0.0) * value for name, value in named.items())
            for weights in (self.support, self.conflict)
        )
        return logistic(support), logistic(conflict)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, indent=1) + "\n"


def claim_signal(claim: str) -> str:
    """Name the signal that stands for one wording. Only a user's own calibration has weights for these."""
    return f"claim:{hashlib.sha256(claim.casefold().encode()).hexdigest()[:16]}"


def logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def load_decision(path: str | Path, default: Decision | None = None) -> Decision:
    """Read a file that `entails calibrate` wrote. One of version 1 takes what it lacks from `default`."""
    remedy = "give a file that `entails calibrate` wrote"
    try:
        stored = json.loads(Path(path).read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError
        if stored["version"] > VERSION:
            raise InputError(f"{path}: this calibration is from a newer release of entails; upgrade to use it")
        weights = [{name: float(value) for name, value in stored[part].items()} for part in ("support", "conflict")]
        if not all(math.isfinite(value) for part in weights for value in part.values()):
            raise ValueError
        if stored["version"] == 1:
            weights = [{_RENAMED.get(name, name): value for name, value in part.items()} for part in weights]
        if stored["version"] == 1 and default and stored["model"] is None:
            weights = [weights[n] | _for_answers(part, n) for n, part in enumerate((default.support, default.conflict))]
        return Decision(weights[0], weights[1], stored["model"])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; {remedy}") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a calibration; {remedy}") from error


def _for_answers(default: Mapping[str, float], part: int) -> dict[str, float]:
    """Version 1 has no weights for answers. With these, it moves today's log-odds as far as it moved its default's."""
    weights = {f"{IN_ANSWER}{name}": -first[part] for name, first in _FIRST_DEFAULT.items()}
    for name, weight in default.items():
        own = f"{IN_ANSWER}{name.removeprefix(IN_ANSWER)}"
        weights[own] = weights.get(own, 0.0) + weight
    return weights
