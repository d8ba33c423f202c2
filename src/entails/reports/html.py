"""The HTML report: one file that holds the evidence view, its styles and its data."""

import base64
import hashlib
from collections.abc import Container, Iterable, Iterator, Sequence
from html import escape
from numbers import Real
from pathlib import Path
from string import Template

from entails.errors import InputError, require_items, require_type
from entails.index.collection import Collection
from entails.readers.records import BadCase, Case, Unreadable
from entails.reports.html_entries import Asked, Entry, Source, case_entries, entries
from entails.reports.jsonl import json_text
from entails.reports.phrases import left_out_count, printable
from entails.results import Novelty, Result
from entails.saving import StrPath, as_path, check_output, replacing

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = tuple(
    f"{name}.js" for name in ("dom", "sources", "answer", "claims", "summary", "overview", "review", "view")
)
_TITLES = {"claims": "Claim check", "checklist": "Checklist", "cases": "Batch check", "novelty": "What is new"}


def html_report(
    kind: str,
    results: Iterable[Result | Novelty | BadCase],
    sources: Iterable[Source] = (),
    left_out: Sequence[Unreadable] = (),
    asked: Asked | None = None,
) -> Iterator[str]:
    """Yield a report on `claims`, a `checklist` or `novelty`. The context of the evidence comes from `sources`."""
    return _page(kind, entries(results, sources, asked), left_out)


def html_cases(
    results: Iterable[Result | BadCase], cases: Iterable[Case | BadCase], asked: Asked | None = None
) -> Iterator[str]:
    """Yield a report on a batch."""
    return _page("cases", case_entries(results, cases, asked))


class Report:
    """The report on results of `check` or `novel`, to save or to show in a notebook.

    Give the `answer`, the `question` and any `threshold` that were checked with, which the results do not hold.
    """

    def __init__(
        self,
        results: Iterable[Result | Novelty | BadCase],
        corpus: Collection | None = None,
        *,
        answer: str | None = None,
        question: str | None = None,
        threshold: float | None = None,
    ) -> None:
        require_type("answer", answer, str | None, "a string")
        require_type("question", question, str | None, "a string")
        require_type("threshold", threshold, Real | None, "a number")
        require_type("corpus", corpus, Collection | None, "a Corpus")
        found = list(require_items("results", results, Result | Novelty | BadCase, "a result of check or novel"))
        if answer is not None and not all(_is_from(answer, result) for result in found):
            raise InputError("the results are not those of this answer; give the answer that was checked, or none")
        indexes, left_out = ([corpus.index], corpus.left_out) if corpus else ([], ())
        kind = _kind(found, corpus.index.documents if corpus else ())
        self.html = "".join(html_report(kind, found, indexes, left_out, Asked(answer, question, threshold)))
        self._sources = [file.location for file in corpus.files] if corpus else []

    def save(self, path: StrPath) -> None:
        check_output(as_path("path", path), self._sources)
        with replacing(path, holding=self._sources) as partial:
            partial.write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width:100%;height:40rem;border:1px solid #8884;border-radius:8px"
        sandbox = "allow-scripts allow-downloads allow-modals"  # to save labels, and to ask before they are lost
        return f'<iframe title="Evidence" sandbox="{sandbox}" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def _kind(results: Sequence[Result | Novelty | BadCase], documents: Container[str]) -> str:
    if any(isinstance(result, Novelty) for result in results):
        return "novelty"
    cases = {result.case for result in results if isinstance(result, Result)}
    if not cases or None in cases:
        return "claims"
    return "checklist" if all(case in documents for case in cases) else "cases"


def _is_from(answer: str, result: Result | Novelty | BadCase) -> bool:
    if not isinstance(result, Result) or not result.claim:
        return not isinstance(result, Novelty)
    return (result.end or len(answer) + 1) <= len(answer) and all(
        answer[s.start : s.end] == s.text for s in result.spans
    )


def _page(kind: str, items: Iterable[Entry], left_out: Sequence[Unreadable] = ()) -> Iterator[str]:
    style, script = _read("base.css", "view.css"), _read(*SCRIPTS, "report.js")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    fields = {"title": _TITLES[kind], "kind": kind, "policy": policy, "style": style, "script": script}
    fields["left_out"] = _notice(left_out)
    head, tail = (Template(part).substitute(fields) for part in _read("report.html").split("$entries"))
    for item in items:  # the head waits for the first result, so that a run that fails at once prints nothing
        yield head + json_text(item).replace("<", "\\u003c") + "\n"  # nothing in the data can end its element
        head = ""
    yield head + tail


def _notice(left_out: Sequence[Unreadable]) -> str:
    if not left_out:
        return ""
    files = "".join(f"<li>{escape(printable(str(file)))}</li>" for file in left_out)
    title = left_out_count(left_out).capitalize()
    return f'<details class="left-out" open><summary>{title}</summary><ul>{files}</ul></details>'


def _read(*names: str) -> str:
    return "".join((ASSETS / name).read_text(encoding="utf-8") for name in names)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
