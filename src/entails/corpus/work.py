"""The one loop behind `check`, `novel` and batches: statements in, results out, in order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from entails.batching import chunks
from entails.corpus.exact import unknown_options
from entails.corpus.methods import Query, load_checker
from entails.corpus.results import Result, Unbacked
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

    @property
    def query(self) -> Query | None:
        """What a method is asked, if the statement is prose."""
        reading = self.statement.reading
        return Query(reading, self.index, wording=self.statement.wording) if reading else None


def run_tasks(tasks: Iterable[Task | Passed], options: Options) -> Iterator[Result | Passed]:
    """Yield each task's result. Anything else in the stream keeps its place."""
    checker = None
    for chunk in chunks(tasks, first=16, largest=128):
        checker = checker or load_checker(options)  # after the first input, so that a bad file costs no download
        todo = [task for task in chunk if isinstance(task, Task)]
        found = iter(checker.check([query for task in todo if (query := task.query)]))
        for task in chunk:
            if isinstance(task, Task):
                yield _in_place(next(found) if task.statement.reading else _without_model(task), task)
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


def _without_model(task: Task) -> Result:
    """Decide on what is not prose."""
    statement, sentence = task.statement, task.statement.sentence
    if sentence is None or sentence.kind == "thought":
        return Result(
            "", "", "skipped", None, reasons=("It is the model's thinking." if sentence else "The answer is empty.",)
        )
    places = unknown_options(task.index, statement.whole, sentence.start, sentence.end)
    if spans := tuple(Unbacked(start, end, statement.whole[start:end], "unsupported") for start, end in places):
        reason = f"The sources do not have {' or '.join(dict.fromkeys(f'“{span.text}”' for span in spans))}."
        return Result("", "", "unsupported", 0.0, reasons=(reason,), spans=spans)
    return Result("", "", "skipped", None, reasons=("It is code, with no option or setting that the sources lack.",))


def _in_place(result: Result, task: Task) -> Result:
    statement, sentence = task.statement, task.statement.sentence
    start, end = (sentence.start, sentence.end) if sentence else (None, None)
    return replace(result, id=statement.id, claim=statement.text, start=start, end=end, case=task.case)
