"""The text, tables, charts and notes of a PowerPoint file. A page is a slide."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from entails.readers.builder import SMALLEST_PICTURE, DocumentBuilder, Piece, Report, fold, raised, report_unread
from entails.readers.containers import EMU_PER_PIXEL, Archive, damaged
from entails.readers.linearise import Cell, add_table
from entails.readers.number_formats import number_format, number_text
from entails.readers.symbols import in_font
from entails.text.document import BlockKind, Document

_FURNITURE = ("SLIDE_NUMBER", "FOOTER", "DATE", "HEADER")


def pptx_document(data: bytes, name: str, report: Report) -> Document:
    from pptx import Presentation

    Archive(data, name)  # within the limits
    deck = _Deck()
    try:
        for slide in Presentation(io.BytesIO(data)).slides:
            deck.read(slide)
    except MemoryError:
        raise
    except Exception as error:  # the library has no errors of its own for a damaged part
        raise damaged(name) from error
    report_unread(deck.unread, name, report)
    return replace(deck.builder.build(name), pages=tuple(deck.starts))


class _Deck:
    def __init__(self) -> None:
        self.builder = DocumentBuilder()
        self.unread: Counter[str] = Counter()
        self.starts: list[int] = []

    def read(self, slide: Any) -> None:
        self.starts.append(self.builder.length)
        if slide.element.get("show") in ("0", "false"):
            self.unread["hidden slide"] += 1
            return
        title = slide.shapes.title
        words = _text(title.text_frame) if title is not None else ""
        self.builder.add([self._piece(words if words.strip() else f"Slide {len(self.starts)}")], "heading", 1)
        for shape in _in_order(slide.shapes):
            if shape != title and not (shape.is_placeholder and shape.placeholder_format.type.name in _FURNITURE):
                self._shape(shape)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
            self._prose(notes)

    def _shape(self, shape: Any) -> None:
        if shape.has_text_frame:
            self._prose(shape.text_frame)
        elif getattr(shape, "has_table", False):
            rows = enumerate(shape.table.rows)
            add_table(self.builder, [list(self._cells(row, not n and shape.table.first_row)) for n, row in rows])
        elif getattr(shape, "has_chart", False):
            self._chart(shape.chart)
        elif shape.element.tag.endswith("}pic"):
            self.unread["picture"] += min(shape.width or 0, shape.height or 0) >= SMALLEST_PICTURE * EMU_PER_PIXEL
        elif shape.element.tag.endswith("}graphicFrame"):
            self.unread["embedded document" if shape.element.find(".//{*}oleObj") is not None else "diagram"] += 1

    def _prose(self, frame: Any) -> None:
        for paragraph in frame.paragraphs:
            kind: BlockKind = "item" if paragraph.level else "paragraph"
            self.builder.add([self._piece(_paragraph_text(paragraph))], kind, paragraph.level)

    def _cells(self, row: Any, is_header: bool) -> Iterator[Cell]:
        for cell in row.cells:
            if not cell.is_spanned:
                yield Cell(_text(cell.text_frame), len(self.starts), is_header, cell.span_width, cell.span_height)

    def _chart(self, chart: Any) -> None:
        """A chart is read as the table that it is drawn from."""
        if chart.has_title and chart.chart_title.has_text_frame:
            self._prose(chart.chart_title.text_frame)
        for plot in chart.plots:
            if not (categories := [" ".join(labels) for labels in plot.categories.flattened_labels]):
                self.unread["chart"] += 1
                continue
            columns = [["", *categories], *([series.name, *_values(series)] for series in plot.series)]
            rows = enumerate(zip(*columns, strict=False))
            add_table(self.builder, [[Cell(fold(text), len(self.starts), not n) for text in row] for n, row in rows])

    def _piece(self, text: str) -> Piece:
        return Piece(text, len(self.starts))


def _in_order(shapes: Any) -> Iterator[Any]:
    """Yield shapes from the top of the slide down, since they are stored in the order in which they were drawn."""
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        yield from _in_order(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _values(series: Any) -> Iterator[str]:
    shown = number_format(series._element.findtext("{*}val//{*}formatCode") or "")
    return ("" if value is None else number_text(value, shown) for value in series.values)


def _text(frame: Any) -> str:
    return "\n".join(map(_paragraph_text, frame.paragraphs)).strip()


def _paragraph_text(paragraph: Any) -> str:
    text = ""
    for run in paragraph._element.iterchildren("{*}r", "{*}fld", "{*}br"):
        style, font = run.find("{*}rPr"), run.find("{*}rPr/{*}latin")
        settings = {} if style is None else style.attrib
        words = in_font(run.findtext("{*}t", " "), "" if font is None else font.get("typeface", ""))
        if settings.get("strike", "noStrike") == "noStrike":
            text += raised(words, text) if settings.get("baseline", "0")[0] not in "0-" else words
    return text
