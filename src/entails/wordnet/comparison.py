"""The similarity of words, synsets and senses: one pair, many pairs or a whole matrix."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from entails.batching import chunks
from entails.errors import InputError, find_name, require_items, require_type
from entails.wordnet.compiler import load_wordnet
from entails.wordnet.database import FILES
from entails.wordnet.lexicon import SENSE_KEY, SYNSET_NAME, Synset, WordNet, spelling
from entails.wordnet.measures import MEASURES, synset_scores
from entails.wordnet.ragged import Floats, Ints, bounds_of, cross
from entails.wordnet.taxonomy import Taxonomy

Term = str | Synset
"""A word or phrase, a synset, a synset's name or a sense key."""

TERMS_AT_ONCE = 1 << 15  # pairs of words multiply into pairs of synsets, so this bounds the memory
_MANY_TERMS = 2000


@dataclass(frozen=True, slots=True)
class SimilarityColumns:
    """Many pairs: `scores[measure][n]` is for `a[n]` and `b[n]`, and is NaN where there is none."""

    a: Sequence[str]
    b: Sequence[str]
    scores: dict[str, Floats]


@dataclass(frozen=True, slots=True)
class Similarity:
    """How alike two terms are. A score is None where they share no hierarchy, or WordNet lacks a word."""

    a: str
    b: str
    scores: dict[str, float | None]


class Comparer:
    """Compares terms. Two words score as their most similar pair of senses. Threads may share it."""

    def __init__(self, wordnet: WordNet | None = None, *, ic: str = "counts", pos: str | None = None) -> None:
        self.wordnet = wordnet or load_wordnet()
        self.taxonomy = Taxonomy(self.wordnet, ic)
        self._pos = pos and find_name("part of speech", pos, {part: part for part in FILES})
        self.synset_ids = lru_cache(1 << 18)(self._synset_ids)

    def pairs(
        self, a: Sequence[Term], b: Sequence[Term], *, measures: Iterable[str] = MEASURES, scaled: bool = False
    ) -> dict[str, Floats]:
        """Return each measure's scores for `a[n]` and `b[n]`, with NaN where there is none."""
        if len(a) != len(b):
            raise InputError(f"there are {len(a)} first terms and {len(b)} second terms; give as many of each")
        rows = np.arange(len(a))
        return self._scores([*a, *b], rows, rows + len(a), list(measures), scaled)

    def matrices(
        self, a: Sequence[Term], b: Sequence[Term], *, measures: Iterable[str] = MEASURES, scaled: bool = False
    ) -> dict[str, Floats]:
        """Return each measure's matrix, with a row for each of `a` and a column for each of `b`."""
        if isinstance(a, str) or isinstance(b, str):
            raise InputError("the terms of a matrix are one string; give a list of terms")
        left, right = np.repeat(np.arange(len(a)), len(b)), np.tile(np.arange(len(b)) + len(a), len(a))
        scores = self._scores([*a, *b], left, right, list(measures), scaled)
        return {name: values.reshape(len(a), len(b)) for name, values in scores.items()}

    def resolve(self, terms: Sequence[Term]) -> tuple[Ints, Ints]:
        """Return the ids of the synsets of all the terms, and the bounds of each term's."""
        if not {str, Synset}.issuperset(map(type, terms)):  # quick for the usual types, since terms come by the million
            terms = list(require_items("the terms", terms, Term, "a word, a synset name or a sense key"))
        known: Mapping[Any, int] = self.wordnet.ids_by_name if len(terms) > _MANY_TERMS else {}
        named = np.fromiter(map(known.get, terms, repeat(-1)), np.intp, len(terms))
        others = np.flatnonzero(named < 0)
        found = [self.synset_ids(terms[n]) for n in others.tolist()]
        sizes = np.ones(len(terms), np.intp)
        sizes[others] = list(map(len, found))
        synsets = np.repeat(named, sizes)
        synsets[synsets < 0] = list(chain.from_iterable(found))
        return synsets, bounds_of(sizes)

    def _scores(
        self, terms: Sequence[Term], left: Ints, right: Ints, names: list[str], scaled: bool
    ) -> dict[str, Floats]:
        synsets, bounds = self.resolve(terms)
        if (np.diff(bounds) == 1).all():
            return synset_scores(self.taxonomy, synsets[left], synsets[right], measures=names, scaled=scaled)
        best = {name: np.full(len(left), np.nan) for name in names}
        pos = self.wordnet.arrays["pos"].view(np.uint8)[synsets]
        for start in range(0, len(left), TERMS_AT_ONCE):
            owners, a, b = cross(bounds, left[start : start + TERMS_AT_ONCE], right[start : start + TERMS_AT_ONCE])
            alike = pos[a] == pos[b]
            scores = synset_scores(self.taxonomy, synsets[a[alike]], synsets[b[alike]], measures=names, scaled=scaled)
            for name, values in scores.items():
                np.fmax.at(best[name], start + owners[alike], values)
        return best

    def _synset_ids(self, term: Term) -> tuple[int, ...]:
        if isinstance(term, Synset):
            return (term.id,)
        if not isinstance(term, str) or not (name := spelling(term)):
            raise InputError(f"{term!r} is not a word, a synset name or a sense key; give one as a string")
        if SYNSET_NAME.fullmatch(name) or SENSE_KEY.fullmatch(name):
            return (self.wordnet.synset_id(term),)
        return tuple(map(self.wordnet.arrays["sense_synsets"].item, self.wordnet.sense_ids(term, self._pos)))


