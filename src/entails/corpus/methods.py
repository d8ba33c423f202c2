"""The ways to check a claim against a corpus, by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from entails.corpus.results import Result
from entails.judges.judgement import Options
from entails.judges.table import load_method

if TYPE_CHECKING:
    from entails.index.sentences import SentenceIndex

METHODS = {"neural": "entails.corpus.neural:NeuralChecker"}
"""Each checker's class, which takes the `Options`. It is imported only when it is used."""


@dataclass(frozen=True, slots=True)
class Query:
    """A claim, worded so that it stands alone, and the sentences to check it against."""

    claim: str
    index: "SentenceIndex"


class Checker(Protocol):
    def check(self, queries: Sequence[Query]) -> list[Result]:
        """Decide each query, in order and independently. The caller fills in each result's id and place."""


def load_checker(options: Options) -> Checker:
    """Return the checker that `options` name."""
    checker: Checker = load_method(METHODS, options)
    return checker
