"""Fit the decision's two logistic regressions to labelled claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special

from entails.verify.assessment import Signals
from entails.verify.decision import Decision


@dataclass(frozen=True, slots=True)
class Labelled:
    """A claim's signals, and its right verdict or `not_supported`."""

    signals: Signals
    label: str
    weight: float = 1.0


def fit_decision(rows: Sequence[Labelled], prior: Decision, *, stiffness: float = 1.0) -> Decision:
    """Return the likeliest decision near `prior`. The fewer the rows, the less its weights move."""
    undisputed = [row for row in rows if row.label != "disputed"]
    lacking = [row for row in rows if row.label in ("contradicted", "unsupported")]
    support = _regress(undisputed, "supported", prior.support, stiffness)
    return Decision(support, _regress(lacking, "contradicted", prior.conflict, stiffness), prior.model)


def _regress(rows: Sequence[Labelled], positive: str, prior: Mapping[str, float], stiffness: float) -> dict[str, float]:
    if not rows:
        return dict(prior)
    columns = {name: n for n, name in enumerate(dict.fromkeys([*prior, *(name for r in rows for name in r.signals)]))}
    cells = [(n, columns[name], value) for n, row in enumerate(rows) for name, value in row.signals.items()]
    at_row, at_column, values = zip(*cells, strict=True)
    table = sparse.csr_array((values, (at_row, at_column)), shape=(len(rows), len(columns)))
    targets, weights = np.array([row.label == positive for row in rows]), np.array([row.weight for row in rows])
    start = np.array([prior.get(name, 0.0) for name in columns])
    # A signal that ranges over ±7 needs a smaller weight than one that is 0 or 1, so its weight is held tighter.
    penalty = stiffness * np.maximum(1, table.power(2).mean(axis=0))

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        odds, moved = table @ fitted, fitted - start
        value = weights @ (np.logaddexp(0, odds) - targets * odds) + penalty @ moved**2 / 2
        return value, table.T @ (weights * (special.expit(odds) - targets)) + penalty * moved

    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(columns, best, strict=True)}
