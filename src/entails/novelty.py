"""Which sentences of documents are new: beside known sources, or in a feed, beside the documents before them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Unpack

from entails.checker import Checker, Task
from entails.errors import require_items
from entails.index.collection import Collection
from entails.index.sentences import SentenceIndex
from entails.options import Options
from entails.readers import Claim, to_documents
from entails.readers.values import Sources
from entails.resources import progress
from entails.results import Novelty, Result, Results, Status, Verdict
from entails.statements import from_claims, from_document
from entails.text.document import Document

STATUS: dict[Verdict, Status] = {
    "supported": "repeated",
    "contradicted": "conflicting",
    "disputed": "conflicting",
    "unsupported": "new",
    "skipped": "skipped",
}
NEWS: tuple[Status, ...] = ("new", "conflicting")


def novel(documents: Sources, **options: Unpack[Options]) -> list[Novelty]:
    """Check each document against all those before it: by `date`, or else in the order given."""
    return Results(iter_novel(documents, **options))


def iter_novel(documents: Sources, **options: Unpack[Options]) -> Iterator[Novelty]:
    """The streaming form of `novel`."""
    return within_feed(Checker(**options), documents)


def within_feed(checker: Checker, documents: Sources) -> Iterator[Novelty]:
    feed = in_order(to_documents(documents))
    return find_news(checker, feed, SentenceIndex.from_documents(feed).before)


def against_known(checker: Checker, documents: Sources, known: Collection) -> Iterator[Novelty]:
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

    def tasks(document: Document) -> list[Task]:
        index = known(document.id)
        return [Task(statement, index) for statement in from_document(document)]

    with progress.task("Checking sentences") as advance:
        for document, asked, results in checker.run_groups(documents, tasks, advance):
            sentences = [_to_novelty(document, *checked) for checked in zip(asked, results, strict=True)]
            statuses = [sentence.status for sentence in sentences if sentence.status != "skipped"]
            share = sum(status in NEWS for status in statuses) / len(statuses) if statuses else None
            yield from (replace(sentence, news_share=share) for sentence in sentences)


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


def _to_novelty(document: Document, task: Task, result: Result) -> Novelty:
    place = task.statement.sentence
    assert place is not None
    text, status = document.text[place.start : place.end], STATUS[result.verdict]
    where = (document.id, place.start, place.end, place.line, place.page)
    return Novelty(*where, text, status, result.support, result.evidence, result.reasons, spans=result.spans)
