"""The checker: its settings, its models, and the one loop that every claim goes through."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Generic, Protocol, TypeVar, Unpack

from entails.batching import chunks
from entails.citations import Checked, check_citations, names_of, part_of
from entails.errors import InputError, WrongTypeError, require_items, require_type
from entails.index.collection import Collection
from entails.index.sentences import SentenceIndex
from entails.judges.table import METHODS
from entails.lazy import import_name, once
from entails.options import Options, Scorer, find_method
from entails.readers import BadCase, Case, Claim, parse_case, to_claims, to_documents
from entails.readers.cases import case_id, given_cases, gives_sources
from entails.readers.fields import as_text, kind_of
from entails.readers.records import Unreadable
from entails.readers.values import Sources, as_chunks, refuse_path
from entails.results import CaseResult, Citation, Evidence, Finding, Result, Results
from entails.statements import Query, Statement, from_answer, from_claims
from entails.streaming import GrowingAnswer
from entails.text.document import Document, Origin
from entails.verify.exact import without_model

Claims = Iterable[str | Mapping[str, Any] | Claim]
Cases = Iterable[Case | BadCase | Mapping[str, Any]]
Item = TypeVar("Item")
_NO_SOURCES = "there are no sources; give some, or give the Checker a retriever"


class Retriever(Protocol):
    def __call__(self, claim: str, /) -> Sources:
        """Return the texts that may bear on a claim."""


class Method(Protocol):
    def check(self, queries: Sequence[Query]) -> list[Finding]:
        """Decide each query, in order. Only the sentences of one answer may influence one another."""


@dataclass(frozen=True, slots=True)
class Task:
    """A statement with the sentences to check it against."""

    statement: Statement
    index: SentenceIndex
    case: str | None = None
    opens_case: bool = False
    checks_citations: bool = True
    """False where `index` is not the list of sources that the statement's marks count."""

    @property
    def cites(self) -> bool:
        return self.checks_citations and bool(self.statement.marks)

    @property
    def query(self) -> Query | None:
        """What a method is asked, if the statement is prose."""
        searched = self.statement.searched
        return Query(searched, self.index, wording=self.statement.wording) if searched else None


