"""Sagan's eight features (Castillo, 2010, section 2.2), computed for many pairs at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from entails.judges.measures import cell_count
from entails.wordnet import MEASURES, Taxonomy
from entails.wordnet.ragged import Floats, Ints, bounds_of, cross
from entails.wordnet.taxonomy import Content, Meetings

WORD_MEASURES = ("res", "lin", "jcn", "pirro-seco", "wup", "path", "lch")
FEATURES = (*WORD_MEASURES, "semsim")
NO_SYNSET = -1
CELLS_AT_ONCE = 1 << 14


class Concept(NamedTuple):
    """A word, disambiguated."""

    word: str
    lemma: str
    synset: int
    """Its row in WordNet, or `NO_SYNSET`."""


Sides = tuple[Sequence[Concept], Sequence[Concept]]
"""The text and the hypothesis."""


class SaganFeatures:
    """Two nouns or two verbs score by their synsets. Other words score 1 if they share a lemma or a synset, else 0."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        pos = taxonomy.wordnet.arrays["pos"]
        # The appended 0, for no hierarchy, is where NO_SYNSET points.
        self._hierarchies = np.append((pos == b"n") + 2 * (pos == b"v"), 0).astype(np.int8)

    def rows(self, pairs: Sequence[Sides]) -> Floats:
        """Return a row of `FEATURES`, each from 0 to 1, for each pair. A side without words gives zeros."""
        rows = np.zeros((len(pairs), len(FEATURES)))
        for row, matrices in zip(rows, self.matrices(pairs), strict=True):
            _, text, hypothesis = matrices.shape
            if text and hypothesis:
                row[:] = [matrix[linear_sum_assignment(matrix, maximize=True)].sum() for matrix in matrices]
                row[:-1] /= max(text, hypothesis)
                row[-1] *= 2 / (text + hypothesis)
        return rows

    def alignment(self, pair: Sides) -> list[tuple[Concept, Concept, float]]:
        """Return the words that SemSim matches, in the hypothesis's order, with their similarity."""
        matrix = next(self.matrices([pair]))[-1]
        matched = zip(*linear_sum_assignment(matrix.T, maximize=True), strict=True)
        return [(pair[0][t], pair[1][h], float(matrix[t, h])) for h, t in matched if matrix[t, h] > 0]

    def matrices(self, pairs: Sequence[Sides]) -> Iterator[Floats]:
        """Yield each pair's similarities, by feature, word of the text and word of the hypothesis."""
        sides = list(chain.from_iterable(pairs))
        lemma_numbers: dict[str, int] = {}
        lemmas = np.array([lemma_numbers.setdefault(c.lemma, len(lemma_numbers)) for side in sides for c in side])
        synsets = np.array([concept.synset for side in sides for concept in side], np.intp)
        words, cells = bounds_of(map(len, sides)), bounds_of(cell_count(*pair) for pair in pairs)
        firsts = np.unique(cells[:-1] // CELLS_AT_ONCE, return_index=True)[1].tolist()
        for first, last in pairwise([*firsts, len(pairs)]):
            _, t, h = cross(words, 2 * np.arange(first, last), 2 * np.arange(first, last) + 1)
            scores = self._scores(synsets[t], synsets[h], lemmas[t] == lemmas[h])
            for n in range(first, last):
                own = scores[:, cells[n] - cells[first] : cells[n + 1] - cells[first]]
                yield own.reshape(len(FEATURES), *map(len, pairs[n]))

    def _scores(self, a: Ints, b: Ints, same_lemma: np.typing.NDArray[np.bool_]) -> Floats:
        scores = np.tile((same_lemma | ((a == b) & (a != NO_SYNSET))).astype(np.float64), (len(FEATURES), 1))
        related = np.flatnonzero((self._hierarchies[a] == self._hierarchies[b]) & (self._hierarchies[a] > 0))
        meetings = Meetings(self.taxonomy, a[related], b[related])
        scores[:, related] = [*(MEASURES[name](meetings, True) for name in WORD_MEASURES), self._semsim(meetings)]
        return scores

    def _semsim(self, pairs: Meetings) -> Floats:
        """2·Depth(LCS) / (Depth(s) + Depth(t)). A synset with two parents can lie above its subsumer, hence the cap."""
        depths = self._depths.of_synsets
        return np.minimum(2 * pairs.shared(self._depths) / (depths[pairs.a] + depths[pairs.b]), 1)

    @cached_property
    def _depths(self) -> Content:
        """The nodes on each synset's shortest path from a root, in the place of information content."""
        wordnet = self.taxonomy.wordnet
        depths = np.full(len(wordnet) + 1, np.inf)
        np.minimum.at(depths, wordnet.arrays["node_synsets"], wordnet.arrays["node_depths"].astype(np.float64))
        return Content(wordnet, depths[:-1])
