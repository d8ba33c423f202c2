"""The matrix product of a dense layer, exact or in int8.

Plain int8 wrecks DeBERTa: a few input channels reach 100 where the median one reaches 2, and they set the scale for
all. So the widest channels stay in fp32, the others are centred and evened out against their weights, and each token
gets its own range. A token's result therefore never depends on the other rows of its batch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from entails.encoder.checkpoint import Floats
from entails.encoder.graph import Graph

WIDE_CHANNELS = 15  # with the column for the zero point, the fp32 side product is 16 deep


class Product(Protocol):
    def __call__(self, graph: Graph, name: str, rows: str, weight: Floats) -> tuple[str, Floats]:
        """Add `rows @ weight` to the graph, as a value and a constant that the caller adds with the layer's bias."""


@dataclass(slots=True)
class ExactProduct:
    """fp32. Remembers each layer's input, so that its channels can be measured."""

    inputs: dict[str, str] = field(default_factory=dict)

    def __call__(self, graph: Graph, name: str, rows: str, weight: Floats) -> tuple[str, Floats]:
        self.inputs[name] = rows
        return graph("MatMul", rows, weight), np.zeros(weight.shape[1], np.float32)


@dataclass(frozen=True, slots=True)
class Channels:
    """What each channel of a layer's input looked like on sample text."""

    mean: Floats
    spread: Floats
    peak: Floats

    @classmethod
    def measure(cls, rows: Floats) -> "Channels":
        mean = rows.mean(axis=0)
        squares = np.square(rows - mean)
        return cls(mean, np.square(squares).mean(axis=0) ** 0.25, np.sqrt(squares.max(axis=0)))


@dataclass(frozen=True, slots=True)
class Int8Product:
    """int8, with one range for each token and one scale for each output channel."""

    channels: Mapping[str, Channels]
    unsigned: bool
    """Store weights as uint8, for processors whose signed kernel saturates."""

    def __call__(self, graph: Graph, name: str, rows: str, weight: Floats) -> tuple[str, Floats]:
        seen = self.channels[name]
        strength = np.sqrt(np.square(weight).mean(axis=1)) + 1e-9
        spread = np.maximum(seen.spread, np.median(seen.spread)) + 1e-9
        shrink = strength**0.5 / spread**0.35
        wide = np.argsort(-seen.peak * strength, kind="stable")[:WIDE_CHANNELS]
        evened = weight / shrink[:, None]
        shrink[wide] = evened[wide] = 0
        scale = np.abs(evened).max(axis=0) / 127 + 1e-20
        whole = np.rint(evened / scale)
        rounded = whole * scale

        # After GELU the channels sit near zero already, and this is the widest matrix to make a pass over.
        centre = seen.mean * (weight.shape[0] <= weight.shape[1])
        centred = graph("Sub", rows, centre) if centre.any() else rows
        codes, step, zero = _quantize(graph, graph("Mul", centred, shrink))
        product = graph("Mul", self._multiply(graph, codes, whole, scale), step)
        side = graph("Concat", graph("Gather", centred, wide, axis=1), graph("Mul", zero, step), axis=1)
        result = graph("Gemm", side, np.vstack([weight[wide], -rounded.sum(axis=0)]), product)

        effective = rounded * shrink[:, None]
        effective[wide] = weight[wide]
        return result, seen.mean @ weight - (seen.mean - centre) @ effective  # also cancels the mean rounding error

    def _multiply(self, graph: Graph, codes: str, whole: Floats, scale: Floats) -> str:
        one = np.array(1, np.float32)
        if self.unsigned:
            middle = np.full(scale.shape, 128, np.uint8)
            return graph("MatMulIntegerToFloat", codes, (whole + 128).astype(np.uint8), one, scale, "", middle)
        return graph("MatMulIntegerToFloat", codes, whole.astype(np.int8), one, scale)


def _quantize(graph: Graph, rows: str) -> tuple[str, str, str]:
    """Return each row as uint8, with its step and zero point. A row's range holds 0, where the wide channels were."""
    low, high = graph("ReduceMin", rows, [1]), graph("ReduceMax", rows, [1])
    step = graph("Div", graph("Sub", high, low), np.array(255, np.float32))
    zero = graph("Round", graph("Div", graph("Neg", low), step))
    zero_codes = graph("Cast", graph("Reshape", zero, [-1]), to=2)
    return graph("QuantizeLinear", rows, graph("Reshape", step, [-1]), zero_codes, axis=0), step, zero
