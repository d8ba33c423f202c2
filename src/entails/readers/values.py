"""Documents and claims from the values of JSON and of the Python API: strings, mappings, objects and DataFrames."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any, Protocol

from entails.errors import InputError, LimitError, UnreadableFileWarning, require_type
from entails.readers import limits
from entails.readers.fields import Column, as_name, as_text, is_missing, kind_of, located, pick
from entails.readers.json_layout import json_blocks, json_fields
from entails.readers.language import require_english
from entails.readers.markdown import markdown_document
from entails.readers.records import Claim, Span, Unreadable
from entails.readers.subtitles import is_transcript, transcript
from entails.text.document import Document, Origin


class HasPageContent(Protocol):
    @property
    def page_content(self) -> str: ...


class HasText(Protocol):
    @property
    def text(self) -> str: ...


Sources = Iterable[str | Mapping[str, Any] | Document | HasPageContent | HasText]

DOCUMENT_COLUMNS = (
    Column("text", ("page_content", "content", "contents", "body", "passage")),
    Column("id", ("_id", "doc_id", "document_id"), required=False),
    Column("title", required=False),
    Column("date", required=False),
)
_METADATA = Column("metadata", ("meta",), required=False)
_NAME_KEYS = ("source", "file_path", "file_name", "url", "document_id", "doc_id", "id")
_LONGEST_PATH = 4096
CLAIM_NAMES = ("claims", "claim_text", "text", "statement", "statements", "hypothesis", "assertion", "sentence")
CLAIM_DETAILS = (
    Column("id", ("claim_id",), required=False),
    Column("label", ("gold_label", "verdict"), required=False),
    Column("evidence", required=False),
)
_CLAIM_COLUMNS = (Column("claim", CLAIM_NAMES), *CLAIM_DETAILS)
# Only forms in which the day cannot be taken for the month.
_DATE_FORMS = ("%Y", "%Y-%m", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%B %Y")


def to_documents(
    sources: Sources, *, of: str | None = None, on_unreadable: Callable[[Unreadable], None] | None = None
) -> tuple[Document, ...]:
    """Return sources as documents. A missing id is the position, from "0". Blank sources are valid.

    Sources that share an id are chunks of one document. Each stays a text of its own, under an id that is made unique.

    `of` names what they are the sources of. With it, one that is not English is not an error unless all are: it is
    told to `on_unreadable` or named in a warning, and keeps its place but has no sentences.

    >>> [(document.id, document.text) for document in to_documents(["One.", {"id": 7, "text": "Two."}])]
    [('0', 'One.'), ('7', 'Two.')]
    """
    documents, foreign = [], []
    for position, source in enumerate(_items(sources, "sources")):
        with located(f"source {position}"):
            documents.append(_with_origin(source, position))
        try:
            require_english(documents[-1].text if documents[-1].blocks != () else "", f"source {documents[-1].id!r}")
        except InputError as error:
            documents[-1] = replace(documents[-1], blocks=())
            foreign.append(Unreadable(documents[-1].id, str(error)))
    if foreign and (of is None or all(document.blocks == () or not document.text.strip() for document in documents)):
        raise InputError(foreign[0].reason)
    for cause in foreign:
        if on_unreadable:
            on_unreadable(cause)
        else:
            warnings.warn(f"left out of {of}: {cause.reason}", UnreadableFileWarning, stacklevel=2)
    documents = as_chunks(documents)
    require_distinct((document.id for document in documents), "sources")
    return tuple(documents)


def as_chunks(documents: Sequence[Document]) -> list[Document]:
    """Give an id of its own to each document that shares its name with another."""
    names = Counter(document.origin.name for document in documents if document.origin)
    return [
        replace(document, id=f"{origin.name} (chunk {n})", origin=replace(origin, chunk=n))
        if (origin := document.origin) and origin.name is not None and names[origin.name] > 1
        else document
        for n, document in enumerate(documents)
    ]


def refuse_path(sources: object, name: str = "sources") -> None:
    """A bare string is a text, so a path would be read as those words.

    This looks at the disk, so it is only for a caller's own arguments, and never for a case or a request.
    """
    is_short = isinstance(sources, str) and len(sources) < _LONGEST_PATH
    if isinstance(sources, os.PathLike) or (is_short and os.path.exists(os.path.expanduser(str(sources)))):  # noqa: PTH110, PTH111
        raise InputError(
            f"{name} is the path {str(sources)!r}, where texts are expected; read it with "
            f"entails.Corpus.from_paths([{str(sources)!r}]), or put it in a list if it is meant as a text"
        )


def frame_records(value: Any) -> list[dict[Any, object]] | None:
    """Return the rows of a DataFrame of pandas or Polars, which would iterate over its columns. Else return None."""
    if not hasattr(value, "columns") or not hasattr(value, "to_dict"):
        return None
    rows = value.to_dicts() if hasattr(value, "to_dicts") else value.to_dict("records")
    return list(rows)


def plain_record(record: Mapping[Any, Any]) -> dict[Any, object]:
    """Return a record with None for each missing value, and lists for NumPy's arrays."""
    return {k: None if is_missing(v) else v.tolist() if hasattr(v, "tolist") else v for k, v in record.items()}


