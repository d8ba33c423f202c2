"""The visible text of an HTML page, in blocks, with the line of the file for each part."""

import re
from typing import TYPE_CHECKING

from entails.errors import InputError
from entails.readers import limits
from entails.readers.builder import DocumentBuilder, Piece, fold
from entails.readers.readings import Cell, add_table
from entails.readers.safe_xml import line_of, local_name
from entails.text.document import BlockKind, Document
from entails.text.layout import LINE_BREAK

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_UNREAD_TAGS = "title script style template noscript svg iframe select nav rt rp annotation del s strike"
_BLOCK_TAGS = """
    address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu ol p pre section summary table td th tr ul
"""
_UNREAD = frozenset(_UNREAD_TAGS.split())
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</(?:body|html)[ \t]*>", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[?(?:\w{1,3}|note \d+)\]?")
_TEXT_OUTSIDE_CELLS = """boolean(
    (. | ./*[not(self::caption)] | ./*/tr)/text()[normalize-space()]
    | ./*[not(self::caption or self::colgroup or self::col or self::thead or self::tbody or self::tfoot or self::tr)]
    | (./thead | ./tbody | ./tfoot)/*[not(self::tr)]
    | (./tr | ./*/tr)/*[not(self::td or self::th) or .//tr]
)"""
_LAST_COUNTED_LINE = 65535  # libxml2 keeps an element's line in 16 bits


def html_document(text: str, name: str) -> Document:
    root = _parse(text, name)
    if root is None:
        return Document(name, "")
    page = _Page()
    page.visit(root, "paragraph", 0)
    page.flush("paragraph", 0)
    return page.builder.build(name, fold(root.findtext("head/title") or ""))


def _parse(text: str, name: str) -> "Element | None":
    from lxml import etree

    # Browsers show what follows </html>, which libxml2 would leave out of the tree.
    data = _END_OF_PAGE.sub("", LINE_BREAK.sub("\n", text)).encode()
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    try:
        root: Element | None = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: the HTML cannot be parsed ({error.msg}); save the page again") from error
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")) if root is not None else ():
        depth += 1 if event == "start" else -1
        if depth > limits.MAX_NESTING:
            raise limits.too_deep(name)
    return root


class _Page:
    def __init__(self) -> None:
        self.builder = DocumentBuilder()
        self._pieces: list[Piece] = []
        self._line = 1
        self._in_cell = False

    def visit(self, element: "Element", kind: BlockKind, level: int) -> None:
        tag = local_name(element)
        if tag and (line := line_of(element)) and line < _LAST_COUNTED_LINE:
            self._line = line
        if not tag or _is_unread(element, tag):
            self._line += (
                sum(str(part).count("\n") for part in element.itertext()) if tag else (element.text or "").count("\n")
            )
        elif tag == "table" and _holds_data(element):
            self.flush(kind, level)
            self._table(element)
        elif tag in _BLOCKS:
            self.flush(kind, level)
            inner = _style(tag, kind, level)
            self._children(element, *inner)
            self.flush(*inner)
        elif tag == "br":
            self._break(element, kind, level)
        else:
            if (
                tag == "sup"
                and self._pieces
                and self._pieces[-1].text[-1:].isdigit()
                and (element.text or "").lstrip("-−").isdigit()
            ):
                self._write("^")  # 10^6 is not 106
            self._children(element, kind, level)

    def flush(self, kind: BlockKind, level: int) -> None:
        if self._in_cell:
            self._write(" ")
        else:
            self.builder.add(self._pieces, kind, level)
            self._pieces = []

    def _children(self, element: "Element", kind: BlockKind, level: int) -> None:
        self._write(element.text)
        for child in element:
            self.visit(child, kind, level)
            self._write(child.tail)

    def _write(self, text: str | None) -> None:
        for index, part in enumerate(text.replace("\xad", "").split("\n") if text else ()):
            self._line += bool(index)
            self._pieces.append(Piece(" " + part if index else part, self._line))

    def _break(self, element: "Element", kind: BlockKind, level: int) -> None:
        """One line break is a space, and two in a row end the paragraph."""
        following = element.getnext()
        if following is not None and following.tag == "br" and not (element.tail or "").strip():
            self.flush(kind, level)
        else:
            self._write(" ")

    def _table(self, table: "Element") -> None:
        for caption in table.iterfind("caption"):
            self.visit(caption, "paragraph", 0)
        shown = (row for row in table.iter("tr") if not _is_unread(row, "tr"))
        rows = [[self._cell(cell) for cell in row if cell.tag in ("td", "th")] for row in shown]
        add_table(self.builder, rows)

    def _cell(self, cell: "Element") -> Cell:
        self._in_cell = True
        self.visit(cell, "paragraph", 0)
        line = next((piece.line for piece in self._pieces if piece.text.strip()), self._line)
        text = fold("".join(piece.text for piece in self._pieces))
        self._pieces, self._in_cell = [], False
        is_bold = bool(text) and any(fold(bold.text or "") == text for bold in cell.iter("b", "strong"))
        is_header = cell.tag == "th" or is_bold or next(cell.iterancestors("thead"), None) is not None
        return Cell(text, line, is_header, _span(cell, "colspan"), _span(cell, "rowspan"))


def _is_unread(element: "Element", tag: str) -> bool:
    if tag == "sup" and element.find("a") is not None:
        return bool(_FOOTNOTE_MARK.fullmatch("".join(map(str, element.itertext())).strip()))
    hidden = element.get("hidden") not in (None, "until-found")
    return (
        tag in _UNREAD or hidden or (tag not in ("html", "body") and bool(_INVISIBLE.search(element.get("style", ""))))
    )


def _style(tag: str, kind: BlockKind, level: int) -> tuple[BlockKind, int]:
    if tag in _HEADINGS:
        return "heading", int(tag[1])
    if tag == "li":
        return "item", level + 1 if kind == "item" else 1
    return ("code", 0) if tag == "pre" else (kind, level)


def _holds_data(table: "Element") -> bool:
    """Tell a table of data from one that lays out a page, or whose markup leaves text outside its cells."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", *_HEADINGS), None) is not None:
        return False
    return not table.xpath(_TEXT_OUTSIDE_CELLS) and any(len(row) > 1 for row in table.iter("tr"))


def _span(cell: "Element", attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1
