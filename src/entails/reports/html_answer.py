"""An answer laid out for the evidence view: ranges of its own text, so that none of it becomes markup."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from entails.readers.answers import answer_document
from entails.readers.json_layout import json_fields
from entails.readers.markdown import emphasis
from entails.text.document import Block
from entails.text.layout import LINE

_ONLY_MARKUP = re.compile(r"[\s#>*_|:=+-]*+(?:(?:`{3,}|~{3,})[\w+-]*+\s*+)?")
_MARKER = re.compile(r"[\s>]*+(?:(\d{1,9}[.)])|[-*+])\s++[\s#>]*+")
_BORDER = re.compile(r"(?<!\\)\|")


class Shown(NamedTuple):
    """A paragraph, heading, item, row, code or thought; a table's `header`; or a line that is not read, an `aside`."""

    start: int
    end: int
    kind: str
    level: int = 0
    marker: str = ""


def layout(answer: str) -> dict[str, Any]:
    """Return the answer with its blocks and its styled ranges. Only Markdown's own punctuation is in no block.

    >>> layout("1. It is **red**.")["blocks"]
    [Shown(start=3, end=17, kind='item', level=1, marker='1.')]
    """
    document = answer_document(answer)
    blocks = document.blocks or ()
    said = max((block.end for block in blocks if block.kind == "thought"), default=0)
    is_json = json_fields(answer[said:]) is not None
    shown: list[Shown] = []
    styles = [(start, end, "unread") for start, end in document.hidden]
    done = 0
    for block in blocks:
        if not (is_json and block.start >= said) and block.start >= done:
            marker = _MARKER.fullmatch(answer, max(done, answer.rfind("\n", done, block.start) + 1), block.start)
            shown += _asides(answer, done, marker.start() if marker else block.start)
            shown.append(Shown(block.start, block.end, _kind(answer, block), block.level, _bullet(marker)))
            done = block.end
    start = len(answer) - len(answer[done:].lstrip())
    shown += [Shown(start, len(answer.rstrip()), "code")] if is_json else _asides(answer, done, len(answer))
    for start, end, kind, _, _ in shown:
        if kind not in ("code", "thought"):
            styles += _inline(answer[start:end], start, is_row=kind in ("row", "header"))
    return {"text": answer, "blocks": shown, "styles": styles}


def _kind(answer: str, block: Block) -> str:
    """A table's row may be read as a heading or an item, and one in HTML has no borders to cut it at."""
    if block.kind in ("code", "thought") or not block.reading:
        return block.kind
    return "row" if _BORDER.search(answer, block.start, block.end) else "paragraph"


def _bullet(marker: re.Match[str] | None) -> str:
    return (marker[1] or "•") if marker else ""


def _asides(answer: str, start: int, end: int) -> Iterator[Shown]:
    for line in LINE.finditer(answer, start, end):
        if not _ONLY_MARKUP.fullmatch(line[0]):
            yield Shown(*line.span(), "header" if _BORDER.search(line[0]) else "aside")


def _inline(text: str, origin: int, *, is_row: bool) -> Iterator[tuple[int, int, str]]:
    for style, start, end in emphasis(text):
        width = {"Emphasis": 1, "Strong": 2}.get(style) or end - start - len(text[start:end].lstrip("`"))
        yield origin + start, origin + end, style.lower()
        yield origin + start, origin + start + width, "markup"
        yield origin + end - width, origin + end, "markup"
    if is_row:
        yield from ((origin + border.start(), origin + border.end(), "border") for border in _BORDER.finditer(text))
