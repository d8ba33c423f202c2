"""Self-attention as a graph, with DeBERTa's relative positions.

It is the one step that needs the rows laid out by sequence. Each gather here transposes and pads in a single pass.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from entails.encoder.checkpoint import Checkpoint, Floats
from entails.encoder.graph import Graph
from entails.encoder.products import Linear
from entails.encoder.runtime import padded
from entails.encoder.spec import TAGGING_WINDOW

END = 2**62
# A first token that goes on alone does so twice. That avoids the one-row kernel, which rounds differently, so a pair
# scores the same alone as in a batch.
TWICE = [0, 0]
HEADS_AT_ONCE = 2


class Attention:
    """`places` gives the row of each sequence's tokens, and -1 for its padding. Tensors are by head, then sequence."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, *, long: bool) -> None:
        """With `long`, a few heads go at a time, so that their scores stay in the processor's cache."""
        self.graph = graph
        self.heads: int = checkpoint.config["num_attention_heads"]
        self.depth: int = checkpoint.config["hidden_size"] // self.heads
        at_once = math.gcd(self.heads, HEADS_AT_ONCE) if long else self.heads
        self.groups = [slice(first, first + at_once) for first in range(0, self.heads, at_once)]
        places = graph.input("places", np.int64, "batch", "length")
        self.relative: RelativePositions | None = None
        if checkpoint.architecture.relative:
            self.relative = (BucketedPositions if long else ShearedPositions)(graph, checkpoint, places, at_once)
        self.scale = 1 / math.sqrt(self.depth * (3 if self.relative else 1))

        is_token = graph("GreaterOrEqual", places, [0])
        self.mask = graph("Unsqueeze", graph("Where", is_token, *np.array([[0], [-np.inf]], np.float32)), [1])
        first_slices = graph("Mul", places, [3 * self.heads])
        parts = np.arange(3 * self.heads).reshape(3, self.heads, 1, 1)
        self.parts = [[graph("Add", first_slices, heads[group]) for heads in parts] for group in self.groups]
        self.leading = graph("Reshape", graph("Gather", places, TWICE, axis=1), [-1])
        slots = graph("Transpose", graph("NonZero", graph("Reshape", is_token, [-1])))
        self.back = graph("Add", slots, graph("Mul", graph("Size", places), np.arange(self.heads)))

    def __call__(self, projected: str, query: Linear, key: Linear, *, leading: bool) -> str:
        """Take each row's queries, keys and values, and return its context; with `leading`, only for first tokens."""
        graph = self.graph
        slices = graph("Reshape", projected, [-1, self.depth])
        tables = self.relative.tables(query, key) if self.relative else ()
        contexts = []
        for group, parts in zip(self.groups, self.parts, strict=True):
            queries, keys, values = (graph("Gather", slices, part) for part in parts)
            queries = graph("Gather", queries, TWICE, axis=2) if leading else queries
            scores = graph("FusedMatMul", queries, keys, transB=1)
            if self.relative:
                terms = self.relative.terms(queries, keys, *(table[group] for table in tables), leading=leading)
                scores = graph("Add", scores, terms)
            contexts.append(graph("MatMul", graph("Softmax", graph("Add", scores, self.mask), axis=-1), values))
        context = graph("Concat", *contexts, axis=0) if len(contexts) > 1 else contexts[0]
        if leading:
            by_row = graph("Transpose", context, perm=[1, 2, 0, 3])
        else:
            by_row = graph("Gather", graph("Reshape", context, [-1, self.depth]), self.back)
        return graph("Reshape", by_row, [-1, self.heads * self.depth])

    def once_each(self, leading: str) -> str:
        """Return one row for each sequence."""
        return self.graph("Slice", leading, [0], [END], [0], [len(TWICE)])


