"""Results as the evidence view takes them: each with the sentences around its evidence, and no more of the sources."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from entails.index.passages import Passage
from entails.index.sentences import SentenceIndex
from entails.readers.records import BadCase, Case
from entails.reports.jsonl import to_json
from entails.reports.phrases import location
from entails.reports.spans import pieces
from entails.reports.tally import by_case
from entails.results import Evidence, Novelty, Result, shown_evidence
from entails.text.document import Document

CONTEXT = 3
"""Sentences on each side of a piece of evidence."""

Entry = dict[str, Any]
Source = SentenceIndex | Document


def entries(results: Iterable[Result | Novelty | BadCase], sources: Iterable[Source]) -> Iterator[Entry]:
    """Yield an entry for each result. Evidence that is in none of `sources` is shown without context."""
    excerpts = Excerpts(sources)
    return (excerpts.entry(result) for result in results)


def case_entries(results: Iterable[Result | BadCase], cases: Iterable[Case | BadCase]) -> Iterator[Entry]:
    """Yield the entries of a batch, whose results are in the order of its cases."""
    for number, (group, case) in enumerate(zip(by_case(results), chain(cases, repeat(None)), strict=False)):
        excerpts = Excerpts(case.sources if isinstance(case, Case) else (), scope=number)
        for result in group:
            yield excerpts.entry(result) | {"group": f"Case {result.case}", "case": number}


def headline(result: Result | Novelty | BadCase) -> tuple[str | None, str, str]:
    """Return the case or document that a result belongs to, its verdict or status, and its text."""
    if isinstance(result, BadCase):
        return result.case, "error", result.error
    if isinstance(result, Novelty):
        return result.document, result.status, result.text
    return result.case, result.verdict, result.claim


class Excerpts:
    """Finds evidence in its sources. Each source and each sentence goes into the first entry that needs it."""

    def __init__(self, sources: Iterable[Source], *, scope: int = 0) -> None:
        sources = list(sources)
        documents = {source.id: source for source in sources if isinstance(source, Document)}
        self._indexes = [source for source in sources if not isinstance(source, Document)]
        self._own_index = lru_cache(64)(
            lambda name: SentenceIndex.from_documents([documents[name]] if name in documents else [])
        )
        self._scope = scope
        self._keys: dict[tuple[str, bool], str] = {}
        self._sent: set[tuple[str, int]] = set()

    def entry(self, result: Result | Novelty | BadCase) -> Entry:
        group, outcome, text = headline(result)
        entry: Entry = {"group": group, "outcome": outcome, "text": text}
        if isinstance(result, BadCase):
            return entry
        entry |= {"support": result.support, "reasons": result.reasons, "sources": [], "sentences": []}
        entry["pieces"] = pieces(result) if isinstance(result, Result) and result.spans else []
        entry["quotes"] = [self._quote(evidence, entry) for evidence in shown_evidence(result)]
        return {name: to_json(value) for name, value in entry.items() if value not in (None, (), [])}

    def _quote(self, evidence: Evidence, entry: Entry) -> Entry:
        if found := self._find(evidence):
            index, number = found
            passage = index.passages[number]
            about = {"title": passage.title, "length": len(index.documents[evidence.document])}
            key, position = self._key(evidence.document, about, entry), passage.position
            for near in index.around(number, CONTEXT, CONTEXT):
                if self._is_fresh(key, position + near - number):
                    entry["sentences"].append(_sentence(key, index.passages[near]))
        else:
            key, position = self._key(evidence.document, {}, entry), evidence.start
            if self._is_fresh(key, position):
                where = {"line": evidence.line, "page": evidence.page}
                entry["sentences"].append({"source": key, "at": position, "text": evidence.text, "opens": 1} | where)
        quote = {"source": key, "at": position, "label": evidence.label, "place": location(evidence)}
        return quote | ({"changed": True} if evidence.changed else {})

    def _find(self, evidence: Evidence) -> tuple[SentenceIndex, int] | None:
        for index in (*self._indexes, self._own_index(evidence.document)):
            if (number := _number_of(evidence, index)) is not None:
                return index, number
        return None

    def _key(self, document: str, about: Entry, entry: Entry) -> str:
        if (identity := (document, bool(about))) not in self._keys:
            self._keys[identity] = f"{self._scope}.{len(self._keys)}"
            name = f"Source {document}" if document.isdigit() else document
            entry["sources"].append({"key": self._keys[identity], "name": name} | about)
        return self._keys[identity]

    def _is_fresh(self, key: str, position: int) -> bool:
        is_fresh = (key, position) not in self._sent
        self._sent.add((key, position))
        return is_fresh


def _number_of(evidence: Evidence, index: SentenceIndex) -> int | None:
    numbers = index.documents.get(evidence.document, range(0))
    before = bisect_right(numbers, evidence.start, key=lambda number: index.passages[number].sentence.start)
    return numbers[before - 1] if before and index.passages[numbers[before - 1]].quote == evidence.text else None


def _sentence(key: str, passage: Passage) -> Entry:
    sentence = passage.sentence
    details = {
        "line": sentence.line,
        "page": sentence.page,
        "kind": sentence.kind != "paragraph" and sentence.kind,
        "heading": sentence.heading,
        "opens": int(sentence.opens_block),
    }
    return {"source": key, "at": passage.position, "text": sentence.text} | {k: v for k, v in details.items() if v}
