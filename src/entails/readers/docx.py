"""The text of a Word document as it stands with all tracked changes accepted. A line is a paragraph's number."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from entails.readers.archives import Archive, damaged
from entails.readers.builder import DocumentBuilder, Piece, fold
from entails.readers.readings import Cell, add_table
from entails.readers.safe_xml import local_name, parse_xml
from entails.text.document import BlockKind, Document

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

# A Fallback repeats its Choice for older versions of Word.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title")
_LIST_STYLE = re.compile(r"list (?:bullet|number)(?: ([1-9]))?")
_LONGEST_STYLE_CHAIN = 10


def docx_document(data: bytes, name: str) -> Document:
    archive = Archive(data, name)
    main = next(filter(_MAIN_PART.fullmatch, archive.parts), None)
    if main is None:
        raise damaged(name)
    reader = _Reader(archive)
    reader.read(parse_xml(archive.read(main), name))
    reader.read_notes()
    titles = _part(archive, "docProps/core.xml", "title")
    return reader.builder.build(name, fold(titles[0].text or "") if titles else None)


class _Reader:
    def __init__(self, archive: Archive) -> None:
        self.builder = DocumentBuilder()
        self._styles = {_attribute(style, "styleId"): style for style in _part(archive, "word/styles.xml", "style")}
        self._notes = {
            (f"{kind}Reference", _attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in _part(archive, f"word/{kind}s.xml", kind)
        }
        self._cited: list[tuple[Element, int]] = []
        self._number = 0

    def read(self, container: "Element") -> None:
        for element in _find(container, "p", "tbl"):
            if local_name(element) == "tbl":
                self._table(element)
                continue
            self._number += 1
            self.builder.add([Piece(self._text(element), self._number)], *self._style(element))
            for box in _find(element, "txbxContent"):
                self.read(box)

    def read_notes(self) -> None:
        """Notes come last, so that they part no sentence. Each has the number of the paragraph that cites it."""
        for note, number in self._cited:
            for paragraph in _paragraphs(note):
                self.builder.add([Piece(self._text(paragraph), number)])

    def _text(self, paragraph: "Element") -> str:
        parts: list[str] = []
        for run in _find(paragraph, "r"):
            if _is_on(run.find("{*}rPr/{*}vanish")):
                continue
            text = "".join(map(self._run_part, _find(run, "t", "footnoteReference", "endnoteReference", *_CHARACTERS)))
            raised = _value(run, "{*}rPr/{*}vertAlign") == "superscript" and text.lstrip("-−").isdigit()
            if text:
                parts.append("^" + text if raised and parts and parts[-1][-1].isdigit() else text)  # 10^6 is not 106
        return "".join(parts)

    def _run_part(self, element: "Element") -> str:
        tag = local_name(element)
        if tag.endswith("Reference") and (note := self._notes.pop((tag, _attribute(element, "id")), None)) is not None:
            self._cited.append((note, self._number))
        return element.text or "" if tag == "t" else _CHARACTERS.get(tag, "")

    def _style(self, paragraph: "Element") -> tuple[BlockKind, int]:
        chain = [paragraph]
        style_id = _value(paragraph, "{*}pPr/{*}pStyle")
        while style_id is not None and style_id in self._styles and len(chain) < _LONGEST_STYLE_CHAIN:
            chain.append(self._styles[style_id])
            style_id = _value(chain[-1], "{*}basedOn")
        styles = [style for style in map(_own_style, chain) if style]
        return next((style for style in styles if style[0] == "heading"), styles[0] if styles else ("paragraph", 0))

    def _table(self, table: "Element") -> None:
        rows = [row for row in _find(table, "tr") if row.find("{*}trPr/{*}del") is None]
        cells = [list(_find(row, "tc")) for row in rows]
        if all(len(row) < 2 for row in cells) or table.find(".//{*}tbl") is not None:
            for row in rows:  # a frame around other content
                self.read(row)
            return
        add_table(self.builder, list(self._rows(rows, cells)))

    def _rows(self, rows: list["Element"], cells: list[list["Element"]]) -> Iterator[list[Cell]]:
        above: dict[int, str] = {}
        for row, elements in zip(rows, cells, strict=True):
            skipped = _number(row, "{*}trPr/{*}gridBefore")
            found = [Cell("", self._number + 1, columns=skipped)] if skipped else []
            column = skipped
            for element in elements:
                cell = self._cell(element, is_header=_is_on(row.find("{*}trPr/{*}tblHeader")))
                merge = element.find("{*}tcPr/{*}vMerge")
                if merge is not None and _attribute(merge, "val") != "restart" and not cell.text:
                    cell = replace(cell, text=above.get(column, "")[:200])
                above[column] = cell.text
                column += cell.columns
                found.append(cell)
            yield found

    def _cell(self, element: "Element", *, is_header: bool) -> Cell:
        line, texts = self._number + 1, []
        for paragraph in _paragraphs(element):
            self._number += 1
            texts.append(self._text(paragraph))
        runs = [run for run in _find(element, "r") if run.find("{*}t") is not None]
        is_bold = bool(runs) and all(_is_on(run.find("{*}rPr/{*}b")) for run in runs)
        return Cell(fold(" ".join(texts)), line, is_header or is_bold, _number(element, "{*}tcPr/{*}gridSpan") or 1)


def _own_style(element: "Element") -> tuple[BlockKind, int] | None:
    """Return what a paragraph or a style says of itself. Built-in styles have English names in every locale."""
    name = (_value(element, "{*}name") or "").lower()
    if heading := _HEADING_STYLE.fullmatch(name):
        return "heading", int(heading[1] or 1)
    if item := _LIST_STYLE.fullmatch(name):
        return "item", int(item[1] or 1)
    if element.find("{*}pPr/{*}outlineLvl") is not None and (level := _number(element, "{*}pPr/{*}outlineLvl")) < 9:
        return "heading", level + 1
    if _number(element, "{*}pPr/{*}numPr/{*}numId"):
        return "item", _number(element, "{*}pPr/{*}numPr/{*}ilvl") + 1
    return None


def _find(parent: "Element", *tags: str) -> Iterator["Element"]:
    """Yield the outermost descendants with these tags. A text box is entered only by asking for it."""
    for child in parent:
        tag = local_name(child)
        if tag in tags:
            yield child
        elif tag not in _UNREAD and tag != "txbxContent":
            yield from _find(child, *tags)


def _paragraphs(container: "Element") -> Iterator["Element"]:
    for paragraph in _find(container, "p"):
        yield paragraph
        for box in _find(paragraph, "txbxContent"):
            yield from _paragraphs(box)


def _part(archive: Archive, part: str, tag: str) -> list["Element"]:
    return list(parse_xml(archive.read(part), archive.name).iterfind("{*}" + tag)) if part in archive.parts else []


def _attribute(element: "Element", name: str) -> str | None:
    return element.get(element.tag.removesuffix(local_name(element)) + name)


def _value(parent: "Element", path: str) -> str | None:
    element = parent.find(path)
    return None if element is None else _attribute(element, "val")


def _number(parent: "Element", path: str) -> int:
    value = _value(parent, path) or ""
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def _is_on(switch: "Element | None") -> bool:
    return switch is not None and _attribute(switch, "val") not in ("0", "false", "off")
