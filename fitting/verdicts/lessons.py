"""What the reader is trained on, built by the code that runs in `check`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random

import numpy as np
from claims import written_records
from constructed import as_choice, as_reply, in_json, repeating
from marked import (
    AT_FAULT,
    NOTHING,
    Marked,
    Record,
    as_answer,
    drawn,
    is_held_out,
    labelled_claim,
    records,
    with_spans,
    written_cases,
)
from mixed import mixed
from scoped import scoped
from stories import stories
from tabled import generated

from entails.errors import InputError
from entails.index.sentences import SentenceIndex
from entails.readers import Claim, to_documents
from entails.statements import Statement, Window, from_answer, from_claims, from_document
from entails.text.words import stems
from entails.verify.context import premise
from entails.verify.exact import worked_out
from entails.verify.judge import ENTAILMENT, NeuralJudge
from entails.verify.method import WEIGHTS
from entails.verify.reader import encode
from entails.verify.retrieval import BY_WORDS, Page, by_words, choose_together, for_window, in_context

FOLDERS = {"ragtruth": "answers", "infotabs": "tables", "tabfact": "tables", "scitab": "tables"}
LEFT_OUT = ("refchecker", "scitab")
TAUGHT = ("scifact", "contractnli", "wice", "qags", "expertqa", "factcheckgpt", "cg2c", "fm2", "rte")
TEACHERS_SHARE = 0.3
"""On the sets of TAUGHT, this share of a claim's target is what the adapted judge makes of it."""

FIRST = {
    **{"ragtruth": 1500, "answers": 3700, "json": 220, "replies": 850, "choices": 200, "stories": 650, "written": 120},
    **{"records": 350, "accounts": 350, "matrices": 300, "infotabs": 600, "tabfact": 450, "invented": 500, "rte": 240},
    **{"summedits": 550, "fm2": 600, "cg2c": 500, "factcheckgpt": 350, "evidence-inference": 270, "expertqa": 200},
    **{"wice-words": 150, "contractnli": 100, "scifact": 90, "qags": 80, "wice": 60, "mtrag": 50},
}
SECOND = {source: round(1.4 * amount) for source, amount in FIRST.items()} | {"scoped": 1800}
THIRD = {source: round(amount / 16) for source, amount in SECOND.items()} | {"mixed": 600, "stories": 100}
THIRD |= {"repeated answers": 800, "repeated mixed": 500, "repeated stories": 120, "repeated ragtruth": 70}
PASSES = [(FIRST, 1, 1), (SECOND, 1, 0), (THIRD, 0.3, 0)]
"""How many examples of each set, and the share of the full learning rate at the start and at the end."""


@dataclass
class Lesson:
    """One pass of the reader, with what is known of its tags."""

    source: str
    name: str
    ids: list[int]
    second: int
    """Where the second segment starts."""
    rows: list[int] = field(default_factory=list)
    allowed: list[int] = field(default_factory=list)
    """For each of `rows`, the tags that it may have."""
    units: list[tuple[list[int], int, float]] = field(default_factory=list)
    """Sentences: their places in `rows`, their label, and their target probability of being at fault."""

    @property
    def outputs(self) -> list[int]:
        return [self.second + row for row in self.rows]


def make_lessons(data: Path, amounts: dict[str, int], earlier: dict[str, int]) -> Iterator[Lesson]:
    """Make the lessons of one pass, which goes on in each set where the earlier ones stopped."""
    judge = NeuralJudge({}, WEIGHTS / "judge.safetensors")
    for source, amount in amounts.items():
        made = [
            found
            for marked in islice(marked_texts(data, source, earlier.get(source, 0)), amount)
            for found in _lessons(source, marked, judge)
        ]
        taught = [(lesson, pair) for lesson, pair in made if source in TAUGHT and len(lesson.ids) < judge.model.window]
        for (lesson, _), row in zip(taught, judge.probabilities([pair for _, pair in taught]), strict=True):
            [(places, label, target)] = lesson.units
            lesson.units = [(places, label, target + TEACHERS_SHARE * (1 - float(row[ENTAILMENT]) - target))]
        yield from (lesson for lesson, _ in made)


def load_cases(data: Path, source: str) -> list[Record]:
    if source in ("answers", "json", "choices"):
        return [case for case in written_cases() if source != "choices" or as_choice(case, Random(0))]
    if source == "replies":
        short = [case for name in ("fm2", "invented") for case in _cases(data, name) if len(str(case["sources"])) < 300]
        plain = ("supported", "contradicted", "unsupported")
        return [case | {"claims": [claim for claim in case["claims"] if claim["label"] in plain]} for case in short]
    if source in ("written", "invented", "rte"):
        cases = written_records()[source]
        return [
            c | {"id": str(n), "claims": [k | {"id": str(m)} for m, k in enumerate(c["claims"])]}
            for n, c in enumerate(cases)
        ]
    cases = records(data / FOLDERS.get(source, "check") / f"{source}.jsonl")
    if source == "scifact":  # one case; each claim gets its own, of the abstracts that its words find
        index, by_id = index_of(cases[0]["sources"]), {source["id"]: source for source in cases[0]["sources"]}
        cases = [
            {"id": source, "sources": [by_id[name] for name in dict.fromkeys(names)], "claims": [claim]}
            for claim in cases[0]["claims"]
            for found in [by_words(index, claim["text"], 4)]
            for names in [
                [*(span["document"] for span in claim["evidence"]), *(index.passages[n].document for n in found)]
            ]
            if names
        ]
    return cases