def load_comparer(ic: str = "counts", pos: str | None = None) -> Comparer:
    """Return a shared comparer over WordNet 3.0."""
    require_type("ic", ic, str | os.PathLike, "a name or a path")
    require_type("pos", pos, str | None, "a part of speech")
    return _comparer(ic, pos)


@lru_cache(maxsize=8)
def _comparer(ic: str, pos: str | None) -> Comparer:
    return Comparer(ic=ic, pos=pos)


def similarity(
    a: Term, b: Term, *, measure: str = "wup", scaled: bool = False, ic: str = "counts", pos: str | None = None
) -> float | None:
    """Return how alike two terms are, or None if they share no hierarchy or WordNet lacks a word."""
    return next(similarities([(a, b)], measures=[measure], scaled=scaled, ic=ic, pos=pos)).scores[measure]


def similarities(
    pairs: Iterable[tuple[Term, Term]],
    *,
    measures: Iterable[str] = MEASURES,
    scaled: bool = False,
    ic: str = "counts",
    pos: str | None = None,
) -> Iterator[Similarity]:
    """Compare each pair of terms, in order, as a stream."""
    names = list(dict.fromkeys(require_items("measures", measures, str, "the name of a measure")))
    require_type("pairs", pairs, Iterable, "a list")
    for chunk in chunks(pairs, first=1024, largest=TERMS_AT_ONCE):
        kinds = set(map(type, chunk))
        if any(issubclass(kind, str) or not issubclass(kind, Sized) for kind in kinds) or set(map(len, chunk)) != {2}:
            raise InputError("an item is not a pair; give tuples of two terms")
        a, b = zip(*chunk, strict=True)
        scores = load_comparer(ic, pos).pairs(a, b, measures=names, scaled=scaled)
        columns = [np.where(np.isnan(values), np.array(None), values).tolist() for values in scores.values()]
        for first, second, *row in zip(a, b, *columns, strict=True):
            yield Similarity(_name(first), _name(second), dict(zip(names, row, strict=True)))


def similarity_matrix(
    a: Sequence[Term],
    b: Sequence[Term] | None = None,
    *,
    measure: str = "wup",
    scaled: bool = False,
    ic: str = "counts",
    pos: str | None = None,
) -> Floats:
    """Return the score of each of `a` with each of `b`, or with each of `a`. It is NaN where there is none."""
    for name, terms in (("a", a), ("b", a if b is None else b)):
        require_type(name, terms, Sized, "a list of terms")
    require_type("measure", measure, str, "the name of a measure")
    return load_comparer(ic, pos).matrices(a, a if b is None else b, measures=[measure], scaled=scaled)[measure]


def _name(term: Term) -> str:
    return term if isinstance(term, str) else term.name
