"""An LLM's answer as a document: Markdown less its citation marks, or the values of JSON. Thinking is set apart."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from entails.readers.fields import as_text
from entails.readers.inline import merge
from entails.readers.json_layout import json_fields, prose_blocks
from entails.readers.markdown import fences, lay_out
from entails.text.document import Block, Document, Range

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
_NAMES = re.compile(r"\[([^\[\]\n]{1,200}+)\](?!\()|\(sources?: ?([^()\n]{1,200}+)\)", re.IGNORECASE)
_NOTE = re.compile(r"^[ \t]{0,8}(?:[-*] )?(?:\[\^?([^\[\]\s]{1,40})\](:?)|(\d{1,3})\.) ([^\n]*+)", re.MULTILINE)
_NAME_IN_NOTE = re.compile(rf"https?://[^()\s]++|(?<=\[)[^\[\]\n]++(?=\])|(?<![\w./-]){_FILE}")
_RANGE_WORD = re.compile(r"\b(?:range|interval|list|array|vector|shape|is|are|returns?|=) $")
_REFERENCE_LIST = re.compile(
    rf"""^[#*_ ]{{0,8}}(?:sources?|references?|citations?)[:*_ ]{{0,6}}\r?\n
    (?:\s{{0,8}}(?:(?:[-*]|\d{{1,3}}\.)[ ])?
       (?:\[\^?\d{{1,3}}\][^\n]*+ | (?:\[[^\[\]\n]++\]{_URL}|https?://\S++|(?-x:{_FILE}))[ .\r]*+$))++""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_SENTENCE_WORDS = 5  # a shorter value is read after its key
_FENCE = re.compile(r"`{3,}|~{3,}")
_THINKING = re.compile(r"<(/?)(think|thinking|thoughts?|reasoning|scratchpad)>", re.IGNORECASE)
_OPENS_JSON = re.compile(r"""\s*+(?:```\w*+\s*+)?(?:\{|\[\s*+["{\[])""")
_CODE_MARKS = re.compile(r"[={}<>\\]|\w\(|(?<!\S)--?[a-z]|^\s*+(?:[#$]|//)", re.MULTILINE)


class Mark(NamedTuple):
    """A citation mark, as it was written."""

    start: int
    end: int
    text: str
    notes: Mapping[str, Sequence[str]]
    """For each label, what the answer's own footnotes or list of references call that source."""


def answer_document(text: str, *, id: str = "answer") -> Document:
    """Read an answer as Markdown or JSON. The text is unchanged; markup and citation marks are hidden.

    >>> answer_document("It is **late** [1].").hidden
    ((6, 8), (12, 18))
    """
    return read_answer(text, id=id)[0]


def read_answer(text: str, names: Container[str] = (), *, id: str = "answer") -> tuple[Document, list[Mark]]:
    """Return an answer as a document, and its marks. A word in brackets is one only if it is among `names`."""
    thoughts = list(_thoughts(as_text(text, "the answer")))
    said = _without(text, thoughts)
    cited: list[Range] = []

    def hide_marks(text: str, start: int, end: int, code: Sequence[Range]) -> list[Range]:
        cited.extend(found := _citations(text, start, end, code, names))
        return found

    hidden: tuple[Range, ...]
    lists: list[Range] = []
    if (fields := json_fields(said)) is not None:
        known = (field for field in fields if said[field.start : field.end] != "null")
        marked = ((f, hide_marks(said, f.start, f.end, ())) for f in known)
        blocks = tuple(
            block
            for f, marks in marked
            for block in prose_blocks(said, f, labelled=len(f.value.split()) < _SENTENCE_WORDS, hidden=marks)
        )
        hidden = tuple(merge(cited))
    else:
        lists = [found.span() for found in _REFERENCE_LIST.finditer(said)]
        blocks, hidden = lay_out(said, id, masked=[*_fences_around_prose(said), *lists], loose=True, marks=hide_marks)
    parts = sorted([*blocks, *(Block(*span, "thought") for span in thoughts)], key=lambda block: block.start)
    whole = (replace(b, reading=text[b.start : b.end]) if b.kind in ("code", "thought") else b for b in parts)
    return Document(id, text, blocks=tuple(whole), hidden=hidden), _marks(said, cited, lists)


def read_claim(text: str, names: Container[str] = (), *, id: str) -> tuple[Document, list[Mark]]:
    """A claim is plain text but for its marks."""
    hidden = _citations(text, 0, len(text), (), names)
    hidden = hidden if any(map(str.isalnum, _without(text, hidden))) else []
    return Document(id, text, hidden=tuple(merge(hidden))), _marks(text, hidden, ())


def settled_part(text: str) -> str:
    """Return an unfinished answer up to any thinking or fence that is still open. JSON has no such part."""
    thoughts = list(_thoughts(text))
    said = _without(text, thoughts)
    if _OPENS_JSON.match(said):
        return ""
    tags = (
        tag.start() for tag in _THINKING.finditer(said) if not tag[1] and said[tag.start() - 1 : tag.start()] != "`"
    )
    blocks = (fence.opening[0] for fence in (fences(said) if _FENCE.search(said) else ()) if not fence.closing)
    return text[: min(chain(tags, blocks), default=len(text))]


def _without(text: str, ranges: Sequence[Range]) -> str:
    edges = [0, *chain.from_iterable(ranges), len(text)]
    return "".join("\n" * (end - start) if n % 2 else text[start:end] for n, (start, end) in enumerate(pairwise(edges)))


def _marks(text: str, hidden: Sequence[Range], lists: Sequence[Range]) -> list[Mark]:
    """The label of a footnote's own text cites nothing."""
    notes, labels = {}, set()
    for note in _NOTE.finditer(text) if hidden else ():
        after = bisect_right(lists, (note.start(), len(text)))
        if note[2] or (after and note.start() < lists[after - 1][1]):
            notes[note[1] or note[3]] = [note[4].strip(" .\r*_"), *_NAME_IN_NOTE.findall(note[4])]
            labels.add(note.start(2))
    places = sorted({(start + (text[start] == " "), end) for start, end in hidden if end not in labels})
    return [Mark(start, end, text[start:end], notes) for start, end in places if text[start:end] != "[cite_start]"]


def _thoughts(text: str) -> Iterator[Range]:
    """A chat template may have opened the first block itself. One that is never closed is read like any other text."""
    opened: int | None = len(text) - len(text.lstrip())
    for n, tag in enumerate(_THINKING.finditer(text)):
        if text[tag.start() - 1 : tag.start()] == "`":
            opened = opened if n else None
        elif not tag[1]:
            opened = tag.start() if opened is None or n == 0 else opened
        elif opened is not None:
            yield opened, tag.end()
            opened = None


def _citations(text: str, start: int, end: int, code: Sequence[Range], names: Container[str]) -> list[Range]:
    named = (found for found in _NAMES.finditer(text, start, end) if _names_sources(found[1] or found[2], names))
    places: list[Range] = []
    for mark in sorted(chain(_CITATION.finditer(text, start, end), named), key=lambda found: found.start()):
        first, last = mark.span()
        inside = bisect_right(code, (first, end))
        if (inside and first < code[inside - 1][1]) or (places and first < places[-1][1]):
            continue
        if "," in mark.group() and _RANGE_WORD.search(text, max(start, first - 12), first):
            continue  # "the interval [1, 5]"
        if first > start and text[first - 1] == " " and not text[last : last + 1].isalnum():
            first -= 1
        places.append((first, last))
    return places


def _names_sources(label: str, names: Container[str]) -> bool:
    return label in names or any(name in names for name in re.split(" ?[,;] ?", label) if not name.isdigit())


def _fences_around_prose(text: str) -> Iterator[Range]:
    """Find fences that hold no code: by their label or their sentences, or a stray one that is never closed."""
    if not _FENCE.search(text):
        return
    for opening, closing, marker, content in fences(text):
        info = text[opening[0] + len(marker) : opening[1]].strip().lower()
        is_text = info in ("markdown", "md", "text", "txt", "plaintext") or _is_prose(content)
        names_language = bool(info) and " " not in info
        if is_text or not (closing or names_language):
            yield (opening[0], opening[0] + len(marker)) if " " in info else opening
            if closing:
                yield closing


def _is_prose(content: str) -> bool:
    return content.rstrip().endswith((".", "!", "?")) and not _CODE_MARKS.search(content)
