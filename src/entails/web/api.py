"""The API under /v1. Each result is the object that the command prints with `--format jsonl`."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict
from itertools import takewhile
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from entails.errors import LimitError
from entails.judges import JUDGES, judge
from entails.judges.table import METHODS
from entails.novelty import against_known
from entails.readers import Unreadable, to_documents
from entails.reports.jsonl import json_text, to_json
from entails.senses.disambiguation import disambiguate
from entails.senses.printing import senses_jsonl
from entails.text.document import Document
from entails.web import schemas
from entails.web.service import Service, omissions
from entails.web.settings import MOST_PROSE
from entails.web.workers import Lane, Wanted, lane_of
from entails.wordnet import MEASURES, similarities

_FAILURES = {
    401: "The token is missing or wrong",
    403: "The Host or Origin header is foreign",
    408: "The body stalled",
    413: "Too large",
    422: "Malformed",
    429: "Too many requests at once",
    503: "A model or other resource is missing",
}

_CLIENT_GONE = 499  # nobody reads it

router = APIRouter(
    prefix="/v1",
    responses={status: {"model": schemas.Failure, "description": text} for status, text in _FAILURES.items()},
)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]


@router.post("/check", response_model=schemas.CheckResponse)
async def check(body: schemas.CheckRequest, request: Request, service: Shared) -> Response:
    """Check claims, or the sentences of an answer, against sources."""
    options = service.options_for(body.options(), METHODS)

    def work(wanted: Wanted) -> dict[str, Any]:
        return service.check(body.case(), options, with_served=body.with_served, wanted=wanted)

    return await _answer(service, request, work, lane_of("check", options["method"]))


@router.post("/novel", response_model=schemas.NovelResponse)
async def novel(body: schemas.NovelRequest, request: Request, service: Shared) -> Response:
    """Say of each sentence of new documents whether it is repeated, conflicting or new."""
    options = service.options_for(body.options(), METHODS)

    def work(wanted: Wanted) -> dict[str, Any]:
        fields, left_out = body.model_dump(exclude_none=True), list[Unreadable]()
        documents, own = within_limit(to_documents(fields["new"])), None
        if body.known is not None:
            own = to_documents(fields["known"], of="the known sources", on_unreadable=left_out.append)
        known = service.sources(own, with_served=body.with_served)
        sentences = takewhile(wanted, against_known(service.checker(options), documents, known))
        return {"results": to_json(list(sentences)), **omissions(left_out, known)}

    return await _answer(service, request, work, lane_of("check", options["method"]))


@router.get("/sources", response_model=schemas.SourcesResponse)
def sources(service: Shared) -> Response:
    """List the documents that the server has now, and the files that are left out."""
    served = service.served_now()
    return _json({"documents": served.document_ids, "left_out": to_json(served.left_out)})


@router.post("/pair", response_model=schemas.PairResponse)
async def pair(body: schemas.PairRequest, request: Request, service: Shared) -> Response:
    """Judge whether a text entails a hypothesis."""
    options = service.options_for(body.options(), JUDGES)

    def work(_: Wanted) -> dict[str, Any]:
        return {"results": [to_json(judge(body.text, body.hypothesis, **options))]}

    return await _answer(service, request, work, lane_of("pair", options["method"]))


@router.post("/senses", response_model=schemas.SensesResponse)
async def senses(body: schemas.SensesRequest, request: Request, service: Shared) -> Response:
    """Choose the WordNet sense of each content word of a text."""

    def work(_: Wanted) -> dict[str, Any]:
        lines = "".join(senses_jsonl([disambiguate(body.text, method=body.method, top=body.top)]))
        return {"results": list(map(json.loads, lines.splitlines()))}

    return await _answer(service, request, work, "single")


@router.post("/similarity", response_model=schemas.SimilarityResponse)
async def similarity(body: schemas.SimilarityRequest, request: Request, service: Shared) -> Response:
    """Measure how alike two words or senses are in WordNet."""

    def work(_: Wanted) -> dict[str, Any]:
        measures = [body.measure] if body.measure else list(MEASURES)
        return {"results": list(map(asdict, similarities([(body.a, body.b)], measures=measures, scaled=body.scaled)))}

    return await _answer(service, request, work, "single")


def within_limit(documents: tuple[Document, ...]) -> tuple[Document, ...]:
    """Pass on new documents, unless they are too long for one request."""
    if sum(len(document.text) for document in documents) > MOST_PROSE:
        raise LimitError(f"the new documents are over {MOST_PROSE:,} characters; split them, or use `entails novel`")
    return documents


async def _answer(service: Service, request: Request, work: Callable[[Wanted], object], lane: Lane) -> Response:
    """The work stops, at its next result, once the client has gone."""
    job = service.workers.start(lambda wanted: _json(work(wanted)), lane)
    gone = asyncio.ensure_future(request.receive())  # the body has been read, so all that can come is a disconnection
    gone.add_done_callback(lambda _: job.cancel())
    try:
        await asyncio.wait([job])
        return Response(status_code=_CLIENT_GONE) if job.cancelled() else job.result()
    finally:
        gone.cancel()


def _json(body: object) -> Response:
    return Response(json_text(body) + "\n", media_type="application/json")
