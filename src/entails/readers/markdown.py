"""Markdown as blocks and hidden markup over the unchanged text."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from entails.readers import limits
from entails.readers.builder import CAPTION_BLOCKS, fold
from entails.readers.files import place
from entails.readers.grids import GridRow
from entails.readers.inline import InlineScanner, Markup, between, merge
from entails.readers.readings import read_table
from entails.text.document import Block, BlockKind, Document, Range
from entails.text.layout import LINE_BREAK

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MarkFinder = Callable[[str, int, int, Sequence[Range]], Iterable[Range]]
"""Finds more to hide in text[start:end], given the inline code there."""

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?=[\w\"'-]+ ?[:=]|#)(.{0,20000}?)[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.DOTALL
)
_TITLE = re.compile(r"(?<![^\r\n])title ?[:=][ \t]*([^\r\n]+)")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_QUOTE_MARKS = re.compile(r"[ \t>]*")
_NOT_A_BREAK = re.compile(r"[^\r\n]")


def markdown_document(text: str, name: str) -> Document:
    front = _FRONT_MATTER.match(text)
    masked = [front.span()] if front else []
    blocks, hidden = lay_out(text, name, masked=masked)
    title = _TITLE.search(front[2]) if front else None
    return Document(name, text, title[1].strip().strip("\"'") if title else None, blocks=blocks, hidden=hidden)


def lay_out(
    text: str, name: str, *, masked: Sequence[Range] = (), loose: bool = False, marks: MarkFinder | None = None
) -> tuple[tuple[Block, ...], tuple[Range, ...]]:
    """Return the blocks and hidden ranges. `masked` ranges are hidden unparsed; `loose` has no indented code."""
    source = _blank_out(text, masked)
    environment: dict[str, Any] = {}
    tokens = parse_blocks(source, name, loose=loose, environment=environment)
    layout = _Layout(source, InlineScanner(source, environment.get("references", ())), marks)
    for index, token in enumerate(tokens):
        layout.take(token, tokens[index - 1])
    return tuple(layout.blocks), tuple(merge([*masked, *layout.hidden]))


def parse_blocks(text: str, name: str, *, loose: bool, environment: dict[str, Any]) -> list["Token"]:
    tokens = _parser(loose).parse(text, environment)
    for token in tokens:
        # Past its own bound the parser drops text without a word.
        if token.level >= limits.MAX_NESTING:
            raise limits.too_deep(place(name, token.map[0] + 1 if token.map else None))
    return tokens


def line_ranges(text: str) -> list[Range]:
    breaks = [found.span() for found in LINE_BREAK.finditer(text)]
    return list(zip([0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)], strict=True))


@cache
def _parser(loose: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_NESTING + 1}).enable("table")
    return parser.disable(["inline", "text_join", *(["code", "html_block"] if loose else [])])


def _blank_out(text: str, ranges: Sequence[Range]) -> str:
    parts, position = [], 0
    for start, end in merge(ranges):
        parts += [text[position:start], _NOT_A_BREAK.sub(" ", text[start:end])]
        position = end
    return "".join([*parts, text[position:]]).replace("\0", "\ufffd")  # as the parser does


class _Layout:
    """Turns the parser's tokens, which know only their lines, into ranges of the text."""

    def __init__(self, text: str, scanner: InlineScanner, marks: MarkFinder | None) -> None:
        self.blocks: list[Block] = []
        self.hidden: list[Range] = []
        self._text, self._scanner, self._marks = text, scanner, marks
        self._lines = line_ranges(text)
        self._depth = 0
        self._rows: list[GridRow] = []
        self._row_ranges: dict[int, Range] = {}
        self._list_is_a_figure = False

    def take(self, token: "Token", previous: "Token") -> None:
        first, _ = token.map or (0, 0)
        match token.type:
            case "list_item_open":
                self._depth += 1
                self._open_item(token, previous, first)
            case "list_item_close":
                self._depth -= 1
            case "table_close":
                self._table()
            case "tr_open":
                self._row(first)
            case "fence" | "code_block":
                self._code(token.content, first + (token.type == "fence"))
            case "html_block":
                self._prose(self._content(token.content, first), "paragraph", 0)
            case "inline" if previous.type == "heading_open":
                self._heading(token.content, previous, first)
            case "inline" if previous.type == "paragraph_open":
                self._paragraph(token.content, first)

    def _open_item(self, token: "Token", previous: "Token", line: int) -> None:
        """In "42." and "1974. It was a dry year", the number is the content and not a marker."""
        start, end = self._trim(*self._lines[line])
        if previous.type != "ordered_list_open" or not self._text.startswith(token.info, start):
            return
        if self._text[start:end] == token.info + token.markup and token.map == [line, line + 1]:
            self.blocks.append(Block(start, end))
        else:
            self._list_is_a_figure = (
                len(token.info) > 3 and self._text[start + len(token.info) + 1 : end].strip()[:1].isalpha()
            )

    def _paragraph(self, content: str, line: int) -> None:
        ranges = self._content(content, line)
        if ranges and self._list_is_a_figure:
            ranges[0] = (self._trim(*self._lines[line])[0], ranges[0][1])
        self._list_is_a_figure = False
        self._prose(ranges, "item" if self._depth else "paragraph", self._depth)

    def _heading(self, content: str, opening: "Token", line: int) -> None:
        level = int(opening.tag[1])
        if opening.markup.startswith("#"):
            start, end = self._lines[line]
            start = self._text.find(content, self._text.index(opening.markup, start, end) + level, end)
            self._prose([(start, start + len(content))] if content and start >= 0 else [], "heading", level)
        elif "\n" in content or content.endswith("."):  # prose with a rule right under it
            self._paragraph(content, line)
        else:
            self._prose(self._content(content, line), "heading", level)

    def _content(self, content: str, first: int) -> list[Range]:
        """Locate each line of a block's content, which is the end of its line in the text."""
        ranges = []
        for part, (start, end) in zip(content.split("\n"), self._lines_from(first), strict=False):
            if part := part.strip():
                found = self._text.rfind(part, start, end)
                ranges.append((found, found + len(part)) if found >= 0 else self._trim(start, end))
        return ranges

    def _lines_from(self, first: int) -> Iterable[Range]:
        return (self._lines[index] for index in range(first, len(self._lines)))

    def _code(self, content: str, line: int) -> None:
        if ranges := self._content(content, line):
            self.blocks.append(Block(ranges[0][0], ranges[-1][1], "code"))

    def _prose(self, ranges: Sequence[Range], kind: BlockKind, level: int) -> None:
        if not ranges:
            return
        start, end = ranges[0][0], ranges[-1][1]
        markup = self._scan(start, end)
        for gap_start, gap_end in between(start, end, ranges):
            if (quote := self._text.find(">", gap_start, gap_end)) >= 0:
                self.hidden.append((quote, gap_end))
        hidden = merge(markup.hidden)
        visible = [span for span in between(start, end, hidden) if self._text[span[0] : span[1]].strip()]
        position = 0
        for first, last in between(start, end, markup.breaks):
            if position < len(visible) and visible[position][0] < last:
                self.blocks.append(Block(*self._trim(first, last), kind, level))
            while position < len(visible) and visible[position][0] < last:
                position += 1

    def _row(self, line: int) -> None:
        start, end = self._lines[line]
        prefix = _QUOTE_MARKS.match(self._text, start, end)
        start, end = self._trim(prefix.end() if prefix else start, end)
        borders = [border.span() for border in _CELL_BORDER.finditer(self._text, start, end)]
        edges = zip([start, *(last for _, last in borders)], [*(first for first, _ in borders), end], strict=True)
        cells = [self._cell(first, last) for first, last in edges][self._text.startswith("|", start) :]
        if any(cells):
            self._rows.append(GridRow(line, cells, is_header=not self._row_ranges))
        self._row_ranges[line] = start, end

    def _table(self) -> None:
        above = [(block.kind, self._cell(block.start, block.end)) for block in self.blocks[-CAPTION_BLOCKS:]]
        for row, kind, text, caption in read_table(self._rows, above):
            if kind:
                self.blocks.append(Block(*self._row_ranges[row.line], kind, reading=text, caption=caption))
        self._rows, self._row_ranges = [], {}

    def _cell(self, start: int, end: int) -> str:
        markup = self._scan(start, end)
        parts = [(first, self._text[first:last]) for first, last in between(start, end, markup.hidden)]
        return fold("".join(part for _, part in sorted([*parts, *((first, " ") for first, _ in markup.breaks)])))

    def _scan(self, start: int, end: int) -> Markup:
        markup = self._scanner.scan(start, end)
        if self._marks:
            markup.hidden += self._marks(self._text, start, end, markup.code)
        self.hidden += markup.hidden
        return markup

    def _trim(self, start: int, end: int) -> Range:
        part = self._text[start:end]
        start += len(part) - len(part.lstrip())
        return start, start + len(part.strip())
