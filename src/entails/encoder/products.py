"""The dense layers, exact or in int8.

Plain int8 wrecks DeBERTa: a few input channels reach 100 where the median one reaches 2, and they set the scale for
all. Here those channels get more room. No range is taken from a batch, so a token's result never depends on the other
rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from entails.encoder.checkpoint import Floats
from entails.encoder.graph import Graph

SPREADS, PEAKS = 4.0, 1.2
"""A fixed range reaches this many spreads from the channel's mean, and this far past the peak of the samples."""
FEW_ROWS, WIDER = 200, 1.5  # where the samples give only their first tokens, the range is wider
HEAVIEST = 2.0  # the most that a channel may add to an output, in median channels, before it is repeated
WIDE_CHANNELS = 14  # with the columns for the zero point and the bias, the fp32 side product is 16 deep
LEAST_GELU = np.array(-0.17, np.float32)

Linear = tuple[Floats, Floats]
"""A weight, as inputs by outputs, and a bias."""


class Products(Protocol):
    def dense(self, graph: Graph, name: str, rows: str, linear: Linear) -> str:
        """Add `rows @ weight + bias` to the graph."""

    def feed_forward(self, graph: Graph, name: str, rows: str, up: Linear, down: Linear) -> str:
        """Add two dense layers with GELU between them."""


@dataclass(slots=True)
class ExactProducts:
    """fp32. Remembers each layer's input, so that its channels can be measured."""

    inputs: dict[str, str] = field(default_factory=dict)

    def dense(self, graph: Graph, name: str, rows: str, linear: Linear) -> str:
        self.inputs[name] = rows
        return graph("Gemm", rows, *linear)

    def feed_forward(self, graph: Graph, name: str, rows: str, up: Linear, down: Linear) -> str:
        return self.dense(graph, f"{name}.down", graph("Gelu", self.dense(graph, name, rows, up)), down)


@dataclass(frozen=True, slots=True)
class Channels:
    """What each channel of a layer's input looked like on sample text."""

    mean: Floats
    reach: Floats
    """How far from zero it is expected to go."""

    @classmethod
    def measure(cls, rows: Floats) -> "Channels":
        mean = rows.mean(axis=0)
        spread = np.square(np.square(rows - mean)).mean(axis=0) ** 0.25
        spread = np.maximum(spread, np.median(spread)) + 1e-9  # the samples may not have woken this channel
        reach = np.maximum(np.abs(mean) + SPREADS * spread, PEAKS * np.abs(rows).max(axis=0))
        return cls(mean, reach * (WIDER if len(rows) < FEW_ROWS else 1))


@dataclass(frozen=True, slots=True)
class Int8Products:
    """int8, with one scale for each output channel."""

    channels: Mapping[str, Channels]
    unsigned: bool
    """Store weights as uint8, for processors whose signed kernel saturates."""

    def dense(self, graph: Graph, name: str, rows: str, linear: Linear) -> str:
        """Give each channel a fixed range, which leaves nothing to do after the product.

        The heaviest channels are repeated. A channel's n copies share its weights, and round at n evenly spaced
        points, so together they are n times as fine.
        """
        (weight, bias), seen = linear, self.channels[name]
        step, load = seen.reach / 127, seen.reach * _strength(weight)
        counts = np.ceil(load / (HEAVIEST * max(np.median(load), load.mean() / 2))).astype(np.intp)
        copies = [(channel, turn) for channel, count in enumerate(counts) for turn in range(1, count)]
        repeated, turns = np.array(copies, np.intp).reshape(-1, 2).T
        source = np.concatenate([np.arange(len(weight)), repeated])
        shift = np.concatenate([np.zeros(len(weight)), (turns / counts[repeated] + 0.5) % 1 - 0.5], dtype=np.float32)
        whole, scale = _round((weight * (step / counts)[:, None]).astype(np.float32)[source], shift[:, None])

        scaled, code = graph("Mul", rows, 1 / step), (np.array(1, np.float32), np.array(128, np.uint8))
        codes = graph("QuantizeLinear", scaled, *code)
        if copies:
            shifted = graph("Add", graph("Gather", scaled, repeated, axis=1), shift[len(weight) :])
            codes = graph("Concat", codes, graph("QuantizeLinear", shifted, *code), axis=1)
        mean_codes = 128 + shift + (seen.mean / step)[source]  # so the mean rounding error cancels too
        return self._multiply(graph, codes, whole, scale, bias + seen.mean @ weight - mean_codes @ whole * scale)

    def feed_forward(self, graph: Graph, name: str, rows: str, up: Linear, down: Linear) -> str:
        """After GELU, a token has a few high channels that no sample foretells, so it gets a range of its own.

        The widest channels take a way round in fp32.
        """
        (weight, bias), seen = down, self.channels[f"{name}.down"]
        wide = np.argsort(-seen.reach * _strength(weight), kind="stable")[:WIDE_CHANNELS]
        is_narrow = np.isin(np.arange(len(weight)), wide, invert=True)
        inner = graph("Gelu", self.dense(graph, name, rows, (up[0] * is_narrow, up[1] * is_narrow)))
        aside = graph("Gelu", graph("Gemm", rows, up[0][:, wide], up[1][wide]))

        whole, scale = _round(narrow := weight * is_narrow[:, None])
        codes, step, zero = _quantize(graph, inner)
        product = graph("Mul", self._multiply(graph, codes, whole, scale), step)
        one = graph("Pow", step, np.array(0, np.float32))
        side = graph("Concat", aside, graph("Mul", zero, step), one, axis=1)
        offset = bias + seen.mean @ (narrow - whole * scale)
        return graph("Gemm", side, np.vstack([weight[wide], -whole.sum(axis=0) * scale, offset]), product)

    def _multiply(self, graph: Graph, codes: str, whole: Floats, scale: Floats, *bias: Floats) -> str:
        stored = (whole + 128).astype(np.uint8) if self.unsigned else whole.astype(np.int8)
        middle = np.full(scale.shape, 128, np.uint8) if self.unsigned else ""
        return graph("MatMulIntegerToFloat", codes, stored, np.array(1, np.float32), scale, "", middle, *bias)


def _strength(weight: Floats) -> Floats:
    """The size of each input channel's weights."""
    return np.asarray(np.sqrt(np.square(weight).mean(axis=1)) + 1e-9)


def _round(weight: Floats, shift: Floats | float = 0) -> tuple[Floats, Floats]:
    """Return whole numbers from -127 to 127, and each output channel's scale. `shift` is at most a half."""
    scale = np.abs(weight).max(axis=0) / 127 + 1e-20
    return np.rint(weight / scale + shift).clip(-127, 127), scale


def _quantize(graph: Graph, rows: str) -> tuple[str, str, str]:
    """Return each row of GELU's outputs as uint8, with its step and zero point."""
    step = graph("Div", graph("Sub", graph("ReduceMax", rows, [1]), LEAST_GELU), np.array(254, np.float32))
    zero = graph("Ceil", graph("Div", np.asarray(-LEAST_GELU), step))
    zero_codes = graph("Cast", graph("Reshape", zero, [-1]), to=2)
    return graph("QuantizeLinear", rows, graph("Reshape", step, [-1]), zero_codes, axis=0), step, zero
