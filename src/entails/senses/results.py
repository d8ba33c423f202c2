"""What disambiguation returns, and how it follows from the scores of candidates: ranking, ties and back-off."""

import zlib
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise, repeat
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from entails.senses.choices import Choices
from entails.wordnet.lexicon import WordNet, nltk_synset
from entails.wordnet.ragged import Floats, Ints


@dataclass(frozen=True, slots=True)
class RankedSense:
    """A candidate sense and its score."""

    key: str
    synset: str
    gloss: str
    score: float

    def to_nltk(self) -> Any:
        """Return NLTK's synset. It needs the `nltk` package and NLTK's own copy of WordNet."""
        return nltk_synset(self.synset)


@dataclass(frozen=True, slots=True)
class WordSense:
    """The sense of one word. `key`, `synset`, `gloss` and `score` are None if no sense was chosen."""

    id: str | None
    document: str | None
    word: str
    start: int
    end: int
    lemma: str
    pos: str | None
    key: str | None
    synset: str | None
    gloss: str | None
    score: float | None
    """A probability for `neural`; for the other methods, the overlap or the weight."""
    tied: bool
    """Whether several senses shared the best score, so that the back-off decided."""
    ranking: tuple[RankedSense, ...]
    """The best senses in order, as many as the option `top` asks for."""

    def to_nltk(self) -> Any:
        """Return NLTK's synset, or None. It needs the `nltk` package and NLTK's own copy of WordNet."""
        return nltk_synset(self.synset) if self.synset else None


_TIE_DECIMALS = 12  # sums of the same weights in another order are the same score


def select(choices: Choices, scores: Floats, *, backoff: str, seed: int, top: int) -> list[list[WordSense]]:
    """Return the results for each text."""
    scores = scores.round(_TIE_DECIMALS)
    draws = _draws(choices, seed) if backoff == "random" else np.arange(len(scores), dtype=np.float64)
    winners, ties = _winners(choices, scores, draws)
    if backoff == "none":
        winners[ties] = -1
    rankings = _rankings(choices, scores, draws, top) if top else [()] * len(winners)
    senses, best = np.append(choices.senses, -1)[winners].tolist(), np.append(scores, 0)[winners].tolist()
    wordnet, words = choices.wordnet, choices.words
    described = [
        _describe(wordnet, sense) if sense >= 0 else (token.lemma, token.pos, None, None, None)
        for token, sense in zip(words, senses, strict=True)
    ]
    for target in np.flatnonzero(winners < 0).tolist():
        best[target] = None
    results = _filled(
        len(words),
        **{name: map(attrgetter(name), words) for name in ("id", "word", "start", "end")},
        **{name: map(itemgetter(n), described) for n, name in enumerate(("lemma", "pos", "key", "synset", "gloss"))},
        document=map([text.id for text in choices.texts].__getitem__, choices.sources.tolist()),
        score=best,
        tied=ties.tolist(),
        ranking=rankings,
    )
    bounds = choices.sources.searchsorted(np.arange(len(choices.texts) + 1)).tolist()
    return [results[start:end] for start, end in pairwise(bounds)]


def _filled(count: int, **columns: Iterable[object]) -> list[WordSense]:
    """Fill results a field at a time. A frozen dataclass's constructor would take longer than the Lesk scores do."""
    results = list(map(object.__new__, repeat(WordSense, count)))
    for field in fields(WordSense):
        deque(map(getattr(WordSense, field.name).__set__, results, columns[field.name]), maxlen=0)
    return results


def _winners(choices: Choices, scores: Floats, draws: Floats) -> tuple[Ints, np.typing.NDArray[np.bool_]]:
    """Return each target's best candidate, or -1, and whether it tied. Of those that tie, the least draw wins."""
    count, owners = len(choices.targets), choices.owners
    best, least = np.full(count, -np.inf), np.full(count, np.inf)
    np.maximum.at(best, owners, scores)
    leaders = np.flatnonzero(scores == best[owners])
    np.minimum.at(least, owners[leaders], draws[leaders])
    chosen = leaders[draws[leaders] == least[owners[leaders]]]
    winners = np.full(count, -1)
    winners[owners[chosen]] = chosen
    return winners, np.bincount(owners[leaders], minlength=count) > 1


def _draws(choices: Choices, seed: int) -> Floats:
    """Each text has its own generator, so that its results do not depend on the texts around it."""
    sizes = np.bincount(choices.sources[choices.owners], minlength=len(choices.texts))
    seeds = ([seed, zlib.crc32(text.text.encode(errors="replace"))] for text in choices.texts)
    return np.concatenate([np.random.default_rng(own).random(size) for own, size in zip(seeds, sizes, strict=True)])


def _rankings(choices: Choices, scores: Floats, draws: Floats, top: int) -> list[tuple[RankedSense, ...]]:
    order = np.lexsort((draws, -scores, choices.owners))
    senses, values = choices.senses[order].tolist(), scores[order].tolist()
    return [
        tuple(
            RankedSense(*_describe(choices.wordnet, senses[n])[2:], values[n]) for n in choices.candidates(target)[:top]
        )
        for target in range(len(choices.targets))
    ]


@lru_cache(1 << 17)
def _describe(wordnet: WordNet, row: int) -> tuple[str, str, str, str, str]:
    sense = wordnet.sense_at(row)
    return sense.lemma, sense.synset.pos, sense.key, sense.synset.name, sense.synset.gloss
