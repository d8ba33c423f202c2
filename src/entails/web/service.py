"""What every request shares, over HTTP or MCP: the served sources, the checkers and the threads."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import Any, cast

from entails.checker import Checker
from entails.errors import InputError, LimitError
from entails.index.collection import Collection
from entails.index.sentences import SentenceIndex
from entails.judges.table import METHODS
from entails.options import MethodEntry, Options
from entails.readers import Unreadable, parse_case
from entails.readers.cases import gives_sources
from entails.reports.jsonl import to_json
from entails.results import CaseResult
from entails.text.document import Document
from entails.web.served import ServedSources, with_own
from entails.web.settings import MOST_CLAIMS, MOST_PROSE
from entails.web.workers import Wanted, Workers

CHECKERS_KEPT = 4
"""Besides the server's own, for the requests that set options. They share its models."""
FILES_NAMED = 20
"""The most left-out files of the server's that a response names."""

_FOR_ANY_METHOD = ("causes", "counts")


class Service:
    """Its calls read files and run models, so they belong on a thread of `workers`."""

    def __init__(self, served: ServedSources | None, options: Options) -> None:
        self.served, self.options, self.workers = served, options, Workers()
        self._own = Checker(**self.options_for({}, METHODS))
        self._other = lru_cache(CHECKERS_KEPT)(lambda options: Checker(**dict(options)))

    @property
    def method(self) -> str:
        return self.options.get("method", "neural")

    def checker(self, asked: Options | None = None) -> Checker:
        """Return the checker for a request's options."""
        options = self.options_for(asked or {}, METHODS)
        return self._own if options == self._own.options else self._other(frozenset(options.items()))

    def served_now(self) -> Collection:
        """Return the served sources with the files that are left out. There may be none."""
        return self.served.current() if self.served else Collection(SentenceIndex([], {}))

    def sources(self, own: Sequence[Document] | None, *, with_served: bool = False) -> Collection:
        """Return a request's own sources, or for None the served ones, or both. Its `left_out` is the served files'."""
        if own is not None and not (with_served and self.served):
            return Collection(SentenceIndex.from_documents(own))
        if self.served is None:
            raise InputError("there are no sources; send some, or start the server with files or folders to serve")
        return with_own(self.served.required(), own) if own else self.served.required()

    def options_for(self, asked: Options, table: Mapping[str, MethodEntry]) -> Options:
        """Lay a request's options over the server's. A model or a threshold holds only for the server's method."""
        method = asked.get("method", self.method if self.method in table else "neural")
        own = {
            name: value
            for name, value in self.options.items()
            if name in table[method].options and (method == self.method or name in _FOR_ANY_METHOD)
        }
        return cast(Options, {**own, **asked, "method": method})

    def check(self, record: Mapping[str, Any], asked: Options, *, with_served: bool, wanted: Wanted) -> dict[str, Any]:
        """Return the response to a case, as plain data. One that brings no sources takes the served ones."""
        left_out: list[Unreadable] = []
        case = parse_case(record, id="", on_unreadable=left_out.append, needs_sources=False)
        if len(case.claims) > MOST_CLAIMS or len(case.answer or "") > MOST_PROSE:
            raise LimitError(f"the case is over {MOST_CLAIMS:,} claims or {MOST_PROSE:,} characters; split it")
        sources = self.sources(case.sources if gives_sources(record) else None, with_served=with_served)
        claims, answer = case.to_check()
        found = self.checker(asked).iter_check(claims, sources, answer=answer, question=case.question)
        if not (results := [replace(result, case=case.id or None) for result in takewhile(wanted, found)]):
            return {}
        whole = to_json(CaseResult.of(results))
        return {name: whole[name] for name in ("verdict", "support", "results")} | omissions(left_out, sources)

    def warm(self) -> None:
        """Load the models and index the sources, so that the first request waits for neither."""
        self._own.check(["It is ready."], self.served.required() if self.served else ["The server has started."])


def omissions(own: Sequence[Unreadable], sources: Collection) -> dict[str, Any]:
    """Return the fields of a response that say what was left out."""
    named = sources.left_out[:FILES_NAMED]
    return {"left_out": to_json([*own, *named]), "more_left_out": len(sources.left_out) - len(named)}