class Checker:
    """Checks claims and answers. It takes the options of `entails check`, and may be shared between threads.

    A `retriever` finds the sources of each call or case that gives none. A `scorer` takes the place of the default
    judge. Models are loaded at the first claim, so that a bad input costs no download.
    """

    def __init__(
        self, *, retriever: Retriever | None = None, scorer: Scorer | None = None, **options: Unpack[Options]
    ) -> None:
        entry = find_method(METHODS, options)
        for name, given in (("retriever", retriever), ("scorer", scorer)):
            require_type(name, given, Callable | None, "a function")
        if scorer is not None and (entry is not METHODS["neural"] or options.get("model") or options.get("precision")):
            raise InputError("a scorer takes the place of the model; leave out method, model and precision")
        self.options, self._retriever = options, retriever
        self._load = once(lambda: import_name(entry.path)(options, *([] if scorer is None else [scorer])))

    @property
    def method(self) -> Method:
        method: Method = self._load()
        return method

    def check(
        self, claims: Claims, sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> list[Result]:
        """Return a result for each claim. `question` says what a short reply means."""
        return Results(self.iter_check(claims, sources, question=question))

    def check_answer(
        self, answer: str, sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> CaseResult:
        """Check each sentence of an answer, and sum them up."""
        return CaseResult.of(self.iter_check(None, sources, answer=answer, question=question))

    def iter_check(
        self,
        claims: Claims | None = None,
        sources: Sources | Collection | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
    ) -> Iterator[Result]:
        """Yield a result for each claim, or for each sentence of `answer`."""
        claims = None if claims is None else to_claims(claims)
        if sources is None:
            return self.run(self._retrieving(to_statements(claims, answer, question)))
        collection, notes = _without_copies(sources, claims, answer)
        statements = to_statements(claims, answer, question, names_of(collection.index))
        return _noted(self.run(tasks_of(statements, collection.index)), notes)

    def each(
        self,
        claims: Claims | None,
        sources: Sources | Collection,
        *,
        answer: str | None = None,
        question: str | None = None,
    ) -> Iterator[Result | BadCase]:
        """Check against each document alone. A result's `case` is its id; one that was not read gives a `BadCase`."""
        claims = None if claims is None else to_claims(claims)
        collection, notes = _without_copies(sources, claims, answer)
        names = names_of(whole := collection.index)
        statements = to_statements(claims, answer, question, names)
        if not whole.documents:
            raise InputError("there is no document to check the claims against; give some")
        parts = ((part_of(whole, ids), name) for name, ids in names.documents.items())
        tasks = (replace(task, checks_citations=False) for part in parts for task in tasks_of(statements, *part))
        return chain(_noted(self.run(tasks), notes), collection.unread_documents())

    def per_case(self, cases: Cases) -> Iterator[CaseResult | BadCase]:
        """Check each case against its own sources, as a stream. A bad case gives a `BadCase` in its place."""
        planned = (self.plan(case, str(n)) for n, case in enumerate(given_cases(cases)))
        done = self.run_groups(planned, lambda plan: () if isinstance(plan, BadCase) else plan)
        return (plan if isinstance(plan, BadCase) else CaseResult.of(results) for plan, _, results in done)

    def stream(
        self, chunks: Iterable[str], sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> Iterator[Result]:
        """Take an answer as an LLM writes it, and yield each sentence's result once the sentence is complete."""
        require_type("chunks", chunks, Iterable, "the pieces of an answer")
        advance = self._streaming(sources, question)
        return chain.from_iterable(map(advance, chain(map(_piece, chunks), [None])))

    async def acheck(
        self, claims: Claims, sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> list[Result]:
        """`check`, on a thread of the event loop's."""
        return await _in_thread(lambda: self.check(claims, sources, question=question))

    async def acheck_answer(
        self, answer: str, sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> CaseResult:
        """`check_answer`, on a thread of the event loop's."""
        return await _in_thread(lambda: self.check_answer(answer, sources, question=question))

    async def astream(
        self, chunks: AsyncIterable[str], sources: Sources | Collection | None = None, *, question: str | None = None
    ) -> AsyncIterator[Result]:
        """`stream`, for chunks that are awaited."""
        require_type("chunks", chunks, AsyncIterable, "an asynchronous stream of an answer's pieces")
        advance = await _in_thread(self._streaming, sources, question)
        async for chunk in chunks:
            for result in await _in_thread(advance, _piece(chunk)):
                yield result
        for result in await _in_thread(advance, None):
            yield result

    def plan(
        self, case: Case | BadCase | Mapping[str, Any], position: str, index: SentenceIndex | None = None
    ) -> list[Task] | BadCase:
        """Return a task for each claim of a case, or why there are none. `index` takes the place of its sources."""
        if isinstance(case, BadCase):
            return case
        try:
            given, needs_sources = case, self._retriever is None
            case = case if isinstance(case, Case) else parse_case(case, id=position, needs_sources=needs_sources)
            claims, answer = case.to_check()
            if not (index or needs_sources or isinstance(given, Case) or gives_sources(given)):
                return list(self._retrieving(to_statements(claims, answer, case.question), case.id))
            documents = require_items("sources", case.sources, Document, "a Document")
            index = index or SentenceIndex.from_documents(documents)
            statements = to_statements(claims, answer, case.question, names_of(index))
        except InputError as error:
            return BadCase(case.id if isinstance(case, Case) else case_id(case, position), str(error))
        return tasks_of(statements, index, case.id)

    def run(self, tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield each task's result."""
        outcomes: Iterator[Result | _End[None]] = self._run(tasks)
        return (outcome for outcome in outcomes if isinstance(outcome, Result))

    def run_groups(
        self,
        items: Iterable[Item],
        to_tasks: Callable[[Item], Sequence[Task]],
        advance: Callable[[int], None] = lambda _: None,
    ) -> Iterator[tuple[Item, Sequence[Task], list[Result]]]:
        """Yield each item, such as a case or a document, with its tasks and their results. Items share model calls."""

        def stream() -> Iterator[Task | _End[Item]]:
            for item in items:
                yield from (tasks := to_tasks(item))
                yield _End(item, tasks)

        results: list[Result] = []
        for outcome in self._run(stream()):
            if isinstance(outcome, _End):
                yield outcome.item, outcome.tasks, results
                results = []
            else:
                results.append(outcome)
                advance(1)

    def _run(self, tasks: Iterable["Task | _End[Item]"]) -> Iterator["Result | _End[Item]"]:
        for chunk in chunks(tasks, first=16, largest=128):
            results = self._check([task for task in chunk if isinstance(task, Task)])
            yield from (task if isinstance(task, _End) else next(results) for task in chunk)

    def _check(self, tasks: Sequence[Task]) -> Iterator[Result]:
        queries = [task.query for task in tasks]
        found = iter(self.method.check(list(filter(None, queries))) if any(queries) else ())
        findings = [
            next(found) if query else without_model(task.statement, task.index)
            for task, query in zip(tasks, queries, strict=True)
        ]
        citing = [Checked(t.statement, t.index, f) for t, f in zip(tasks, findings, strict=True) if t.cites]
        citations = iter(check_citations(citing, lambda more: self.method.check(more)) if citing else ())
        threshold = getattr(self.method, "threshold", None) if any(queries) else None
        for task, finding in zip(tasks, findings, strict=True):
            yield _result(task, finding, next(citations) if task.cites else (), threshold)

    def _retrieving(self, statements: Sequence[Statement], case: str | None = None) -> Iterable[Task]:
        """The sentences of an answer share what is found for any of them. A claim has only its own.

        Citations are not checked, since they count the sources that the LLM was given.
        """
        if (retriever := self._retriever) is None:
            raise InputError(_NO_SOURCES)

        def found_for(group: Sequence[Statement]) -> SentenceIndex:
            replies = (retriever(searched) for statement in group if (searched := statement.searched))
            return SentenceIndex.from_documents(_pooled(to_documents(r, of="the retriever's reply") for r in replies))

        shared = found_for(statements) if statements and statements[0].sentence else None
        return (
            Task(one, shared or found_for([one]), case, opens_case=n == 0, checks_citations=False)
            for n, one in enumerate(statements)
        )

    def _streaming(
        self, sources: Sources | Collection | None, question: str | None
    ) -> Callable[[str | None], list[Result]]:
        """Return a function that takes the next piece, or None at the end, and gives the results that it completes."""
        index = None if sources is None and self._retriever is not None else _collection(sources).index
        question = None if question is None else as_text(question, "the question")
        answer = GrowingAnswer(question, names_of(index) if index else ())

        def advance(piece: str | None) -> list[Result]:
            complete = answer.finish() if piece is None else answer.add(piece)
            tasks = (task for s in complete for task in ([Task(s, index)] if index else self._retrieving([s])))
            return list(self.run(replace(task, opens_case=task.statement.id == "0") for task in tasks))

        return advance


def check(
    claims: Claims | None = None,
    *,
    sources: Sources | Collection,
    answer: str | None = None,
    question: str | None = None,
    **options: Unpack[Options],
) -> list[Result]:
    """Check claims, or the sentences of `answer`, against texts. `Corpus.from_paths` reads files."""
    return Results(Checker(**options).iter_check(claims, _collection(sources), answer=answer, question=question))


def check_cases(cases: Cases, **options: Unpack[Options]) -> Iterator[Result | BadCase]:
    """Yield the results of each case in turn. A bad case gives a `BadCase` in its place."""
    return chain.from_iterable(map(results_of, Checker(**options).per_case(cases)))


def results_of(outcome: CaseResult | BadCase) -> Sequence[Result | BadCase]:
    return [outcome] if isinstance(outcome, BadCase) else outcome.results


def to_statements(
    claims: Claims | None, answer: str | None, question: str | None, names: Container[str] = ()
) -> list[Statement]:
    """Return what there is to check, from either claims or an answer."""
    question = None if question is None else as_text(question, "the question")
    if claims is not None and answer is None:
        return from_claims(to_claims(claims), question, names)
    if claims is None and answer is not None:
        return from_answer(as_text(answer, "the answer"), question, names)
    raise InputError("give either claims or an answer")


def tasks_of(statements: Iterable[Statement], index: SentenceIndex, case: str | None = None) -> list[Task]:
    return [Task(statement, index, case, opens_case=n == 0) for n, statement in enumerate(statements)]


@dataclass(frozen=True, slots=True)
class _End(Generic[Item]):
    item: Item
    tasks: Sequence[Task]


def _result(task: Task, finding: Finding, citations: tuple[Citation, ...], threshold: float | None) -> Result:
    statement, sentence = task.statement, task.statement.sentence
    start, end = (sentence.start, sentence.end) if sentence else (None, None)
    return Result(
        statement.id,
        statement.text,
        finding.verdict,
        finding.support,
        evidence=tuple(_in_its_document(quote, task.index) for quote in finding.evidence),
        reasons=finding.reasons,
        near_misses=tuple(_in_its_document(quote, task.index) for quote in finding.near_misses),
        start=start,
        end=end,
        case=task.case,
        spans=finding.spans,
        citations=citations,
        opens_case=task.opens_case,
        citations_checked=task.checks_citations,
        written=statement.whole[start:end] if sentence and finding.spans else None,
        threshold=threshold,
    )


def _in_its_document(quote: Evidence, index: SentenceIndex) -> Evidence:
    """A chunk's lines are not its document's."""
    if not (origin := index.origins.get(quote.document)) or origin.name is None or origin.chunk is None:
        return quote
    return replace(quote, document=origin.name, chunk=origin.chunk, line=None, indexed_as=quote.document)


def _collection(sources: Sources | Collection | None) -> Collection:
    if sources is None:
        raise InputError(_NO_SOURCES)
    refuse_path(sources)
    return sources if isinstance(sources, Collection) else Collection.from_texts(sources)


def _without_copies(
    sources: Sources | Collection, claims: Sequence[Claim] | None, answer: str | None
) -> tuple[Collection, list[str]]:
    copied: list[Unreadable] = []
    checked = claims or (answer if isinstance(answer, str) else "")
    return _collection(sources).without_copies(checked, copied.append), [f"{file}." for file in copied]


def _noted(results: Iterator[Result], notes: Sequence[str]) -> Iterator[Result]:
    return (replace(result, reasons=(*result.reasons, *notes)) for result in results) if notes else results


def _pooled(replies: Iterable[Sequence[Document]]) -> list[Document]:
    """Take each text once, and number again those whose id was only their position in a reply."""
    pooled: dict[tuple[str | None, str], Document] = {}
    for document in chain.from_iterable(replies):
        origin = document.origin or Origin(document.id)
        chunk = None if origin.chunk is None else len(pooled)
        placed = replace(document, id=origin.name or str(len(pooled)), origin=replace(origin, chunk=chunk))
        pooled.setdefault((origin.name, document.text), placed)
    return as_chunks(list(pooled.values()))


def _piece(chunk: object) -> str:
    """Clients give None for a chunk without text."""
    if not isinstance(chunk, str | None):
        raise WrongTypeError(f"a chunk of the answer is {kind_of(chunk)}; give its text, such as chunk.content")
    return chunk or ""


async def _in_thread(work: Callable[..., Item], *arguments: object) -> Item:
    import asyncio  # slow to import, and needed only by a caller that has done so

    return await asyncio.to_thread(work, *arguments)
