"""A document: its text, which every offset counts into, and the blocks that lay it out."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from entails.text.moments import MONTHS

BlockKind = Literal["paragraph", "heading", "item", "row", "code", "thought"]
Range = tuple[int, int]
"""A start and an end in a text."""


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of a document's text that no sentence crosses."""

    start: int
    end: int
    kind: BlockKind = "paragraph"
    level: int = 0
    """The rank of a heading or the depth of a list item, from 1."""
    reading: str | None = None
    """For a table row, its cells with their column names. A row is one sentence."""
    caption: str = ""
    """For a part of a table, the words that introduce the table."""


@dataclass(frozen=True, slots=True)
class Origin:
    """What a user calls a source that was passed as a value."""

    name: str | None
    """Its document, which other chunks may share. None if it has only its position."""
    chunk: int | None = None
    """For a chunk of that document, its position among the sources."""
    aliases: tuple[str, ...] = ()
    """Whatever else a citation may call it, such as its title."""


@dataclass(frozen=True, slots=True)
class Document:
    """A text to check claims against. Only `id` and `text` are needed; readers fill in the rest."""

    id: str
    text: str
    title: str | None = None
    date: datetime | None = None
    path: str | None = None
    """The file that it was read from."""
    blocks: tuple[Block, ...] | None = None
    """In order. None means plain text, whose layout is worked out from its lines."""
    hidden: tuple[Range, ...] = ()
    """Ordered spans that are not read: markup, citation marks, running headers, a hyphen with its line break."""
    lines: tuple[tuple[int, int], ...] | None = None
    """Ordered (offset, line of the file) marks, where the text's own lines are not the file's."""
    pages: tuple[int, ...] = ()
    """The offset at which each page starts."""
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def headline(self) -> str:
        """The title and the date, which say what its sentences are about."""
        day = f"({self.date.day} {MONTHS[self.date.month - 1]} {self.date.year})" if self.date else ""
        return " ".join([*(self.title or "").split(), day]).strip()
