"""Results as the evidence view takes them: each with the sentences around its evidence, and no more of the sources."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby, repeat
from typing import Any, NamedTuple

from entails.index.passages import Passage
from entails.index.sentences import SentenceIndex
from entails.readers.records import BadCase, Case
from entails.reports.html_answer import layout
from entails.reports.jsonl import to_json
from entails.reports.spans import pieces
from entails.reports.tally import by_case
from entails.results import Evidence, Novelty, Result, is_near, shown_evidence
from entails.text.document import Document

CONTEXT = 3
"""Sentences on each side of a piece of evidence."""

Entry = dict[str, Any]
Source = SentenceIndex | Document


class Asked(NamedTuple):
    """What results do not say of their check. The cases of a batch have their own answers and questions."""

    answer: str | None = None
    question: str | None = None
    threshold: float | None = None


def entries(
    results: Iterable[Result | Novelty | BadCase], sources: Iterable[Source], asked: Asked | None = None
) -> Iterator[Entry]:
    """Yield an entry for each result. Evidence that is in none of `sources` is shown without context."""
    answer, question, threshold = asked or Asked()
    excerpts = Excerpts(sources, threshold)
    for number, (name, group) in enumerate(groupby(results, _group_of)):
        # Every document of a checklist has the same answer, so it is given once.
        yield from _opened(map(excerpts.entry, group), name, *((None, None) if number else (answer, question)))


def case_entries(
    results: Iterable[Result | BadCase], cases: Iterable[Case | BadCase], asked: Asked | None = None
) -> Iterator[Entry]:
    """Yield the entries of a batch, whose results are in the order of its cases."""
    for number, (group, case) in enumerate(zip(by_case(results), chain(cases, repeat(None)), strict=False)):
        first = next(group)
        given = case if isinstance(case, Case) else Case("", ())
        excerpts = Excerpts(given.sources, asked and asked.threshold, scope=number)
        answer = given.answer if isinstance(first, Result) else None
        yield from _opened(map(excerpts.entry, chain([first], group)), first.case, answer, given.question)


def _group_of(result: Result | Novelty | BadCase) -> str | None:
    return result.document if isinstance(result, Novelty) else result.case


def _opened(group: Iterator[Entry], name: str | None, answer: str | None, question: str | None) -> Iterator[Entry]:
    """The first entry of a case or a document says what it opens."""
    first = next(group)
    yield first | {"opens": _given({"id": name, "question": question, "answer": answer and layout(answer)})}
    yield from group


def _given(fields: Entry) -> Entry:
    return {name: to_json(value) for name, value in fields.items() if value not in (None, (), [])}


class Excerpts:
    """Finds evidence in its sources. Each source and each sentence goes into the first entry that needs it."""

    def __init__(self, sources: Iterable[Source], threshold: float | None, *, scope: int = 0) -> None:
        sources = list(sources)
        documents = {source.id: source for source in sources if isinstance(source, Document)}
        self._indexes = [source for source in sources if not isinstance(source, Document)]
        self._own_index = lru_cache(64)(
            lambda name: SentenceIndex.from_documents([documents[name]] if name in documents else [])
        )
        self._threshold, self._scope = threshold, scope
        self._keys: dict[tuple[str, str], str] = {}
        self._sent: set[tuple[str, int]] = set()

    def entry(self, result: Result | Novelty | BadCase) -> Entry:
        if isinstance(result, BadCase):
            return {"outcome": "error", "text": result.error}
        entry: Entry
        if isinstance(result, Novelty):
            entry = {"outcome": result.status, "text": result.text}
            claim = Result("", result.text, "unsupported", None, start=result.start, spans=result.spans)
        else:
            entry = {"id": result.id, "outcome": result.verdict, "text": result.claim, "citations": result.citations}
            if result.start is not None:
                entry |= {"start": result.start, "end": result.end}
                entry["spans"] = [(span.start, span.end, span.label) for span in result.spans]
            claim = result
        entry |= {"support": result.support, "reasons": result.reasons, "sources": [], "sentences": []}
        if result.support is not None and entry["outcome"] != "disputed":
            entry["uncertain"] = is_near(result.support, self._threshold) or None
        entry["pieces"] = pieces(claim) if claim.spans else []
        entry["quotes"] = [self._quote(evidence, entry) for evidence in shown_evidence(result)]
        return _given(entry)

    def _quote(self, evidence: Evidence, entry: Entry) -> Entry:
        if found := self._find(evidence):
            index, number = found
            passage = index.passages[number]
            about = {"title": passage.title or None, "length": len(index.documents[evidence.source_id])}
            key, position = self._key(evidence, about, entry), passage.position
            for near in index.around(number, CONTEXT, CONTEXT):
                if self._is_fresh(key, position + near - number):
                    entry["sentences"].append(_sentence(key, index.passages[near]))
        else:
            key, position = self._key(evidence, {}, entry), evidence.start
            if self._is_fresh(key, position):
                where = {"line": evidence.line, "page": evidence.page}
                entry["sentences"].append({"source": key, "at": position, "text": evidence.text, "opens": 1} | where)
        return _given({"source": key, "at": position, "label": evidence.label, "changed": evidence.changed})

    def _find(self, evidence: Evidence) -> tuple[SentenceIndex, int] | None:
        for index in (*self._indexes, self._own_index(evidence.source_id)):
            if (number := _number_of(evidence, index)) is not None:
                return index, number
        return None

    def _key(self, evidence: Evidence, about: Entry, entry: Entry) -> str:
        """A quote without its source stands alone, since other results may give its name to another document."""
        if (identity := (evidence.source_id, "" if about else evidence.text)) not in self._keys:
            self._keys[identity] = key = f"{self._scope}.{len(self._keys)}"
            entry["sources"].append(_given({"key": key, "name": evidence.source_id, "path": evidence.path} | about))
        return self._keys[identity]

    def _is_fresh(self, key: str, position: int) -> bool:
        is_fresh = (key, position) not in self._sent
        self._sent.add((key, position))
        return is_fresh


def _number_of(evidence: Evidence, index: SentenceIndex) -> int | None:
    numbers = index.documents.get(evidence.source_id, range(0))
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
