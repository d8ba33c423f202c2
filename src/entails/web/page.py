"""What the page asks for, under /page. These routes are no part of the API.

Those that take long stream JSON lines, of which the last is `{"done": true}` or `{"error": ...}`.
"""

import io
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing
from itertools import islice, tee
from typing import Annotated, Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request
from fastapi.responses import Response, StreamingResponse
from pydantic import Base64Bytes, Field

from entails.checker import to_statements
from entails.errors import EntailsError, InputError, LimitError, ResourceError
from entails.index.collection import Collection
from entails.judges import JUDGES, judge
from entails.judges.sagan.features import NO_SYNSET, Concept
from entails.judges.sagan.judge import SaganAnalyser, read_together
from entails.novelty import against_known
from entails.options import threshold_of
from entails.readers import Pair, Unreadable
from entails.readers.documents import read_open, read_open_text
from entails.readers.files import InputFile
from entails.readers.limits import MAX_FILE_BYTES, MIB
from entails.readers.own_reports import opens_as_report
from entails.readers.sources import claim_ids
from entails.reports.formats import Kind, write_report
from entails.reports.html_entries import Asked, entries
from entails.reports.jsonl import json_text, to_json
from entails.results import Novelty, Result
from entails.senses.settings import METHODS as SENSE_METHODS
from entails.statements import from_document
from entails.text.document import Document
from entails.web.api import Shared, within_limit
from entails.web.schemas import Prose, Shape, Side
from entails.web.service import Service
from entails.web.settings import MOST_PROSE
from entails.web.workers import Lane, lane_of

SAVED_FORMATS = ("html", "csv", "jsonl")
NAMES_SHOWN = 100
_ENVELOPE_BYTES = 1024  # the JSON around a file's content

Line = dict[str, Any]

router = APIRouter(prefix="/page", include_in_schema=False)
_versions: WeakKeyDictionary[Collection, str] = WeakKeyDictionary()


class Upload(Shape):
    name: Annotated[str, Field(min_length=1, max_length=4096)]
    """It labels the evidence and hints at the format. Nothing is opened by this name."""
    content: Base64Bytes = b""
    refusal: Side | None = None
    """Why the page did not send the content. The saved reports say so, as they do of any file that is left out."""

    def open(self) -> InputFile:
        if self.refusal:
            raise InputError(self.refusal)
        return InputFile(self.name, self.content, io.BytesIO(), len(self.content))


class SourcesForm(Shape):
    sources: list[Upload]
    served: bool = False
    """Use the server's documents too."""


class CheckForm(SourcesForm):
    answer: Prose
    question: Side | None = None


class NovelForm(SourcesForm):
    new: list[Upload]


class PairForm(Shape):
    text: Side
    hypothesis: Side


@router.get("/about")
def about(request: Request, service: Shared) -> Response:
    """`most_bytes` is what the files of one request may come to, given that base64 makes them a third larger."""
    room = request.app.state.settings.max_body_mib * MIB * 3 // 4 - _ENVELOPE_BYTES
    served = _describe(service.served.current()) if service.served else None
    return _json({"served": served, "most_bytes": min(room, MAX_FILE_BYTES), "sense_methods": list(SENSE_METHODS)})


@router.post("/text")
def text(upload: Upload) -> Response:
    """Read a file as `--answer` does."""
    left_out: list[Unreadable] = []
    found = read_open_text(upload.open(), on_unreadable=left_out.append)
    if not found.strip():
        raise InputError(f"{upload.name}: the file has no text; check that it was saved")
    if len(found) > MOST_PROSE:
        raise LimitError(f"{upload.name}: it is over {MOST_PROSE:,} characters; split it, or use `entails check`")
    return _json({"text": found, "left_out": _listed(left_out)})


