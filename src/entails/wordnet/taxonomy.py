"""Where pairs of synsets meet in the is-a hierarchy, for many pairs at once."""

from functools import cached_property

import numpy as np

from entails.wordnet.information import information_content, intrinsic
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Floats, Ints, cross

_LEVELS = 256  # more than any path's length, so that a depth or a length fits below a rank in one integer


class Content:
    """Information content, by synset and by node of the unfolded tree."""

    def __init__(self, wordnet: WordNet, values: Floats) -> None:
        self.of_synsets = values
        self.greatest = float(values[np.isfinite(values)].max()) or 1.0
        # The appended 0 is the fake root's. A subsumer that was never seen counts as the rarest that was.
        self.of_nodes = np.append(np.minimum(values, self.greatest), 0.0)[wordnet.arrays["node_synsets"]]


class Taxonomy:
    """A WordNet with a source of information content."""

    def __init__(self, wordnet: WordNet, ic: str = "counts") -> None:
        self.wordnet = wordnet
        self.content = Content(wordnet, information_content(wordnet, ic))

    @cached_property
    def intrinsic(self) -> Content:
        return Content(self.wordnet, intrinsic(self.wordnet))

    @cached_property
    def heights(self) -> Ints:
        """For each synset, the links on the longest path of its hierarchy. Adjectives and adverbs take the nouns'."""
        arrays = self.wordnet.arrays
        verbs = arrays["pos"] == b"v"
        of_verbs = verbs[arrays["node_synsets"]]
        depths = arrays["node_depths"]
        return np.where(verbs, depths[of_verbs].max(initial=1), max(1, depths[~of_verbs].max() - 1))


class Meetings:
    """The common ancestors of synsets `a[n]` and `b[n]`: one for each pair of their paths to the top."""

    def __init__(self, taxonomy: Taxonomy, a: Ints, b: Ints) -> None:
        self.taxonomy, self.a, self.b = taxonomy, a, b
        self.same = a == b
        arrays = self._arrays = taxonomy.wordnet.arrays
        self._pairs, left, right = cross(arrays["node_bounds"], a, b)
        self._left, self._right = arrays["synset_nodes"][left], arrays["synset_nodes"][right]
        self._nodes = self._lowest_common_nodes()
        self.connected = self._greatest(self._nodes) > 0

    @cached_property
    def links(self) -> Ints:
        """The links on the shortest path through a common ancestor."""
        return -self._greatest(2 * self._arrays["node_depths"][self._nodes] - self._depths)

    @cached_property
    def subsumer_content(self) -> Floats:
        """The information content of the most informative common ancestor."""
        return self.shared(self.taxonomy.content)

    @cached_property
    def summed_content(self) -> Floats:
        """IC(a) + IC(b)."""
        values = self.taxonomy.content.of_synsets
        return values[self.a] + values[self.b]

    def shared(self, content: Content) -> Floats:
        """Return the greatest content of a common ancestor."""
        best = np.zeros(len(self.a))
        np.maximum.at(best, self._pairs, content.of_nodes[self._nodes])
        return best

    def wu_palmer_subsumer(self) -> tuple[Ints, Ints]:
        """Return the depth in nodes of the subsumer, and the links to it from both synsets together."""
        ranks, levels, depths = (self._arrays[f"wup_{name}"][self._nodes] for name in ("ranks", "levels", "depths"))
        table = self._arrays["wup_links"]
        links = table.take(self._left * table.shape[1] + levels) + table.take(self._right * table.shape[1] + levels)
        best = self._greatest((ranks * _LEVELS + depths) * _LEVELS + (_LEVELS - 1 - links))
        return best // _LEVELS % _LEVELS, _LEVELS - 1 - best % _LEVELS

    @cached_property
    def _depths(self) -> Ints:
        depths: Ints = self._arrays["node_depths"]
        return depths[self._left] + depths[self._right]

    def _greatest(self, values: Ints) -> Ints:
        best = np.full(len(self.a), np.iinfo(np.intp).min)
        np.maximum.at(best, self._pairs, values)
        return best

    def _lowest_common_nodes(self) -> Ints:
        """In preorder, the lowest common ancestor of u < v is the least parent of the nodes in (u, v]."""
        table = self._arrays["least_parents"]
        first, last = np.minimum(self._left, self._right), np.maximum(self._left, self._right)
        span = np.maximum(last - first, 1)
        power = np.frexp(span)[1].astype(np.intp) - 1
        end = power * table.shape[1] + last + 1
        least = np.minimum(table.take(end - span), table.take(end - (1 << power)))
        return np.where(first == last, first, least)
