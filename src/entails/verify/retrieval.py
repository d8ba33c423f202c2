"""Find the sentences that may bear on a claim, by their words and their meaning, and choose those to read together.

The ranker looks at the claim and the sentence alone, so a score does not move when other documents are added.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from tokenizers import Encoding

from entails.encoder.model import Memory, load_model
from entails.encoder.spec import RANKER_MODEL, Spec
from entails.encoder.static import sentence_encoder
from entails.index.sentences import SentenceIndex
from entails.statements import Query, Window
from entails.text.sentences import Sentence
from entails.text.words import stems
from entails.text.working import Working
from entails.verify.context import Excerpt, gloss, read, text_for, with_needs
from entails.verify.exact import worked_out
from entails.verify.judge import windows

Ranking = list[tuple[int, float]]
"""Sentence numbers with their log-odds of being evidence, best first."""
Nearest = list[tuple[int, float]]
"""The same, with their cosines to the claim."""

WINDOW = 240  # tokens of a claim, and of a sentence, that are ranked at once
AT_A_LOSS = -4.0  # log-odds below which the ranker has found nothing

BY_WORDS = 12
BY_VECTORS = 18
MOST_BY_VECTORS = 100  # in a large index, where none of those is close
BY_MEANING = 6
MOST_REWORDED = 4
LARGE = 2000  # sentences, among which many have some of any claim's words
SHORT = 20  # sentences of a corpus, or of the best match's document, that are all taken
SURROUNDINGS = 1.0
REPEATS = 2
DEEPEST = 2000  # hits that are searched for sentences that differ
FOUND = 1.0  # the ranker's log-odds from which words have found the evidence, in a sentence with
MOST_WORDS = 0.75  # this share of the claim's
NEAR = 0.45  # the sentence encoder's cosine from which the nearest sentence is judged, however it is ranked

MOST_CHARACTERS = 1300
MOST_FOR_ANSWER = 3000
PER_CHARACTER = 2  # of an answer, the further characters of the sources that are read
HITS = 8
MOST_ADDED = 3
LIKEST = 0.85  # the share of the best score with which a second document is as like a story
CLOSE = 0.6  # the cosine from which a sentence is on a claim's subject
REWORDED = 0.75  # and from which it may say the same
FROM_ANYWHERE = 2  # leaders that are taken whatever their document


class Ranker:
    def __init__(self, *adapters: Path) -> None:
        self.model = load_model(Spec(RANKER_MODEL, "logits", adapters=adapters))
        self._memory = Memory(self.model)

    def rank(self, queries: Sequence[Query], candidates: Sequence[Sequence[int]]) -> list[Ranking]:
        """Rank each query's candidates. A very long claim or sentence scores as its best window does."""
        pairs = [
            (query.claim, gloss(query.index, number, query.claim))
            for query, numbers in zip(queries, candidates, strict=True)
            for number in numbers
        ]
        inputs = [self._windows(tokens, *pair) for pair, tokens in zip(pairs, self._encode(pairs), strict=True)]
        logits = iter(self._memory.run([window for group in inputs for window in group]))
        scores = (max([float(next(logits)[0]) for _ in group]) for group in inputs)
        return [sorted(zip(numbers, scores, strict=False), key=lambda hit: (-hit[1], hit[0])) for numbers in candidates]

    def _encode(self, pairs: list[tuple[str, str]]) -> list[Encoding]:
        return list(self.model.tokenizer.encode_batch(pairs))

    def _windows(self, tokens: Encoding, *pair: str) -> list[Encoding]:
        if len(tokens) <= self.model.window:
            return [tokens]
        claims, texts = (list(windows(part, self.model.tokenizer, WINDOW, overlap=False)) for part in pair)
        return self._encode([(claim, text) for claim in claims for text in texts])


class Shortlist(NamedTuple):
    ranking: Ranking
    reworded: Sequence[int]
    """In a large index, those of them that are nearest in meaning, where words have not found the evidence."""


def shortlist(queries: Sequence[Query], ranker: Ranker) -> list[Shortlist]:
    """Return each query's candidate sentences. In a very small corpus, that is all of them."""
    found = list(map(candidates, queries))
    rankings = ranker.rank(queries, found)
    unsure = [n for n, query in enumerate(queries) if _is_searched(query) and not _is_found(query, rankings[n])]
    nearest = by_meaning([queries[n] for n in unsure])
    more = [_further(found[n], near) for n, near in zip(unsure, nearest, strict=True)]
    for n, near, added in zip(unsure, nearest, ranker.rank([queries[n] for n in unsure], more), strict=True):
        rankings[n] = _with_paraphrase(sorted(rankings[n] + added, key=lambda hit: (-hit[1], hit[0])), near)
    reworded = {
        n: [number for number, _ in near[:MOST_REWORDED]]
        for n, near in zip(unsure, nearest, strict=True)
        if _is_large(queries[n])
    }
    return [Shortlist(one, reworded.get(n, ())) for n, one in enumerate(_with_nearest_first(queries, rankings))]


