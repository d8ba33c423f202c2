"""Which sentences of documents are new: beside known sources, or in a feed, beside the documents before them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple, Unpack

from entails.checker import Checker, Task
from entails.errors import require_items
from entails.index.collection import Collection
from entails.index.sentences import SentenceIndex
from entails.options import Options
from entails.readers import Claim, to_documents
from entails.readers.values import Sources, refuse_path
from entails.resources import progress
from entails.results import Finding, Novelty, Result, Results, Status, Verdict
from entails.statements import Query, Statement, from_claims, from_document, less_figures
from entails.text.document import Document
from entails.text.sentences import Sentence

STATUS: dict[Verdict, Status] = {
    "supported": "repeated",
    "contradicted": "conflicting",
    "disputed": "conflicting",
    "unsupported": "new",
    "skipped": "skipped",
}
NEWS: tuple[Status, ...] = ("new", "conflicting")
TELLINGS = 12  # hits among which an earlier telling of a story is looked for


def novel(documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
    """Check each document against all those before it: by `date`, or else in the order given."""
    return Results(iter_novel(documents, **options))


def iter_novel(documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
    """The streaming form of `novel`."""
    return within_feed(Checker(**options), documents)


def within_feed(checker: Checker, documents: Sources) -> Iterator[Novelty]:
    refuse_path(documents, "documents")
    feed = in_order(to_documents(documents))
    return find_news(checker, feed, SentenceIndex.from_documents(feed).before)


def against_known(checker: Checker, documents: Sources, known: Collection) -> Iterator[Novelty]:
    refuse_path(documents, "documents")
    index = known.index_without(new := to_documents(documents))
    return find_news(checker, new, lambda _: index)


def in_order(documents: Sequence[Document]) -> list[Document]:
    """Sort the dated documents among their own places. One without a date stays where it is."""
    dated = sorted((_moment(document.date), n) for n, document in enumerate(documents) if document.date)
    earliest = (documents[n] for _, n in dated)
    return [next(earliest) if document.date else document for document in documents]


def find_news(
    checker: Checker, documents: Iterable[Document], known: Callable[[str], SentenceIndex]
) -> Iterator[Novelty]:
    """Check each document against what `known` gives for its id. A document's sentences come once all are checked."""
    is_default = checker.options.get("method", "neural") == "neural"

    def planned(document: Document) -> _Plan:
        index, statements = known(document.id), from_document(document)
        return _Plan(document, index, statements, _copies(document, statements, index) if is_default else {})

    with progress.task("Checking sentences") as advance:
        for plan, _, results in checker.run_groups(map(planned, documents), _Plan.tasks, advance):
            found = iter(results)
            sentences = [_to_novelty(plan.document, s, plan.copies.get(s.id) or next(found)) for s in plan.statements]
            statuses = [sentence.status for sentence in sentences if sentence.status != "skipped"]
            share = sum(status in NEWS for status in statuses) / len(statuses) if statuses else None
            yield from (replace(sentence, news_share=share) for sentence in sentences)


class _Plan(NamedTuple):
    document: Document
    known: SentenceIndex
    statements: Sequence[Statement]
    copies: dict[str, Finding]
    """What needs no model, by the statement's id."""

    def tasks(self) -> list[Task]:
        return [Task(statement, self.known) for statement in self.statements if statement.id not in self.copies]


def _copies(document: Document, statements: Sequence[Statement], index: SentenceIndex) -> dict[str, Finding]:
    """Settle the sentences that an earlier telling of the same story has word for word.

    That is a document with the same title and opening, and most of the sentences. Whatever it says that this one does
    not may take back what stands before it, so only the sentences after the last such one are settled. Nothing is, if
    a further telling opens with other figures: then this one may reverse a correction.
    """
    own = {_wording(statement.sentence) for statement in statements if statement.sentence}
    if not own or not index.passages or not (first := statements[0].sentence):
        return {}
    hits = index.search(f"{document.title or ''} {first.text}", TELLINGS, surroundings=1.0)
    settled: dict[tuple[str, ...], int] = {}
    for name in dict.fromkeys(index.passages[number].document for number, _ in hits):
        opening = index.passages[(numbers := index.documents[name]).start]
        if opening.title != document.headline or less_figures(opening.sentence.text) != less_figures(first.text):
            continue
        if _wording(opening.sentence) != _wording(first):
            return {}
        told = {number: _wording(index.passages[number].sentence) for number in numbers}
        if 2 * len(own.intersection(told.values())) > len(own):
            last = max((number for number in numbers if told[number] not in own), default=-1)
            settled |= {told[number]: number for number in numbers if number > last}
    return {
        statement.id: Finding("supported", 1.0, (Query(statement.text, index).quote(number, "entailment", 1.0),))
        for statement in statements
        if statement.sentence and (number := settled.get(_wording(statement.sentence))) is not None
    }


def _wording(sentence: Sentence) -> tuple[str, ...]:
    """The same words under another heading are another statement."""
    return tuple(" ".join(part.split()) for part in (sentence.heading, sentence.lead_in, sentence.text))


def digest(sentences: Iterable[Novelty], documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
    """Of the `sentences` found in `documents`, keep those that are new, and each correction once.

    A sentence that repeats a correction still conflicts with the first report. It is left out if all that it conflicts
    with has been corrected already, by documents that support it.
    """
    checker = Checker(**options)
    by_id = {document.id: document for document in to_documents(documents)}
    corrected_by: dict[tuple[str, int], str] = {}

    @lru_cache(16)
    def index_of(names: frozenset[str]) -> SentenceIndex:
        return SentenceIndex.from_documents(by_id[name] for name in sorted(names))

    def is_told(sentence: Novelty, against: list[tuple[str, int]]) -> bool:
        tellers = frozenset(corrected_by.get(place, sentence.document) for place in against)
        if not tellers or sentence.document in tellers:
            return False
        [statement] = from_claims([Claim("0", sentence.text)], None)
        return next(checker.run([Task(statement, index_of(tellers))])).verdict == "supported"

    for sentence in require_items("sentences", sentences, Novelty, "a result of novel"):
        against = [(found.document, found.start) for found in sentence.evidence if found.label == "contradiction"]
        if sentence.status in NEWS and not is_told(sentence, against):
            corrected_by.update(dict.fromkeys(against, sentence.document))
            yield sentence


def _moment(date: datetime) -> datetime:
    return date if date.utcoffset() is not None else date.replace(tzinfo=UTC)


def _to_novelty(document: Document, statement: Statement, result: Finding | Result) -> Novelty:
    place = statement.sentence
    assert place is not None
    text, status = document.text[place.start : place.end], STATUS[result.verdict]
    where = (document.id, place.start, place.end, place.line, place.page)
    return Novelty(*where, text, status, result.support, result.evidence, result.reasons, spans=result.spans)
