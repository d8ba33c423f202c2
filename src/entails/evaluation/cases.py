"""Cases with their right answers: a label on each claim, on some sentences of an answer, or on a whole answer."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from entails.checker import Checker, Task
from entails.citations import names_of, part_of
from entails.errors import InputError
from entails.evaluation.labels import claim_label
from entails.index.collection import Collection
from entails.index.sentences import SentenceIndex
from entails.readers.cases import case_rows, field_named, given_cases, parse_case, read_cases
from entails.readers.documents import OnUnreadable
from entails.readers.fields import Column, as_name, located, pick
from entails.readers.records import BadCase, Case, Claim
from entails.readers.values import plain_record
from entails.saving import StrPath

_LABELS = tuple(Column(name, required=False) for name in ("spans", "expect", "claims_in_answer", "document", "task"))
_BATCH_ENDINGS = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")
_FIRST_RECORDS = 20  # of which one must be a case, for a file to be a batch


class Labelled(NamedTuple):
    """A labelled stretch of an answer."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class LabelledCase:
    case: Case
    """Its claims have `CLAIM_LABELS`."""
    sentences: tuple[Labelled, ...] = ()
    """Those of its answer that were reviewed."""
    is_unfaithful: bool | None = None
    """None unless its answer is labelled as a whole."""
    spans: tuple[Labelled, ...] | None = None
    """All of its answer that the sources do not back, if that is known."""
    task: str | None = None
    index: SentenceIndex | None = None
    """Its sources, where it has none of its own."""

    def tasks(self, checker: Checker) -> list[Task]:
        if isinstance(tasks := checker.plan(self.case, self.case.id, self.index), BadCase):
            raise InputError(f"case {tasks.case}: {tasks.error}")
        return [replace(task, checks_citations=False) for task in tasks]  # no label is on these

    def claims(self, tasks: Sequence[Task]) -> list[tuple[Claim, Task]]:
        """Pair each labelled claim, or reviewed sentence, with its task."""
        if self.case.claims:
            return list(zip(self.case.claims, tasks, strict=True))
        found = []
        for reviewed in self.sentences:
            task = max(tasks, key=lambda task: overlap(task, reviewed))
            if 2 * overlap(task, reviewed) <= reviewed.end - reviewed.start:
                raise InputError(
                    f"case {self.case.id}: the answer has no sentence from {reviewed.start} to {reviewed.end}; "
                    "give the start and end of one of its results"
                )
            found.append((Claim(task.statement.id, task.statement.text, reviewed.label), task))
        return found


Cases = Iterable[LabelledCase | Case | BadCase | Mapping[str, Any]]
_FindSources = Callable[[Case, str | None], tuple[Case, SentenceIndex | None]]


def overlap(task: Task, labelled: Labelled) -> int:
    sentence = task.statement.sentence
    return max(0, min(sentence.end, labelled.end) - max(sentence.start, labelled.start)) if sentence else 0


def labelled_cases(cases: Cases, name: str) -> list[LabelledCase]:
    """Take cases as `check_cases` does. One that is malformed, or lacks a label, is an error."""
    found = []
    for position, case in enumerate(given_cases(cases)):
        if isinstance(case, BadCase):
            raise InputError(case.error)
        if not isinstance(case, LabelledCase | Case):
            with located(f"{name}, case {position}"):
                case = _labelled(parse_case(case, id=str(position)), _labels_of(case))
        elif isinstance(case, Case):
            with located(f"{name}, case {case.id}"):
                if not case.claims:
                    raise InputError("a Case holds no labels for an answer; give a mapping, or use read_labelled")
                case = _labelled(case, {})
        found.append(case)
    return found


def read_labelled(
    path: StrPath, sources: Sequence[StrPath] = (), *, on_unreadable: OnUnreadable | None = None
) -> list[LabelledCase]:
    """Read labelled cases, or with `sources` the labels that the report saved.

    `sources` are then what was checked: files, folders and indexes, or the file of a batch.
    """
    find = _sources_beside(path, sources, on_unreadable) if sources else None
    found = []
    for name, row in case_rows(path, _LABELS):
        if row.error:
            raise row.error
        with located(row.where):
            labels = _labels_of(row.values)
            if bool(find) == any(field_named(str(key)) == "sources" for key in row.values):
                if find:
                    raise InputError("the case has sources of its own; name no others beside it")
                if "messages" not in row.values:
                    raise InputError("the case has no 'sources'; add them, or name what was checked beside the labels")
            case = parse_case({**row.values, "sources": []} if find else row.values, id=name)
            case, index = find(case, as_name(labels.get("document"), "the document")) if find else (case, None)
            found.append(replace(_labelled(case, labels), index=index))
    return found