def candidates(query: Query) -> list[int]:
    """Return BM25's best sentences, and the rest of the best one's document if that is short and stands out."""
    index = query.index
    if query.candidates is not None:
        return list(query.candidates)
    if len(index.passages) <= SHORT:
        return list(range(len(index.passages)))
    hits = by_words(index, query.claim, BY_WORDS)
    whole = index.documents[index.passages[hits[0]].document] if hits else ()
    stands_out = sum(number in whole for number in hits) > 1 or len(hits) < BY_WORDS
    return list(dict.fromkeys([*hits, *whole])) if stands_out and len(whole) <= SHORT else hits


def by_words(index: SentenceIndex, claim: str, most: int) -> list[int]:
    """Return BM25's best sentences. Repeats of one sentence share two places, so that they cannot crowd out dissent."""
    words, limit = set(stems(claim)), most
    while True:
        hits = index.search(claim, limit, surroundings=SURROUNDINGS) if index.passages else []
        seen: Counter[frozenset[str]] = Counter()
        kept = []
        for number, _ in hits:
            seen[said := _gist(index.passages[number].sentence, words)] += 1
            kept += [number] * (seen[said] <= REPEATS)
        if len(kept) >= most or len(hits) < limit or limit >= DEEPEST:
            return kept[:most]
        limit *= 4


def _gist(sentence: Sentence, claim: set[str]) -> frozenset[str]:
    """A sentence's stems, and those of its headings that the claim has. Other numbers, as of a page, are left out."""
    own = (stem for stem in stems(sentence.text) if stem in claim or not stem.isdigit())
    return frozenset([*own, *claim.intersection(stems(f"{sentence.heading} {sentence.lead_in}"))])


def with_meaning(queries: Sequence[Query], found: Sequence[list[int]]) -> list[list[int]]:
    """Add to each query's sentences the others that are nearest in meaning."""
    nearest = iter(by_meaning(list(filter(_is_searched, queries))))
    return [
        own + _further(own, next(nearest)) if _is_searched(q) else own for q, own in zip(queries, found, strict=True)
    ]


def by_meaning(queries: Sequence[Query]) -> list[Nearest]:
    """The index's static vectors find sentences at any size, and the sentence encoder puts those few in order."""
    near = [query.index.nearest(query.claim, MOST_BY_VECTORS) for query in queries]
    found = _by_encoder(queries, [numbers[:BY_VECTORS] for numbers in near])
    far = [n for n, hits in enumerate(found) if hits and hits[0][1] < CLOSE and _is_large(queries[n])]
    deeper = [near[n][BY_VECTORS:] for n in far]
    for n, more in zip(far, _by_encoder([queries[n] for n in far], deeper), strict=True):
        found[n] = sorted(found[n] + more, key=lambda hit: -hit[1])
    return found


def _is_searched(query: Query) -> bool:
    return query.candidates is None and len(query.index.passages) > SHORT


def _is_large(query: Query) -> bool:
    return len(query.index.passages) > LARGE


def _is_found(query: Query, ranking: Ranking) -> bool:
    """Whether words have found the evidence. The ranker alone is no guide: among many sentences, some please it."""
    words = set(stems(query.claim))
    shared = (words.intersection(stems(gloss(query.index, n, query.claim))) for n, odds in ranking if odds >= FOUND)
    return any(len(own) >= MOST_WORDS * len(words) for own in shared)


def _further(found: Sequence[int], nearest: Nearest) -> list[int]:
    """Meaning has its own places, and those that words have left empty."""
    return [number for number, _ in nearest[: BY_MEANING + max(0, BY_WORDS - len(found))] if number not in found]


def _with_paraphrase(ranking: Ranking, nearest: Nearest) -> Ranking:
    """The ranker leans on shared words, so the nearest sentence in meaning is among the two that are always judged."""
    if not nearest or nearest[0][1] < NEAR:
        return ranking
    place = [number for number, _ in ranking].index(nearest[0][0])
    number, odds = ranking.pop(place)
    hit = (number, max(odds, math.nextafter(AT_A_LOSS, 0)))
    ranking.insert(int(place > 0 and ranking[0][1] > hit[1]), hit)
    return ranking


