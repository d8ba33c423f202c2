"""The matrix product of a dense layer, exact or in int8.

Plain int8 wrecks DeBERTa: a few input channels reach 100 where the median one reaches 2, and they set the scale for
all. Both int8 products here give those channels more room. Neither takes a range from a batch, so a token's result
never depends on the other rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from entails.encoder.checkpoint import Floats
from entails.encoder.graph import Graph

WIDE_CHANNELS = 14  # with the columns for the zero point and the bias, the fp32 side product is 16 deep
HEAVIEST = 2.0  # the most that a channel may add to an output, in median channels, before it is repeated
SPREADS, PEAKS = 4.0, 1.2
"""A fixed range reaches this many spreads from the channel's mean, and this far past the peak of the samples."""

Linear = tuple[Floats, Floats]
"""A weight, as inputs by outputs, and a bias."""


class Product(Protocol):
    def __call__(self, graph: Graph, name: str, rows: str, linear: Linear, *, steady: bool) -> str:
        """Add `rows @ weight + bias` to the graph. `steady` rows are normalised, and so are all of one size."""


@dataclass(slots=True)
class ExactProduct:
    """fp32. Remembers each layer's input, so that its channels can be measured."""

    inputs: dict[str, str] = field(default_factory=dict)

    def __call__(self, graph: Graph, name: str, rows: str, linear: Linear, *, steady: bool) -> str:
        self.inputs[name] = rows
        return graph("Gemm", rows, *linear)


@dataclass(frozen=True, slots=True)
class Channels:
    """What each channel of a layer's input looked like on sample text."""

    mean: Floats
    spread: Floats
    """At least the median channel's, since the samples may not have woken this one."""
    peak: Floats

    @classmethod
    def measure(cls, rows: Floats) -> "Channels":
        mean = rows.mean(axis=0)
        squares = np.square(rows - mean)
        spread = np.square(squares).mean(axis=0) ** 0.25
        return cls(mean, np.maximum(spread, np.median(spread)) + 1e-9, np.sqrt(squares.max(axis=0)))


@dataclass(frozen=True, slots=True)
class Int8Product:
    """int8, with one scale for each output channel."""

    channels: Mapping[str, Channels]
    unsigned: bool
    """Store weights as uint8, for processors whose signed kernel saturates."""

    def __call__(self, graph: Graph, name: str, rows: str, linear: Linear, *, steady: bool) -> str:
        return (self._by_channel if steady else self._by_token)(graph, self.channels[name], rows, *linear)

    def _by_channel(self, graph: Graph, seen: Channels, rows: str, weight: Floats, bias: Floats) -> str:
        """Give each channel a fixed range, which leaves nothing to do after the product.

        The heaviest channels are repeated. A channel's n copies share its weights, and round at n evenly spaced
        points, so together they are n times as fine.
        """
        step = np.maximum(SPREADS * seen.spread, PEAKS * seen.peak) / 127
        load = step * _strength(weight)
        counts = np.ceil(load / (HEAVIEST * max(np.median(load), load.mean() / 2))).astype(np.intp)
        copies = [(channel, turn) for channel, count in enumerate(counts) for turn in range(count)]
        source, turn = np.array(sorted(copies, key=lambda copy: copy[1])).T
        shift = ((turn + 0.5) / counts[source] - 0.5).astype(np.float32)
        whole, scale = _round((weight * (step / counts)[:, None]).astype(np.float32)[source], shift[:, None])

        repeated = graph("Concat", rows, graph("Gather", rows, source[len(weight) :], axis=1), axis=1)
        placed = graph("Add", graph("Mul", repeated, 1 / step[source]), 128 + shift - (seen.mean / step)[source])
        codes = graph("QuantizeLinear", placed, np.array(1, np.float32))
        return self._multiply(graph, codes, whole, scale, bias + seen.mean @ weight - 128 * whole.sum(axis=0) * scale)

    def _by_token(self, graph: Graph, seen: Channels, rows: str, weight: Floats, bias: Floats) -> str:
        """Give each token its own range. The widest channels stay in fp32, and the others are evened out."""
        strength = _strength(weight)
        shrink = strength**0.5 / seen.spread**0.35
        wide = np.argsort(-seen.peak * strength, kind="stable")[:WIDE_CHANNELS]
        evened = weight / shrink[:, None]
        shrink[wide] = evened[wide] = 0
        whole, scale = _round(evened)
        rounded = whole * scale
        effective = rounded * shrink[:, None]
        effective[wide] = weight[wide]

        # After GELU the channels sit near zero already, and this is the widest matrix to make a pass over.
        centre = seen.mean * (weight.shape[0] <= weight.shape[1])
        centred = graph("Sub", rows, centre) if centre.any() else rows
        offset = bias + seen.mean @ weight - (seen.mean - centre) @ effective  # also cancels the mean rounding error
        codes, step, zero = _quantize(graph, graph("Mul", centred, shrink))
        product = graph("Mul", self._multiply(graph, codes, whole, scale), step)
        one = graph("Pow", step, np.array(0, np.float32))
        side = graph("Concat", graph("Gather", centred, wide, axis=1), graph("Mul", zero, step), one, axis=1)
        return graph("Gemm", side, np.vstack([weight[wide], -rounded.sum(axis=0), offset]), product)

    def _multiply(self, graph: Graph, codes: str, whole: Floats, scale: Floats, *bias: Floats) -> str:
        stored = (whole + 128).astype(np.uint8) if self.unsigned else whole.astype(np.int8)
        middle = np.full(scale.shape, 128, np.uint8) if self.unsigned else ""
        return graph("MatMulIntegerToFloat", codes, stored, np.array(1, np.float32), scale, "", middle, *bias)


def _strength(weight: Floats) -> Floats:
    """The size of each input channel's weights."""
    return np.asarray(np.sqrt(np.square(weight).mean(axis=1)) + 1e-9)


def _round(weight: Floats, shift: Floats | float = 0) -> tuple[Floats, Floats]:
    """Return whole numbers from -127 to 127, and each output channel's scale. `shift` is under a half."""
    scale = np.abs(weight).max(axis=0) / 127 + 1e-20
    return np.rint(weight / scale + shift), scale


def _quantize(graph: Graph, rows: str) -> tuple[str, str, str]:
    """Return each row as uint8, with its step and zero point. A row's range holds 0, where the wide channels were."""
    low, high = graph("ReduceMin", rows, [1]), graph("ReduceMax", rows, [1])
    step = graph("Div", graph("Sub", high, low), np.array(255, np.float32))
    zero = graph("Round", graph("Div", graph("Neg", low), step))
    zero_codes = graph("Cast", graph("Reshape", zero, [-1]), to=2)
    return graph("QuantizeLinear", rows, graph("Reshape", step, [-1]), zero_codes, axis=0), step, zero
