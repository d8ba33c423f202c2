"""Check claims that bring their own sources: one case, or a stream of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from entails.corpus.corpus import Claims, Corpus, to_statements
from entails.corpus.jobs import Groups, Job
from entails.corpus.results import Result
from entails.corpus.work import Task, run_groups, run_tasks
from entails.errors import InputError
from entails.index.sentences import SentenceIndex
from entails.judges import Options
from entails.readers import BadCase, Case, parse_case
from entails.readers.values import Sources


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
    return run_tasks((task for n, case in enumerate(cases) for task in case_tasks(case, str(n))), options)


def case_tasks(case: Case | BadCase | Mapping[str, Any], position: str) -> list[Task | BadCase]:
    """Return a task for each claim of a case, or why there are none."""
    if isinstance(case, BadCase):
        return [case]
    try:
        case = case if isinstance(case, Case) else parse_case(case, id=position)
        statements = to_statements(case.claims if case.answer is None else None, case.answer, case.question)
        index = SentenceIndex.from_documents(case.sources)
    except InputError as error:
        name = case.get("id", position) if isinstance(case, Mapping) else getattr(case, "id", position)
        return [BadCase(str(name), str(error))]
    return [Task(statement, index, case.id) for statement in statements]


def _case_groups(cases: Iterable[Case | BadCase], options: Options) -> Groups:
    planned = (case_tasks(case, str(n)) for n, case in enumerate(cases))
    for steps, _, results in run_groups(planned, lambda steps: [s for s in steps if isinstance(s, Task)], options):
        yield results or steps


CASES = Job("cases", _case_groups, block=8)
