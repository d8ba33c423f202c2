"""The encoder as a graph.

A call takes sequences of one length, so there is no padding and no mask. Word vectors are looked up outside the
graph, from a memory-mapped table.
"""

import math

import numpy as np
from numpy.typing import NDArray

from entails.encoder.checkpoint import Checkpoint, Floats
from entails.encoder.graph import Graph, Value
from entails.encoder.products import Product
from entails.encoder.spec import Spec

END = 2**62
# A classifier reads only the first token. Keeping two avoids the one-row kernel, which rounds differently, so a
# pair scores the same alone as in a batch.
KEPT_TOKENS = 2


class Transformer:
    """Adds a checkpoint's computation to a graph. Between layers, the tokens of all sequences are rows of a matrix."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, product: Product) -> None:
        self.graph, self.checkpoint, self.product = graph, checkpoint, product
        self.width: int = checkpoint.config["hidden_size"]
        self.heads: int = checkpoint.config["num_attention_heads"]
        self.epsilon: float = checkpoint.config.get("layer_norm_eps", 1e-12)
        self.words = graph.input("words", np.float32, "batch", "length", self.width)
        self.segments = graph.input("segments", np.int64, "batch", "length")
        self.shape = graph("Shape", self.words)
        self.length = graph("Shape", self.words, start=1, end=2)
        self.by_head = graph("Concat", graph("Shape", self.segments), [3 * self.heads, -1], axis=0)
        self.relative = RelativePositions(graph, checkpoint, self.length) if checkpoint.architecture.relative else None

    def build(self, spec: Spec) -> str:
        """Return the logits of each sequence, or the vector of each token."""
        layers = spec.layers or self.checkpoint.config["num_hidden_layers"]
        rows = self._embed()
        for n in range(layers):
            name = f"encoder.layer.{n}"
            context = self._attend(name, rows)
            if spec.output == "logits" and n == layers - 1:
                rows, context = self._leading(rows), self._leading(context)
            rows = self._add_and_norm(f"{name}.attention.output", context, rows)
            inner = self.graph("BiasGelu", *self._dense(f"{name}.intermediate.dense", rows))
            rows = self._add_and_norm(f"{name}.output", inner, rows)
        return self._classify(rows) if spec.output == "logits" else self.graph("Reshape", rows, self.shape)

    def _embed(self) -> str:
        graph, checkpoint, vectors = self.graph, self.checkpoint, self.words
        if checkpoint.config.get("position_biased_input", True):
            table = checkpoint["embeddings.position_embeddings.weight"][checkpoint.first_position :]
            vectors = graph("Add", vectors, graph("Slice", table, [0], self.length))
        if (name := "embeddings.token_type_embeddings.weight") in checkpoint:
            table = checkpoint[name]
            vectors = graph("Add", vectors, graph("Gather", table, self.segments) if len(table) > 1 else table)
        rows = graph("Reshape", vectors, [-1, self.width])
        return graph("LayerNormalization", rows, *self._norm("embeddings"), epsilon=self.epsilon)

    def _attend(self, name: str, rows: str) -> str:
        graph = self.graph
        query, key, value = (
            self.checkpoint.linear(f"{name}.attention.self.{part}") for part in self.checkpoint.architecture.projections
        )
        scale = 1 / math.sqrt(self.width // self.heads * (3 if self.relative else 1))
        query = (query[0] * scale, query[1] * scale)
        weight, bias = (np.concatenate(parts, axis=-1) for parts in zip(query, key, value, strict=True))
        product, offset = self.product(graph, f"{name}.attention.self", rows, weight)
        joined = graph("Reshape", graph("Add", product, bias + offset), self.by_head)
        by_head = graph("Transpose", joined, perm=[0, 2, 1, 3])
        queries, keys, values = graph.several(3, "Split", by_head, axis=1, num_outputs=3)
        scores = graph("FusedMatMul", queries, keys, transB=1)
        if self.relative:
            scores = graph("Add", scores, self.relative.scores(queries, keys, query, key))
        context = graph("MatMul", graph("Softmax", scores, axis=-1), values)
        return graph("Reshape", graph("Transpose", context, perm=[0, 2, 1, 3]), [-1, self.width])

    def _dense(self, name: str, rows: str) -> tuple[str, Floats]:
        weight, bias = self.checkpoint.linear(name)
        product, offset = self.product(self.graph, name, rows, weight)
        return product, bias + offset

    def _norm(self, name: str) -> tuple[Floats, Floats]:
        return self.checkpoint[f"{name}.LayerNorm.weight"], self.checkpoint[f"{name}.LayerNorm.bias"]

    def _add_and_norm(self, name: str, rows: str, residual: str) -> str:
        graph = self.graph
        product, bias = self._dense(f"{name}.dense", rows)
        total = graph("Add", graph("Add", product, bias), residual)
        return graph("LayerNormalization", total, *self._norm(name), epsilon=self.epsilon)

    def _leading(self, rows: str) -> str:
        kept = self.graph("Slice", self.graph("Reshape", rows, self.shape), [0], [KEPT_TOKENS], [1])
        return self.graph("Reshape", kept, [-1, self.width])

    def _classify(self, rows: str) -> str:
        graph, architecture = self.graph, self.checkpoint.architecture
        pooled = graph("Gemm", rows, *self.checkpoint.linear(architecture.pooler))
        activated = graph(architecture.pooler_activation, pooled)
        logits = graph("Gemm", activated, *self.checkpoint.linear(architecture.classifier))
        return graph("Slice", logits, [0], [END], [0], [KEPT_TOKENS])


class RelativePositions:
    """DeBERTa's two position terms: each query against the distance to each key, and each key likewise.

    The distances' projections are computed here, once. At run time each token is multiplied with the 2L distances
    that a sequence of length L can hold, and the result is sheared so that column j of row i is distance j - i.
    """

    def __init__(self, graph: Graph, checkpoint: Checkpoint, length: str) -> None:
        self.graph, self.length = graph, length
        self.heads: int = checkpoint.config["num_attention_heads"]
        table = checkpoint["encoder.rel_embeddings.weight"]
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + checkpoint.config.get("layer_norm_eps", 1e-7))
        self.table = table * checkpoint["encoder.LayerNorm.weight"] + checkpoint["encoder.LayerNorm.bias"]
        window = checkpoint.window
        buckets = _buckets(np.arange(-window, window), checkpoint)
        self.ahead, self.behind = (np.clip(len(table) // 2 + b, 0, len(table) - 1) for b in (buckets, -buckets))
        self.needed: list[Value] = [graph("Sub", [window], length), graph("Add", [window], length), [2]]
        self.sheared = graph("Concat", [0, 0], length, [-1], axis=0)

    def scores(self, queries: str, keys: str, query: tuple[Floats, Floats], key: tuple[Floats, Floats]) -> str:
        from_queries = self._term(queries, key, self.behind)
        from_keys = self._term(keys, query, self.ahead)
        return self.graph("Add", from_queries, self.graph("Transpose", from_keys, perm=[0, 1, 3, 2]))

    def _term(self, tokens: str, projection: tuple[Floats, Floats], distances: NDArray[np.int64]) -> str:
        graph = self.graph
        projected = (self.table @ projection[0] + projection[1])[distances]
        by_head = projected.T.reshape(self.heads, -1, len(distances))
        flat = graph("Reshape", graph("MatMul", tokens, graph("Slice", by_head, *self.needed)), [0, 0, -1])
        # Without its first L entries, and cut into rows one shorter, each row starts one column further left.
        sheared = graph("Reshape", graph("Slice", flat, self.length, [END], [2]), self.sheared)
        return graph("Slice", sheared, [0], self.length, [3])


def _buckets(distances: NDArray[np.int64], checkpoint: Checkpoint) -> NDArray[np.int64]:
    """Near distances keep their value; far ones share buckets on a logarithmic scale."""
    config = checkpoint.config
    near = config.get("position_buckets", -1) // 2
    if near < 1:
        return distances
    farthest = config["max_relative_positions"] if config.get("max_relative_positions", -1) > 0 else checkpoint.window
    size = np.maximum(np.abs(distances), 1)
    far = np.ceil(np.log(size / near) / np.log((farthest - 1) / near) * (near - 1)) + near
    return np.where(size <= near, distances, np.sign(distances) * far).astype(np.int64)
