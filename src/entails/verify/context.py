"""Read a sentence in its context: its headings, its lead-in, and the sentences that its pronouns point to."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from weakref import WeakKeyDictionary

from entails.index.passages import Passage
from entails.index.sentences import SentenceIndex
from entails.text.boxes import boxes_in_words
from entails.text.coreference import Resolution, resolve, reword
from entails.text.rows import narrow_row
from entails.text.words import stems

STRETCH = 200  # sentences that are resolved at once, after the stretch before and the document's opening
OPENING = 40
MOST_RESOLVED = 50_000  # sentences whose links are kept, since a server never drops its index
SHORT_LABEL = 80
LONGEST_LABEL = 200
LONGEST_LEAD_IN = 400

LEANS_BACK = re.compile(
    r"\W*(?:\S+ ){0,4}?(?:he|she|it|they|his|her|its|their|this|these|those|such|yes|no)\b|\W*that\b", re.IGNORECASE
)

Links = list[tuple[Resolution, int]]
"""Resolutions, each with the number of its antecedent's sentence."""

_links: WeakKeyDictionary[SentenceIndex, dict[int, Links]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A sentence as it is read for one claim."""

    number: int
    text: str
    """With its short names and acronyms in full, where the claim has them so."""
    needs: frozenset[int] = frozenset()
    """The other sentences that it must be read with."""
    links: tuple[tuple[Resolution, int], ...] = ()
    """The resolutions that supply words of the claim."""
    is_borrowed: bool = False
    """It has no word of the claim that the sentences which it needs do not have."""


def text_for(index: SentenceIndex, number: int, claim: str) -> str:
    """Return a sentence, or the cells of a wide row that a claim names."""
    sentence = index.passages[number].sentence
    return narrow_row(sentence.text, claim) if sentence.kind == "row" else sentence.text


def gloss(index: SentenceIndex, number: int, claim: str) -> str:
    """Return a sentence with all its context folded in. Guesses are included, so this is for ranking only."""
    passage = index.passages[number]
    text = reword(text_for(index, number, claim), [resolution for resolution, _ in _links_of(index, number)])
    return " ".join([*_labels(passage, None), passage.sentence.lead_in[-LONGEST_LEAD_IN // 2 :], text]).strip()


def read(index: SentenceIndex, number: int, claim: str) -> Excerpt:
    """A pronoun is never replaced, so a wrong guess cannot invent support. The judge sees what it points to."""
    text, words = text_for(index, number, claim), set(stems(claim))
    wanted = words.difference(stems(text))
    links = tuple(link for link in _links_of(index, number) if wanted.intersection(stems(link[0].antecedent.text)))
    needs = {source for resolution, source in links if resolution.mention.kind != "name"}
    if needs or (wanted and LEANS_BACK.match(text)):
        needs.update(index.around(number, 1, 0)[:-1])
    names = [resolution for resolution, _ in links if resolution.mention.kind == "name"]
    own = (words - wanted).difference(*(stems(index.passages[n].sentence.text) for n in needs))
    return Excerpt(number, reword(text, names), frozenset(needs), links, is_borrowed=bool(needs) and not own)


def is_label(index: SentenceIndex, number: int, claim: set[str]) -> bool:
    """Whether a sentence is a heading that only names a claim's subject. It is read with what stands under it."""
    sentence = index.passages[number].sentence
    return sentence.kind == "heading" and (own := set(stems(sentence.text))) <= claim and 2 * len(own) <= len(claim)


def with_needs(index: SentenceIndex, excerpts: Iterable[Excerpt]) -> dict[int, str]:
    """Return the text of each sentence, and of those that it needs, by number."""
    texts: dict[int, str] = {}
    for excerpt in excerpts:
        texts[excerpt.number] = excerpt.text
        texts |= {n: index.passages[n].sentence.text for n in sorted(excerpt.needs) if n not in texts}
    return texts


def premise(
    index: SentenceIndex, texts: Mapping[int, str], claim: set[str] | None, *, marked: bool = False, titled: bool = True
) -> str:
    """Join sentences in their documents' order. Each heading stands once.

    `marked` shows where a document ends, and where sentences are left out.
    """
    documents: list[str] = []
    for _, group in groupby(sorted(texts), lambda n: index.passages[n].document):
        numbers = list(group)
        wanted = claim and claim.difference(*(stems(texts[n]) for n in numbers))
        said: list[str] = []
        standing: list[str] = []
        for n in numbers:
            passage = index.passages[n] if titled else replace(index.passages[n], title="")
            context = [*_labels(passage, wanted), passage.sentence.lead_in[-LONGEST_LEAD_IN:]]
            if texts[n][:1].islower() and len(passage.sentence.lead_in) <= SHORT_LABEL and len(standing) > 2:
                standing.pop(-3)  # each item gets its lead-in, or a "not" in that would reach only the first
            said += ["•"] * (marked and bool(said) and n - 1 not in texts)
            said += [
                part
                for part in context
                if part and not any(old.rstrip(".:").endswith(part.rstrip(".:")) for old in standing)
            ]
            said.append(_closed(boxes_in_words(texts[n]), ":" if passage.sentence.kind == "heading" else "."))
            standing = [*context, said[-1], f"{passage.sentence.heading}. {said[-1]}"]
        documents.append(" ".join(said))
    return (" ¶ " if marked else " ").join(documents)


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
    if index.passages[number].sentence.kind == "row":
        return []
    known = _links.setdefault(index.whole, {})
    if number not in known:
        if len(known) > MOST_RESOLVED:
            known = _links[index.whole] = {}
        whole = index.documents[index.passages[number].document]
        first = (number - whole.start) // STRETCH * STRETCH
        stretch = whole[first : first + STRETCH]
        numbers = sorted({*whole[: min(OPENING, first)], *whole[max(0, first - OPENING) : first], *stretch})
        for n, resolutions in zip(numbers, resolve([index.passages[n].sentence.text for n in numbers]), strict=True):
            if n in stretch:
                known[n] = [(resolution, numbers[resolution.antecedent.sentence]) for resolution in resolutions]
    return known[number]
