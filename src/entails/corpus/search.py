"""The search that the papers' methods share: BM25's best sentences, and quoting them."""

from typing import Literal

from entails.corpus.methods import Query
from entails.corpus.results import Evidence

CANDIDATES = 100
"""As many as the RTE-6 organisers retrieved for each hypothesis."""


def ranked(query: Query, limit: int) -> list[tuple[int, float]]:
    """Return the numbers and BM25 scores of the best sentences, from among the query's candidates if it has any."""
    size = len(query.index.passages)
    if query.candidates is None:
        return query.index.search(query.claim, min(limit, size)) if size else []
    scores = dict(query.index.search(query.claim, size)) if size else {}
    return sorted(((n, scores.get(n, 0.0)) for n in query.candidates), key=lambda hit: -hit[1])[:limit]


def candidates(query: Query, top: int | None) -> list[int]:
    """Return the numbers of the sentences to judge. A list that the query brings is cut only by `top`."""
    return [number for number, _ in ranked(query, top or len(query.candidates or ()) or CANDIDATES)]


def reading(query: Query, number: int) -> str:
    """Return a sentence as it is judged: after the words that it completes, if it is a list item."""
    sentence = query.index.passages[number].sentence
    return f"{sentence.lead_in} {sentence.text}".strip()


def quote(
    query: Query, number: int, label: Literal["entailment", "contradiction", "neutral"], score: float
) -> Evidence:
    passage = query.index.passages[number]
    place = passage.sentence
    where = (passage.document, place.start, place.end, place.line, place.page)
    return Evidence(*where, passage.quote, label, score, passage.path, passage.changed or None)
