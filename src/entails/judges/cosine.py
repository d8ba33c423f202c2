"""The symmetric baseline: the cosine of two bags of words."""

import math
from collections import Counter
from collections.abc import Iterator

from entails.counts.spellings import spellings
from entails.judges.measures import Measurement, TextJudge, listing
from entails.text.words import stems


class CosineJudge(TextJudge):
    """t·h / (|t| |h|) over counts of stems, from 0 to 1; 0 if a side has only stop words."""

    def measure(self, text: str, hypothesis: str) -> Measurement:
        t, h = Counter(stems(text)), Counter(stems(hypothesis))
        product = sum(t[stem] * count for stem, count in h.items())
        cosine = product / (math.hypot(*t.values()) * math.hypot(*h.values())) if product else 0.0
        return Measurement({"cosine": cosine}, _working(t, hypothesis))


def _working(text: Counter[str], hypothesis: str) -> Iterator[str]:
    words = spellings(hypothesis)
    yield listing("In both", (word for stem, word in words.items() if stem in text))
    yield listing("Only in the hypothesis", (word for stem, word in words.items() if stem not in text))
