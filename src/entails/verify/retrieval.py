"""Find the sentences that may bear on a claim, by their words and their meaning, and rank them.

The ranker looks at the claim and the sentence alone, so a score does not move when other documents are added.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from entails.encoder.model import Memory, load_model
from entails.encoder.spec import RANKER_MODEL, VECTOR_MODEL, Spec
from entails.index.sentences import SentenceIndex
from entails.statements import Query
from entails.text.sentences import Sentence
from entails.text.words import stems
from entails.verify.context import gloss
from entails.verify.judge import windows

Ranking = list[tuple[int, float]]
"""Sentence numbers with their log-odds of being evidence, best first."""

WINDOW = 240  # tokens of a claim, and of a sentence, that are ranked at once
AT_A_LOSS = -4.0  # log-odds below which the ranker has found nothing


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


BY_WORDS = 12
BY_MEANING = 6
SHORT = 20  # sentences of a corpus, or of the best match's document, that are all taken
SURROUNDINGS = 1.0
REPEATS = 2
DEEPEST = 2000  # hits that are searched for sentences that differ
FOUND = 1.0  # the ranker's log-odds from which words have found the evidence
MOST_VECTORS = 3000
"""The most sentences that are searched by meaning. Embedding this many takes about two seconds."""

_vectors: WeakKeyDictionary[SentenceIndex, NDArray[np.float32]] = WeakKeyDictionary()


def shortlist(queries: Sequence[Query], ranker: Ranker) -> list[Ranking]:
    """Return each query's candidate sentences, best first. In a very small corpus, that is all of them."""
    found = list(map(candidates, queries))
    rankings = ranker.rank(queries, found)
    unsure = [n for n, ranking in enumerate(rankings) if not ranking or ranking[0][1] < FOUND]
    wider = with_meaning([queries[n] for n in unsure], [found[n] for n in unsure])
    grown = {n: numbers for n, numbers in zip(unsure, wider, strict=True) if numbers != found[n]}
    for n, ranking in zip(grown, ranker.rank([queries[n] for n in grown], list(grown.values())), strict=True):
        rankings[n] = ranking
    return _with_nearest_first(queries, rankings)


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
    """Add to each query's sentences the others that are nearest by vector, where its corpus is small enough."""
    searched = [
        n for n, q in enumerate(queries) if q.candidates is None and SHORT < len(q.index.passages) <= MOST_VECTORS
    ]
    more = list(found)
    for n, nearest in zip(searched, _by_meaning([queries[n] for n in searched]), strict=True):
        others = [number for number in nearest if number not in found[n]]
        more[n] = found[n] + others[: BY_MEANING + max(0, BY_WORDS - len(found[n]))]
    return more


def _with_nearest_first(queries: Sequence[Query], rankings: list[Ranking]) -> list[Ranking]:
    """Where the ranker finds nothing, put first the candidate nearest in meaning: it leans on shared words."""
    texts = {
        n: [query.claim, *(query.index.passages[number].sentence.text for number, _ in ranking)]
        for n, (query, ranking) in enumerate(zip(queries, rankings, strict=True))
        if len(ranking) > 2 and ranking[0][1] <= AT_A_LOSS
    }
    for n, (claim, *sentences) in zip(texts, _embed(list(texts.values())), strict=True):
        rankings[n].insert(0, rankings[n].pop(int((np.array(sentences) @ claim).argmax())))
    return rankings


def _by_meaning(queries: Sequence[Query]) -> list[list[int]]:
    if not queries:
        return []
    # The views of an index share its vectors, which are added as far as a view reaches.
    wanted: dict[SentenceIndex, int] = {}
    for query in queries:
        wanted[query.index.whole] = max(wanted.get(query.index.whole, 0), len(query.index.passages))
    known = {index: _vectors.get(index) for index in wanted}
    fresh = [index.passages[0 if (old := known[index]) is None else len(old) : size] for index, size in wanted.items()]
    claims, *added = _embed([[q.claim for q in queries], *([p.sentence.text for p in group] for group in fresh)])
    vectors = {
        index: more if old is None else np.concatenate([old, more])
        for (index, old), more in zip(known.items(), added, strict=True)
    }
    _vectors.update(vectors)
    closeness = (vectors[q.index.whole][: len(q.index.passages)] @ c for q, c in zip(queries, claims, strict=True))
    return [np.argsort(-scores, kind="stable")[: BY_WORDS + SHORT + BY_MEANING].tolist() for scores in closeness]


def _embed(groups: list[list[str]]) -> list[NDArray[np.float32]]:
    """Return the vectors of each group of texts. The model is loaded only if there are any."""
    if not groups:
        return []
    vectors = load_model(Spec(VECTOR_MODEL, "tokens")).sentence_vectors([text for group in groups for text in group])
    return np.split(vectors, np.cumsum(list(map(len, groups)))[:-1])
