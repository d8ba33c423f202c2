"""The reader's forward pass in PyTorch, for a CPU: little padding, and low-rank changes beside weights in bf16.

No gradient flows through the position terms, which would cost a sixth of the time.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from lessons import Lesson
from torch.nn import functional

from entails.encoder.attention import distance_rows, position_table
from entails.encoder.checkpoint import Checkpoint
from entails.encoder.spec import TAGGING_WINDOW
from entails.encoder.transformer import MIDDLE_LAYER

FIRST_ADAPTED = 4
SCORES_AT_ONCE = 700_000
GRAIN = 16  # lengths are padded to a multiple of this, since each new shape compiles kernels of its own
RANK, HEAD_RANK = 16, 64
DENSE = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "attended": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
Tensor = torch.Tensor


class Network:
    """`trained` has the adapter's tensors, under the names that the engine reads."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self.device, self.heads = device, checkpoint.config["num_attention_heads"]
        self.layers, self.epsilon = checkpoint.config["num_hidden_layers"], checkpoint.config["layer_norm_eps"]
        self.words = torch.from_numpy(checkpoint.stored("embeddings.word_embeddings.weight"))
        self.table = self._tensor(position_table(checkpoint)).bfloat16()
        self.ahead, self.behind = (self._tensor(rows) for rows in distance_rows(checkpoint, TAGGING_WINDOW))
        layers = [f"encoder.layer.{n}" for n in range(self.layers)]
        dense = [*(f"{layer}.{part}" for layer in layers for part in DENSE.values()), "pooler.dense"]
        self.dense = {
            name: [self._tensor(part).bfloat16().contiguous() for part in checkpoint.linear(name)] for name in dense
        }
        self.norms = {
            name: [self._tensor(checkpoint[f"{name}.LayerNorm.{part}"]) for part in ("weight", "bias")]
            for name in [
                "embeddings",
                *(f"{layer}.{part}" for layer in layers for part in ("attention.output", "output")),
            ]
        }

        torch.manual_seed(0)
        shapes = {
            f"{name}.weight": (*self.dense[name][0].shape, RANK) for name in dense[FIRST_ADAPTED * len(DENSE) : -1]
        }
        shapes |= dict.fromkeys(("pooler.dense.weight", "middle"), (*self.dense["pooler.dense"][0].shape, HEAD_RANK))
        start = {}
        for name, (inputs, outputs, rank) in shapes.items():
            start |= {
                f"{name}.down": torch.randn(rank, inputs) / math.sqrt(inputs),
                f"{name}.up": torch.zeros(outputs, rank),
            }
        # The judge's stances start the first three tags.
        weight, bias = checkpoint["classifier.weight"], checkpoint["classifier.bias"]
        start["classifier.weight"] = torch.from_numpy(np.vstack([weight[:3], 0 * weight[:1]]))
        start["classifier.bias"] = torch.tensor([*bias[:3], -2.0])
        self.trained = {name: tensor.to(device).requires_grad_() for name, tensor in start.items()}
        self.positions: dict[int, list[Tensor]] = {}

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    @torch.no_grad()
    def project_positions(self) -> None:
        """Call this whenever the adapter has changed."""
        for n in range(FIRST_ADAPTED if self.positions else 0, self.layers):
            self.positions[n] = [
                self._dense(f"encoder.layer.{n}.{DENSE[part]}", self.table)[rows]
                .T.contiguous()
                .unflatten(0, (self.heads, -1))
                for part, rows in (("key", self.behind), ("query", self.ahead))
            ]

    def __call__(self, lessons: Sequence[Lesson]) -> list[Tensor]:
        """Return the logits of each lesson's rows."""
        sizes = [-(-len(lesson.ids) // GRAIN) * GRAIN for lesson in lessons]
        edges = [0, *accumulate(sizes)]
        ids = [id for lesson, size in zip(lessons, sizes, strict=True) for id in [*lesson.ids, *[0] * GRAIN][:size]]
        tagged = [
            edge + lesson.second + row for edge, lesson in zip(edges, lessons, strict=False) for row in lesson.rows
        ]
        rows = self._norm("embeddings", self.words[ids].to(self.device).float())
        for n in range(self.layers):
            layer = f"encoder.layer.{n}"
            name = {part: f"{layer}.{path}" for part, path in DENSE.items()}
            short = rows.bfloat16()
            parts = [self._dense(name[part], short).split(sizes) for part in ("query", "key", "value")]
            context = torch.cat(
                [self._attend(n, len(one.ids), *own) for one, *own in zip(lessons, *parts, strict=True)]
            )
            if n == self.layers - 1:
                rows, context = rows[tagged], context[tagged]
            rows = self._norm(f"{layer}.attention.output", rows + self._dense(name["attended"], context))
            inner = functional.gelu(self._dense(name["up"], rows.bfloat16()))
            rows = self._norm(f"{layer}.output", rows + self._dense(name["down"], inner))
            if n == MIDDLE_LAYER - 1:
                middle = rows[tagged]
        hidden = self._dense("pooler.dense", rows.bfloat16()).float()
        hidden = hidden + middle @ self.trained["middle.down"].T @ self.trained["middle.up"].T
        logits = functional.linear(
            functional.gelu(hidden), self.trained["classifier.weight"], self.trained["classifier.bias"]
        )
        return list(logits.split([len(lesson.rows) for lesson in lessons]))

    def _dense(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = self.dense[name]
        product = torch.addmm(bias, rows, weight)
        if (down := self.trained.get(f"{name}.weight.down")) is None:
            return product
        return product.addmm_(rows @ down.T.bfloat16(), self.trained[f"{name}.weight.up"].T.bfloat16())

    def _norm(self, name: str, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, rows.shape[1:], *self.norms[name], self.epsilon)

    def _attend(self, layer: int, tokens: int, *projected: Tensor) -> Tensor:
        """A long sequence goes a few heads at a time, so that their scores stay in the processor's cache."""
        length = len(projected[0])
        parts = [part.unflatten(1, (self.heads, -1)).transpose(0, 1).contiguous() for part in projected]
        parts += [table[:, :, TAGGING_WINDOW - length : TAGGING_WINDOW + length] for table in self.positions[layer]]
        groups = zip(*(part.split(max(1, SCORES_AT_ONCE // length**2)) for part in parts), strict=True)
        return torch.cat([_attention(tokens, *group) for group in groups]).transpose(0, 1).flatten(1)


def _attention(
    tokens: int, queries: Tensor, keys: Tensor, values: Tensor, to_keys: Tensor, to_queries: Tensor
) -> Tensor:
    heads, length, depth = queries.shape
    with torch.no_grad():
        sheared = (heads, length, length), (2 * length * length, 2 * length - 1, 1), length
        bias = (keys @ to_queries.contiguous()).as_strided(*sheared).mT.contiguous()
        bias += (queries @ to_keys.contiguous()).as_strided(*sheared)
        bias[:, :, tokens:] = -1e4
    scale = 1 / math.sqrt(3 * depth)
    return bias.baddbmm_(queries, keys.mT, beta=scale, alpha=scale).softmax(-1) @ values
