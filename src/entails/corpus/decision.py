"""The fitted decision: two logistic regressions over a claim's signals, stored as JSON."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from entails.errors import InputError

FORMAT = "entails-calibration"
VERSION = 1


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


def load_decision(path: str | Path) -> Decision:
    """Read a file that `entails calibrate` wrote."""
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
        return Decision(weights[0], weights[1], stored["model"])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; {remedy}") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not a calibration; {remedy}") from error
