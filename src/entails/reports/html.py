"""The HTML report: one file that holds the evidence view, its styles and its data."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from string import Template

from entails.errors import require_items, require_type
from entails.index.collection import Collection
from entails.readers.records import BadCase, Case, Unreadable
from entails.reports.html_entries import Entry, Source, case_entries, entries
from entails.reports.jsonl import json_text
from entails.reports.phrases import left_out_count, printable
from entails.results import Novelty, Result
from entails.saving import StrPath, as_path, check_output, replacing

ASSETS = Path(__file__).with_name("assets")
_TITLES = {"claims": "Claim check", "checklist": "Checklist", "cases": "Batch check", "novelty": "What is new"}


def html_report(
    kind: str,
    results: Iterable[Result | Novelty | BadCase],
    sources: Iterable[Source] = (),
    left_out: Sequence[Unreadable] = (),
) -> Iterator[str]:
    """Yield a report on `claims`, a `checklist` or `novelty`. The context of the evidence comes from `sources`."""
    return _page(kind, entries(results, sources), left_out)


def html_cases(results: Iterable[Result | BadCase], cases: Iterable[Case | BadCase]) -> Iterator[str]:
    """Yield a report on a batch."""
    return _page("cases", case_entries(results, cases))


class Report:
    """The report on results of `check` or `novel`, to save or to show in a notebook."""

    def __init__(self, results: Iterable[Result | Novelty | BadCase], corpus: Collection | None = None) -> None:
        require_type("corpus", corpus, Collection | None, "a Corpus")
        found = list(require_items("results", results, Result | Novelty | BadCase, "a result of check or novel"))
        kind = "novelty" if found and isinstance(found[0], Novelty) else "claims"
        indexes, left_out = ([corpus.index], corpus.left_out) if corpus else ([], ())
        self.html = "".join(html_report(kind, found, indexes, left_out))
        self._sources = [file.location for file in corpus.files] if corpus else []

    def save(self, path: StrPath) -> None:
        check_output(as_path("path", path), self._sources)
        with replacing(path, holding=self._sources) as partial:
            partial.write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        style = "width:100%;height:40rem;border:1px solid #8884;border-radius:8px"
        return (
            f'<iframe title="Evidence" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'
        )


def _page(kind: str, items: Iterable[Entry], left_out: Sequence[Unreadable] = ()) -> Iterator[str]:
    style, script = _read("base.css", "view.css"), _read("dom.js", "sources.js", "view.js", "report.js")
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