def _with_origin(source: object, position: int) -> Document:
    if isinstance(source, Document):
        return to_document(source, "")
    if isinstance(source, os.PathLike):
        refuse_path(source, "it")
    own = pick(source, (*DOCUMENT_COLUMNS, _METADATA)) if isinstance(source, Mapping) else _attributes(source)
    metadata = found if isinstance(found := own.get("metadata"), Mapping) else {}
    filed = [name for key in _NAME_KEYS if (name := _label(metadata.get(key)))]
    given = as_name(own.get("id"), "the id")
    # An object's own id is most often a random one of its store's.
    names = [given, *filed] if isinstance(source, Mapping) else [*filed, _label(own.get("parent")), given]
    aliases = list(filter(None, names))
    name = aliases.pop(0) if aliases else None
    title = own.get("title", _label(metadata.get("title")))
    document = to_document({"text": own["text"], "id": name, "title": title, "date": own.get("date")}, str(position))
    chunk = position if name is not None and name != given else None
    return replace(document, origin=Origin(name, chunk, tuple(filter(None, [*aliases, document.title]))))


def _attributes(source: Any) -> dict[str, object]:
    """Take LangChain's documents, LlamaIndex's nodes with or without their scores, and whatever is like them."""
    source = getattr(source, "node", source)
    texts = (getattr(source, name, None) for name in ("page_content", "text", "content"))
    return {
        "text": next((text for text in texts if text is not None), source),
        "id": _label(getattr(source, "id", None) or getattr(source, "id_", None)),
        "parent": getattr(source, "ref_doc_id", None),
        "metadata": getattr(source, "metadata", None) or getattr(source, "meta", None),
    }


def _label(value: object) -> str | None:
    """Metadata may hold anything, and what cannot be a name is passed over."""
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    return as_name(value, "the metadata") if isinstance(value, str | int) else None


def to_claims(claims: Iterable[str | Mapping[str, Any] | Claim]) -> tuple[Claim, ...]:
    """Return claims as `Claim`s. A missing id is the position, from "0"."""
    found = []
    for position, claim in enumerate(_items(claims, "claims")):
        with located(f"claim {position}"):
            if isinstance(claim, Claim):
                check_claim(claim.text)
                found.append(claim)
            else:
                fields = pick(claim, _CLAIM_COLUMNS) if isinstance(claim, Mapping) else {"claim": claim}
                found.append(build_claim(fields.get("claim"), fields, str(position)))
    return tuple(found)