def _with_nearest_first(queries: Sequence[Query], rankings: list[Ranking]) -> list[Ranking]:
    """Where the ranker finds nothing at all, put first the candidate that is nearest in meaning."""
    lost = [n for n, ranking in enumerate(rankings) if len(ranking) > 2 and ranking[0][1] <= AT_A_LOSS]
    numbers = [[number for number, _ in rankings[n]] for n in lost]
    for n, own, nearest in zip(lost, numbers, _by_encoder([queries[n] for n in lost], numbers), strict=True):
        rankings[n].insert(0, rankings[n].pop(own.index(nearest[0][0])))
    return rankings


def _by_encoder(queries: Sequence[Query], candidates: Sequence[Sequence[int]]) -> list[Nearest]:
    """The model is loaded only if there are queries."""
    if not queries:
        return []
    groups = [[text_for(q.index, n, q.claim) for n in own] for q, own in zip(queries, candidates, strict=True)]
    texts = list(dict.fromkeys(chain((query.claim for query in queries), *groups)))
    vectors = dict(zip(texts, sentence_encoder().sentence_vectors(texts), strict=True))
    cosines = ([float(vectors[t] @ vectors[q.claim]) for t in group] for q, group in zip(queries, groups, strict=True))
    hits = (zip(numbers, own, strict=True) for numbers, own in zip(candidates, cosines, strict=True))
    return [sorted(own, key=lambda hit: -hit[1]) for own in hits]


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

    Where the sources are short, the chosen sentences' documents are taken whole.
    """
    texts, further = with_needs(index, chosen), list(_surroundings(index, chosen[0].number))
    documents = {index.passages[number].document for number in texts}
    whole = [number for number in _whole(index, MOST_CHARACTERS) if index.passages[number].document in documents]
    further = further[-1:] if opening_only else whole or further
    further += [_opening(index, excerpt.number) for excerpt in chosen if not index.passages[excerpt.number].title]
    return texts | {number: text_for(index, number, claim) for number in further if number not in texts}


def for_window(index: SentenceIndex, window: Window) -> Page:
    """Take all of short sources. Otherwise each sentence of the window in turn adds the next passage that it wants."""
    room = min(MOST_FOR_ANSWER, MOST_CHARACTERS + PER_CHARACTER * sum(len(piece) for _, piece in window.pieces))
    hits, said = {claim: by_words(index, claim, HITS) for claim in window.claims}, " ".join(window.claims)
    if window.is_in_archive(index):
        hits = _of_this_story(index, window, hits)
    turns = chain.from_iterable(zip_longest(*(_wanted(index, *found) for found in hits.items())))
    texts: dict[int, str] = {}
    for number in _whole(index, room) or turns:
        if number is not None and number not in texts:
            text = text_for(index, number, said)
            if len(text) <= room or not texts:
                texts[number], room = text, room - len(text)
    return Page(window, index, texts, {claim: worked_out(index, claim, best) for claim, best in hits.items()})


def _of_this_story(index: SentenceIndex, window: Window, hits: dict[str, list[int]]) -> dict[str, list[int]]:
    """Keep the hits in the document that is most like the story, or two. The reader tells whether it is the same."""
    whole = index.search(f"{window.context} {' '.join(window.claims)}", HITS, surroundings=SURROUNDINGS)
    close = (index.passages[number].document for number, score in whole if score >= LIKEST * whole[0][1])
    likest = list(dict.fromkeys(close))[:2]
    found = {claim: [n for n in own if index.passages[n].document in likest] for claim, own in hits.items()}
    return found if any(found.values()) else found | {window.claims[0]: [number for number, _ in whole[:1]]}


def may_be_reworded(queries: Sequence[Query], read: Sequence[Sequence[int]]) -> list[bool]:
    """Whether a sentence that was not `read` is close in meaning to each claim, and has its numerals."""
    candidates = []
    for query, known in zip(queries, read, strict=True):
        numerals = {stem for stem in stems(query.claim) if stem[0].isdigit()}
        near = (number for number in query.index.nearest(query.claim, BY_MEANING) if number not in known)
        candidates.append([n for n in near if numerals.issubset(stems(query.index.passages[n].sentence.text))])
    return [bool(nearest) and nearest[0][1] >= REWORDED for nearest in _by_encoder(queries, candidates)]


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
