"""The encoder as a graph.

The tokens of all the sequences in a call are the rows of one matrix, so the dense layers see no padding. Word vectors
are looked up outside the graph, from a memory-mapped table.
"""

import numpy as np

from entails.encoder.attention import Attention
from entails.encoder.checkpoint import Checkpoint
from entails.encoder.graph import Graph
from entails.encoder.products import Products
from entails.encoder.spec import Spec

MIDDLE_LAYER = 8  # the tags also read its output, where a token still stands for its own word


class Transformer:
    """Adds a checkpoint's computation to a graph."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, products: Products, spec: Spec) -> None:
        self.graph, self.checkpoint, self.products, self.spec = graph, checkpoint, products, spec
        self.epsilon: float = checkpoint.config.get("layer_norm_eps", 1e-12)
        self.words = graph.input("words", np.float32, "tokens", checkpoint.config["hidden_size"])
        self.segments = graph.input("segments", np.int64, "tokens")
        self.positions = graph.input("positions", np.int64, "tokens")
        self.attention = Attention(graph, checkpoint, long=spec.output == "tags")

    def build(self) -> str:
        """Return the spec's output. The last layer goes on only with the rows that it is read from."""
        graph, linear, rows, spec = self.graph, self.checkpoint.linear, self._embed(), self.spec
        layers = spec.layers or self.checkpoint.config["num_hidden_layers"]
        states = []
        for n in range(layers):
            name, is_last = f"encoder.layer.{n}", n == layers - 1
            context = self._attend(f"{name}.attention.self", rows, leading=is_last and spec.output == "logits")
            if is_last and spec.output == "logits":
                rows = graph("Gather", rows, self.attention.leading)
            elif is_last and spec.output == "tags":
                rows, context = self._second_segment(rows), self._second_segment(context)
            attended = self.products.dense(graph, name, context, linear(f"{name}.attention.output.dense"))
            rows = self._norm(f"{name}.attention.output", graph("Add", attended, rows))
            up, down = linear(f"{name}.intermediate.dense"), linear(f"{name}.output.dense")
            fed = self.products.feed_forward(graph, f"{name}.intermediate", rows, up, down)
            rows = self._norm(f"{name}.output", graph("Add", fed, rows))
            states.append(rows)
        if spec.output == "tags":
            middle = graph("MatMul", self._second_segment(states[MIDDLE_LAYER - 1]), self.checkpoint["middle.down"].T)
            return self._classify(rows, graph("MatMul", middle, self.checkpoint["middle.up"].T))
        return self.attention.once_each(self._classify(rows)) if spec.output == "logits" else rows

    def _second_segment(self, rows: str) -> str:
        return self.graph("Compress", rows, self.graph("Equal", self.segments, [1]), axis=0)

    def _embed(self) -> str:
        graph, checkpoint, vectors = self.graph, self.checkpoint, self.words
        if checkpoint.config.get("position_biased_input", True):
            table = checkpoint["embeddings.position_embeddings.weight"][checkpoint.first_position :]
            vectors = graph("Add", vectors, graph("Gather", table, self.positions))
        if (name := "embeddings.token_type_embeddings.weight") in checkpoint:
            table = checkpoint[name]
            vectors = graph("Add", vectors, graph("Gather", table, self.segments) if len(table) > 1 else table)
        return self._norm("embeddings", vectors)

    def _attend(self, name: str, rows: str, *, leading: bool) -> str:
        query, key, value = (
            self.checkpoint.linear(f"{name}.{part}") for part in self.checkpoint.architecture.projections
        )
        query = (query[0] * self.attention.scale, query[1] * self.attention.scale)
        weight, bias = (np.concatenate(parts, axis=-1) for parts in zip(query, key, value, strict=True))
        projected = self.products.dense(self.graph, name, rows, (weight, bias))
        return self.attention(projected, query, key, leading=leading)

    def _norm(self, name: str, rows: str) -> str:
        scale, shift = (self.checkpoint[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.graph("LayerNormalization", rows, scale, shift, epsilon=self.epsilon)

    def _classify(self, rows: str, more: str | None = None) -> str:
        graph, architecture = self.graph, self.checkpoint.architecture
        pooled = graph("Gemm", rows, *self.checkpoint.linear(architecture.pooler))
        activated = graph(architecture.pooler_activation, graph("Add", pooled, more) if more else pooled)
        return graph("Gemm", activated, *self.checkpoint.linear(architecture.classifier))
