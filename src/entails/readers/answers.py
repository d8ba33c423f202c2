"""An LLM's answer as a document: Markdown, less its citation marks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from entails.readers.fields import as_text
from entails.readers.markdown import fences, lay_out
from entails.text.document import Document, Range

_NUMBERS = r"\d{1,3}(?:\s?[,;–-]\s?\d{1,3}){0,30}"
_KIND = r"(?:doc(?:ument)?|source|src|ref(?:erence)?|cit(?:e|ation)|context|passage|chunk|web)s?"
_NAMED = rf"{_KIND}[ _:#-]{{0,2}}{_NUMBERS}(?:[,;] ?{_KIND}[ _:#-]{{0,2}}{_NUMBERS}){{0,30}}"
_FILE = r"[\w./-]{1,200}\.(?:pdf|docx|txt|md|html?)(?:[#,] ?(?:page[= ]|p\. ?)\d{1,5})?"
_URL = r"\((?:https?://|\#)[^()\s]{0,2000}+\)"
_CITATION = re.compile(
    rf"""
      \[\[\d{{1,3}}\]\](?:{_URL})?
    | \[(?!0[,–-])(?:(?-x:{_NUMBERS}|{_NAMED}|{_FILE})|\^[^\[\]\s]{{1,40}}|S\d{{1,3}}|cite_start)\](?:{_URL})?
    | \[(?:sources?|cite|citation):[^\[\]\n]{{1,200}}+\]
    | \((?-x:{_NAMED}|sources?: ?(?:{_FILE}|https?://[^()\s]{{1,2000}}+))\)
    | \(\[[^\[\]\n]{{1,200}}+\]{_URL}\)
    | 【(?:\d[^【】\n]{{0,200}}+)】
    | \ue200[^\ue200\ue201\n]{{0,200}}+\ue201
    | <sup>\[?(?-x:{_NUMBERS})\]?</sup>(?<!\d<sup>\d</sup>)(?<!\d<sup>\d\d</sup>)(?<!m<sup>[23]</sup>)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RANGE_WORD = re.compile(r"\b(?:range|interval|list|array|vector|shape|is|are|returns?|=) $")
_REFERENCE_LIST = re.compile(
    rf"""^[#*_ ]{{0,8}}(?:sources?|references?|citations?)[:*_ ]{{0,6}}\r?\n
    (?:\s{{0,8}}(?:(?:[-*]|\d{{1,3}}\.)[ ])?
       (?:\[\^?\d{{1,3}}\][^\n]*+ | (?:\[[^\[\]\n]++\]{_URL}|https?://\S++|(?-x:{_FILE}))[ .\r]*+$))++""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_FENCE = re.compile(r"`{3,}|~{3,}")


def answer_document(text: str, *, id: str = "answer") -> Document:
    """Read an answer as Markdown. The text is unchanged; markup and citation marks are hidden.

    >>> answer_document("It is **late** [1].").hidden
    ((6, 8), (12, 18))
    """
    as_text(text, "the answer")
    masked = [*_fences_around_prose(text), *(found.span() for found in _REFERENCE_LIST.finditer(text))]
    blocks, hidden = lay_out(text, id, masked=masked, loose=True, marks=_citations)
    return Document(id, text, blocks=blocks, hidden=hidden)


def _citations(text: str, start: int, end: int, code: Sequence[Range]) -> Iterator[Range]:
    for mark in _CITATION.finditer(text, start, end):
        first, last = mark.span()
        inside = bisect_right(code, (first, end))
        if inside and first < code[inside - 1][1]:
            continue
        if "," in mark.group() and _RANGE_WORD.search(text, max(start, first - 12), first):
            continue  # "the interval [1, 5]"
        if first > start and text[first - 1] == " " and not text[last : last + 1].isalnum():
            first -= 1
        yield first, last


def _fences_around_prose(text: str) -> Iterator[Range]:
    """Find fences that hold no code: one around the whole answer, or a stray one that is never closed."""
    if not _FENCE.search(text):
        return
    for opening, closing, marker, _ in fences(text):
        info = text[opening[0] + len(marker) : opening[1]].strip().lower()
        is_text = info in ("", "text", "txt", "plaintext")
        names_language = " " not in info and not is_text
        if (
            info in ("markdown", "md")
            or (is_text and not (text[: opening[0]] + text[closing[1] if closing else len(text) :]).strip())
            or not (closing or names_language)
        ):
            yield (opening[0], opening[0] + len(marker)) if " " in info else opening
            if closing:
                yield closing
