"""Lexical entailment from hit counts (Glickman, Dagan and Koppel, 2005)."""

import math
from collections.abc import Iterator
from functools import lru_cache

from entails.counts import load_counts
from entails.counts.spellings import spellings
from entails.judges.fitted import Fitted
from entails.judges.measures import Measurement, TextJudge, listing
from entails.options import Options


class GlickmanJudge(TextJudge):
    """log₁₀ P(H | T), at most 0, where P(H | T) = Π over u in H of the max over v in T of n(u, v) / n(v).

    A word that the text has counts 1. No word counts less than its prior, (n(u) + 1) / (N + 1).
    """

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        super().__init__(options, fitted)
        self._count = lru_cache(1 << 18)(load_counts(options.get("counts") or "local").count)

    def measure(self, text: str, hypothesis: str) -> Measurement:
        known = spellings(text)
        givens = [word.lower() for word in known.values()]
        new = [word.lower() for stem, word in spellings(hypothesis).items() if stem not in known]
        best = {word: self._likeliest(word, givens) for word in new}
        score = float(sum(math.log10(probability) for probability, _ in best.values()))
        return Measurement({"glickman": score}, _working(best))

    def _likeliest(self, word: str, givens: list[str]) -> tuple[float, str]:
        hits = self._count((word,))
        options = [((hits + 1) / (self._count(()) + 1), "")]
        if hits:
            options += [(self._count((word, given)) / n, given) for given in givens if (n := self._count((given,)))]
        probability, given = max(options)
        return min(probability, 1.0), given  # a service's counts are estimates, and need not agree


def _working(best: dict[str, tuple[float, str]]) -> Iterator[str]:
    terms = (f"P({word}{f' | {given}' if given else ''}) = {p:.3g}" for word, (p, given) in best.items())
    yield listing("Not in the text", terms)
