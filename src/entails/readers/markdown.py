"""Markdown as blocks and hidden markup over the unchanged text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from html import unescape
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from entails.readers import limits
from entails.readers.builder import CAPTION_BLOCKS, Report, fold, report_unread
from entails.readers.files import place
from entails.readers.grids import GridRow
from entails.readers.html import table_cells
from entails.readers.inline import TagFinder, between, merge
from entails.readers.linearise import placed, read_table
from entails.text.document import Block, BlockKind, Document, Range
from entails.text.layout import LINE, UNFINISHED, form_line_continues

MarkFinder = Callable[[str, int, int, Sequence[Range]], Iterable[Range]]
"""Finds more to hide in text[start:end], given the inline code there."""

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?=[\w\"'-]+ ?[:=]|#)(.{0,20000}?)[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.DOTALL
)
_TITLE = re.compile(r"(?<![^\r\n])title ?[:=][ \t]*([^\r\n]+)")
_LABEL = re.compile(r"[*_]{0,2}[A-Z][\w .'’-]{0,30}[*_]{0,2}:[*_]{0,2} ")
_FENCE = re.compile(r"`+|~+")
_HTML_ROW = re.compile(r"<tr\b|</table>", re.IGNORECASE)
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_CONTAINERS = frozenset({"BlockQuote", "List", "Item"})

# The parser is given a stand-in: ASCII, so that its byte offsets are the text's, and without CommonMark's surprises.
_STAND_INS: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"[^\x01-\x7f]"), lambda found: "x" if found[0].isalnum() else ","),
    (re.compile(r"\r(?!\n)"), "\n"),
    (re.compile(r"\*(?<=\d\*)\*?(?=\d)|\*(?<=[^\W_]\*)(?=[^\W_])"), lambda found: "x" * len(found[0])),  # 2*3*4
    (re.compile(r"~(?<!~~)(?!~)|\[(?=\^)"), ","),  # "~5" is not struck, and "[^1]: Ibid." defines no link
    (re.compile(r"[:.](?=\*\*)"), "x"),  # "**Price:**$5"
    (re.compile(r"(?m)^([ \t>]*+)<(?!!--|https?:|(?i:script|style|table)\b)"), r"\1,"),  # Markdown goes on in a <div>
    (re.compile(r"(\A\s*+\d++|\n\r?\n\d++)\.(?=\s*\Z|\r?\n\r?\n)"), r"\1,"),  # "42." is an answer, not an empty list
    (re.compile(r"(?m)^(\d{4,}+)\.(?= +[A-Za-z])"), r"\1,"),  # "1974. It was a dry year."
    (re.compile(r"(?m)^\w(?=[^\n|]*+\|.*+\n[ :]*+-++[ :]*+\|)"), "|"),  # a table without borders may follow its title
]


class Fence(NamedTuple):
    opening: Range
    """The first line, from its marker."""
    closing: Range | None
    marker: str
    content: str


def markdown_document(text: str, name: str, report: Report | None = None) -> Document:
    front = _FRONT_MATTER.match(text)
    layout = _Layout(text, name, [front.span()] if front else [], loose=False, marks=None)
    if report:
        report_unread({"picture": layout.pictures}, name, report)
    title = found[1].strip().strip("\"'") if front and (found := _TITLE.search(front[2])) else None
    return Document(name, text, title, blocks=tuple(layout.blocks), hidden=tuple(merge(layout.hidden)))


def lay_out(
    text: str, name: str, *, masked: Sequence[Range] = (), loose: bool = False, marks: MarkFinder | None = None
) -> tuple[tuple[Block, ...], tuple[Range, ...]]:
    """Return the blocks and hidden ranges. `masked` ranges are hidden unparsed; `loose` has no indented code."""
    layout = _Layout(text, name, masked, loose=loose, marks=marks)
    return tuple(layout.blocks), tuple(merge(layout.hidden))


def fences(text: str) -> Iterator[Fence]:
    """Yield the fenced blocks, however far they are indented."""
    for kind, detail, start, end in _events(_stand_in(text, loose=True)):
        if kind == "CodeBlock" and detail != "Indented" and (marker := _FENCE.match(text, start)):
            first, *rest = (line.span() for line in LINE.finditer(text, start, end))
            last = text[slice(*rest[-1])].lstrip(" \t>") if rest else ""
            closing = rest[-1] if last.startswith(marker[0]) and not last.strip(marker[0][0]) else None
            yield Fence(first, closing, marker[0], text[first[1] : closing[0] if closing else end].lstrip("\r\n"))


def emphasis(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each `Emphasis`, `Strong` and inline `Code`, with its range, which includes its delimiters."""
    events = _events(_stand_in(text, loose=True))
    return ((kind, start, end) for kind, _, start, end in events if kind in ("Emphasis", "Strong", "Code"))


