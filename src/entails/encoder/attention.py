"""Self-attention as a graph, with DeBERTa's relative positions.

It is the one step that needs the rows laid out by sequence. Each gather here transposes and pads in a single pass.
"""

import math

import numpy as np
from numpy.typing import NDArray

from entails.encoder.checkpoint import Checkpoint, Floats
from entails.encoder.graph import Graph
from entails.encoder.products import Linear
from entails.encoder.runtime import padded

END = 2**62
# A first token that goes on alone does so twice. That avoids the one-row kernel, which rounds differently, so a pair
# scores the same alone as in a batch.
TWICE = [0, 0]


class Attention:
    """`places` gives the row of each sequence's tokens, and -1 for its padding. Tensors are by head, then sequence."""

    def __init__(self, graph: Graph, checkpoint: Checkpoint) -> None:
        self.graph = graph
        self.heads: int = checkpoint.config["num_attention_heads"]
        self.depth: int = checkpoint.config["hidden_size"] // self.heads
        places = graph.input("places", np.int64, "batch", "length")
        length = graph("Shape", places, start=1)
        self.relative = RelativePositions(graph, checkpoint, length) if checkpoint.architecture.relative else None
        self.scale = 1 / math.sqrt(self.depth * (3 if self.relative else 1))

        is_token = graph("GreaterOrEqual", places, [0])
        self.mask = graph("Unsqueeze", graph("Where", is_token, *np.array([[0], [-np.inf]], np.float32)), [1])
        first_slices = graph("Mul", places, [3 * self.heads])
        parts = np.arange(3 * self.heads).reshape(3, self.heads, 1, 1)
        self.parts = [graph("Add", first_slices, heads) for heads in parts]
        self.leading = graph("Reshape", graph("Gather", places, TWICE, axis=1), [-1])
        slots = graph("Transpose", graph("NonZero", graph("Reshape", is_token, [-1])))
        self.back = graph("Add", slots, graph("Mul", graph("Size", places), np.arange(self.heads)))

    def __call__(self, projected: str, query: Linear, key: Linear, *, leading: bool) -> str:
        """Take each row's queries, keys and values, and return its context; with `leading`, only for first tokens."""
        graph = self.graph
        slices = graph("Reshape", projected, [-1, self.depth])
        queries, keys, values = (graph("Gather", slices, part) for part in self.parts)
        queries = graph("Gather", queries, TWICE, axis=2) if leading else queries
        scores = graph("FusedMatMul", queries, keys, transB=1)
        if self.relative:
            terms = self.relative.of_first if leading else self.relative.of_all
            scores = graph("Add", scores, terms(queries, keys, query, key))
        context = graph("MatMul", graph("Softmax", graph("Add", scores, self.mask), axis=-1), values)
        if leading:
            by_row = graph("Transpose", context, perm=[1, 2, 0, 3])
        else:
            by_row = graph("Gather", graph("Reshape", context, [-1, self.depth]), self.back)
        return graph("Reshape", by_row, [-1, self.heads * self.depth])

    def once_each(self, leading: str) -> str:
        """Return one row for each sequence."""
        return self.graph("Slice", leading, [0], [END], [0], [len(TWICE)])


class RelativePositions:
    """DeBERTa's two position terms: each query against the distance to each key, and each key likewise.

    The distances' projections are computed here, once. At run time each token is multiplied with the distances from
    -L to L, and the result is sheared so that column j of row i is distance j - i.
    """

    def __init__(self, graph: Graph, checkpoint: Checkpoint, length: str) -> None:
        self.graph = graph
        self.heads: int = checkpoint.config["num_attention_heads"]
        self.depth: int = checkpoint.config["hidden_size"] // self.heads
        table = checkpoint["encoder.rel_embeddings.weight"]
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + checkpoint.config.get("layer_norm_eps", 1e-7))
        self.table = table * checkpoint["encoder.LayerNorm.weight"] + checkpoint["encoder.LayerNorm.bias"]
        self.zero = padded(checkpoint.window)
        buckets = _buckets(np.arange(-self.zero, self.zero + 1), checkpoint)
        self.ahead, self.behind = (np.clip(len(table) // 2 + b, 0, len(table) - 1) for b in (buckets, -buckets))
        self.length = length
        self.needed = graph("Sub", [self.zero], length), graph("Add", [self.zero + 1], length)
        self.folded = graph("Concat", [self.heads, -1], graph("Sub", *reversed(self.needed)), length, axis=0)

    def of_all(self, queries: str, keys: str, query: Linear, key: Linear) -> str:
        from_queries = self._sheared(queries, self._project(key, self.behind))
        from_keys = self._sheared(keys, self._project(query, self.ahead))
        return self.graph("Add", from_queries, self.graph("Transpose", from_keys, perm=[0, 1, 3, 2]))

    def of_first(self, queries: str, keys: str, query: Linear, key: Linear) -> str:
        """Key j lies j after the first token, so there is nothing to shear."""
        graph = self.graph
        to_keys = graph("Slice", self._project(key, self.behind[self.zero :])[:, None], [0], self.length, [3])
        to_first = self._project(query, self.ahead[self.zero :: -1]).transpose(0, 2, 1)[:, None]
        from_keys = graph("ReduceSum", graph("Mul", keys, graph("Slice", to_first, [0], self.length, [2])), [3])
        return graph("Add", graph("MatMul", queries, to_keys), graph("Reshape", from_keys, [0, 0, 1, -1]))

    def _project(self, projection: Linear, distances: NDArray[np.int64]) -> Floats:
        projected: Floats = (self.table @ projection[0] + projection[1])[distances]
        return projected.T.reshape(self.heads, self.depth, len(distances))

    def _sheared(self, tokens: str, distances: Floats) -> str:
        graph = self.graph
        by_head = graph("Reshape", tokens, [self.heads, -1, self.depth])
        product = graph("MatMul", by_head, graph("Slice", distances, *self.needed, [2]))
        # Cut L rows of 2L + 1 into 2L + 1 rows of L, and row 2i + 1 starts at token i's distance -i.
        return graph("Slice", graph("Reshape", product, self.folded), [1], [END], [2], [2])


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
