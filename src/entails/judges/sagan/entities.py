"""Sagan's baseline for novelty (Castillo, 2010, section 2.3): a claim is new if it names something new."""

import re
from collections.abc import Sequence

from entails.judges.measures import listing
from entails.judges.parses import parse_sentences
from entails.judges.search import candidates, with_lead_in
from entails.options import Options
from entails.results import Finding
from entails.statements import Query

_TRIMMINGS = re.compile(r"^the\s+|['’]s?$|\.", re.IGNORECASE)


def name_key(name: str) -> str:
    """Return a name without its article, possessive, full stops and case.

    >>> name_key("the U.N.'s"), name_key("Port  Alder")
    ('un', 'port alder')
    """
    return " ".join(_TRIMMINGS.sub("", name).lower().split())


def acronyms(name: str) -> set[str]:
    """Return the keys of a name's initials, with and without its small words.

    >>> sorted(acronyms("the Department of Justice")), acronyms("Alder")
    (['dj', 'doj'], set())
    """
    words = re.findall(r"[^\W_]+", _TRIMMINGS.sub("", name))
    initials = ("".join(word[0] for word in words), "".join(word[0] for word in words if word[0].isupper()))
    return {letters.lower() for letters in initials if len(letters) > 1}


class EntitySearch:
    """A claim is supported when the candidates have all its names. The evidence is the best sentence for each name."""

    def __init__(self, options: Options) -> None:
        self._top = options.get("top")
        self._explain = options.get("explain", False)

    def check(self, queries: Sequence[Query]) -> list[Finding]:
        return [self._decide(query) for query in queries]

    def _decide(self, query: Query) -> Finding:
        numbers = candidates(query, self._top)
        claim, *parses = parse_sentences([query.claim, *(with_lead_in(query, number) for number in numbers)])
        known: dict[str, int] = {}
        for number, parse in zip(numbers, parses, strict=True):
            for key in (key for name in parse.names for key in (name_key(name), *acronyms(name))):
                known.setdefault(key, number)
        working = (listing("Names in the claim", claim.names), listing("Known", sorted(known))) if self._explain else ()
        if new := [name for name in claim.names if name_key(name) not in known]:
            return Finding("unsupported", None, (), (listing("New names", new), *working))
        if not numbers:
            return Finding("unsupported", None, (), ("No source sentence shares a word with it.", *working))
        sources = dict.fromkeys([known[name_key(name)] for name in claim.names] or numbers[:1])
        evidence = tuple(query.quote(number, "entailment", 1.0) for number in sources)
        reason = "All its names are known." if claim.names else "It has no names, so none is new."
        return Finding("supported", None, evidence, (reason, *working))
