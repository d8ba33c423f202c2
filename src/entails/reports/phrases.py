"""Wording that several reports share, and users' text made safe for a terminal."""

import re
from collections.abc import Iterable

from entails.readers.records import Unreadable
from entails.results import Citation, Evidence, Novelty

CHANGED = " (the file has changed since it was indexed)"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun.

    >>> counted(1, "claim"), counted(1200, "claim")
    ('1 claim', '1,200 claims')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def left_out_count(files: Iterable[Unreadable]) -> str:
    return f"left out {counted(len({file.path for file in files}), 'file')}, in whole or in part"


def location(sentence: Evidence | Novelty) -> str:
    """Say where a sentence is, starting with the `file:line` that editors and terminals can open."""
    path = sentence.path if isinstance(sentence, Evidence) else None
    name = _source(sentence.document, sentence.chunk if isinstance(sentence, Evidence) else None)
    if sentence.line is None:
        place = name
    elif path is None:
        place = f"{name}:{sentence.line}"
    else:
        place = f"{path}:{sentence.line} ({name})"
    return place if sentence.page is None else f"{place} (page {sentence.page})"


def cited(citation: Citation) -> str:
    """Say which source a mark names, and what that makes of the claim."""
    remedy = f"; it is backed by {' and '.join(map(_source, citation.backed_by))}" if citation.backed_by else ""
    if citation.document is None:
        return f"{citation.mark} names no source{remedy}"
    named = f"{citation.mark} is {_source(citation.document, citation.chunk)}"
    if citation.verdict == "skipped":
        return named
    if not citation.miscited:
        return f"{named}, which backs it" + ("" if citation.verdict == "supported" else " with the others cited")
    return f"{named}, which {'does not back' if citation.verdict == 'unsupported' else 'contradicts'} it{remedy}"


def _source(document: str, chunk: int | None = None) -> str:
    name = f"source {document}" if document.isdigit() else document
    return name if chunk is None else f"{name} (chunk {chunk})"


# Control characters, the marks that reorder bidirectional text, line separators, and surrogates that have no pair.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Return `text` on one line, with a replacement character for each one that a terminal would obey.

    >>> printable("two\n  lines\x1b[2J")
    'two lines�[2J'
    """
    return UNSAFE.sub("\ufffd", " ".join(text.split()))
