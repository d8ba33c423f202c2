"""Sagan (Castillo, 2010): coreference, eight WordNet features and a support vector machine."""

from collections.abc import Iterator, Sequence

from entails.errors import InputError
from entails.judges.fitted import Fitted, find_fitted
from entails.judges.measures import listing
from entails.judges.parses import parse_pairs
from entails.judges.sagan.features import FEATURES, NO_SYNSET, Concept, SaganFeatures, Sides
from entails.judges.sagan.senses import ParsedPair, choose_senses
from entails.judges.sagan.substitution import substitute
from entails.judges.sagan.svm import Svm
from entails.judges.table import two_way
from entails.options import Options, threshold_of
from entails.readers.records import Pair
from entails.results import Judgement
from entails.wordnet import load_comparer
from entails.wordnet.ragged import Floats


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
