"""The one loop behind `check`, `novel` and batches: statements in, results out, in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from entails.batching import chunks
from entails.corpus.methods import Query, load_checker
from entails.corpus.results import Result, Verdict
from entails.corpus.statements import Statement
from entails.index.sentences import SentenceIndex
from entails.judges import Options

Passed = TypeVar("Passed")
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Task:
    statement: Statement
    index: SentenceIndex
    case: str | None = None


def run_tasks(tasks: Iterable[Task | Passed], options: Options) -> Iterator[Result | Passed]:
    """Yield each task's result. Anything else in the stream keeps its place."""
    checker = None
    for chunk in chunks(tasks, first=16, largest=128):
        checker = checker or load_checker(options)  # after the first input, so that a bad file costs no download
        todo = [task for task in chunk if isinstance(task, Task)]
        found = iter(checker.check([Query(t.statement.reading, t.index) for t in todo if t.statement.reading]))
        for task in chunk:
            if isinstance(task, Task):
                yield _in_place(next(found) if task.statement.reading else Result("", "", "skipped", None), task)
            else:
                yield task


@dataclass(frozen=True, slots=True)
class _End(Generic[Item]):
    item: Item
    tasks: Sequence[Task]


def run_groups(
    items: Iterable[Item],
    to_tasks: Callable[[Item], Sequence[Task]],
    options: Options,
    advance: Callable[[int], None] = lambda _: None,
) -> Iterator[tuple[Item, Sequence[Task], list[Result]]]:
    """Yield each item, such as a case or a document, with its tasks and their results. Items share batches."""

    def stream() -> Iterator[Task | _End[Item]]:
        for item in items:
            yield from (tasks := to_tasks(item))
            yield _End(item, tasks)

    results: list[Result] = []
    outcomes: Iterator[Result | _End[Item]] = run_tasks(stream(), options)
    for outcome in outcomes:
        if isinstance(outcome, _End):
            yield outcome.item, outcome.tasks, results
            results = []
        else:
            results.append(outcome)
            advance(1)


def _in_place(result: Result, task: Task) -> Result:
    statement, sentence = task.statement, task.statement.sentence
    return replace(
        _denial(result) if statement.denied else result,
        id=statement.id,
        claim=statement.text,
        reasons=statement.notes + result.reasons,
        start=sentence.start if sentence else None,
        end=sentence.end if sentence else None,
        case=task.case,
    )


def _denial(result: Result) -> Result:
    """Turn the result for a statement into that for its denial."""
    opposite: dict[Verdict, Verdict] = {"supported": "contradicted", "contradicted": "supported"}
    evidence = tuple(
        replace(quote, label="contradiction" if quote.label == "entailment" else "entailment")
        for quote in result.evidence
    )
    against = max((quote.score for quote in evidence if quote.label == "entailment"), default=0.0)
    verdict = opposite.get(result.verdict, result.verdict)
    return replace(result, verdict=verdict, evidence=evidence, support=None if result.support is None else against)
