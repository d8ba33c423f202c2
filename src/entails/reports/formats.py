"""The table of output formats. Each imports its code when it is used, so that `--help` stays quick."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

Kind = Literal["claims", "cases", "checklist", "novelty", "pair", "pairs"]
"""What a stream of results holds: the layout that a report gives it follows from this."""

Writer = Callable[[Kind, Iterable[Any]], Iterator[str]]


def _text(kind: Kind, results: Iterable[Any]) -> Iterator[str]:
    from entails.reports.lines import render
    from entails.reports.text import LAYOUTS

    return render(LAYOUTS[kind](results))


def _jsonl(kind: Kind, results: Iterable[Any]) -> Iterator[str]:
    from entails.reports.jsonl import json_lines

    return json_lines(results)


def _csv(kind: Kind, results: Iterable[Any]) -> Iterator[str]:
    from entails.reports.tables import LAYOUTS

    return LAYOUTS[kind](results)


FORMATS: Mapping[str, Writer] = {"text": _text, "jsonl": _jsonl, "csv": _csv}
