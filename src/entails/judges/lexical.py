"""The judges that measure the words of a pair without parsing it."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from entails.counts import load_counts
from entails.judges.fitted import Fitted
from entails.judges.measures import Measurement, TextJudge, listing
from entails.options import Options
from entails.text.words import spellings, stems


class CosineJudge(TextJudge):
    """The symmetric baseline: t·h / (|t| |h|) over counts of stems, from 0 to 1; 0 if a side has only stop words."""

    def measure(self, text: str, hypothesis: str) -> Measurement:
        t, h = Counter(stems(text)), Counter(stems(hypothesis))
        product = sum(t[stem] * count for stem, count in h.items())
        cosine = product / (math.hypot(*t.values()) * math.hypot(*h.values())) if product else 0.0
        return Measurement({"cosine": cosine}, _overlap(t, hypothesis))


def _overlap(text: Counter[str], hypothesis: str) -> Iterator[str]:
    words = spellings(hypothesis)
    yield listing("In both", (word for stem, word in words.items() if stem in text))
    yield listing("Only in the hypothesis", (word for stem, word in words.items() if stem not in text))


class BleuJudge(TextJudge):
    """Sentence BLEU, from 0 to 1, of the hypothesis with the text as its reference (Pérez and Alfonseca, 2005)."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        from sacrebleu.metrics.bleu import BLEU  # slow to import

        super().__init__(options, fitted)
        self._bleu = BLEU(lowercase=True, effective_order=True)

    def measure(self, text: str, hypothesis: str) -> Measurement:
        found = self._bleu.sentence_score(hypothesis, [text])
        shares = (f"{n + 1}-grams {found.counts[n]} of {total}" for n, total in enumerate(found.totals) if total)
        working = [listing("Found in the text", shares), f"Brevity penalty: {found.bp:.3g}."]
        return Measurement({"bleu": found.score / 100}, working)


INSERT, DELETE, SUBSTITUTE = 3, 1, 3
"""A new word adds information, and costs more than dropping one."""


def edit_distance(source: list[str], target: list[str]) -> int:
    """Return the cost of the cheapest edits that turn `source` into `target`."""
    return Levenshtein.distance(source, target, weights=(INSERT, DELETE, SUBSTITUTE))


class LevenshteinJudge(TextJudge):
    """ed(T,H) / (ed(T,H) + ed(H,T)), which is under a half when ed(T,H) < ed(H,T); 0 if no edit is needed."""

    lower_entails = True
    published_threshold = 0.5

    def measure(self, text: str, hypothesis: str) -> Measurement:
        t, h = stems(text), stems(hypothesis)
        forward, backward = edit_distance(t, h), edit_distance(h, t)
        share = forward / (forward + backward) if forward else 0.0
        working = f"Turning the text into the hypothesis costs {forward}, and the reverse {backward}."
        return Measurement({"levenshtein": share, "forward": float(forward), "backward": float(backward)}, [working])


class GlickmanJudge(TextJudge):
    """log₁₀ P(H | T), at most 0, where P(H | T) = Π over u in H of the max over v in T of n(u, v) / n(v).

    The n are hit counts (Glickman, Dagan and Koppel, 2005). A word that the text has counts 1. No word counts less
    than its prior, (n(u) + 1) / (N + 1).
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
        return Measurement({"glickman": score}, _terms(best))

    def _likeliest(self, word: str, givens: list[str]) -> tuple[float, str]:
        hits = self._count((word,))
        options = [((hits + 1) / (self._count(()) + 1), "")]
        if hits:
            options += [(self._count((word, given)) / n, given) for given in givens if (n := self._count((given,)))]
        probability, given = max(options)
        return min(probability, 1.0), given  # a service's counts are estimates, and need not agree


def _terms(best: dict[str, tuple[float, str]]) -> Iterator[str]:
    terms = (f"P({word}{f' | {given}' if given else ''}) = {p:.3g}" for word, (p, given) in best.items())
    yield listing("Not in the text", terms)
