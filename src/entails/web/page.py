"""What the page asks for, under /page. These routes stream JSON lines, and are no part of the API."""

import io
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing
from itertools import islice
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import Base64Bytes

from entails.errors import EntailsError, LimitError, ResourceError
from entails.index.collection import Collection
from entails.judges import JUDGES, judge
from entails.judges.sagan.features import NO_SYNSET, Concept
from entails.judges.sagan.judge import SaganAnalyser, read_together
from entails.novelty import against_known
from entails.readers import Pair, Unreadable
from entails.readers.documents import OnUnreadable, read_open
from entails.readers.files import InputFile
from entails.reports.html_entries import entries
from entails.reports.jsonl import json_text, to_json
from entails.senses.settings import METHODS as SENSE_METHODS
from entails.text.document import Document
from entails.web.api import Shared, within_limit
from entails.web.schemas import Prose, Shape, Side, Term
from entails.web.service import Service
from entails.web.workers import Lane, lane_of


class Upload(Shape):
    name: Term
    """It labels the evidence and hints at the format. Nothing is opened by this name."""
    content: Base64Bytes


def read_uploads(uploads: Iterable[Upload], on_unreadable: OnUnreadable) -> tuple[Document, ...]:
    files = (InputFile(upload.name, upload.content, io.BytesIO(), len(upload.content)) for upload in uploads)
    return tuple(document for file in files for document in read_open(file, on_unreadable=on_unreadable))


def compare(service: Service, text: str, hypothesis: str) -> Iterator[dict[str, Any]]:
    """Yield each method's judgement, or why it has none. Sagan's comes with its alignment."""
    for method in JUDGES:
        options = service.options_for({"method": method, "explain": True}, JUDGES)
        try:
            found = to_json(judge(text, hypothesis, **options))
            yield {"method": method, **found, **({"alignment": align(text, hypothesis)} if method == "sagan" else {})}
        except (LimitError, ResourceError) as error:
            yield {"method": method, "label": "error", "scores": {}, "reasons": [str(error)]}


def align(text: str, hypothesis: str) -> dict[str, Any]:
    """Return the content words of both sides, and links of a text position, a hypothesis position and a similarity."""
    analyser = SaganAnalyser(one_sense=False)
    (sides,) = analyser.concepts(read_together([Pair("0", text, hypothesis)]))
    places = {id(concept): n for side in sides for n, concept in enumerate(side)}  # a repeated word equals itself

    def describe(concept: Concept) -> dict[str, str | None]:
        synset = None if concept.synset == NO_SYNSET else analyser.wordnet.synset_at(concept.synset).name
        return {"word": concept.word, "synset": synset}

    links = [(places[id(t)], places[id(h)], score) for t, h, score in analyser.features.alignment(sides)]
    return {"text": list(map(describe, sides[0])), "hypothesis": list(map(describe, sides[1])), "links": links}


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
def about(service: Shared) -> dict[str, Any]:
    names = service.served.current().index.documents if service.served else {}
    return {"documents": len(names), "names": list(islice(names, NAMES_SHOWN)), "sense_methods": list(SENSE_METHODS)}


@router.post("/check")
async def check(form: CheckForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[dict[str, Any]]:
        left_out: list[Unreadable] = []
        corpus = _corpus(service, form.sources, left_out)
        yield from ({"warning": file.reason} for file in left_out)
        results = service.checker().iter_check(None, corpus, answer=form.answer, question=form.question)
        yield from entries(results, [corpus.index])

    return _lines(service, work, lane_of("check", service.method))


@router.post("/novel")
async def novel(form: NovelForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[dict[str, Any]]:
        left_out: list[Unreadable] = []
        documents = within_limit(read_uploads(form.new, left_out.append))
        corpus = _corpus(service, form.known, left_out)
        yield from ({"warning": file.reason} for file in left_out)
        yield from entries(against_known(service.checker(), documents, corpus), [corpus.index])

    return _lines(service, work, lane_of("check", service.method))


@router.post("/pair")
async def pair(form: PairForm, service: Shared) -> StreamingResponse:
    return _lines(service, lambda: compare(service, form.text, form.hypothesis), "single")


def _corpus(service: Service, uploads: list[Upload], left_out: list[Unreadable]) -> Collection:
    return service.sources(read_uploads(uploads, left_out.append) if uploads else None)


def _lines(service: Service, work: Work, lane: Lane) -> StreamingResponse:
    async def lines() -> AsyncIterator[str]:
        try:
            async with aclosing(service.workers.stream(work, lane)) as items:
                async for item in items:
                    yield json_text(item) + "\n"
        except EntailsError as error:
            yield json_text({"error": str(error)}) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
