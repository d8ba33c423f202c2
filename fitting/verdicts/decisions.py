"""Fit the decision to claims and answers whose sources no adapter was fitted to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from lessons import index_of, marked_texts, statements_of
from marked import AT_FAULT, BACKED, LABELS, Marked

from entails.batching import chunks
from entails.checker import Task
from entails.encoder.spec import JUDGE_MODEL
from entails.errors import InputError
from entails.training.decision import Labelled, fit_decision
from entails.verify.assessment import Assessment, signals
from entails.verify.decision import Decision
from entails.verify.method import DefaultMethod

CLAIMS = dict.fromkeys(("summedits", "expertqa", "factcheckgpt", "cg2c", "fm2", "tabfact"), 200)
CLAIMS |= {"evidence-inference": 100, "mtrag": 84}
ANSWERS = {"ragtruth": 400, "answers": 500, "stories": 60, "scoped": 60, "mixed": 60}
ANSWERS |= dict.fromkeys(("json", "replies", "records", "accounts", "matrices"), 40)
"""The most texts that are taken from each set."""
STOCK = dict.fromkeys(("expertqa", "factcheckgpt", "cg2c", "fm2"), 80)
WEIGHTS = {"ragtruth": 900, "answers": 300}
TRUE = defaultdict(lambda: 0.52, ragtruth=0.6)  # most real answers are faithful
STIFFNESS = 30

# The reader was trained on these sets' other sources, so they overrate it. On sets that it has not seen, the judge does
# as well. The fit therefore starts from a mix of the two, and is held near it.
PRIOR = Decision(
    {"bias": -0.35, "reader_backs": 0.3, "together_entails": 0.15, "alone_entails": 0.03, "relevance": 0.07}
    | {"alone_contradicts": -0.04, "together_contradicts": -0.03, "arithmetic": 0.8}
    | {"answer:reader_backs": 0.25, "answer:length": -0.1, "answer:archive": -0.4},
    {"bias": 0.2, "reader_conflict": 0.6, "together_contradicts": 0.14, "alone_contradicts": 0.02, "relevance": 0.15},
)
STOCK_PRIOR = Decision(
    {
        "bias": -0.7,
        "together_entails": 0.3,
        "together_contradicts": -0.07,
        "alone_contradicts": -0.09,
        "relevance": 0.2,
    },
    {"bias": -1.5, "together_contradicts": 0.17, "relevance": 0.5},  # published models take unrelated for contrary
)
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
    """Yield the default's decision, and the one for a judge that runs without adapters or tags."""
    yield "adapted", decide(list(assess(data, CLAIMS | ANSWERS, DefaultMethod({}))), PRIOR)
    yield "stock", decide(list(assess(data, STOCK, DefaultMethod({"model": JUDGE_MODEL}))), STOCK_PRIOR)


def decide(assessed: Sequence[Assessed], prior: Decision) -> Decision:
    """Support is fitted to each text's weakest sentence, so the least support in an answer is that of all of it."""
    texts: dict[int, list[Assessed]] = defaultdict(list)
    for one in assessed:
        texts[id(one.marked)].append(one)
    weakest, faulty = [], []
    for sentences in texts.values():
        decided = [(one, signals(one.assessment)) for one in sentences if one.assessment.is_decidable]
        if decided and not any(one.assessment.unfounded for one in sentences):
            least = min((found for _, found in decided), key=lambda found: prior.probabilities("", found)[0])
            label = "supported" if all(one.label == "supported" for one in sentences) else "not_supported"
            weakest.append((sentences[0].source, Labelled(least, label)))
        faulty += [(one.source, Labelled(found, one.label)) for one, found in decided if one.label != "supported"]
    support, conflict = (fit_decision(_balanced(rows), prior, stiffness=STIFFNESS) for rows in (weakest, faulty))
    return Decision(support.support, conflict.conflict)


def _balanced(rows: Sequence[tuple[str, Labelled]]) -> list[Labelled]:
    """Each set has its weight whatever its size, and TRUE of it is on true texts, since users' shares are unknown."""
    counts = Counter((source, row.label == "supported") for source, row in rows)
    return [
        replace(
            row,
            weight=WEIGHTS.get(source, 100) * (TRUE[source] if is_true else 1 - TRUE[source]) / counts[source, is_true],
        )
        for source, row in rows
        for is_true in [row.label == "supported"]
    ]
