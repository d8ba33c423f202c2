"""What a source of hit counts does, and the sources by name."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Protocol

from entails.errors import find_name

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
    module, _, opener = find_name("source of counts", name, SOURCES).partition(":")
    counts: HitCounts = getattr(import_module(module), opener)(detail or None)
    return counts


def alternatives(clause: Clause) -> list[str]:
    """Return the distinct phrases of a clause, in order."""
    return [clause] if isinstance(clause, str) else list(dict.fromkeys(clause))
