"""A fitted support vector machine with a Gaussian kernel, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Svm:
    """margin(x) = bias + Σ weightᵢ · exp(−gamma · |(x − mean) / scale − vectorᵢ|²)."""

    mean: Array
    scale: Array
    vectors: Array
    weights: Array
    gamma: Array
    bias: Array

    @classmethod
    def from_data(cls, data: Mapping[str, Any], features: int) -> Self:
        """Take what `to_data` gave. Raises ValueError unless it is a machine over this many features."""
        arrays = [np.array(data[field.name], np.float64) for field in fields(cls)]
        count = arrays[3].size
        shapes = [(features,), (features,), (count, features), (count,), (), ()]
        if (
            [array.shape for array in arrays] != shapes
            or not all(np.isfinite(a).all() for a in arrays)
            or not arrays[1].all()
        ):
            raise ValueError("the arrays do not fit together")
        return cls(*arrays)

    def to_data(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).round(8).tolist() for field in fields(self)}

    def margins(self, rows: Array) -> Array:
        """Return the signed margin of each row of features: above zero is the positive class."""
        from scipy.spatial.distance import cdist

        distances = cdist((rows - self.mean) / self.scale, self.vectors, "sqeuclidean")
        return np.asarray(self.bias + np.exp(-self.gamma * distances) @ self.weights)