class RelativePositions(ABC):
    """DeBERTa's two position terms: each query against the distance to each key, and each key likewise."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint, places: str) -> None:
        self.graph, self.table = graph, position_table(checkpoint)
        self.depth: int = checkpoint.config["hidden_size"] // checkpoint.config["num_attention_heads"]
        self.length = graph("Shape", places, start=1)

    def tables(self, query: Linear, key: Linear) -> list[Floats]:
        """Project the distances, once, for the keys and for the queries. Each is by head, depth and bucket."""
        return [
            (self.table @ weight + bias).T.reshape(-1, self.depth, len(self.table)) for weight, bias in (key, query)
        ]

    @abstractmethod
    def terms(self, queries: str, keys: str, as_keys: Floats, as_queries: Floats, *, leading: bool) -> str:
        """Return what to add to the scores."""


class ShearedPositions(RelativePositions):
    """For short inputs.

    Each token is multiplied with the distances from -L to L, and the result is sheared so that column j of row i is
    distance j - i.
    """

    def __init__(self, graph: Graph, checkpoint: Checkpoint, places: str, heads: int) -> None:
        super().__init__(graph, checkpoint, places)
        self.heads, self.zero = heads, padded(checkpoint.window)
        self.ahead, self.behind = distance_rows(checkpoint, self.zero)
        self.needed = graph("Sub", [self.zero], self.length), graph("Add", [self.zero + 1], self.length)
        self.folded = graph("Concat", [heads, -1], graph("Sub", *reversed(self.needed)), self.length, axis=0)

    def terms(self, queries: str, keys: str, as_keys: Floats, as_queries: Floats, *, leading: bool) -> str:
        graph, behind, ahead = self.graph, as_keys[:, :, self.behind], as_queries[:, :, self.ahead]
        if not leading:
            from_keys = graph("Transpose", self._sheared(keys, ahead), perm=[0, 1, 3, 2])
            return graph("Add", self._sheared(queries, behind), from_keys)
        # Key j lies j after the first token, so there is nothing to shear.
        to_keys = graph("Slice", behind[:, None, :, self.zero :], [0], self.length, [3])
        to_first = ahead[:, :, self.zero :: -1].transpose(0, 2, 1)[:, None]
        from_keys = graph("ReduceSum", graph("Mul", keys, graph("Slice", to_first, [0], self.length, [2])), [3])
        return graph("Add", graph("MatMul", queries, to_keys), graph("Reshape", from_keys, [0, 0, 1, -1]))

    def _sheared(self, tokens: str, distances: Floats) -> str:
        graph = self.graph
        by_head = graph("Reshape", tokens, [self.heads, -1, self.depth])
        product = graph("MatMul", by_head, graph("Slice", distances, *self.needed, [2]))
        # Cut L rows of 2L + 1 into 2L + 1 rows of L, and row 2i + 1 starts at token i's distance -i.
        return graph("Slice", graph("Reshape", product, self.folded), [1], [END], [2], [2])


class BucketedPositions(RelativePositions):
    """For long inputs, whose far distances share a few buckets.

    Each token is multiplied with the buckets within reach, and each pair of tokens looks up its own.
    """

    def __init__(self, graph: Graph, checkpoint: Checkpoint, places: str, heads: int) -> None:
        super().__init__(graph, checkpoint, places)
        steps = graph("Range", np.array(0), graph("Squeeze", self.length), np.array(1))
        distances = graph("Sub", graph("Unsqueeze", graph("Add", steps, [TAGGING_WINDOW]), [1]), steps)
        buckets = graph("Gather", distance_rows(checkpoint, TAGGING_WINDOW)[0].astype(np.int32), distances)
        first, last = (graph("Reshape", graph(extreme, buckets), [1]) for extreme in ("ReduceMin", "ReduceMax"))
        self.needed = graph("Cast", first, to=7), graph("Add", graph("Cast", last, to=7), [1])
        shape = graph("Concat", [heads], graph("Shape", places), self.length, axis=0)
        self.buckets = graph("Expand", graph("Sub", buckets, first), shape)

    def terms(self, queries: str, keys: str, as_keys: Floats, as_queries: Floats, *, leading: bool) -> str:
        graph = self.graph
        by_query = graph("MatMul", queries, graph("Slice", as_keys[:, None], *self.needed, [3]))
        by_key = graph("FusedMatMul", graph("Slice", as_queries.mT[:, None], *self.needed, [2]), keys, transB=1)
        from_queries = graph("GatherElements", by_query, self.buckets, axis=3)
        return graph("Add", from_queries, graph("GatherElements", by_key, self.buckets, axis=2))


def position_table(checkpoint: Checkpoint) -> Floats:
    """Return the vector of each bucket of distances."""
    table = checkpoint["encoder.rel_embeddings.weight"]
    table = table - table.mean(axis=1, keepdims=True)
    table /= np.sqrt(table.var(axis=1, keepdims=True) + checkpoint.config.get("layer_norm_eps", 1e-7))
    return np.asarray(table * checkpoint["encoder.LayerNorm.weight"] + checkpoint["encoder.LayerNorm.bias"])


def distance_rows(checkpoint: Checkpoint, farthest: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the table's row for each distance from -farthest to farthest, and for its opposite."""
    buckets, size = (
        _buckets(np.arange(-farthest, farthest + 1), checkpoint),
        len(checkpoint["encoder.rel_embeddings.weight"]),
    )
    return np.clip(size // 2 + buckets, 0, size - 1), np.clip(size // 2 - buckets, 0, size - 1)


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
