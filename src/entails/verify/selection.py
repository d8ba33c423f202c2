"""Choose the passages that are read together: for a claim from its ranked candidates, and for an answer by words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from entails.index.sentences import SentenceIndex
from entails.statements import Window
from entails.text.words import stems
from entails.text.working import Working
from entails.verify.context import Excerpt, read, text_for, with_needs
from entails.verify.exact import worked_out
from entails.verify.retrieval import by_words

MOST_CHARACTERS = 1300
MOST_FOR_ANSWER = 3000
PER_CHARACTER = 2  # of an answer, the further characters of the sources that are read
HITS = 8
MOST_ADDED = 3
FROM_ANYWHERE = 2  # leaders that are taken whatever their document


@dataclass(frozen=True, slots=True)
class Page:
    """What the reader is shown in one pass."""

    window: Window
    index: SentenceIndex
    passages: Mapping[int, str]
    """The text of each by its number, the most needed first."""
    workings: Mapping[str, Sequence[Working]]
    """The arithmetic for each claim."""


def choose_together(index: SentenceIndex, ranked: Sequence[int], leaders: int, text: str) -> list[Excerpt]:
    """Take the first `leaders` of the ranked sentences, then those that supply most of the claim's missing words.

    Strays stay out: from a further document, a later leader must supply a missing word, and any other sentence must
    also share two words with the claim.
    """
    claim = set(stems(text))
    chosen: list[Excerpt] = []
    texts: dict[int, str] = {}

    def take(number: int) -> None:
        excerpt = read(index, number, text)
        more = (
            texts | {n: _with_lead_in(index, n) for n in excerpt.needs} | {number: _with_lead_in(index, number, text)}
        )
        if not chosen or sum(map(len, more.values())) <= MOST_CHARACTERS:
            chosen.append(excerpt)
            texts.update(more)

    def gaps() -> tuple[set[str], set[str]]:
        return claim.difference(*map(stems, texts.values())), {index.passages[number].document for number in texts}

    shared = {number: claim.intersection(stems(index.passages[number].sentence.text)) for number in ranked}
    for place, number in enumerate(ranked[:leaders]):
        words, (missing, documents) = shared.pop(number), gaps()
        if place < FROM_ANYWHERE or words & missing or index.passages[number].document in documents:
            take(number)
    for _ in range(MOST_ADDED):
        missing, documents = gaps()
        useful = [
            number
            for number, words in shared.items()
            if words & missing and (len(words) > 1 or index.passages[number].document in documents)
        ]
        if not useful:
            break
        best = max(useful, key=lambda number: len(shared[number] & missing))
        del shared[best]
        take(best)
    return chosen


def in_context(
    index: SentenceIndex, chosen: Sequence[Excerpt], claim: str, *, opening_only: bool = False
) -> dict[int, str]:
    """Add the best sentence's neighbours, which may take it back, and the documents' openings, which say whose.

    Short sources are taken whole.
    """
    texts, further = with_needs(index, chosen), list(_surroundings(index, chosen[0].number))
    further = further[-1:] if opening_only else [*(_whole(index, MOST_CHARACTERS) or further)]
    further += [_opening(index, excerpt.number) for excerpt in chosen if not index.passages[excerpt.number].title]
    return texts | {number: text_for(index, number, claim) for number in further if number not in texts}


def for_window(index: SentenceIndex, window: Window) -> Page:
    """Take all of short sources. Otherwise each sentence of the window in turn adds the next passage that it wants."""
    room = min(MOST_FOR_ANSWER, MOST_CHARACTERS + PER_CHARACTER * sum(len(piece) for _, piece in window.pieces))
    hits, said = {claim: by_words(index, claim, HITS) for claim in window.claims}, " ".join(window.claims)
    turns = chain.from_iterable(zip_longest(*(_wanted(index, *found) for found in hits.items())))
    texts: dict[int, str] = {}
    for number in _whole(index, room) or turns:
        if number is not None and number not in texts:
            text = text_for(index, number, said)
            if len(text) <= room or not texts:
                texts[number], room = text, room - len(text)
    return Page(window, index, texts, {claim: worked_out(index, claim, best) for claim, best in hits.items()})


def covering(index: SentenceIndex, numbers: Sequence[int], claim: set[str]) -> Iterator[tuple[int, set[str]]]:
    """Yield the sentence that supplies most of the claim's stems, with those stems, and so on for what is missing."""
    shared = {number: claim.intersection(stems(_with_lead_in(index, number))) for number in numbers}
    missing = set(claim)
    while shared and (supplied := shared[best := max(shared, key=lambda n: len(shared[n] & missing))] & missing):
        missing -= supplied
        yield best, supplied


def _wanted(index: SentenceIndex, claim: str, hits: list[int]) -> Iterator[int]:
    cover = [number for number, _ in covering(index, hits, set(stems(claim)))]
    around = list(_surroundings(index, hits[0])) if hits else []
    for number in dict.fromkeys([*hits[:1], *cover[:MOST_ADDED], *hits[1:2], *around, *hits]):
        yield number
        if len(index.documents) > 1 and not index.passages[number].title:
            yield _opening(index, number)


def _surroundings(index: SentenceIndex, number: int) -> Iterator[int]:
    yield from reversed(index.around(number, 1, 1))
    yield _opening(index, number)


def _opening(index: SentenceIndex, number: int) -> int:
    """A document's first sentence says what it is about."""
    return index.documents[index.passages[number].document].start


def _whole(index: SentenceIndex, room: int) -> range:
    """Return the numbers of all the sentences if they fit, and else none."""
    fits = len(index.passages) <= room // 8 and sum(len(passage.sentence.text) for passage in index.passages) <= room
    return range(len(index.passages) * fits)


def _with_lead_in(index: SentenceIndex, number: int, claim: str | None = None) -> str:
    sentence = index.passages[number].sentence
    return f"{sentence.lead_in[-100:]} {text_for(index, number, claim) if claim else sentence.text}"