def _events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each event's kind, detail and range. The end of a Heading is "/Heading"."""
    from pyromark import Options, events_with_range

    event: Any
    detail: Any
    options = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_GFM
    for event, span in events_with_range(source, options=options):
        kind, detail = (event, None) if isinstance(event, str) else next(iter(event.items()))
        if kind in ("Start", "End"):
            tag, detail = (detail, None) if isinstance(detail, str) else next(iter(detail.items()))
            kind = tag if kind == "Start" else f"/{tag}"
        yield kind, detail, span["start"], span["end"]


def _stand_in(text: str, *, loose: bool) -> str:
    for pattern, replacement in _STAND_INS:
        text = pattern.sub(replacement, text)
    if not loose or not ("    " in text or "\t" in text):
        return text
    # Indented text becomes a quotation, in which lists and tables are still parsed.
    blocks = [(start, end) for kind, detail, start, end in _events(text) if (kind, detail) == ("CodeBlock", "Indented")]
    indented = [(max(text.rfind("\n", 0, start) + 1, start - 4), end) for start, end in blocks]
    indent = re.compile(r"(?m)^(?: {4}|\t){1,20}")
    return _replaced(
        text, indented, lambda part: indent.sub(lambda m: m[0].replace("    ", ">   ").replace("\t", ">"), part)
    )


def _replaced(text: str, ranges: Iterable[Range], change: Callable[[str], str]) -> str:
    parts, position = [], 0
    for start, end in merge(ranges):
        parts += [text[position:start], change(text[start:end])]
        position = end
    return "".join([*parts, text[position:]])


