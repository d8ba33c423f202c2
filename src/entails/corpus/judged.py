"""Any judge of pairs as a corpus method: each candidate is judged, and the claim is supported if one entails it."""

from collections.abc import Sequence

from entails.corpus.methods import Query
from entails.corpus.results import Result
from entails.corpus.search import candidates, quote, reading
from entails.judges.judgement import Judgement, Options
from entails.judges.table import load_judge, options_for
from entails.readers.records import Pair

NEAR_MISSES = 3


class JudgedChecker:
    """These judges are two-way, so no claim is contradicted. A quote's score is the judge's margin."""

    def __init__(self, options: Options) -> None:
        self.judge = load_judge(options_for(options["method"], options))
        self._top = options.get("top")

    def check(self, queries: Sequence[Query]) -> list[Result]:
        return [self._decide(query) for query in queries]

    def judge_candidates(self, query: Query, numbers: Sequence[int]) -> list[Judgement]:
        """Judge whether each of these sentences entails the claim."""
        return self.judge.judge([Pair(str(number), reading(query, number), query.claim) for number in numbers])

    def _decide(self, query: Query) -> Result:
        numbers = candidates(query, self._top)
        judged = sorted(zip(numbers, self.judge_candidates(query, numbers), strict=True), key=lambda x: -x[1].margin)
        reasons = judged[0][1].reasons if judged else ()
        entailing = [quote(query, n, "entailment", found.margin) for n, found in judged if found.label == "entailment"]
        if entailing:
            return Result("", "", "supported", None, tuple(entailing), reasons)
        closest = tuple(quote(query, n, "neutral", found.margin) for n, found in judged[:NEAR_MISSES])
        return Result("", "", "unsupported", None, (), reasons, closest)
