"""The table of output formats. Each imports its code when it is used, so that `--help` stays quick."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from entails.readers.records import Unreadable

if TYPE_CHECKING:
    from entails.reports.html_entries import Asked

Kind = Literal[
    "claims",
    "cases",
    "per_case",
    "checklist",
    "novelty",
    "digest",
    "pair",
    "pairs",
    "senses",
    "sense_keys",
    "similarity",
    "similarities",
]
"""What a stream of results holds: the layout that a report gives it follows from this."""

Writer = Callable[[Kind, Iterable[Any]], Iterator[str]]

# These kinds come by the million, so their modules write whole blocks of lines.
_OWN_WRITERS = {
    **dict.fromkeys(("senses", "sense_keys"), "entails.senses.printing"),
    **dict.fromkeys(("similarity", "similarities"), "entails.wordnet.printing"),
}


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


def _writer(name: str, shared: Writer) -> Writer:
    def write(kind: Kind, results: Iterable[Any]) -> Iterator[str]:
        if kind not in _OWN_WRITERS:
            return shared(kind, results)
        lines: Iterator[str] = import_module(_OWN_WRITERS[kind]).WRITERS[kind, name](results)
        return lines

    return write


FORMATS: Mapping[str, Writer] = {
    name: _writer(name, shared) for name, shared in (("text", _text), ("jsonl", _jsonl), ("csv", _csv))
}

REPORT_FORMATS = (*FORMATS, "html")
"""The formats of `check` and `novel`, whose results have evidence to show in its place."""


def write_report(
    name: str,
    kind: Kind,
    results: Iterable[Any],
    sources: Iterable[Any] = (),
    left_out: Sequence[Unreadable] = (),
    asked: "Asked | None" = None,
) -> Iterator[str]:
    """Write results in one of `REPORT_FORMATS`. Only html reads `asked`, and `sources`: indexes, documents or cases."""
    if name == "html":
        from entails.reports.html import html_cases, html_report

        if kind == "cases":
            return html_cases(results, sources, asked)
        return html_report(kind, results, sources, left_out, asked)
    chunks = FORMATS[name](kind, results)
    return _with_left_out(name, chunks, left_out) if left_out else chunks


def _with_left_out(name: str, chunks: Iterator[str], files: Sequence[Unreadable]) -> Iterator[str]:
    """Name the files that were left out, so that a report says so wherever it is sent.

    JSONL and CSV put them on the first record, since programs count on one record for each item.
    """
    from entails.reports.jsonl import json_text, to_json
    from entails.reports.lines import render
    from entails.reports.tables import csv_line
    from entails.reports.text import left_out_text

    if name == "jsonl":
        yield json_text(json.loads(next(chunks, "{}")) | {"left_out": to_json(list(files))}) + "\n"
        yield from chunks
    elif name == "csv":
        rows = (row for chunk in chunks for row in chunk.removesuffix("\n").split("\n"))
        header = next(rows, "")
        first = next(rows, "," * header.count(","))  # a digest may have no news
        yield f"{header},left_out\n{first},{csv_line([' | '.join(map(str, files))])}"
        yield from (f"{row},\n" for row in rows)
    else:
        yield from chunks
        yield from render(left_out_text(files))
