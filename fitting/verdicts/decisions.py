"""Fit the decision to claims and answers whose sources no adapter was fitted to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from entails.checker import Task
from lessons import index_of, marked_texts, statements_of
from marked import AT_FAULT, BACKED, LABELS, Marked

from entails.batching import chunks
from entails.errors import InputError
from entails.training.decision import Labelled, fit_decision
from entails.verify.assessment import Assessment, signals
from entails.verify.decision import Decision
from entails.verify.method import DefaultMethod

CLAIMS = dict.fromkeys(("summedits", "expertqa", "factcheckgpt", "cg2c", "fm2", "tabfact"), 200)
CLAIMS |= {"evidence-inference": 100, "mtrag": 84}
ANSWERS = {"ragtruth": 400, "answers": 500, "stories": 60, "scoped": 60}
ANSWERS |= dict.fromkeys(("json", "replies", "records", "accounts", "matrices"), 40)
"""The most texts that are taken from each set."""
PRIOR = Decision({}, {})
NAMES = {tags: name for name, tags in LABELS.items()}


@dataclass(frozen=True)
class Assessed:
    """A claim, or a sentence of an answer."""

    source: str
    marked: Marked
    assessment: Assessment

    @property
    def label(self) -> str:
        wording = self.assessment.query.wording
        allowed = [tags for start, end in wording.words for tags in self.marked.allowed[start:end]]
        return NAMES[self.marked.label or int(np.bitwise_or.reduce(allowed)) & AT_FAULT or BACKED]


def assess(data: Path, amounts: dict[str, int], method: DefaultMethod) -> Iterator[Assessed]:
    for source, amount in amounts.items():
        asked = []
        for marked in islice(marked_texts(data, source, held_out=True), amount):
            try:
                index = index_of(marked.sources)
                asked += [(marked, query) for one in statements_of(marked) if (query := Task(one, index).query)]
            except InputError:  # not English
                continue
        for chunk in chunks(asked, first=128, largest=128):
            found = method.assess([query for _, query in chunk])
            yield from (Assessed(source, marked, one) for (marked, _), one in zip(chunk, found, strict=True))


def fit_decisions(data: Path) -> Iterator[tuple[str, Decision]]:
    yield "adapted", decide(list(assess(data, CLAIMS | ANSWERS, DefaultMethod({}))), PRIOR)


def decide(assessed: Sequence[Assessed], prior: Decision) -> Decision:
    """Each set weighs the same, and so do its true and its false claims, since users' shares of them are unknown."""
    assessed = [one for one in assessed if one.assessment.is_decidable and not one.assessment.unfounded]
    counts = Counter((one.source, one.label == "supported") for one in assessed)
    rows = [
        Labelled(signals(one.assessment), one.label, 50 / counts[one.source, one.label == "supported"])
        for one in assessed
    ]
    return fit_decision(rows, prior)
