"""Assembling the text, blocks and line marks of a document that is extracted from another format."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from entails.text.document import Block, BlockKind, Document

CAPTION_BLOCKS = 4


class Piece(NamedTuple):
    """Text from one line of a file."""

    text: str
    line: int


def fold(text: str) -> str:
    return " ".join(text.split())


class DocumentBuilder:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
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
                    self._write("\n\n" if self._length else "")
                    start = self._length
                else:
                    self._write(" " if text[0].isspace() else gap)
                if not self._lines or self._lines[-1][1] != line:
                    self._lines.append((self._length, line))
                self._write(words)
            if text:
                gap = " " if text[-1].isspace() else ""
        if start is not None and kind is not None:
            self._blocks.append(Block(start, self._length, kind, level, reading, caption))
            self.above.append((kind, "".join(self._parts[first_part + 1 :])))

    def build(self, name: str, title: str | None = None) -> Document:
        text = "".join(self._parts)
        return Document(name, text, title or None, blocks=tuple(self._blocks), lines=tuple(self._lines))

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