def _labels_of(record: Mapping[str, Any]) -> dict[str, object]:
    return {name: value for name, value in pick(plain_record(record), _LABELS).items() if value != ""}


def _labelled(case: Case, labels: Mapping[str, object]) -> LabelledCase:
    if case.claims:
        claims = (replace(claim, label=claim_label(claim.label, f"claim {claim.id}")) for claim in case.claims)
        return LabelledCase(replace(case, claims=tuple(claims)))
    answer = case.answer or ""
    if reviewed := _stretches(labels, "claims_in_answer", answer):
        standard = (
            one._replace(label=claim_label(one.label or None, f"the sentence at {one.start}")) for one in reviewed
        )
        return LabelledCase(case, tuple(standard))
    spans, expect = _stretches(labels, "spans", answer), (as_name(labels.get("expect"), "'expect'") or "").lower()
    if expect not in ("", "pass", "fail"):
        raise InputError(f"'expect' is {expect[:40]!r}; write pass or fail")
    if spans is None and not expect:
        raise InputError("it has no labels; give 'claims', each with a 'label', or give its answer 'spans' or 'expect'")
    is_unfaithful = expect == "fail" if expect else bool(spans)
    return LabelledCase(case, (), is_unfaithful, spans, as_name(labels.get("task"), "the task"))


def _stretches(labels: Mapping[str, object], name: str, answer: str) -> tuple[Labelled, ...] | None:
    if (given := labels.get(name)) is None:
        return None
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        items: Any = json.loads(given) if isinstance(given, str) else given  # a table's cell is text
        found = tuple(Labelled(item["start"], item["end"], str(item.get("label") or "")) for item in items)
        if isinstance(items, list | tuple) and all(type(a) is type(b) is int and 0 <= a <= b for a, b, _ in found):
            if (end := max((one.end for one in found), default=0)) <= len(answer):
                return found
            raise InputError(f"{name!r} runs to {end}, but the answer ends at {len(answer)}; count its characters")
    raise InputError(f'{name!r} is malformed; write it as [{{"start": 0, "end": 20, "label": "unsupported"}}]')


def _sources_beside(labels: StrPath, sources: Sequence[StrPath], on_unreadable: OnUnreadable | None) -> _FindSources:
    if len(sources) == 1 and _is_batch(sources[0]):
        batch = defaultdict(list)
        for case in read_cases(sources[0]):
            batch[case.case if isinstance(case, BadCase) else case.id].append(case)
        return lambda case, _: (_from_batch(case, batch[case.id], sources[0]), None)
    own = [] if labels == "-" else [labels]
    whole = Collection.from_paths(sources, on_unreadable=on_unreadable, exclude=own)

    def find(case: Case, document: str | None) -> tuple[Case, SentenceIndex]:
        if document is None:  # the file that was checked may lie among the sources
            return case, whole.without_copies(case.claims or case.answer or "", lambda _: None, always=True).index
        if document not in (documents := names_of(whole.index).documents):
            raise InputError(f"{document} is not among the sources; name them as you did for the check")
        return case, part_of(whole.index, documents[document])

    return find


def _is_batch(path: StrPath) -> bool:
    if not (Path(path).is_file() and Path(path).suffix.lower() in _BATCH_ENDINGS):
        return False
    with suppress(InputError):
        return any(isinstance(case, Case) for case in islice(read_cases(path), _FIRST_RECORDS))
    return False


def _from_batch(case: Case, namesakes: Sequence[Case | BadCase], batch: StrPath) -> Case:
    """Cases that share an id are told apart by what they say."""

    def matching() -> Iterator[Case]:
        for other in namesakes:
            if isinstance(other, Case) and other.answer == case.answer:
                texts = {claim.text for claim in other.claims}
                yield from [other] * all(claim.text in texts for claim in case.claims)

    found = list(matching())
    if not found:
        cause = "says something else" if namesakes else "is missing"
        raise InputError(f"in {batch}, case {case.id} {cause}; give the batch as it was when it was checked")
    if len({(other.sources, other.question) for other in found}) > 1:
        raise InputError(f"in {batch}, several cases have the id {case.id}; give each its own, and review them again")
    return replace(case, sources=found[0].sources, question=found[0].question)