def to_document(source: object, default_id: str) -> Document:
    if isinstance(source, Document):
        as_text(source.text, "the text")
        require_type("the id", source.id, str | int, "a string")
        require_type("the title", source.title, str | None, "a string")
        require_type("the date", source.date, datetime | None, "a datetime")
        return source
    fields = pick(source, DOCUMENT_COLUMNS) if isinstance(source, Mapping) else {"text": source}
    document = Document(
        id=as_name(fields.get("id"), "the id") or default_id,
        text=as_text(fields["text"], "the text"),
        title=as_name(fields.get("title"), "the title"),
        date=_date(fields.get("date")),
    )
    return laid_out(document)


def build_claim(text: object, details: Mapping[str, object], default_id: str) -> Claim:
    return Claim(
        id=as_name(details.get("id"), "the id") or default_id,
        text=check_claim(text),
        label=as_name(details.get("label"), "the label"),
        evidence=_evidence(details.get("evidence")),
    )


def check_claim(value: object) -> str:
    text = as_text(value, "the claim")
    if not text.strip():
        raise InputError("the claim is blank; fill it in or remove it")
    if len(text) > limits.MAX_CLAIM_CHARACTERS:
        raise LimitError(
            f"the claim has {len(text):,} characters, over the limit of {limits.MAX_CLAIM_CHARACTERS:,}; "
            "split it, or check it as an answer"
        )
    require_english(text, "the claim")
    return text


def require_distinct(ids: Iterable[str], what: str) -> None:
    seen = set()
    for id in ids:
        if id in seen:
            raise InputError(f"two {what} have the id {id!r}; give each its own")
        seen.add(id)


def _items(value: object, what: str) -> Iterable[object]:
    if (rows := frame_records(value)) is not None:
        return map(plain_record, rows)
    # A model of pydantic's iterates over its fields.
    if isinstance(value, str | Mapping | Document | Claim) or hasattr(type(value), "model_fields"):
        return [value]
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        raise InputError(f"{what!r} is {kind_of(value)}; give a list of strings or of objects with a 'text'")
    return value


def _date(value: object) -> datetime | None:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    if (text := as_name(value, "the date")) is None:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    raise InputError(f"the date {text[:40]!r} is ambiguous or unknown; write it as 2024-03-31 or 2024-03-31T14:30")


def _evidence(value: object) -> tuple[Span, ...] | None:
    if not isinstance(value, list | tuple):
        return None  # tables often have a column of notes by this name
    return tuple(item if isinstance(item, Span) else _span(item) for item in value)


def _span(item: object) -> Span:
    if isinstance(item, Mapping):
        document, start, end = as_name(item.get("document"), "the document"), item.get("start"), item.get("end")
        if document is not None and isinstance(start, int) and isinstance(end, int) and 0 <= start <= end:
            return Span(document, start, end)
    raise InputError('the evidence is malformed; write each as {"document": ID, "start": 0, "end": 20}')


# A table's rule, a fence, bold type or a link. Plain text has headings and lists too, and keeps its line breaks.
_MARKDOWN = re.compile(
    r"^[ \t>]*+(?:```|~~~|\|?[ :]*+-++[ :]*+\|[-|: \r]*+$)|(?<![\w*])\*\*\w[^*\n]{0,200}+\*\*|\]\(https?://",
    re.MULTILINE,
)


def laid_out(document: Document) -> Document:
    r"""Give a document without blocks those of its JSON, Markdown or cues. Its text, and so every offset, is unchanged.

    >>> laid_out(Document("0", "| Plan | Seats |\n|---|---|\n| Team | 5 |")).blocks[0].kind
    'row'
    """
    if document.blocks is not None:
        return document
    if (fields := json_fields(document.text)) is not None:
        return replace(document, blocks=json_blocks(document.text, fields))
    if is_transcript(document.text):
        return transcript(document)
    if _MARKDOWN.search(document.text):
        marked = markdown_document(document.text, document.id)
        return replace(document, title=document.title or marked.title, blocks=marked.blocks, hidden=marked.hidden)
    return document
