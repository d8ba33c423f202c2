"""Fit the decision to claims and answers whose sources no adapter was fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from lessons import index_of, marked_texts, statements_of
from marked import AT_FAULT, BACKED, LABELS, Marked

from entails.batching import chunks
from entails.corpus.assessment import Assessment
from entails.corpus.neural import NeuralChecker
from entails.corpus.work import Task
from entails.errors import InputError

CLAIMS = dict.fromkeys(("summedits", "expertqa", "factcheckgpt", "cg2c", "fm2", "tabfact", "refchecker", "scitab"), 150)
CLAIMS |= {"evidence-inference": 100, "mtrag": 84}
ANSWERS = {"ragtruth": 400, "answers": 500, "infotabs": 60, "stories": 60}
ANSWERS |= dict.fromkeys(("json", "replies", "records", "accounts", "matrices"), 40)
"""The most texts that are taken from each set."""
NAMES = {tags: name for name, tags in LABELS.items()}


@dataclass(frozen=True)
class Heard:
    """A claim, or a sentence of an answer."""

    source: str
    marked: Marked
    assessment: Assessment

    @property
    def label(self) -> str:
        wording = self.assessment.query.wording
        allowed = [tags for start, end in wording.words for tags in self.marked.allowed[start:end]]
        return NAMES[self.marked.label or int(np.bitwise_or.reduce(allowed)) & AT_FAULT or BACKED]


def hear(data: Path, amounts: dict[str, int], checker: NeuralChecker) -> Iterator[Heard]:
    for source, amount in amounts.items():
        asked = []
        for marked in islice(marked_texts(data, source, held_out=True), amount):
            try:
                index = index_of(marked.sources)
                asked += [(marked, query) for one in statements_of(marked) if (query := Task(one, index).query)]
            except InputError:  # not English
                continue
        for chunk in chunks(asked, first=128, largest=128):
            found = checker.assess([query for _, query in chunk])
            yield from (Heard(source, marked, one) for (marked, _), one in zip(chunk, found, strict=True))


def fit_decisions(data: Path) -> Iterator[tuple[str, Decision]]:
    """Yield the default's decision, and the one for a judge that runs without adapters or tags."""
    yield "adapted", decide(list(hear(data, CLAIMS | ANSWERS, NeuralChecker({}))), PRIOR)
    stock = NeuralChecker({"model": JUDGE_MODEL})
    yield "stock", decide(list(hear(data, STOCK, stock)), STOCK_PRIOR)


def decide(heard: Sequence[Heard], prior: Decision) -> Decision:
    """Each set weighs the same, and so do its true and its false claims, since users' shares of them are unknown."""
    heard = [one for one in heard if one.assessment.is_decidable and not one.assessment.unfounded]
    counts = Counter((one.source, one.label == "supported") for one in heard)
    rows = [Labelled(signals(one.assessment), one.label, _weight(one, counts)) for one in heard]
    return fit_decision(rows, prior, stiffness=STIFFNESS)