def marked_texts(data: Path, source: str, first: int = 0, *, held_out: bool = False) -> Iterator[Marked]:
    """Go through a set in a fixed random order, from `first`: round and round, or once through what is `held_out`."""
    rng = Random(f"{source} {'held out' if held_out else first}")
    if source.startswith("repeated "):
        texts = marked_texts(data, source.removeprefix("repeated "), first + 1, held_out=held_out)
        faulty = (text for text in texts if any(tags & AT_FAULT for tags in text.allowed) or rng.random() < 0.35)
        yield from (repeating(text, rng) for text in faulty)
        return
    if source == "mixed":
        yield from mixed(rng, held_out)
    if source == "scoped":
        yield from scoped(rng)
    if source == "stories":
        yield from stories(rng, held_out)
    if source in ("records", "accounts", "matrices"):
        yield from generated(rng, source)
    cases = [case for case in _cases(data, source) if held_out == (source in LEFT_OUT or is_held_out(case["sources"]))]
    whole = source in ("ragtruth", "answers", "json", "choices", "infotabs", "written")
    items = [
        (case, claim)
        for case in cases
        for claim in ([{}] if whole else case["claims"])
        if claim.get("label") != "disputed"
    ]
    Random(source).shuffle(items)
    for n in range(len(items)) if held_out else count(first):
        case, claim = items[n % len(items)]
        if source == "ragtruth":
            yield with_spans(case)
        elif source in ("answers", "json"):
            yield drawn(case, rng) if source == "answers" else in_json(drawn(case, rng), rng)
        elif source in ("choices", "replies"):
            yield as_choice(case, rng) if whole else as_reply(case, claim, rng)
        elif whole:
            yield as_answer(case, rng)
        else:
            yield labelled_claim(
                case, claim, chatty=source in ("mtrag", "expertqa"), edited=source in ("summedits", "tabfact")
            )


_cases = cache(load_cases)


def index_of(sources: list) -> SentenceIndex:
    return SentenceIndex.from_documents(to_documents(sources))


def statements_of(marked: Marked) -> list[Statement]:
    if marked.label:
        return from_claims([Claim("0", marked.text)], marked.question)
    if marked.about is not None:
        return from_document(*to_documents([marked.about | {"text": marked.text}]))
    return from_answer(marked.text, marked.question)


def _lessons(source: str, marked: Marked, judge: NeuralJudge) -> Iterator[tuple[Lesson, tuple[str, str]]]:
    """Yield each window's lesson, with the pair that the teacher would be asked."""
    try:
        index = index_of(marked.sources)
        statements = statements_of(marked)
    except InputError:  # not English
        return
    wordings = [statement.wording for statement in statements if statement.wording]
    windows = dict.fromkeys(window for wording in wordings for window in wording.windows)
    if not index.passages or (marked.label and len(windows) > 1):
        return
    for window in windows:
        is_single = marked.label and len(window.claims) == 1
        page = _for_claim(index, window, marked) if is_single else for_window(index, window)
        tokens, rows, places = encode(page, judge.model.tokenizer)
        lesson = Lesson(source, marked.name, tokens.ids, tokens.type_ids.index(1))
        for wording in wordings:
            own = np.logical_or.reduce([(places[:, 0] < end) & (places[:, 1] > start) for start, end in wording.words])
            if allowed := [marked.allowed[end - 1] for end in places[own, 1]]:
                label = marked.label or int(np.bitwise_or.reduce(allowed)) & AT_FAULT
                if marked.label or not any(tags & NOTHING and tags & AT_FAULT for tags in allowed):
                    unit = list(range(len(lesson.rows), len(lesson.rows) + len(allowed)))
                    lesson.units.append((unit, label, float(bool(label & AT_FAULT))))
                lesson.rows += rows[own].tolist()
                lesson.allowed += allowed
        if lesson.units:
            yield lesson, (premise(index, page.passages, set(stems(marked.text))), " ".join(marked.text.split()))


def _for_claim(index: SentenceIndex, window: Window, marked: Marked) -> Page:
    """The ranker takes too long here. BM25's order stands in for it, after the evidence where a set gives that."""
    [claim] = window.claims
    gold = [
        number
        for span in marked.evidence
        for number in index.documents[span["document"]]
        if index.passages[number].sentence.start < span["end"] - 5
        and index.passages[number].sentence.end > span["start"] + 5
    ]
    order = list(dict.fromkeys([*gold, *by_words(index, claim, BY_WORDS)])) or [0]
    passages = in_context(index, choose_together(index, order, max(4, len(gold)), claim), claim)
    return Page(window, index, passages, {claim: worked_out(index, claim, order)})
