"""What a source of hit counts does, and the sources by name."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

from entails.errors import find_name
from entails.lazy import import_name

Clause = str | Sequence[str]
"""A word or phrase, or several of which any one will do."""

SOURCES = {
    "local": "entails.counts.local:open_counts",
    "infini-gram": "entails.counts.infinigram:InfiniGram",
    "mediawiki": "entails.counts.mediawiki:MediaWiki",
}


class HitCounts(Protocol):
    """Counts where words occur together, as a search engine does."""

    def count(self, clauses: Sequence[Clause]) -> int:
        """Return how many places match every clause. With no clause, return how many places there are."""


@lru_cache(maxsize=8)
def load_counts(source: str = "local") -> HitCounts:
    """Return `local`, `local:CORPUS,CORPUS`, `local:FOLDER`, `infini-gram[:INDEX]` or `mediawiki[:URL]`.

    Only the last two send anything off this machine.
    """
    name, _, detail = source.partition(":")
    counts: HitCounts = import_name(find_name("source of counts", name, SOURCES))(detail or None)
    return counts


def alternatives(clause: Clause) -> list[str]:
    """Return the distinct phrases of a clause, in order."""
    return [clause] if isinstance(clause, str) else list(dict.fromkeys(clause))
