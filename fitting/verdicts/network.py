"""The forward passes in PyTorch, for a CPU: little padding, and low-rank changes beside weights in bf16.

No gradient flows through DeBERTa's position terms, which would cost a sixth of the time.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Protocol

import numpy as np
import torch
from descent import DEVICE
from torch.nn import functional

from entails.encoder.attention import distance_rows, position_table
from entails.encoder.checkpoint import Checkpoint, Floats
from entails.encoder.spec import TAGGING_WINDOW
from entails.encoder.transformer import MIDDLE_LAYER

SCORES_AT_ONCE = 700_000
GRAIN = 16  # lengths are padded to a multiple of this, since each new shape compiles kernels of its own
Tensor = torch.Tensor


class Input(Protocol):
    @property
    def ids(self) -> list[int]: ...

    @property
    def second(self) -> int:
        """Where the second segment starts."""

    @property
    def outputs(self) -> list[int]:
        """The tokens whose logits are wanted."""


class Network:
    """A BERT or DeBERTa-v3 classifier, with a new adapter on its layers from `first`, and a new `head` on top.

    With a `head_rank`, the adapter also changes the pooler, and gives it a view of the middle layer.
    """

    def __init__(
        self, checkpoint: Checkpoint, head: tuple[Floats, Floats], *, rank: int, first: int = 0, head_rank: int = 0
    ) -> None:
        self.heads, self.first = checkpoint.config["num_attention_heads"], first
        self.layers, self.epsilon = checkpoint.config["num_hidden_layers"], checkpoint.config["layer_norm_eps"]
        self.is_relative = checkpoint.architecture.relative
        self.activation = functional.gelu if checkpoint.architecture.pooler_activation == "Gelu" else torch.tanh
        self.words = torch.from_numpy(checkpoint.stored("embeddings.word_embeddings.weight"))
        if self.is_relative:
            self.table = _tensor(position_table(checkpoint)).bfloat16()
            self.ahead, self.behind = map(_tensor, distance_rows(checkpoint, TAGGING_WINDOW))
        else:
            tables = (checkpoint[f"embeddings.{kind}_embeddings.weight"] for kind in ("position", "token_type"))
            self.places, self.segments = map(_tensor, tables)
        projections = (f"attention.self.{name}" for name in checkpoint.architecture.projections)
        self.parts = dict(zip(("query", "key", "value"), projections, strict=True))
        self.parts |= {"attended": "attention.output.dense", "up": "intermediate.dense", "down": "output.dense"}
        layers = [f"encoder.layer.{n}" for n in range(self.layers)]
        dense = [*(f"{layer}.{part}" for layer in layers for part in self.parts.values()), "pooler.dense"]
        self.dense = {
            name: [_tensor(part).bfloat16().contiguous() for part in checkpoint.linear(name)] for name in dense
        }
        self.norms = {
            name: [_tensor(checkpoint[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
            for name in [
                "embeddings",
                *(f"{layer}.{part}" for layer in layers for part in ("attention.output", "output")),
            ]
        }

        torch.manual_seed(0)
        shapes = {f"{name}.weight": (*self.dense[name][0].shape, rank) for name in dense[first * len(self.parts) : -1]}
        if head_rank:
            shape = (*self.dense["pooler.dense"][0].shape, head_rank)
            shapes |= dict.fromkeys(("pooler.dense.weight", "middle"), shape)
        start = {}
        for name, (inputs, outputs, size) in shapes.items():
            start |= {
                f"{name}.down": torch.randn(size, inputs) / math.sqrt(inputs),
                f"{name}.up": torch.zeros(outputs, size),
            }
        start |= {"classifier.weight": torch.tensor(head[0]).float(), "classifier.bias": torch.tensor(head[1]).float()}
        self.trained = {name: tensor.to(DEVICE).requires_grad_() for name, tensor in start.items()}
        self.positions: dict[int, list[Tensor]] = {}

    @torch.no_grad()
    def refresh(self) -> None:
        """Project the relative positions."""
        for n in range(self.first if self.positions else 0, self.layers * self.is_relative):
            self.positions[n] = [
                self._dense(f"encoder.layer.{n}.{self.parts[part]}", self.table)[rows]
                .T.contiguous()
                .unflatten(0, (self.heads, -1))
                for part, rows in (("key", self.behind), ("query", self.ahead))
            ]

    def __call__(self, inputs: Sequence[Input]) -> list[Tensor]:
        """Return the logits of each input's outputs."""
        sizes = [padded(len(one.ids)) for one in inputs]
        edges = [0, *accumulate(sizes)]
        wanted = [edge + row for edge, one in zip(edges, inputs, strict=False) for row in one.outputs]
        rows = self._norm("embeddings", torch.cat([self._embedded(one) for one in inputs]))
        for n in range(self.layers):
            layer = f"encoder.layer.{n}"
            name = {part: f"{layer}.{path}" for part, path in self.parts.items()}
            short = rows.bfloat16()
            context = self._attend(n, inputs, [self._dense(name[part], short) for part in ("query", "key", "value")])
            if n == self.layers - 1:
                rows, context = rows[wanted], context[wanted]
            rows = self._norm(f"{layer}.attention.output", rows + self._dense(name["attended"], context))
            inner = functional.gelu(self._dense(name["up"], rows.bfloat16()))
            rows = self._norm(f"{layer}.output", rows + self._dense(name["down"], inner))
            if n == MIDDLE_LAYER - 1:
                middle = rows
        hidden = self._dense("pooler.dense", rows.bfloat16()).float()
        if "middle.up" in self.trained:
            hidden = hidden + middle[wanted] @ self.trained["middle.down"].T @ self.trained["middle.up"].T
        logits = functional.linear(
            self.activation(hidden), self.trained["classifier.weight"], self.trained["classifier.bias"]
        )
        return list(logits.split([len(one.outputs) for one in inputs]))

    def _embedded(self, one: Input) -> Tensor:
        size = padded(len(one.ids))
        rows = self.words[[*one.ids, *[0] * GRAIN][:size]].to(DEVICE).float()
        if self.is_relative:
            return rows
        return rows + self.places[:size] + self.segments[(torch.arange(size) >= one.second).long()]

    def _dense(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = self.dense[name]
        product = torch.addmm(bias, rows, weight)
        if (down := self.trained.get(f"{name}.weight.down")) is None:
            return product
        return product.addmm_(rows @ down.T.bfloat16(), self.trained[f"{name}.weight.up"].T.bfloat16())

    def _norm(self, name: str, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, rows.shape[1:], *self.norms[name], self.epsilon)

    def _attend(self, layer: int, inputs: Sequence[Input], projected: Sequence[Tensor]) -> Tensor:
        """Neighbours of one length go together. A long one goes a few heads at a time, to stay in the cache."""
        runs = [(size, list(run)) for size, run in groupby((len(one.ids) for one in inputs), padded)]
        found = []
        splits = (part.split([size * len(run) for size, run in runs]) for part in projected)
        for (size, run), *own in zip(runs, *splits, strict=True):
            parts = [part.view(len(run), size, self.heads, -1).permute(2, 0, 1, 3).contiguous() for part in own]
            parts += [t[:, :, TAGGING_WINDOW - size : TAGGING_WINDOW + size] for t in self.positions.get(layer, ())]
            mask = -1e4 * (torch.arange(size) >= torch.tensor(run)[:, None, None]).to(DEVICE, torch.bfloat16)
            heads = max(1, SCORES_AT_ONCE // size**2 // len(run))
            groups = zip(*(part.split(heads) for part in parts), strict=True)
            context = torch.cat([_attention(mask, *group) for group in groups])
            found.append(context.permute(1, 2, 0, 3).reshape(len(run) * size, -1))
        return torch.cat(found)


def padded(tokens: int) -> int:
    return -(-tokens // GRAIN) * GRAIN


def _tensor(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(DEVICE)


def _attention(mask: Tensor, queries: Tensor, keys: Tensor, values: Tensor, *positions: Tensor) -> Tensor:
    """The tensors are heads by inputs by tokens. Each of the `positions` scores a distance for a query, or a key."""
    heads, count, length, depth = queries.shape
    with torch.no_grad():
        bias = mask.expand(heads, count, length, length).contiguous()
        sheared = bias.shape, (2 * count * length**2, 2 * length**2, 2 * length - 1, 1), length
        if positions:
            bias += (keys.flatten(1, 2) @ positions[1].contiguous()).as_strided(*sheared).mT
            bias += (queries.flatten(1, 2) @ positions[0].contiguous()).as_strided(*sheared)
    scale = 1 / math.sqrt((1 + len(positions)) * depth)
    scores = torch.baddbmm(bias.flatten(0, 1), queries.flatten(0, 1), keys.flatten(0, 1).mT, beta=scale, alpha=scale)
    return scores.softmax(-1).unflatten(0, (heads, count)) @ values
