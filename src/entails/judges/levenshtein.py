"""A directional edit distance over words."""

from rapidfuzz.distance import Levenshtein

from entails.judges.measures import Measurement, TextJudge
from entails.text.words import stems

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
