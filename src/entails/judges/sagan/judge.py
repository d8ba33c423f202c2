"""Sagan (Castillo, 2010): coreference, eight WordNet features and a support vector machine, for pairs and corpora."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from entails.errors import InputError
from entails.judges.fitted import Fitted, find_fitted
from entails.judges.measures import listing
from entails.judges.parses import parse_ahead, parse_groups, parse_pairs
from entails.judges.sagan.features import FEATURES, NO_SYNSET, Concept, SaganFeatures, Sides
from entails.judges.sagan.senses import ParsedPair, choose_senses
from entails.judges.sagan.substitution import substitute
from entails.judges.search import JudgedSearch, with_lead_in
from entails.judges.table import two_way
from entails.options import Options, threshold_of
from entails.readers.records import Pair
from entails.results import Judgement
from entails.statements import Query
from entails.wordnet import load_comparer
from entails.wordnet.ragged import Floats

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Svm:
    """A fitted machine with a Gaussian kernel, as plain arrays.

    margin(x) = bias + Σ weightᵢ · exp(−gamma · |(x − mean) / scale − vectorᵢ|²).
    """

    mean: Array
    scale: Array
    vectors: Array
    weights: Array
    gamma: Array
    bias: Array

    @classmethod
    def from_data(cls, data: Mapping[str, Any], features: int) -> Self:
        """Take what `to_data` gave. Raises ValueError unless it is a machine over this many features."""
        arrays = [np.array(data[field.name], np.float64) for field in fields(cls)]
        count = arrays[3].size
        shapes = [(features,), (features,), (count, features), (count,), (), ()]
        if (
            [array.shape for array in arrays] != shapes
            or not all(np.isfinite(a).all() for a in arrays)
            or not arrays[1].all()
        ):
            raise ValueError("the arrays do not fit together")
        return cls(*arrays)

    def to_data(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).round(8).tolist() for field in fields(self)}

    def margins(self, rows: Array) -> Array:
        """Return the signed margin of each row of features: above zero is the positive class."""
        from scipy.spatial.distance import cdist

        distances = cdist((rows - self.mean) / self.scale, self.vectors, "sqeuclidean")
        return np.asarray(self.bias + np.exp(-self.gamma * distances) @ self.weights)


def read_together(pairs: Sequence[Pair]) -> list[ParsedPair]:
    """Resolve each pair as one document: its text, with its hypothesis appended."""
    parsed: list[ParsedPair] = []
    for text, hypothesis in parse_pairs((pair.text, pair.hypothesis) for pair in pairs):
        sentences = substitute([*text, *hypothesis], range(len(text) + len(hypothesis)))
        parsed.append((sentences[: len(text)], sentences[len(text) :]))
    return parsed


class SaganAnalyser:
    """Takes parsed to features, in the same way for training and for judging."""

    def __init__(self, *, one_sense: bool) -> None:
        self.features = SaganFeatures(load_comparer().taxonomy)
        self.wordnet = self.features.taxonomy.wordnet
        self._one_sense = one_sense

    def concepts(self, parsed: Sequence[ParsedPair]) -> list[Sides]:
        return choose_senses(self.wordnet, parsed, one_sense=self._one_sense)

    def rows(self, parsed: Sequence[ParsedPair]) -> Floats:
        return self.features.rows(self.concepts(parsed))


class SaganJudge:
    """Says entailment where the machine's output is above the threshold, which is 0 unless given."""

    def __init__(self, options: Options, fitted: Fitted | None = None) -> None:
        fitted = fitted or find_fitted(options)
        with fitted.unpacked() as parameters:
            self._svm = Svm.from_data(parameters["svm"], len(FEATURES))
            one_sense = bool(parameters["one_sense"])
        if options.get("one_sense") and not one_sense:
            raise InputError(f"{fitted.origin} was trained without --one-sense; leave that out, or train with it")
        self._analyser = SaganAnalyser(one_sense=one_sense)
        self._threshold = threshold_of(options) or 0.0
        self._explain = options.get("explain", False)

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        return self.judge_parsed([pair.id for pair in pairs], read_together(pairs))

    def judge_parsed(self, ids: Sequence[str], parsed: Sequence[ParsedPair]) -> list[Judgement]:
        """Judge pairs whose coreference is already resolved."""
        rows = self._analyser.rows(parsed)
        margins = (self._svm.margins(rows) - self._threshold).tolist()
        judgements = []
        for name, reading, row, margin in zip(ids, parsed, rows.tolist(), margins, strict=True):
            scores = dict(zip(FEATURES, row, strict=True))
            judgements.append(two_way(name, margin, scores, self._working(reading, scores) if self._explain else ()))
        return judgements

    def _working(self, reading: ParsedPair, scores: dict[str, float]) -> Iterator[str]:
        changes = dict.fromkeys(change for side in reading for sentence in side for change in sentence.changes)
        yield listing("Replaced", (f"“{old}” by “{new}”" for old, new in changes))
        matches = self._analyser.features.alignment(self._analyser.concepts([reading])[0])
        yield listing("Aligned", (f"{self._show(t)} ~ {self._show(h)} {score:.2f}" for t, h, score in matches))
        yield listing("Features", (f"{name} {score:.3f}" for name, score in scores.items()))

    def _show(self, concept: Concept) -> str:
        if concept.synset == NO_SYNSET:
            return concept.word
        return f"{concept.word} ({self._analyser.wordnet.synset_at(concept.synset).name})"


STRETCH = 100
"""A longer document is resolved in stretches of this many sentences, so that a claim's cost has a bound."""


class SaganSearch(JudgedSearch):
    """Each candidate is read in its document, with the claim appended, before it is judged."""

    judge: SaganJudge

    def read_ahead(self, queries: Sequence[Query], found: Sequence[Sequence[int]]) -> None:
        texts = (_texts(q, stretch) for q, own in zip(queries, found, strict=True) for stretch in _stretches(q, own))
        parse_ahead(chain.from_iterable(texts))

    def judge_candidates(self, query: Query, numbers: Sequence[int]) -> list[Judgement]:
        stretches = _stretches(query, numbers)
        documents = parse_groups([_texts(query, stretch) for stretch in stretches])
        parsed: dict[int, ParsedPair] = {}
        for (stretch, members), document in zip(stretches.items(), documents, strict=True):
            *texts, claim = substitute(document, [*map(stretch.index, members), len(stretch)])
            parsed |= {number: ([text], [claim]) for number, text in zip(members, texts, strict=True)}
        return self.judge.judge_parsed(list(map(str, numbers)), [parsed[number] for number in numbers])


def _stretches(query: Query, numbers: Sequence[int]) -> dict[range, list[int]]:
    stretches: dict[range, list[int]] = defaultdict(list)
    for number in numbers:
        whole = query.index.documents[query.index.passages[number].document]
        first = (number - whole.start) // STRETCH * STRETCH
        stretches[whole[first : first + STRETCH]].append(number)
    return stretches


def _texts(query: Query, stretch: range) -> list[str]:
    return [*(with_lead_in(query, number) for number in stretch), query.claim]
