"""Answer the topics of TAC RTE-6 and RTE-7, and score the main and novelty tasks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Unpack

from entails.checker import Checker
from entails.errors import InputError
from entails.evaluation.measures import f1
from entails.evaluation.tac_files import Answers, SentenceId, TacTask, Topic
from entails.index.sentences import SentenceIndex
from entails.options import Options
from entails.resources import progress
from entails.statements import Query


@dataclass(frozen=True, slots=True)
class TopicScore:
    """One line of a score sheet."""

    measure: str
    """`main`; or `novelty`, over hypotheses, and `justification`, over sentences."""
    topic: str
    """A topic's id, `micro` or `macro`."""
    precision: float
    recall: float | None
    """None where there was nothing to find, and then so is `f1`."""
    f1: float | None
    right: int
    returned: int
    gold: int


def answer_topics(topics: Iterable[Topic], **options: Unpack[Options]) -> Answers:
    """Return, for each hypothesis, those of its candidates that a corpus method takes to entail it."""
    checker, todo, answers = Checker(**options), list(topics), {}
    with progress.task("Searching topics", len(todo)) as advance:
        for topic in todo:
            answers[topic.id] = _answer(topic, checker)
            advance(1)
    return answers


def score_answers(answers: Answers, gold: Answers, task: TacTask = "main") -> list[TopicScore]:
    """Score each topic of `answers`, after the micro and macro averages. Macro F1 is that of the two averages."""
    check_coverage({topic: list(hypotheses) for topic, hypotheses in answers.items()}, gold)
    sentences = {topic: (_sentences(answers[topic]), _sentences(gold[topic])) for topic in answers}
    if task == "main":
        return list(_sheet("main", sentences))
    novel = {topic: (_novel(answers[topic]), _novel(gold[topic])) for topic in answers}
    return [*_sheet("novelty", novel), *_sheet("justification", sentences)]


def check_coverage(answered: dict[str, list[str]], gold: Answers) -> None:
    """Refuse a gold standard whose topics and hypotheses are not the answered ones."""
    ours, theirs = ({(t, h) for t, hypotheses in side.items() for h in hypotheses} for side in (answered, gold))
    for missing, where in ((ours - theirs, "the gold standard"), (theirs - ours, "the answers")):
        if missing:
            topic, hypothesis = min(missing)
            raise InputError(
                f"hypothesis {hypothesis} of topic {topic} is not in {where}; use files of the same task and set"
            )


def _answer(topic: Topic, checker: Checker) -> dict[str, tuple[SentenceId, ...]]:
    index = SentenceIndex.from_documents(topic.documents)
    by_place = {(passage.document, passage.sentence.start): n for n, passage in enumerate(index.passages)}
    numbers = {key: by_place[key[0], start] for key, start in topic.starts.items() if (key[0], start) in by_place}
    queries = [
        Query(h.text, index, tuple(numbers[key] for key in h.candidates if key in numbers)) for h in topic.hypotheses
    ]
    answers = {}
    for hypothesis, result in zip(topic.hypotheses, checker.method.check(queries), strict=True):
        entailing = {(quote.document, quote.start) for quote in result.evidence if quote.label == "entailment"}
        answers[hypothesis.id] = tuple(key for key in hypothesis.candidates if (key[0], topic.starts[key]) in entailing)
    return answers


def _sentences(hypotheses: dict[str, tuple[SentenceId, ...]]) -> set[object]:
    return {(name, sentence) for name, sentences in hypotheses.items() for sentence in sentences}


def _novel(hypotheses: dict[str, tuple[SentenceId, ...]]) -> set[object]:
    return {name for name, sentences in hypotheses.items() if not sentences}


def _sheet(measure: str, topics: dict[str, tuple[set[object], set[object]]]) -> Iterator[TopicScore]:
    each = [_score(measure, name, len(said & gold), len(said), len(gold)) for name, (said, gold) in topics.items()]
    totals = sum(s.right for s in each), sum(s.returned for s in each), sum(s.gold for s in each)
    precision = fmean(score.precision for score in each)
    recalls = [score.recall for score in each if score.recall is not None]
    recall = fmean(recalls) if recalls else None
    yield _score(measure, "micro", *totals)
    yield TopicScore(measure, "macro", precision, recall, None if recall is None else f1(precision, recall), *totals)
    yield from each


def _score(measure: str, topic: str, right: int, returned: int, gold: int) -> TopicScore:
    precision = right / returned if returned else float(not gold)
    recall = right / gold if gold else None
    return TopicScore(
        measure, topic, precision, recall, None if recall is None else f1(precision, recall), right, returned, gold
    )
