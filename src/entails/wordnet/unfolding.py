"""Unfold the is-a graph into a tree, in which a lowest common ancestor takes constant time.

A synset gets one node for each of its paths to the top. Nodes are numbered in preorder. Node 0 joins the parts of
speech and stands for "no common ancestor". Under it are the noun root, a fake root over the verbs' many tops, and
every adjective and adverb.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entails.wordnet.ragged import Ints, bounds_of

NO_SYNSET = -1


def unfold(parents: Sequence[Sequence[int]], pos: Sequence[str], names: NDArray[np.bytes_]) -> dict[str, NDArray[Any]]:
    """Return the arrays that `Taxonomy` reads. `parents` holds each synset's hypernyms."""
    synsets, above, depths = _walk(parents, pos)
    real = np.flatnonzero(synsets != NO_SYNSET)
    ancestors = {(synsets[node], ancestor) for node in real.tolist() for ancestor in _lineage(node, synsets, above)}
    lineage = np.array(sorted(ancestors), np.int32)
    return {
        "node_synsets": synsets,
        "node_depths": depths,
        "node_bounds": bounds_of(np.bincount(synsets[real], minlength=len(parents))),
        "synset_nodes": real[np.argsort(synsets[real], kind="stable")],
        "least_parents": _range_minima(above),
        "ancestor_bounds": bounds_of(np.bincount(lineage[:, 0], minlength=len(parents))),
        "ancestors": lineage[:, 1].copy(),
        **_wu_palmer_subsumers(synsets, above, depths, names),
    }


def _walk(parents: Sequence[Sequence[int]], pos: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """Return each node's synset, parent and depth. A top synset has depth 1, so the fake root has 0."""
    children: list[list[int]] = [[] for _ in parents]
    for synset, hypernyms in enumerate(parents):
        for hypernym in dict.fromkeys(hypernyms):
            children[hypernym].append(synset)
    nodes = [(NO_SYNSET, 0, 0)]
    seen: set[int] = set()

    def visit(synset: int, parent: int, path: tuple[int, ...]) -> None:
        node = len(nodes)
        nodes.append((synset, parent, len(path) + 1))
        seen.add(synset)
        for child in children[synset]:
            if child not in path:
                visit(child, node, (*path, synset))

    for part in dict.fromkeys(pos):
        root = 0
        if part == "v":
            root = len(nodes)
            nodes.append((NO_SYNSET, 0, 0))
        # Tops come first. What they do not reach hangs from a cycle, which Princeton's verbs have.
        for synset in sorted((n for n, its in enumerate(pos) if its == part), key=lambda n: bool(parents[n])):
            if synset not in seen and (not parents[synset] or _on_cycle(synset, parents)):
                visit(synset, root, ())
    synsets, above, depths = np.array(nodes).T.copy()
    return synsets, above, depths


def _on_cycle(synset: int, parents: Sequence[Sequence[int]]) -> bool:
    reached, edge = set[int](), set(parents[synset])
    while edge:
        reached |= edge
        edge = {parent for item in edge for parent in parents[item]} - reached
    return synset in reached


def _lineage(node: int, synsets: Ints, above: Ints) -> list[int]:
    found = []
    while (synset := synsets.item(node)) != NO_SYNSET:
        found.append(synset)
        node = above.item(node)
    return found


def _range_minima(values: Ints) -> NDArray[np.int32]:
    """Row k holds the least of each run of 2**k values (a sparse table)."""
    rows = [values.astype(np.int32)]
    while (step := 1 << (len(rows) - 1)) * 2 <= len(values):
        rows.append(np.concatenate((np.minimum(rows[-1][:-step], rows[-1][step:]), rows[-1][-step:])))
    return np.array(rows)


def _wu_palmer_subsumers(synsets: Ints, above: Ints, depths: Ints, names: NDArray[np.bytes_]) -> dict[str, Ints]:
    """For each node, the ancestor that Wu-Palmer measures from, and a rank by which to choose among several.

    As in NLTK, it is the one whose shortest path to the top is longest, then the first by name, and its depth is that
    of its longest path. Index -1 of the tables by synset serves the nodes that have no synset.
    """
    shortest, longest = np.full(len(names) + 1, depths.max()), np.ones(len(names) + 1, np.intp)
    np.minimum.at(shortest, synsets, depths)
    np.maximum.at(longest, synsets, depths)
    by_name = np.append(np.argsort(np.argsort(names)), 0)
    ranks = (shortest * (len(names) + 1) + len(names) - by_name)[synsets]
    chosen = np.arange(len(synsets))
    for depth in range(2, depths.max() + 1):
        level = np.flatnonzero(depths == depth)
        inherited = chosen[above[level]]
        chosen[level] = np.where(ranks[inherited] > ranks[level], inherited, level)
    return {"wup_ranks": ranks[chosen], "wup_levels": depths[chosen], "wup_depths": longest[synsets[chosen]]}