@router.post("/check")
async def check(form: CheckForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[Line]:
        yield {"total": len(to_statements(None, form.answer, form.question))}
        own, left_out = read_uploads(form.sources)
        yield {"left_out": {"sources": _listed(left_out)}}
        sources = _sources(service, form, own)
        results = service.checker().iter_check(None, sources, answer=form.answer, question=form.question)
        asked = Asked(form.answer, form.question, threshold_of(service.options))
        yield from _reported("claims", results, sources, left_out, asked)

    return _lines(service, work, lane_of("check", service.method))


@router.post("/novel")
async def novel(form: NovelForm, service: Shared) -> StreamingResponse:
    def work() -> Iterator[Line]:
        (new, unchecked), (own, left_out) = read_uploads(form.new), read_uploads(form.sources)
        yield {"left_out": {"sources": _listed(left_out), "checked": _listed(unchecked)}}
        if not (total := sum(len(from_document(document)) for document in within_limit(tuple(new)))):
            raise InputError("there is no new sentence to check; paste text, or add a file that can be read")
        yield {"total": total}
        known, asked = _sources(service, form, own), Asked(threshold=threshold_of(service.options))
        sentences = against_known(service.checker(), new, known)
        yield from _reported("novelty", sentences, known, [*unchecked, *left_out], asked)

    return _lines(service, work, lane_of("check", service.method))


@router.post("/pair")
async def pair(form: PairForm, service: Shared) -> StreamingResponse:
    return _lines(service, lambda: compare(service, form.text, form.hypothesis), "single")


def read_uploads(uploads: Iterable[Upload]) -> tuple[list[Document], list[Unreadable]]:
    """Return the files' documents, and what was left out. As in a folder, a bad file does not stop the rest.

    One that was added by itself keeps its place as a blank document, so that a citation's number still names the next.
    """
    documents, left_out, owners = list[Document](), list[Unreadable](), dict[str, str]()
    for upload in uploads:
        try:
            if opens_as_report(upload.content):
                raise InputError(f"{upload.name}: it is a report of entails, so it is left out")
            found = read_open(upload.open(), on_unreadable=left_out.append)
            claim_ids(owners, found, upload.name)
            documents += found
        except InputError as error:
            left_out.append(Unreadable(upload.name, str(error)))
            if "/" not in upload.name and upload.name not in owners:
                owners[upload.name] = upload.name
                documents.append(Document(upload.name, ""))
    return documents, left_out


def compare(service: Service, text: str, hypothesis: str) -> Iterator[Line]:
    """Yield each method's judgement, or why it has none. Sagan's comes with its alignment."""
    yield {"total": len(JUDGES)}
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


def _describe(served: Collection) -> Line:
    """`version` changes whenever a served file does, so that the page can tell that its results are out of date."""
    names = served.index.documents
    version = _versions.setdefault(served, uuid4().hex)
    shown = list(islice(names, NAMES_SHOWN))
    return {"documents": len(names), "names": shown, "left_out": _listed(served.left_out), "version": version}


def _sources(service: Service, form: SourcesForm, own: Sequence[Document]) -> Collection:
    if not (form.served or any(document.text for document in own)):
        raise InputError("none of the sources can be read; paste text, or add another file")
    return service.sources(own or None, with_served=form.served)


def _reported(
    kind: Kind, results: Iterable[Result | Novelty], sources: Collection, left_out: Sequence[Unreadable], asked: Asked
) -> Iterator[Line]:
    """Yield the view's entries as they come, then the command's reports on the same results. Nothing is kept here."""
    yield {"left_out": {"served": _listed(sources.left_out)}}
    shown, kept = tee(results)
    yield from entries(shown, [sources.index], asked)
    found, omitted = list(kept), [*left_out, *sources.left_out]
    reports = {name: write_report(name, kind, found, [sources.index], omitted, asked) for name in SAVED_FORMATS}
    yield {"files": {name: "".join(chunks) for name, chunks in reports.items()}}


def _listed(files: Iterable[Unreadable]) -> list[Line]:
    return [{"path": file.path, "reason": str(file)} for file in files]


def _json(body: Line) -> Response:
    return Response(json_text(body), media_type="application/json")


def _lines(service: Service, work: Callable[[], Iterable[Line]], lane: Lane) -> StreamingResponse:
    async def lines() -> AsyncIterator[str]:
        try:
            async with aclosing(service.workers.stream(work, lane)) as items:
                async for item in items:
                    yield json_text(item) + "\n"
            yield json_text({"done": True}) + "\n"
        except EntailsError as error:
            yield json_text({"error": str(error)}) + "\n"

    return StreamingResponse(lines(), media_type="application/x-ndjson")
