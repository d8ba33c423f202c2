"""Counts from the infini-gram API (Liu et al., 2024)."""

import warnings
from collections.abc import Sequence
from itertools import product
from typing import Any

from entails.counts.hits import Clause, alternatives
from entails.counts.remote import INTERVAL_SECONDS, Count, Service
from entails.errors import LimitError, ResourceError

URL = "https://api.infini-gram.io/"
INDEX = "v4_dolma-v1_7_llama"
MOST_CLAUSES = MOST_TERMS = 4
MOST_CHARACTERS = 1000
MOST_MATCHES = 500_000
"""A clause with more is sampled when it is joined to another. This is ten times the default, and the most allowed."""


class InfiniGram:
    """Counts occurrences, not documents, and minds case and inflection. Clauses must be within 100 tokens.

    `detail` is `INDEX` or `INDEX@URL`.
    """

    def __init__(self, detail: str | None = None, *, interval: float = INTERVAL_SECONDS) -> None:
        index, _, url = (detail or "").partition("@")
        self._index = index or INDEX
        self._service = Service(url or URL, interval=interval, busy=(403, 429))  # its gateway throttles with 403

    def count(self, clauses: Sequence[Clause]) -> int:
        if len(clauses) > MOST_CLAUSES:
            raise LimitError(f"infini-gram takes {MOST_CLAUSES} clauses, not {len(clauses)}; use a shorter query")
        # Occurrences add up, so a clause with too many terms is asked for in parts.
        return sum(self._count(" AND ".join(parts)) for parts in product(*map(_parts, clauses)))

    def _count(self, query: str) -> int:
        if len(query) > MOST_CHARACTERS:
            raise LimitError(f"infini-gram takes {MOST_CHARACTERS:,} characters; use a shorter query")
        request = {"index": self._index, "query_type": "count", "query": query}
        sampling = {"max_clause_freq": MOST_MATCHES} if " AND " in query else {}
        return self._service.count("POST", {**request, **sampling}, _read)


def _parts(clause: Clause) -> list[str]:
    """The service has no escape for its operators, so a user's own AND or OR is put in lower case."""
    phrases = (
        [word.lower() if word in ("AND", "OR") else word for word in text.split()] for text in alternatives(clause)
    )
    terms = [" ".join(words) for words in phrases if words]
    return [" OR ".join(terms[start : start + MOST_TERMS]) for start in range(0, len(terms), MOST_TERMS)]


def _read(answer: Any) -> Count:
    if "error" in answer:  # also with status 200
        raise ResourceError(f"infini-gram refused a query ({str(answer['error'])[:200]}); check the index's name")
    if answer.get("approx") and not answer["count"]:
        warnings.warn("infini-gram samples frequent words, so some of its zeros may be false", stacklevel=1)
        return Count(0, is_sure=False)
    return Count(int(answer["count"]))
