"""The visible text of an HTML page, in blocks, with the line of the file for each part."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from entails.errors import InputError
from entails.readers import limits
from entails.readers.builder import SMALLEST_PICTURE, DocumentBuilder, Piece, Report, fold, raised, report_unread
from entails.readers.containers import line_of, local_name
from entails.readers.decoding import decode
from entails.readers.linearise import Cell, add_table
from entails.readers.symbols import equation_text, in_font
from entails.text.document import BlockKind, Document
from entails.text.layout import BOX, LINE_BREAK

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_UNREAD_TAGS = "title script style template noscript svg iframe nav rt rp annotation del s strike"
_BLOCK_TAGS = """
    address article aside blockquote body button caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu ol p pre section summary table td th tr ul
"""
_UNREAD = frozenset(_UNREAD_TAGS.split())
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|text-decoration[^;]*line-through", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_FONT = re.compile(r"font-family\s*:\s*['\"]?([\w ]+)", re.IGNORECASE)
_SIZE = re.compile(r"(?<![\w-])(?:width|height)\s*:\s*(\d{1,5})(?:\.\d+)?(?:px|;)", re.IGNORECASE)
_DECLARED = re.compile(rb"<(?:meta\s[^<>]*?charset|\?xml[^<>]*?encoding)\s*=\s*['\"]?([\w:.-]+)", re.IGNORECASE)
_EMBEDDED = {"iframe": "embedded page", "object": "embedded document", "embed": "embedded document"}
_TYPED_IN = ("text", "number", "date", "time", "email", "tel", "url")
_END_OF_PAGE = re.compile(r"</(?:body|html)[ \t]*>", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"\[?(?:\w{1,3}|note \d+)\]?")
_TEXT_OUTSIDE_CELLS = """boolean(
    (. | ./*[not(self::caption)] | ./*/tr)/text()[normalize-space()]
    | ./*[not(self::caption or self::colgroup or self::col or self::thead or self::tbody or self::tfoot or self::tr)]
    | (./thead | ./tbody | ./tfoot)/*[not(self::tr)]
    | (./tr | ./*/tr)/*[not(self::td or self::th) or .//tr]
)"""
_LAST_COUNTED_LINE = 65535  # libxml2 keeps an element's line in 16 bits


def html_text(data: bytes, name: str) -> str:
    """Decode a page as it declares. libxml2 would drop the rest of the page at a byte that does not fit."""
    declared = None if data.startswith(b"\xef\xbb\xbf") else _DECLARED.search(data, 0, 4096)
    return decode(data, name, declared[1].decode() if declared else None)


def html_document(text: str, name: str, report: Report) -> Document:
    root = _parse(text, name)
    if root is None:
        return Document(name, "")
    page = _Page()
    page.visit(root, "paragraph", 0)
    page.flush("paragraph", 0)
    report_unread(page.unread, name, report)
    return page.builder.build(name, fold(root.findtext("head/title") or ""))


def table_cells(markup: str, name: str) -> list[list[Cell]]:
    """Return the cells of each row of one table, or no rows if it only lays out a page."""
    table = None if (root := _parse(markup, name)) is None else root.find(".//table")
    return _Page().rows(table) if table is not None and _holds_data(table) else []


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
        self.unread: Counter[str] = Counter()
        self._pieces: list[Piece] = []
        self._font = ""
        self._line = 1
        self._in_cell = False

    def visit(self, element: "Element", kind: BlockKind, level: int) -> None:
        tag = local_name(element)
        if tag and (line := line_of(element)) and line < _LAST_COUNTED_LINE:
            self._line = line
        if tag in _EMBEDDED or tag == "img":
            self.unread[_EMBEDDED.get(tag, "picture")] += not _is_decoration(element)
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
        elif (shown := _control(element, tag)) is not None:
            self._write(shown)
        elif tag == "sup" or _RAISED.search(element.get("style", "")):
            before = self._pieces[-1].text if self._pieces else ""
            self._write(raised("".join(map(str, element.itertext())), before))
        else:
            self._children(element, kind, level)

    def flush(self, kind: BlockKind, level: int) -> None:
        if self._in_cell:
            self._pieces.append(Piece("\n", self._line))
        else:
            self.builder.add(self._pieces, kind, level)
            self._pieces = []

    def _children(self, element: "Element", kind: BlockKind, level: int) -> None:
        outer, styled = self._font, _FONT.search(element.get("style", ""))
        self._font = styled[1].strip() if styled else element.get("face", outer)
        self._write(element.text)
        for child in element:
            self.visit(child, kind, level)
            self._write(child.tail)
        self._font = outer

    def _write(self, text: str | None) -> None:
        for index, part in enumerate(in_font(text, self._font).replace("\xad", "").split("\n") if text else ()):
            self._line += bool(index)
            self._pieces.append(Piece(" " + part if index else part, self._line))

    def _break(self, element: "Element", kind: BlockKind, level: int) -> None:
        """One line break is a space, and two in a row end the paragraph. So does one after a line of a form."""
        following = element.getnext()
        is_double = following is not None and following.tag == "br" and not (element.tail or "").strip()
        if is_double or self._in_cell or any(BOX.search(piece.text) for piece in self._pieces[-8:]):
            self.flush(kind, level)
        else:
            self._write(" ")

    def _table(self, table: "Element") -> None:
        for caption in table.iterfind("caption"):
            self.visit(caption, "paragraph", 0)
        add_table(self.builder, self.rows(table))

    def rows(self, table: "Element") -> list[list[Cell]]:
        shown = (
            (row, not _is_unread(row, "tr") and not _is_unread(row.getparent(), "tbody")) for row in table.iter("tr")
        )
        return [[self._cell(cell) for cell in row if is_shown and cell.tag in ("td", "th")] for row, is_shown in shown]

    def _cell(self, cell: "Element") -> Cell:
        self._in_cell = True
        self.visit(cell, "paragraph", 0)
        line = next((piece.line for piece in self._pieces if piece.text.strip()), self._line)
        text = "\n".join(filter(None, map(fold, "".join(piece.text for piece in self._pieces).split("\n"))))
        self._pieces, self._in_cell = [], False
        bold = (part for part in cell.iter("*") if part.tag in ("b", "strong") or _BOLD.search(part.get("style", "")))
        is_bold = bool(text) and any(fold("".join(map(str, part.itertext()))) == fold(text) for part in bold)
        is_header = cell.tag == "th" or is_bold or next(cell.iterancestors("thead"), None) is not None
        return Cell(text, line, is_header, _span(cell, "colspan"), _span(cell, "rowspan"))


def _control(element: "Element", tag: str) -> str | None:
    """Return what a form's control or an equation shows, or None for any other element."""
    kind = element.get("type", "text").lower() if tag == "input" else None
    if kind in ("checkbox", "radio"):
        return " ☐ " if element.get("checked") is None else " ☒ "
    if element.get("role") in ("checkbox", "radio", "switch"):
        return f" {'☒' if element.get('aria-checked') == 'true' else '☐'} {''.join(map(str, element.itertext()))}"
    if tag == "select":
        return " " + ", ".join(option.text or "" for option in element.iterfind(".//option[@selected]")) + " "
    if tag == "math":
        return equation_text(element)
    return f" {element.get('value', '')} " if kind in _TYPED_IN else None


def _is_decoration(element: "Element") -> bool:
    sizes = [element.get("width", ""), element.get("height", ""), *_SIZE.findall(element.get("style", ""))]
    is_small = any(size.isdecimal() and int(size[:6]) < SMALLEST_PICTURE for size in sizes)
    return is_small or element.get("alt") == "" or _is_unread(element, "img")


def _is_unread(element: "Element | None", tag: str) -> bool:
    if element is None:
        return False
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
