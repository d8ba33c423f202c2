"""Counts from the search API of a MediaWiki site that runs CirrusSearch, as Wikipedia does."""

import os
import re
from collections.abc import Sequence
from typing import Any

from entails.counts.hits import Clause, alternatives
from entails.counts.remote import INTERVAL_SECONDS, BusyError, Count, Service
from entails.errors import InputError, LimitError, ResourceError

URL = "https://en.wikipedia.org/w/api.php"
MOST_CHARACTERS = 300

_COMMON = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


class MediaWiki:
    """Counts the articles that match. `url` is the site's `api.php`."""

    def __init__(self, url: str | None = None, *, interval: float = INTERVAL_SECONDS) -> None:
        if not os.environ.get("ENTAILS_CONTACT", "").strip():
            raise InputError("MediaWiki wants to know who is asking; set ENTAILS_CONTACT to your email or web address")
        self._service = Service(url or URL, interval=interval)

    def count(self, clauses: Sequence[Clause]) -> int:
        return self._count([[term for text in alternatives(item) if (term := _quoted(text))] for item in clauses])

    def _count(self, clauses: list[list[str]]) -> int:
        if not all(clauses):
            return 0
        for place, terms in enumerate(clauses):
            if len(terms) > 1:
                # The search has no brackets to hold an OR: take the pages without any of the terms from the rest.
                rest = clauses[:place] + clauses[place + 1 :]
                without = self._count([*rest, *([f"-{term}"] for term in terms)])
                return max(0, self._count(rest) - without)
        query = " ".join(terms[0] for terms in clauses)
        if len(query) > MOST_CHARACTERS:
            raise LimitError(f"MediaWiki takes {MOST_CHARACTERS} characters, not {len(query)}; use a shorter query")
        search = {"list": "search", "srsearch": query, "srinfo": "totalhits", "srlimit": 1, "srprop": ""}
        request = search if query else {"meta": "siteinfo", "siprop": "statistics"}
        return self._service.count("GET", {**_COMMON, **request}, _read)


def _quoted(phrase: str) -> str:
    """Only the words are sent, so that nothing in a user's text is taken for search syntax."""
    words = re.findall(r"[^\W_]+(?:'\w+)?", phrase)
    return f'"{" ".join(words)}"' if words else ""


def _read(answer: Any) -> Count:
    if error := answer.get("error"):
        if error.get("code") in _BUSY:
            raise BusyError(error["code"])
        raise ResourceError(f"MediaWiki refused a query ({str(error.get('info'))[:200]}); check the site's address")
    # A search that ran out of time still gives a total, of the part that it got through.
    warning = answer.get("warnings", {}).get("search")
    if re.search("timed.out|partial", str(warning)):
        raise BusyError("the search timed out")
    found = answer["query"]
    total = found["statistics"]["articles"] if "statistics" in found else found["searchinfo"]["totalhits"]
    return Count(int(total), is_sure=warning is None)
