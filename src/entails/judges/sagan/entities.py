"""Sagan's baseline for novelty (Castillo, 2010, section 2.3): a claim is new if it names something new."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from entails.judges.measures import listing
from entails.judges.parses import Parse, parse_ahead, parse_sentences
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
    return {letters.lower() for letters in _initials(_TRIMMINGS.sub("", name)) if len(letters) > 1}


def may_name(text: str, key: str) -> bool:
    """Return False only if no name in `text` could have this key or acronym, however it is parsed.

    >>> [may_name("The U.S. Department of Justice sued.", key) for key in ("us", "doj", "alder")]
    [True, True, False]
    """
    words, initials = _spelling(text)
    # A token may begin inside a word, so the first letter of an acronym need not be an initial.
    return key in words or not key.isascii() or any(key[1:] in letters for letters in initials)


@lru_cache(2**14)
def _spelling(text: str) -> tuple[str, list[str]]:
    text = text.replace(".", "")
    return " ".join(text.lower().split()), [letters.lower() for letters in _initials(text)]


def _initials(text: str) -> tuple[str, str]:
    letters = "".join(word[0] for word in re.findall(r"[^\W_]+", text))
    return letters, "".join(filter(str.isupper, letters))


def _keys(parse: Parse) -> set[str]:
    return {key for name in parse.names for key in (name_key(name), *acronyms(name))}


class EntitySearch:
    """A claim is supported when the candidates have all its names. The evidence is the best sentence for each name."""

    def __init__(self, options: Options) -> None:
        self._top = options.get("top")
        self._explain = options.get("explain", False)

    def check(self, queries: Sequence[Query]) -> list[Finding]:
        claims = parse_sentences(query.claim for query in queries)
        found = [{n: with_lead_in(query, n) for n in candidates(query, self._top)} for query in queries]
        known = self._known(claims, found)
        return [self._decide(*each) for each in zip(queries, claims, map(list, found), known, strict=True)]

    def _known(self, claims: Sequence[Parse], found: Sequence[dict[int, str]]) -> list[dict[str, int]]:
        """Return the best candidate for each name. Parsing is slow, so it goes only as far as the claim needs."""
        if self._explain:
            parse_ahead(text for texts in found for text in texts.values())
            return [_first_with_each_name(texts, texts) for texts in found]
        known: list[dict[str, int]] = [{} for _ in claims]
        searches = [
            (own, key, texts, [number for number, text in texts.items() if may_name(text, key)])
            for own, claim, texts in zip(known, claims, found, strict=True)
            for key in dict.fromkeys(map(name_key, claim.names))
        ]
        for turn in (slice(1), slice(1, 4), slice(4, 16), slice(16, None)):
            parse_ahead(texts[number] for _, _, texts, numbers in searches for number in numbers[turn])
            for own, key, texts, numbers in searches:
                if (number := _first_with_each_name(texts, numbers[turn]).get(key)) is not None:
                    own[key] = number
            searches = [search for search in searches if search[1] not in search[0]]
        return known

    def _decide(self, query: Query, claim: Parse, numbers: list[int], known: dict[str, int]) -> Finding:
        working = (listing("Names in the claim", claim.names), listing("Known", sorted(known))) if self._explain else ()
        if new := [name for name in claim.names if name_key(name) not in known]:
            return Finding("unsupported", None, (), (listing("New names", new), *working))
        if not numbers:
            return Finding("unsupported", None, (), ("No source sentence shares a word with it.", *working))
        sources = dict.fromkeys([known[name_key(name)] for name in claim.names] or numbers[:1])
        evidence = tuple(query.quote(number, "entailment", 1.0) for number in sources)
        reason = "All its names are known." if claim.names else "It has no names, so none is new."
        return Finding("supported", None, evidence, (reason, *working))


def _first_with_each_name(texts: dict[int, str], numbers: Iterable[int]) -> dict[str, int]:
    last_first = list(numbers)[::-1]
    parses = parse_sentences(texts[number] for number in last_first)
    return {key: number for number, parse in zip(last_first, parses, strict=True) for key in _keys(parse)}
