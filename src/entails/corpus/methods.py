"""The ways to check a claim against a corpus, by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from entails.corpus.results import Result
from entails.judges.judgement import Options
from entails.judges.table import JUDGES, Method, load_method

if TYPE_CHECKING:
    from entails.corpus.statements import Wording
    from entails.index.sentences import SentenceIndex

_OWN_CHECKERS = {"sagan": "entails.corpus.sagan:SaganChecker"}
METHODS = {
    "neural": Method("entails.corpus.neural:NeuralChecker", (*JUDGES["neural"].options, "calibration")),
    **{
        name: Method(_OWN_CHECKERS.get(name, "entails.corpus.judged:JudgedChecker"), (*judge.options, "top"))
        for name, judge in JUDGES.items()
        if name != "neural"
    },
    "bm25": Method("entails.corpus.bm25:Bm25Checker", ("top", "threshold", "explain")),
    "entities": Method("entails.corpus.entities:EntityChecker", ("top", "explain")),
}


@dataclass(frozen=True, slots=True)
class Query:
    """A claim, and the sentences to check it against."""

    claim: str
    index: "SentenceIndex"
    candidates: tuple[int, ...] | None = None
    """The numbers of the only sentences that may be evidence, where a benchmark fixes them."""
    wording: "Wording | None" = None
    """The claim where it stands, if that is more than its own words."""

    @property
    def in_answer(self) -> bool:
        return bool(self.wording and self.wording.in_answer)

    @property
    def is_reply(self) -> bool:
        return bool(self.wording and self.wording.is_reply)


class Checker(Protocol):
    def check(self, queries: Sequence[Query]) -> list[Result]:
        """Decide each query, in order and independently. The caller fills in each result's id and place."""


def load_checker(options: Options) -> Checker:
    """Return the checker that `options` name."""
    checker: Checker = load_method(METHODS, options)
    return checker
