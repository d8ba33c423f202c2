"""The papers' methods within a corpus: BM25's best sentences, each of which is judged or taken to entail the claim."""

from collections.abc import Sequence

from entails.judges.measures import listing
from entails.judges.table import load_judge, options_for
from entails.options import Options, threshold_of
from entails.readers.records import Pair
from entails.results import Finding, Judgement
from entails.statements import Query

CANDIDATES = 100
"""As many as the RTE-6 organisers retrieved for each hypothesis."""


def ranked(query: Query, limit: int) -> list[tuple[int, float]]:
    """Return the numbers and BM25 scores of the best sentences, from among the query's candidates if it has any."""
    size = len(query.index.passages)
    if query.candidates is None:
        return query.index.search(query.claim, min(limit, size)) if size else []
    scores = dict(query.index.search(query.claim, size)) if size else {}
    return sorted(((n, scores.get(n, 0.0)) for n in query.candidates), key=lambda hit: -hit[1])[:limit]


def candidates(query: Query, top: int | None) -> list[int]:
    """Return the numbers of the sentences to judge. A list that the query brings is cut only by `top`."""
    return [number for number, _ in ranked(query, top or len(query.candidates or ()) or CANDIDATES)]


def with_lead_in(query: Query, number: int) -> str:
    """Return a sentence as it is judged: after the words that it completes, if it is a list item."""
    sentence = query.index.passages[number].sentence
    return f"{sentence.lead_in} {sentence.text}".strip()


NEAR_MISSES = 3


class JudgedSearch:
    """These judges are two-way, so no claim is contradicted. A quote's score is the judge's margin."""

    def __init__(self, options: Options) -> None:
        self.judge = load_judge(options_for(options["method"], options))
        self._top = options.get("top")

    def check(self, queries: Sequence[Query]) -> list[Finding]:
        found = [candidates(query, self._top) for query in queries]
        self.read_ahead(queries, found)
        return list(map(self._decide, queries, found))

    def read_ahead(self, queries: Sequence[Query], found: Sequence[Sequence[int]]) -> None:
        """Start any work on the candidates that other cores can do."""

    def judge_candidates(self, query: Query, numbers: Sequence[int]) -> list[Judgement]:
        """Judge whether each of these sentences entails the claim."""
        return self.judge.judge([Pair(str(number), with_lead_in(query, number), query.claim) for number in numbers])

    def _decide(self, query: Query, numbers: Sequence[int]) -> Finding:
        judged = sorted(zip(numbers, self.judge_candidates(query, numbers), strict=True), key=lambda x: -x[1].margin)
        reasons = judged[0][1].reasons if judged else ()
        entailing = [query.quote(n, "entailment", found.margin) for n, found in judged if found.label == "entailment"]
        if entailing:
            return Finding("supported", None, tuple(entailing), reasons)
        closest = tuple(query.quote(n, "neutral", found.margin) for n, found in judged[:NEAR_MISSES])
        return Finding("unsupported", None, (), reasons, closest)


TOP = 5


class Bm25Search:
    """There is no judge: a claim is supported if any sentence scores above the threshold, which is 0 unless given."""

    def __init__(self, options: Options) -> None:
        self._top = options.get("top") or TOP
        self._threshold = threshold_of(options) or 0.0
        self._explain = options.get("explain", False)

    def check(self, queries: Sequence[Query]) -> list[Finding]:
        return [self._decide(query) for query in queries]

    def _decide(self, query: Query) -> Finding:
        hits = ranked(query, self._top)
        reasons = (listing("BM25 scores", (f"{score:.2f}" for _, score in hits)),) if self._explain else ()
        if evidence := tuple(query.quote(n, "entailment", score) for n, score in hits if score > self._threshold):
            return Finding("supported", None, evidence, reasons)
        closest = tuple(query.quote(n, "neutral", score) for n, score in hits[:1])
        return Finding("unsupported", None, (), reasons, closest)
