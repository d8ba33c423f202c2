"""The API under /v1. Each result is the object that the command prints with `--format jsonl`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing
from dataclasses import asdict, replace

from fastapi import APIRouter, Request, Response

from entails.errors import LimitError
from entails.judges import JUDGES, judge
from entails.judges.table import METHODS
from entails.readers import parse_case, to_documents
from entails.readers.cases import field_named
from entails.reports.jsonl import json_lines, json_text
from entails.senses.disambiguation import disambiguate
from entails.senses.printing import senses_jsonl
from entails.text.document import Document
from entails.web import schemas
from entails.web.service import Service, Shared
from entails.web.settings import MOST_CLAIMS, MOST_PROSE
from entails.web.workers import Lane, lane_of
from entails.wordnet import MEASURES, similarities

_FAILURES = {
    401: "The token is missing or wrong",
    403: "The Host or Origin header is foreign",
    413: "Too large",
    422: "Malformed",
    429: "Too many requests at once",
    503: "A model or other resource is missing",
}

router = APIRouter(
    prefix="/v1",
    responses={status: {"model": schemas.Failure, "description": text} for status, text in _FAILURES.items()},
)


@router.post("/check", response_model=schemas.CheckResponse)
async def check(body: schemas.CheckRequest, request: Request, service: Shared) -> Response:
    """Check claims, or the sentences of an answer, against sources."""
    options = service.options_for(body.options(), METHODS)

    def work() -> Iterator[str]:
        uses_served = "sources" not in map(field_named, body.case())
        case = parse_case(body.case() | ({"sources": []} if uses_served else {}), id="")
        if len(case.claims) > MOST_CLAIMS or len(case.answer or "") > MOST_PROSE:
            raise LimitError(f"the case is over {MOST_CLAIMS:,} claims or {MOST_PROSE:,} characters; split it")
        corpus = service.corpus(None if uses_served else case.sources)
        claims, answer = case.to_check()
        results = corpus.iter_check(claims, answer=answer, question=case.question, **options)
        return json_lines(replace(result, case=case.id or None) for result in results)

    return await _results(service, request, work, lane_of("check", options["method"]))


@router.post("/novel", response_model=schemas.NovelResponse)
async def novel(body: schemas.NovelRequest, request: Request, service: Shared) -> Response:
    """Say of each sentence of new documents whether it is repeated, conflicting or new."""
    options = service.options_for(body.options(), METHODS)

    def work() -> Iterator[str]:
        fields = body.model_dump(exclude_none=True)
        documents = within_limit(to_documents(fields["new"]))
        return json_lines(service.corpus(fields.get("known")).iter_novel(documents, **options))

    return await _results(service, request, work, lane_of("check", options["method"]))


@router.post("/pair", response_model=schemas.PairResponse)
async def pair(body: schemas.PairRequest, request: Request, service: Shared) -> Response:
    """Judge whether a text entails a hypothesis."""
    options = service.options_for(body.options(), JUDGES)

    def work() -> Iterator[str]:
        return json_lines([judge(body.text, body.hypothesis, **options)])

    return await _results(service, request, work, lane_of("pair", options["method"]))


@router.post("/senses", response_model=schemas.SensesResponse)
async def senses(body: schemas.SensesRequest, request: Request, service: Shared) -> Response:
    """Choose the WordNet sense of each content word of a text."""

    def work() -> list[str]:
        return "".join(senses_jsonl([disambiguate(body.text, method=body.method, top=body.top)])).splitlines()

    return await _results(service, request, work, "single")


@router.post("/similarity", response_model=schemas.SimilarityResponse)
async def similarity(body: schemas.SimilarityRequest, request: Request, service: Shared) -> Response:
    """Measure how alike two words or senses are in WordNet."""

    def work() -> Iterator[str]:
        measures = [body.measure] if body.measure else list(MEASURES)
        return (json_text(asdict(s)) for s in similarities([(body.a, body.b)], measures=measures, scaled=body.scaled))

    return await _results(service, request, work, "single")


def within_limit(documents: tuple[Document, ...]) -> tuple[Document, ...]:
    """Pass on new documents, unless they are too long for one request."""
    if sum(len(document.text) for document in documents) > MOST_PROSE:
        raise LimitError(f"the new documents are over {MOST_PROSE:,} characters; split them, or use `entails novel`")
    return documents


async def _results(service: Service, request: Request, work: Callable[[], Iterable[str]], lane: Lane) -> Response:
    objects = []
    async with aclosing(service.workers.stream(work, lane)) as lines:
        async for line in lines:
            objects.append(line.rstrip())
            if await request.is_disconnected():
                break
    return Response(f'{{"results": [{", ".join(objects)}]}}\n', media_type="application/json")
