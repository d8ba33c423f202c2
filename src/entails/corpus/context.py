"""Read a sentence in its context: its headings, its lead-in, and the sentences that its pronouns point to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from weakref import WeakKeyDictionary

from entails.index.passages import Passage
from entails.index.sentences import SentenceIndex
from entails.text.resolution import Resolution, resolve, reword
from entails.text.words import stems

STRETCH = 200  # sentences that are resolved at once, after the stretch before and the document's opening
OPENING = 40
SHORT_LABEL = 80
LONGEST_LABEL = 200
LONGEST_LEAD_IN = 400

LEANS_BACK = re.compile(
    r"\W*(?:\S+ ){0,4}?(?:he|she|it|they|his|her|its|their|this|these|those|such|yes|no)\b|\W*that\b", re.IGNORECASE
)
_DOUBT = r"(?:false|untrue|not true|wrong|incorrect|mistaken?|myth|hoax|rumou?rs?|baseless|unfounded|misconception)"
SETS_UP_DOUBT = re.compile(rf"\b{_DOUBT}\b", re.IGNORECASE)
TAKES_BACK = re.compile(
    r"\W*(?:in (?:fact|reality|truth)|actually|correction|update|not so|no\b)|"
    rf"(?=.*\b(?:that|this|it|these|those|the \w+)\b).*\b(?:{_DOUBT}|den(?:y|ie[sd])|retract\w+|debunk\w+|refut\w+|"
    r"disproved|withdr[ae]wn?|overturned|no evidence|not the case|not so|an error|never happened)\b",
    re.IGNORECASE,
)

Links = list[tuple[Resolution, int]]
"""Resolutions, each with the number of its antecedent's sentence."""

_links: WeakKeyDictionary[SentenceIndex, dict[int, Links]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Reading:
    """A sentence as it is read for one claim."""

    number: int
    text: str
    """With its short names and acronyms in full, where the claim has them so."""
    needs: frozenset[int]
    """The other sentences that it must be read with."""
    links: tuple[tuple[Resolution, int], ...]
    """The resolutions that supply words of the claim."""


def gloss(index: SentenceIndex, number: int) -> str:
    """Return a sentence with all its context folded in. Guesses are included, so this is for ranking only."""
    passage = index.passages[number]
    text = reword(passage.sentence.text, [resolution for resolution, _ in _links_of(index, number)])
    return " ".join([*_labels(passage, None), passage.sentence.lead_in[-LONGEST_LEAD_IN // 2 :], text]).strip()


def read(index: SentenceIndex, number: int, claim: set[str]) -> Reading:
    """Read a sentence for a claim with the stems `claim`.

    A pronoun is never replaced: the judge sees the sentence that it points to, so a wrong guess cannot invent support.
    """
    text = index.passages[number].sentence.text
    wanted = claim.difference(stems(text))
    links = tuple(link for link in _links_of(index, number) if wanted.intersection(stems(link[0].antecedent.text)))
    before, after = index.around(number, 1, 0)[:-1], index.around(number, 0, 1)[1:]
    needs = {source for resolution, source in links if resolution.mention.kind != "name"}
    leans = bool(needs) or bool(wanted and LEANS_BACK.match(text))
    needs.update(n for n in before if leans or SETS_UP_DOUBT.search(index.passages[n].sentence.text[-SHORT_LABEL:]))
    needs.update(n for n in after if TAKES_BACK.match(index.passages[n].sentence.text))
    names = [resolution for resolution, _ in links if resolution.mention.kind == "name"]
    return Reading(number, reword(text, names), frozenset(needs), links)


def premise(index: SentenceIndex, readings: Iterable[Reading], claim: set[str]) -> str:
    """Join sentences, and those that they need, in their documents' order. Each heading and lead-in stands once."""
    readings = list(readings)
    texts = {n: index.passages[n].sentence.text for reading in readings for n in reading.needs}
    texts |= {reading.number: reading.text for reading in readings}
    parts: list[str] = []
    for _, group in groupby(sorted(texts), lambda n: index.passages[n].document):
        numbers = list(group)
        wanted = claim.difference(*(stems(texts[n]) for n in numbers))
        said: list[str] = []
        for n in numbers:
            passage = index.passages[n]
            context = [*_labels(passage, wanted), passage.sentence.lead_in[-LONGEST_LEAD_IN:]]
            fresh = [part for part in context if part and not any(old.endswith(part) for old in said)]
            said += [*fresh, _closed(texts[n], ":" if passage.sentence.kind == "heading" else ".")]
        parts += said
    return " ".join(parts)


def _labels(passage: Passage, wanted: set[str] | None) -> list[str]:
    """The title and the headings. A long one is left out unless it holds one of the stems `wanted`."""
    labels = dict.fromkeys(filter(None, (passage.title[:LONGEST_LABEL], passage.sentence.heading[-LONGEST_LABEL:])))
    return [
        _closed(label, ":")
        for label in labels
        if len(label) <= SHORT_LABEL or wanted is None or wanted.intersection(stems(label))
    ]


def _closed(text: str, mark: str) -> str:
    return text + mark if text[-1:].isalnum() or text.endswith(("%", ")")) else text


def _links_of(index: SentenceIndex, number: int) -> Links:
    known = _links.setdefault(index.whole, {})
    if number not in known:
        whole = index.documents[index.passages[number].document]
        first = (number - whole.start) // STRETCH * STRETCH
        stretch = whole[first : first + STRETCH]
        numbers = sorted({*whole[: min(OPENING, first)], *whole[max(0, first - OPENING) : first], *stretch})
        for n, resolutions in zip(numbers, resolve([index.passages[n].sentence.text for n in numbers]), strict=True):
            if n in stretch:
                known[n] = [(resolution, numbers[resolution.antecedent.sentence]) for resolution in resolutions]
    return known[number]
