"""The text of a Word document as it stands with all tracked changes accepted. A line is a paragraph's number."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from entails.readers.builder import SMALLEST_PICTURE, DocumentBuilder, Piece, Report, fold, raised, report_unread
from entails.readers.containers import EMU_PER_PIXEL, Archive, damaged, local_name, parse_xml
from entails.readers.linearise import Cell, add_table
from entails.readers.symbols import equation_text, in_font
from entails.text.document import BlockKind, Document
from entails.text.layout import BOX
from entails.text.words import encodable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

Settings = dict[str, "Element"]
"""The properties of a run of text, by name."""

# A Fallback repeats its Choice for older versions of Word.
_UNREAD = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title")
_LIST_STYLE = re.compile(r"list (?:bullet|number)(?: ([1-9]))?")
_LONGEST_STYLE_CHAIN = 10
_RUN_PARTS = ("t", "sym", "ffData", "footnoteReference", "endnoteReference", *_CHARACTERS)
_UNSEEN = ("vanish", "strike", "dstrike")
_OBJECTS = {"object": "embedded document", "altChunk": "embedded document", "chart": "chart", "relIds": "diagram"}


def docx_document(data: bytes, name: str, report: Report) -> Document:
    archive = Archive(data, name)
    main = next(filter(_MAIN_PART.fullmatch, archive.parts), None)
    if main is None:
        raise damaged(name)
    reader = _Reader(archive)
    reader.read(body := parse_xml(archive.read(main), name))
    reader.read_notes()
    report_unread(Counter(_objects(body)), name, report)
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
        self._bullets = _bullets(archive)
        self._style_settings: dict[str | None, Settings] = {None: {}}
        self._cited: list[tuple[Element, int]] = []
        self._number = 0

    def read(self, container: "Element") -> None:
        pieces: list[Piece] = []
        for element in _find(container, "p", "tbl"):
            if local_name(element) == "tbl":
                self.builder.add(pieces)
                self._table(element)
                pieces = []
                continue
            self._number += 1
            pieces.append(Piece(self._text(element), self._number))
            if not _runs_on(element):
                self.builder.add(pieces, *self._style(element))
                pieces = []
            for box in _find(element, "txbxContent"):
                self.read(box)
        self.builder.add(pieces)

    def read_notes(self) -> None:
        """Notes come last, so that they part no sentence. Each has the number of the paragraph that cites it."""
        for note, number in self._cited:
            for paragraph in _paragraphs(note):
                self.builder.add([Piece(self._text(paragraph), number)])

    def _text(self, paragraph: "Element") -> str:
        parts: list[str] = []
        inherited = self._settings_of(_value(paragraph, "{*}pPr/{*}pStyle"))
        for run in _find(paragraph, "r", "oMath"):
            own = _settings(run)
            style = _attribute(own["rStyle"], "val") if "rStyle" in own else None
            settings = inherited | self._settings_of(style) | own
            if any(_is_on(settings.get(name)) for name in _UNSEEN):
                continue
            is_equation = local_name(run) == "oMath"
            text = equation_text(run) if is_equation else "".join(map(self._run_part, _find(run, *_RUN_PARTS)))
            if "rFonts" in settings and run.find("{*}sym") is None:
                text = in_font(text, _attribute(settings["rFonts"], "ascii") or "")
            if "vertAlign" in settings and _attribute(settings["vertAlign"], "val") == "superscript":
                text = raised(text, parts[-1] if parts else "")
            parts += [text] if text else []
        return self._box(paragraph) + "".join(parts) if parts else ""

    def _run_part(self, element: "Element") -> str:
        tag = local_name(element)
        if tag.endswith("Reference") and (note := self._notes.pop((tag, _attribute(element, "id")), None)) is not None:
            self._cited.append((note, self._number))
        if tag == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", code := _attribute(element, "char") or ""):
            return encodable(in_font(chr(int(code, 16)), _attribute(element, "font") or ""))
        if tag == "ffData":
            return _field(element)
        return element.text or "" if tag == "t" else _CHARACTERS.get(tag, "")

    def _box(self, paragraph: "Element") -> str:
        """Return the box of a checklist, which Word draws as a bullet."""
        if not self._bullets:
            return ""
        listed = (found for element in self._chain(paragraph) if (found := element.find("{*}pPr/{*}numPr")) is not None)
        if (numbering := next(listed, None)) is None:
            return ""
        return self._bullets.get((_value(numbering, "{*}numId"), _value(numbering, "{*}ilvl") or "0"), "")

    def _settings_of(self, style_id: str | None) -> Settings:
        if style_id not in self._style_settings:
            styles = reversed(self._based_on(style_id))
            self._style_settings[style_id] = {name: on for style in styles for name, on in _settings(style).items()}
        return self._style_settings[style_id]

    def _based_on(self, style_id: str | None) -> list["Element"]:
        chain: list[Element] = []
        while style_id is not None and style_id in self._styles and len(chain) < _LONGEST_STYLE_CHAIN:
            chain.append(self._styles[style_id])
            style_id = _value(chain[-1], "{*}basedOn")
        return chain

    def _chain(self, paragraph: "Element") -> list["Element"]:
        return [paragraph, *self._based_on(_value(paragraph, "{*}pPr/{*}pStyle"))]

    def _style(self, paragraph: "Element") -> tuple[BlockKind, int]:
        styles = [style for style in map(_own_style, self._chain(paragraph)) if style]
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
            texts.append(self._text(paragraph) + "\n" * (not _runs_on(paragraph)))
        text = "\n".join(filter(None, map(fold, "".join(texts).split("\n"))))
        runs = [run for run in _find(element, "r") if run.find("{*}t") is not None]
        is_bold = bool(runs) and all(_is_on(run.find("{*}rPr/{*}b")) for run in runs)
        return Cell(text, line, is_header or is_bold, _number(element, "{*}tcPr/{*}gridSpan") or 1)


def _settings(element: "Element") -> Settings:
    return {local_name(setting): setting for setting in element.iterfind("{*}rPr/*")}


def _runs_on(paragraph: "Element") -> bool:
    """A paragraph whose mark is deleted or hidden is one with the next."""
    return any(_is_on(paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{name}")) for name in ("del", "moveFrom", "vanish"))


def _field(field: "Element") -> str:
    """Return what a legacy form field shows: its box, or the entry that is chosen in its list."""
    if (box := field.find("{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return " ☒ " if _is_on(box.find("{*}default") if state is None else state) else " ☐ "
    entries = [_attribute(entry, "val") or "" for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = "result" if field.find("{*}ddList/{*}result") is not None else "default"
    return "".join(entries[_number(field, f"{{*}}ddList/{{*}}{chosen}") :][:1])


def _bullets(archive: Archive) -> dict[tuple[str | None, str | None], str]:
    """Return the bullets that are boxes, by their list and level."""
    boxes: dict[str | None, dict[str | None, str]] = {}
    for design in _part(archive, "word/numbering.xml", "abstractNum"):
        for level in design.iterfind("{*}lvl"):
            font = _settings(level).get("rFonts")
            bullet = in_font(_value(level, "{*}lvlText") or "", "" if font is None else _attribute(font, "ascii") or "")
            if BOX.fullmatch(bullet):
                boxes.setdefault(_attribute(design, "abstractNumId"), {})[_attribute(level, "ilvl")] = f"{bullet} "
    return {
        (_attribute(used, "numId"), level): bullet
        for used in (_part(archive, "word/numbering.xml", "num") if boxes else ())
        for level, bullet in boxes.get(_value(used, "{*}abstractNumId"), {}).items()
    }


def _objects(body: "Element") -> Iterator[str]:
    """Name each thing in the document that is not text."""
    for element in body.iter("{*}pic", "{*}imagedata", *(f"{{*}}{tag}" for tag in _OBJECTS)):
        if any(local_name(outer) in (*_UNREAD, "object") for outer in element.iterancestors()):
            continue
        extent = element.find(".//{*}xfrm/{*}ext")
        sizes = [str(size) for size in extent.values()] if extent is not None else []
        if not any(size.isdecimal() and int(size[:12]) < SMALLEST_PICTURE * EMU_PER_PIXEL for size in sizes):
            yield _OBJECTS.get(local_name(element), "picture")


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
