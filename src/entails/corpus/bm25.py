"""The retrieval baseline of RTE-6: the best few sentences are taken to entail the claim."""

from collections.abc import Sequence

from entails.corpus.methods import Query
from entails.corpus.results import Result
from entails.corpus.search import quote, ranked
from entails.judges.judgement import Options
from entails.judges.measures import listing

TOP = 5


class Bm25Checker:
    """There is no judge: a claim is supported if any sentence scores above the threshold, which is 0 unless given."""

    def __init__(self, options: Options) -> None:
        self._top = options.get("top") or TOP
        self._threshold = options.get("threshold") or 0.0
        self._explain = options.get("explain", False)

    def check(self, queries: Sequence[Query]) -> list[Result]:
        return [self._decide(query) for query in queries]

    def _decide(self, query: Query) -> Result:
        hits = ranked(query, self._top)
        reasons = (listing("BM25 scores", (f"{score:.2f}" for _, score in hits)),) if self._explain else ()
        if evidence := tuple(quote(query, n, "entailment", score) for n, score in hits if score > self._threshold):
            return Result("", "", "supported", None, evidence, reasons)
        closest = tuple(quote(query, n, "neutral", score) for n, score in hits[:1])
        return Result("", "", "unsupported", None, (), reasons, closest)
