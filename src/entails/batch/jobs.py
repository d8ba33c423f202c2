"""The kinds of batch, and their items and results as JSON, in the form that a journal and a cluster need."""

import json
from collections.abc import Callable, Generator, Iterable
from dataclasses import fields
from datetime import datetime
from itertools import tee
from typing import Any, NamedTuple

from entails.checker import Cases, Checker, results_of
from entails.judges import judge_pairs
from entails.options import Options
from entails.readers.records import BadCase, Case, Claim, Pair, Span
from entails.results import Citation, Evidence, Judgement, Result, Unbacked
from entails.text.document import Block, Document, Origin

Groups = Generator[list[Any], None, None]
"""The results of each item in turn."""


class Job(NamedTuple):
    name: str
    """What its items are called."""
    run: Callable[[Iterable[Any], Options], Groups]
    block: int
    """The number of items that go to a worker at once: a few seconds of work."""


def _pair_groups(pairs: Iterable[Pair | BadCase], options: Options) -> Groups:
    ahead, behind = tee(pairs)
    judgements = judge_pairs((pair for pair in ahead if isinstance(pair, Pair)), **options)
    yield from ([next(judgements) if isinstance(pair, Pair) else pair] for pair in behind)
    yield from ([judgement] for judgement in judgements)  # none, but it raises any error that ended the reading


def _case_groups(cases: Cases, options: Options) -> Groups:
    for outcome in Checker(**options).per_case(cases):
        yield list(results_of(outcome))


PAIRS = Job("pairs", _pair_groups, block=128)
CASES = Job("cases", _case_groups, block=8)


_TYPE = "$"
_RECORDS: dict[str, type] = {
    record.__name__: record
    for record in (
        BadCase,
        Block,
        Case,
        Citation,
        Claim,
        Document,
        Evidence,
        Judgement,
        Origin,
        Pair,
        Result,
        Span,
        Unbacked,
    )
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
