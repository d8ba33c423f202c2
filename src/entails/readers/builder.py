"""Assembling the text, blocks and line marks of a document that is extracted from another format."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from entails.text.document import Block, BlockKind, Document
from entails.text.layout import BOX

Report = Callable[[str], None]
"""Is told of a part of a file that was not read."""

CAPTION_BLOCKS = 4
SMALLEST_PICTURE = 80
"""In pixels. What is lower or narrower is an icon or a logo, and is not reported."""


class Piece(NamedTuple):
    """Text from one line of a file."""

    text: str
    line: int


def fold(text: str) -> str:
    return " ".join(text.split())


def raised(text: str, before: str) -> str:
    """Return superscript text as it is read after `before`, so that it never becomes part of a number.

    >>> raised("6", "10"), raised("2", "5 m"), raised("3", "It rose to 85."), raised("th", "4")
    ('^6', '2', '', 'th')
    """
    if not re.fullmatch(r"[-+−–]?\d[\d.,]*", text.strip()):
        return text
    if before[-1:].isdigit():
        return "^" + text.lstrip().replace("–", "-").replace("−", "-")
    return "" if before[-1:] in tuple(".,;:%”") else text  # a footnote's mark


def report_unread(counts: Mapping[str, int], name: str, report: Report) -> None:
    """Say how many pictures, embedded documents and the like a file has that were not read."""
    if kinds := [f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts.items() if count]:
        report(f"{name}: not read: {', '.join(kinds)}; if they hold text or figures that matter, give those as text")


class DocumentBuilder:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self.length = 0
        self._blocks: list[Block] = []
        self._lines: list[tuple[int, int]] = []
        self.above: deque[tuple[BlockKind, str]] = deque(maxlen=CAPTION_BLOCKS)
        """The last blocks, among which a table finds its caption."""

    def add(
        self,
        pieces: Iterable[Piece],
        kind: BlockKind | None = "paragraph",
        level: int = 0,
        reading: str | None = None,
        caption: str = "",
    ) -> None:
        """Append a block, folding its white space. With no `kind` the text is kept but is not a block."""
        start, gap, first_part = None, "", len(self._parts)
        for text, line in pieces:
            if words := fold(text):
                if start is None:
                    self._write("\n\n" if self.length else "")
                    start = self.length
                else:
                    self._write(" " if text[0].isspace() else gap)
                if not self._lines or self._lines[-1][1] != line:
                    self._lines.append((self.length, line))
                self._write(words)
            if text:
                gap = " " if text[-1].isspace() else ""
        if start is not None and kind is not None:
            self._add_block(Block(start, self.length, kind, level, reading, caption), first_part)

    def _add_block(self, block: Block, first_part: int) -> None:
        """A box that is a block of its own joins the question before it, or else the label after it."""
        text = "".join(self._parts[first_part + bool(block.start) :])
        if self.above and not block.reading and not self._blocks[-1].reading:
            last = self.above[-1][1]
            if BOX.fullmatch(last) or (BOX.fullmatch(text) and last.endswith((":", "?"))):
                block, text = replace(block, start=self._blocks.pop().start), f"{self.above.pop()[1]} {text}"
        self._blocks.append(block)
        self.above.append((block.kind, text))

    def build(self, name: str, title: str | None = None) -> Document:
        text = "".join(self._parts)
        return Document(name, text, title or None, blocks=tuple(self._blocks), lines=tuple(self._lines))

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)
