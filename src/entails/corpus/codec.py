"""The inputs and results of a batch as JSON that gives back equal objects, for a journal or another machine."""

import json
from dataclasses import fields
from datetime import datetime
from typing import Any

from entails.corpus.results import Evidence, Result, Unbacked
from entails.judges import Judgement
from entails.readers.records import BadCase, Case, Claim, Pair, Span
from entails.text.document import Block, Document

_TYPE = "$"
_RECORDS: dict[str, type] = {
    record.__name__: record
    for record in (BadCase, Block, Case, Claim, Document, Evidence, Judgement, Pair, Result, Span, Unbacked)
}


def encode(value: object) -> str:
    """Return records, or lists of them, as one line of ASCII.

    >>> decode(encode([Claim("0", "Muñoz left.", evidence=(Span("a", 0, 4),))]))
    [Claim(id='0', text='Muñoz left.', label=None, evidence=(Span(document='a', start=0, end=4),))]
    """
    return json.dumps(value, default=_plain, separators=(",", ":"))


def decode(line: str | bytes) -> Any:
    return json.loads(line, object_hook=_restored)


def _plain(value: Any) -> object:
    if isinstance(value, datetime):
        return {_TYPE: "datetime", "iso": value.isoformat()}
    if hasattr(value, "item"):  # a NumPy number
        return value.item()
    return {_TYPE: type(value).__name__} | {field.name: getattr(value, field.name) for field in fields(value)}


def _restored(plain: dict[str, Any]) -> object:
    if (name := plain.pop(_TYPE, None)) is None:
        return plain
    if name == "datetime":
        return datetime.fromisoformat(plain["iso"])
    return _RECORDS[name](**{field: _frozen(value) for field, value in plain.items()})


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
