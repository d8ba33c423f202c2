"""Directional text similarity from WordNet and inverse document frequency (Corley and Mihalcea, 2005)."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from entails.counts import load_counts
from entails.judges.fitted import Fitted
from entails.judges.measures import MeasureJudge, Measurement, cell_count, listing
from entails.judges.parses import Parse, Word, content_words, parse_pairs
from entails.options import Options
from entails.wordnet import load_comparer
from entails.wordnet.ragged import Floats

_HIERARCHIES = {"NOUN": "n", "VERB": "v"}


def word_similarities(text: Sequence[Word], hypothesis: Sequence[Word]) -> Floats:
    """Return 1 for one lemma; for two common nouns or two verbs, Lin's measure of their closest senses; else 0."""
    cell_count(text, hypothesis)
    matrix = np.array([[t.lemma == h.lemma for h in hypothesis] for t in text], np.float64)
    for tag, pos in _HIERARCHIES.items():
        rows, columns = (
            [n for n, w in enumerate(side) if w.tag == tag and w.lemma.isalpha()] for side in (text, hypothesis)
        )
        if rows and columns:
            lemmas = [text[n].lemma for n in rows], [hypothesis[n].lemma for n in columns]
            cells = np.ix_(rows, columns)
            matrix[cells] = np.fmax(matrix[cells], load_comparer(pos=pos).matrices(*lemmas, measures=["lin"])["lin"])
    return matrix


class CorleyJudge(MeasureJudge[list[Parse]]):
    """Σ maxSim(w) · idf(w) / Σ idf(w) over the words of the hypothesis, from 0 to 1; `of_text` is over the text's."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        super().__init__(options, fitted)
        self._count = lru_cache(1 << 16)(load_counts(options.get("counts") or "local").count)

    prepare = staticmethod(parse_pairs)

    def measure(self, text: Sequence[Parse], hypothesis: Sequence[Parse]) -> Measurement:
        t, h = (
            list({(word.lemma, word.tag): word for word in content_words(side)}.values()) for side in (text, hypothesis)
        )
        if not t or not h:
            return Measurement({"corley": 0.0, "of_text": 0.0})
        matrix = word_similarities(t, h)
        scores = {"corley": self._weighted(h, matrix.max(axis=0)), "of_text": self._weighted(t, matrix.max(axis=1))}
        return Measurement(scores, self._working(t, h, matrix))

    def _idf(self, word: Word) -> float:
        return math.log(max((self._count(()) + 1) / (self._count((word.text.lower(),)) + 1), 1))

    def _weighted(self, words: Sequence[Word], similarities: Floats) -> float:
        weights = np.array([self._idf(word) for word in words])
        return float(similarities @ weights / weights.sum()) if weights.any() else 0.0

    def _working(self, text: Sequence[Word], hypothesis: Sequence[Word], matrix: Floats) -> Iterator[str]:
        matches = (
            f"{text[column.argmax()].text if column.any() else 'nothing'} ~ {word.text} {column.max():.2f}"
            f" (idf {self._idf(word):.1f})"
            for word, column in zip(hypothesis, matrix.T, strict=True)
        )
        yield listing("Closest", matches)
