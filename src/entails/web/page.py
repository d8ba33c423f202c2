"""What the page asks for, under /page. These routes stream JSON lines, and are no part of the API."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing
from itertools import islice
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from entails.corpus.corpus import Corpus
from entails.errors import EntailsError
from entails.readers import Unreadable
from entails.reports.html_entries import entries
from entails.reports.jsonl import json_text
from entails.senses.settings import METHODS as SENSE_METHODS
from entails.web.api import within_limit
from entails.web.comparison import compare
from entails.web.schemas import Prose, Shape, Side
from entails.web.service import Service, Shared
from entails.web.uploads import Upload, read_uploads
from entails.web.workers import Lane, lane_of

NAMES_SHOWN = 3

Work = Callable[[], Iterable[dict[str, Any]]]

router = APIRouter(prefix="/page", include_in_schema=False)


class CheckForm(Shape):
    sources: list[Upload]
    answer: Prose
    question: Side | None = None


class NovelForm(Shape):
    known: list[Upload]
    new: list[Upload]


class PairForm(Shape):
    text: Side
    hypothesis: Side


@router.get("/about")
async def about(service: Shared) -> dict[str, Any]:
    names = service.served.index.documents if service.served else {}
    return {"documents": len(names), "names": list(islice(names, NAMES_SHOWN)), "sense_methods": list(SENSE_METHODS)}


@router.post("/check")
async def check(form: CheckForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[dict[str, Any]]:
        left_out: list[Unreadable] = []
        corpus = _corpus(service, form.sources, left_out)
        yield from ({"warning": file.reason} for file in left_out)
        results = corpus.iter_check(answer=form.answer, question=form.question, **service.options)
        yield from entries(results, [corpus.index])

    return _lines(service, work, lane_of("check", service.method))


@router.post("/novel")
async def novel(form: NovelForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[dict[str, Any]]:
        left_out: list[Unreadable] = []
        documents = within_limit(read_uploads(form.new, left_out.append))
        corpus = _corpus(service, form.known, left_out)
        yield from ({"warning": file.reason} for file in left_out)
        yield from entries(corpus.iter_novel(documents, **service.options), [corpus.index])

    return _lines(service, work, lane_of("check", service.method))


@router.post("/pair")
async def pair(form: PairForm, service: Shared) -> StreamingResponse:
    return _lines(service, lambda: compare(service, form.text, form.hypothesis), "single")


def _corpus(service: Service, uploads: list[Upload], left_out: list[Unreadable]) -> Corpus:
    return service.corpus(read_uploads(uploads, left_out.append) if uploads else None)


def _lines(service: Service, work: Work, lane: Lane) -> StreamingResponse:
    async def lines() -> AsyncIterator[str]:
        try:
            async with aclosing(service.workers.stream(work, lane)) as items:
                async for item in items:
                    yield json_text(item) + "\n"
        except EntailsError as error:
            yield json_text({"error": str(error)}) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