class _Layout:
    """Gathers the parser's events into runs of inline content. What a run has besides its text is hidden."""

    def __init__(self, text: str, name: str, masked: Sequence[Range], *, loose: bool, marks: MarkFinder | None) -> None:
        self.blocks: list[Block] = []
        self.hidden = list(masked)
        self.pictures = 0
        self._text = _replaced(text, masked, lambda part: re.sub(r"[^\r\n]", " ", part))
        self._name, self._marks, self._tags = name, marks, TagFinder(self._text)
        self._open: list[str] = []  # containers and inline markup
        self._items = 0
        self._run: list[Range] = []
        self._shown: list[Range] = []
        self._code: list[Range] = []
        self._cells: list[str] = []
        self._cells_end = 0
        self._rows: list[GridRow] = []
        self._row_ranges: list[Range] = []
        self._above: list[tuple[BlockKind, str]] = []
        for kind, detail, start, end in _events(_stand_in(self._text, loose=loose)):
            if not self._take_inline(kind, start, end):
                self._take_block(kind, detail, start, end)

    def _take_inline(self, kind: str, start: int, end: int) -> bool:
        shown = start, end
        if kind == "Text":
            shown = (start, start + 1) if end == start + 5 and self._text.startswith("&amp;", start) else shown
            start -= self._text[start - 1 : start] == "\\" and not self._run  # an escape
        elif kind == "Code":
            ticks = end - start - len(self._text[start:end].lstrip("`"))
            shown = start + ticks, end - ticks
            self._code.append((start, end))
        elif kind == "HardBreak":
            shown = end - 1, end
        elif kind in _INLINE:
            self.pictures += kind == "Image" and "Link" not in self._open  # a badge is a link
            self._enter(kind, start)
            shown = start, start
        elif kind[1:] in _INLINE:
            self._open.pop()
            shown = end, end
        elif kind not in ("SoftBreak", "Html", "InlineHtml"):
            return False
        self._run.append((start, end))
        if not self._open or ("Image" not in self._open and "Strikethrough" not in self._open):
            self._shown.append(shown)
        return True

    def _take_block(self, kind: str, detail: Any, start: int, end: int) -> None:
        if kind == "/TableCell":
            self._cells.append(self._cell())
            self._cells_end = end
        elif kind in ("/TableHead", "/TableRow"):
            beyond = self._text[self._cells_end : end].strip("| \t\r\n")  # the parser drops cells past the header's
            cells = [*self._cells, *map(fold, beyond.split("|") if beyond else ())]
            self._rows += [GridRow(len(self._row_ranges), cells, is_header=kind == "/TableHead")] * any(cells)
            self._row_ranges.append(self._trim(start, end))
            self._cells = []
        elif kind == "TableCell" and not self._cells and start and self._text[start - 1] not in "|\n\r\t >":
            self._run, self._shown = [(start - 1, start)], [(start - 1, start)]  # a border stood in for this letter
        elif kind == "/Table":
            self._table(self._rows, self._row_ranges)
            self._rows, self._row_ranges = [], []
        elif kind == "/CodeBlock":
            start, end = self._trim(self._shown[0][0], self._shown[-1][1]) if self._shown else (0, 0)
            self._add(Block(start, end, "code"), "")
            self._run, self._shown = [], []
        elif kind == "/HtmlBlock":
            self._html(start, end)
        elif kind == "/Heading":
            words = self._text[start:end].rstrip().rpartition("\n")[0].rstrip()  # above an underline
            is_prose = "\n" in words or words.endswith(".")
            self._prose(*(self._style() if is_prose else ("heading", int(detail[1]))))
        elif self._run:
            self._prose(*self._style())
        if kind in _CONTAINERS:
            self._enter(kind, start)
        elif kind[1:] in _CONTAINERS:
            self._open.pop()
        self._items += (kind == "Item") - (kind == "/Item")

    def _enter(self, kind: str, start: int) -> None:
        self._open.append(kind)
        if len(self._open) > limits.MAX_NESTING:
            raise limits.too_deep(place(self._name, self._text.count("\n", 0, start) + 1))

    def _style(self) -> tuple[BlockKind, int]:
        return ("item", self._items) if self._items else ("paragraph", 0)

    def _close_run(self) -> tuple[int, int, list[Range], list[Range]]:
        """Hide a run's markup. Return the run's range, the parts that are read, and the tags that part words."""
        start, end, code = self._run[0][0], self._run[-1][1], self._code
        hidden = [gap for gap in between(start, end, self._shown) if not self._text[slice(*gap)].isspace()]
        breaks = []
        for span, is_break in self._tags.find(start, end):
            if not (inside := bisect_right(code, span)) or code[inside - 1][1] <= span[0]:
                hidden.append(span)
                breaks += [span] * is_break
        hidden += self._marks(self._text, start, end, code) if self._marks else ()
        self.hidden += hidden
        self._run, self._shown, self._code = [], [], []
        return start, end, list(between(start, end, hidden)), breaks

    def _prose(self, kind: BlockKind, level: int) -> None:
        if not self._run:
            return
        start, end, shown, breaks = self._close_run()
        breaks += (gap for gap in self._line_ends(start, end) if kind != "heading")
        shown.reverse()
        for first, last in between(start, end, breaks):
            parts = []
            while shown and shown[-1][0] < last:
                left, right = shown.pop()
                parts.append(self._text[max(left, first) : min(right, last)])
                shown += [(last, right)] * (right > last)
            if words := fold("".join(parts)):
                self._add(Block(*self._trim(first, last), kind, level), words)

    def _line_ends(self, start: int, end: int) -> Iterator[Range]:
        """Yield the line breaks that end a line of a form or a speaker's turn. Markdown would join the lines."""
        for line, after in pairwise(LINE.finditer(self._text, start, end)):
            goes_on = form_line_continues(line[0], after[0])
            if goes_on is False or (goes_on is None and _LABEL.match(after[0]) and not UNFINISHED.search(line[0][-8:])):
                yield line.end(), after.start()

    def _cell(self) -> str:
        if len(self._run) == 1 and self._run == self._shown and not self._marks:
            text = self._text[slice(*self._run[0])]
            if "<" not in text and "&" not in text:
                self._run, self._shown = [], []
                return text
        if not self._run:
            return ""
        _, _, shown, breaks = self._close_run()
        parts = sorted([*((first, self._text[first:last]) for first, last in shown), *((at, " ") for at, _ in breaks)])
        return fold(unescape("".join(part for _, part in parts)))

    def _html(self, start: int, end: int) -> None:
        """Read a table of data by its rows, and any other HTML as prose."""
        marks = list(_HTML_ROW.finditer(self._text, start, end))
        is_one_table = [n for n, mark in enumerate(marks, 1) if mark[0][1] == "/"] == [len(marks)]
        cells = table_cells(self._text[start : marks[-1].end()], self._name) if is_one_table else []
        if cells and len(cells) == len(marks) - 1:
            self._run = self._shown = [(start, marks[0].start())]
            self._prose("paragraph", 0)
            rows = placed([replace(cell, line=number) for cell in row] for number, row in enumerate(cells))
            self._table(list(rows), [self._trim(row.start(), after.start()) for row, after in pairwise(marks)])
            self._run, self._shown = [(marks[-1].start(), end)], [(marks[-1].start(), end)]
        self._prose(*self._style())

    def _table(self, rows: Sequence[GridRow], ranges: Sequence[Range]) -> None:
        readings = (reading for reading in read_table(rows, self._above[-CAPTION_BLOCKS:]) if reading.kind)
        for number, group in groupby(readings, lambda reading: reading.row.line):
            (_, kind, text, caption), *more = group
            text = "; ".join([text, *(reading.text for reading in more)])
            start, end = ranges[number]
            self._add(Block(start, end, kind or "row", int(kind == "item"), text, caption), text)

    def _add(self, block: Block, words: str) -> None:
        if block.start < block.end:
            self.blocks.append(block)
            self._above.append((block.kind, words))

    def _trim(self, start: int, end: int) -> Range:
        part = self._text[start:end]
        start += len(part) - len(part.lstrip())
        return start, start + len(part.strip())
