"""Check claims that bring their own sources: one case, or a stream of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

from entails.corpus.corpus import Claims, Corpus, as_case, to_statements
from entails.corpus.jobs import Groups, Job
from entails.corpus.results import Result
from entails.corpus.work import Task, run_groups
from entails.errors import InputError, WrongTypeError, require_items
from entails.index.sentences import SentenceIndex
from entails.judges import Options
from entails.readers import BadCase, Case, parse_case
from entails.readers.cases import case_id
from entails.readers.fields import kind_of
from entails.readers.values import Sources
from entails.text.document import Document


def check(
    claims: Claims | None = None,
    *,
    sources: Sources,
    answer: str | None = None,
    question: str | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """Check claims, or the sentences of `answer`, against texts. `Corpus.from_paths` reads files."""
    return Corpus.from_texts(sources).check(claims, answer=answer, question=question, **options)


def check_cases(
    cases: Iterable[Case | BadCase | Mapping[str, Any]], **options: Unpack[Options]
) -> Iterator[Result | BadCase]:
    """Check each case against its own sources, as a stream. A bad case gives a `BadCase` in its place."""
    if isinstance(cases, str | Mapping) or not isinstance(cases, Iterable):
        raise WrongTypeError(f"'cases' is {kind_of(cases)}; give a list of cases")
    return (result for group in _case_groups(cases, options) for result in group)


def case_tasks(case: Case | BadCase | Mapping[str, Any], position: str) -> list[Task | BadCase]:
    """Return a task for each claim of a case, or why there are none."""
    return _plan(case, position).steps


class _Plan(NamedTuple):
    steps: list[Task | BadCase]
    answer: str | None = None

    def tasks(self) -> list[Task]:
        return [step for step in self.steps if isinstance(step, Task)]


def _plan(case: Case | BadCase | Mapping[str, Any], position: str) -> _Plan:
    if isinstance(case, BadCase):
        return _Plan([case])
    try:
        case = case if isinstance(case, Case) else parse_case(case, id=position)
        claims, answer = case.to_check()
        statements = to_statements(claims, answer, case.question)
        index = SentenceIndex.from_documents(require_items("sources", case.sources, Document, "a Document"))
    except InputError as error:
        return _Plan([BadCase(case.id if isinstance(case, Case) else case_id(case, position), str(error))])
    return _Plan([Task(statement, index, case.id) for statement in statements], answer)


def _case_groups(cases: Iterable[Case | BadCase | Mapping[str, Any]], options: Options) -> Groups:
    plans = (_plan(case, str(n)) for n, case in enumerate(cases))
    for plan, _, results in run_groups(plans, _Plan.tasks, options):
        yield list(as_case(results, plan.answer)) or plan.steps


CASES = Job("cases", _case_groups, block=8)
