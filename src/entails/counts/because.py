"""Split the sentences that contain "because" into a cause and its effect."""

import re
from collections.abc import Iterable, Iterator

from entails.text.document import Document
from entails.text.sentences import split_sentences
from entails.text.words import stems

REACH = 600
"""Characters read on each side of a "because". A sentence that goes further is left out."""

_ADVERBS = "just|only|simply|merely|partly|mainly|largely|mostly|precisely|perhaps|probably|primarily|solely|in part"
_BECAUSE = re.compile(rf"\b(?:(?:{_ADVERBS})\s+)?because\b(?:\s+of\b)?", re.IGNORECASE)
_DENIED = re.compile(r"(?:\bnot|n['’]t)\W*$", re.IGNORECASE)
_OPENING = re.compile(r"(?:^|[;:\"“])\W*(?:(?:and|but|so|yet|however|now|then|also)\W+)*$", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r",\s")
_EDGES = " ,;:.!?-–—\"“”'‘’`"


def split_because(sentence: str) -> tuple[str, str] | None:
    """Return the cause and the effect, or None if the sentence lacks one or denies the link ("not because").

    >>> split_because("The laundry dried well because of the sunny weather.")
    ('the sunny weather', 'The laundry dried well')
    >>> split_because("Because it was sunny, the laundry dried well.")
    ('it was sunny', 'the laundry dried well')
    """
    marker = _BECAUSE.search(sentence)
    if marker is None:
        return None
    before, after = sentence[: marker.start()], sentence[marker.end() :]
    if _DENIED.search(before):
        return None
    cause, effect = after, before
    if _OPENING.search(before):
        clauses = _CLAUSE_BREAK.split(after.lstrip(", "), maxsplit=1)
        if len(clauses) == 2:
            cause, effect = clauses
    elif before.rstrip().endswith(",") and len(before.split()) <= 4 and _CLAUSE_BREAK.search(after):
        cause, rest = _CLAUSE_BREAK.split(after, maxsplit=1)  # "The match, because of rain, was put off."
        effect = f"{before.strip(_EDGES)} {rest}"
    cause, effect = cause.strip(_EDGES), effect.strip(_EDGES)
    return (cause, effect) if stems(cause) and stems(effect) and not _OPENING.fullmatch(f"{effect} ") else None


def causal_pairs(pieces: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the cause and effect of each "because" sentence of a text, which may be cut into pieces anywhere.

    Only the surroundings of the word are split into sentences, since fewer than one word in 500 is "because".
    """
    text, start = "", 0
    for piece in pieces:
        text += piece
        if (stop := len(text) - REACH) > start:
            yield from _pairs_between(text, start, stop)
            keep = max(0, stop - REACH)
            text, start = text[keep:], stop - keep
    yield from _pairs_between(text, start, len(text))


def _pairs_between(text: str, start: int, stop: int) -> Iterator[tuple[str, str]]:
    for place in _places(text, start, stop):
        first = max(0, place - REACH)
        window = text[first : place + REACH]
        for sentence in split_sentences(Document("", window)):
            if sentence.start <= place - first < sentence.end:
                cut_before = place >= REACH and not window[: sentence.start].strip()
                cut_after = len(text) >= place + REACH and not window[sentence.end :].strip()
                again = _BECAUSE.search(window, sentence.start, place - first)
                if not (cut_before or cut_after or again) and (pair := split_because(sentence.text)):
                    yield pair


def _places(text: str, start: int, stop: int) -> Iterator[int]:
    """A search for a fixed string is many times as fast as a pattern that ignores case."""
    found = [match.start() - 1 for word in ("ecause", "ECAUSE") for match in re.finditer(word, text)]
    return (place for place in sorted(found) if start <= place < stop and text[place] in "bB")
