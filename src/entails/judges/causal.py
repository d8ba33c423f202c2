"""The non-symmetric causal measure of Ríos Gaona (2010, table 4.2), with its two decisions."""

from collections.abc import Iterator
from typing import NamedTuple

from entails.counts.causes import CauseDatabase, open_causes
from entails.judges.fitted import Fitted
from entails.judges.measures import Measurement, TextJudge, listing
from entails.options import Options
from entails.text.words import spellings, stems


class Link(NamedTuple):
    """A word of the cause, and the word of the effect that it explains best."""

    cause: str
    effect: str
    together: int
    effects: int


def causal_links(database: CauseDatabase, cause: str, effect: str) -> list[Link]:
    """For each word t of `cause`, find the word h of `effect` with the highest ce(t, h) / e(h), if that is above 0."""
    effects = {h: pairs for h in stems(effect) if (pairs := database.pair_ids(h, "effect"))}
    links = []
    for t in dict.fromkeys(stems(cause)):
        causing = database.pair_ids(t, "cause")
        found = [Link(t, h, shared, len(pairs)) for h, pairs in effects.items() if (shared := len(causing & pairs))]
        if found:
            links.append(max(found, key=_ratio))
    return links


def strength(links: list[Link]) -> float:
    """Return the measure: the sum of the links' ratios, from 0 to the number of words in the cause."""
    return float(sum(map(_ratio, links)))


class CausalThresholdJudge(TextJudge):
    """Entailment decision 2: non-symmetric(T, H) is above a threshold."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        super().__init__(options, fitted)
        self.database = open_causes(options.get("causes"))

    def measure(self, text: str, hypothesis: str) -> Measurement:
        links = causal_links(self.database, text, hypothesis)
        return Measurement({"causal": strength(links)}, _working(text, hypothesis, links))


class CausalJudge(CausalThresholdJudge):
    """Entailment decision 1: non-symmetric(T, H) is above non-symmetric(H, T)."""

    published_threshold = 0.0

    def measure(self, text: str, hypothesis: str) -> Measurement:
        there, back = causal_links(self.database, text, hypothesis), causal_links(self.database, hypothesis, text)
        forward, backward = strength(there), strength(back)
        scores = {"difference": round(forward - backward, 12), "forward": forward, "backward": backward}
        return Measurement(scores, _working(text, hypothesis, there, back))


def _ratio(link: Link) -> float:
    return link.together / link.effects


def _working(text: str, hypothesis: str, *directions: list[Link]) -> Iterator[str]:
    words = spellings(f"{text} {hypothesis}")
    for title, links in zip(("The text as cause", "The hypothesis as cause"), directions, strict=False):
        strongest = sorted(links, key=_ratio, reverse=True)
        yield listing(title, (f"{words[t]} → {words[h]} {together}/{effects}" for t, h, together, effects in strongest))
