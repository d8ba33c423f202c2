"""What PDFium finds on each page: runs of text, rules, boxes, form fields and pictures, with their positions."""

import ctypes
import math
import re
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from entails.errors import InputError
from entails.readers.symbols import in_font

# PDFium puts a marker in place of a hyphen that ends a line, and drops the line break.
_WORD = re.compile(r"[^\s\0\x02\ufffe]+[\x02\ufffe]?")
_LEADER = re.compile(r"(?:[.·] ?){4,}|(?:… ?){2,}|_{3,}|[-=–—]{4,}")
_LETTERS = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-"})
_MAYBE_SYMBOL = re.compile(r"[\xa1-\xff\uf020-\uf0ff]|(?<![A-Za-z])[A-Za-z](?![A-Za-z]{4})")
_BOLD = re.compile("bold|black|demi|medi|cmbx", re.IGNORECASE)
_THICKEST_RULE = 3
LONGEST_RUN = 1000  # characters, which keeps the joining of an endless line linear
_PDFIUM = threading.Lock()  # the library is not thread-safe


class Box(NamedTuple):
    """In points, from left to right and downwards as the text is read."""

    left: float
    top: float
    right: float
    bottom: float

    def turned(self, degrees: int) -> "Box":
        """From PDF coordinates to those of text that runs at this angle."""
        xs, ys = zip(*(_turn(x, y, degrees) for x in self[::2] for y in self[1::2]), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True)
class Run:
    """Text in one size on one baseline, `y`."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    order: int = 0
    """Its place in the order of storage."""
    alone: bool = False
    """Whether it is a statement of its own, as a form's field with its name is."""


class Field(NamedTuple):
    box: Box
    name: str
    value: str


@dataclass(slots=True)
class Page:
    runs: list[Run] = field(default_factory=list)
    middle: float = 0
    """Between its left and right edges."""
    sideways: list["Page"] = field(default_factory=list)
    """The text in each other direction, such as a stamp in the margin."""
    rules: list[Box] = field(default_factory=list)
    """Horizontal lines, from the top."""
    walls: list[Box] = field(default_factory=list)
    """Vertical lines, from the left."""
    shapes: list[Box] = field(default_factory=list)
    """Drawings of about a letter's size."""
    frames: set[Box] = field(default_factory=set)
    """Those of them that are the outline of a square."""
    pictures: list[Box] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)

    def wall_between(self, left: float, right: float, y: float) -> bool:
        first, last = (bisect_left(self.walls, (x,)) for x in (left - 1, right))
        return any(wall.top < y - 2 < wall.bottom for wall in self.walls[first:last])

    def rules_between(self, top: float, bottom: float) -> list[Box]:
        first, last = (bisect_left(self.rules, y, key=lambda rule: rule.bottom) for y in (top, bottom))
        return self.rules[first:last]


def read_pages(data: bytes, name: str, report: Callable[[str], None]) -> tuple[list[Page], str | None]:
    """Return the pages and the title."""
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf, _form(pdf) as form:
            if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise InputError(f"{name}: the PDF is an XFA form; print it to a new PDF from Adobe Reader")
            if pdf.count_attachments():
                report(f"{name}: the files attached to the PDF were not read; save them and give them as sources")
            return [_read_page(page, form) for page in pdf], _title(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: the PDF is encrypted; save a copy without its password") from error
        raise InputError(f"{name}: the file is damaged or is not a PDF; export or download it again") from error


@contextmanager
def _form(pdf: Any) -> Iterator[Any]:
    """pypdfium2 opens only a form that the catalogue lists, and the fields of merged files are often not listed."""
    settings = raw.FPDF_FORMFILLINFO(version=2)
    form = raw.FPDFDOC_InitFormFillEnvironment(pdf, settings)
    try:
        yield form
    finally:
        raw.FPDFDOC_ExitFormFillEnvironment(form)


def _title(pdf: Any) -> str | None:
    title = _string(raw.FPDF_GetMetaText, pdf, b"Title")
    return title if title.lower() not in ("", "untitled") else None


def _string(get: Any, *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())


def _turn(x: float, y: float, degrees: int) -> tuple[float, float]:
    if not degrees:
        return x, -y
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos + y * sin, x * sin - y * cos


def _read_page(source: Any, form: Any) -> Page:
    text_page = source.get_textpage()
    words = defaultdict(list)
    for angle, word in _words(text_page.raw):
        words[angle].append(word)
    main = max(words, key=lambda angle: len(words[angle]), default=0)
    sheet = Box(*source.get_bbox()).turned(main)
    page = Page(middle=(sheet.left + sheet.right) / 2, fields=list(_fields(source, form, main)))
    _add_drawings(page, source.raw, main, pypdfium2.PdfMatrix())
    page.rules.sort(key=lambda rule: rule.bottom)
    page.walls.sort()
    page.runs = _runs(words.pop(main, []), page)
    page.sideways = [Page(_runs(others, Page())) for others in words.values()]
    text_page.close()
    source.close()
    return page


def _words(text_page: Any) -> Iterator[tuple[int, Run]]:
    """Yield each word with its angle, cut where its baseline moves. Calls are dear, so few letters are asked about."""
    codes = (raw.FPDFText_GetUnicode(text_page, n) for n in range(raw.FPDFText_CountChars(text_page)))
    text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    name = ctypes.create_string_buffer(128)
    text = _MAYBE_SYMBOL.sub(lambda found: in_font(found[0], _font(text_page, found.start(), name)), text)
    angle, size, bold, baseline, right = 0, 0.0, False, math.inf, 0.0

    def origin(index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        return _turn(x.value, y.value, angle)

    for found in _WORD.finditer(_LEADER.sub(lambda leader: " " * len(leader[0]), text)):
        start, last = found.span()
        while start < last:
            left, depth = origin(start)
            plain = text[start:last].isascii() and text[start:last].rstrip(",.").isalpha() and last - start > 1
            if not (plain and abs(depth - baseline) < 0.01 and 0 < left - right < size):
                raw.FPDFText_GetMatrix(text_page, start, matrix)
                angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
                size = abs(raw.FPDFText_GetFontSize(text_page, start)) * math.hypot(matrix.c, matrix.d)
                bold = bool(_BOLD.search(_font(text_page, start, name)))
                left, depth = _turn(x.value, y.value, angle)
            baseline, end = depth, last
            if not (plain and abs(origin(last - 1)[1] - depth) < 0.1 * size):
                end = next((n for n in range(start + 1, last) if abs(origin(n)[1] - depth) > 0.1 * size), last)
            raw.FPDFText_GetLooseCharBox(text_page, end - 1, box)
            right = Box(box.left, box.top, box.right, box.bottom).turned(angle).right if angle else box.right
            word = text[start:end]
            if not plain:
                word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LETTERS)
            if size > 0 and math.isfinite(left + right + depth + size):
                yield angle, Run(word, left, max(left, right), depth, size, bold, start)
            start = end


def _font(text_page: Any, index: int, buffer: Any) -> str:
    buffer.value = b""
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), None)
    return str(buffer.value.decode("latin-1"))


def _runs(words: list[Run], page: Page) -> list[Run]:
    """Join the words that are an ordinary space apart. PDFium also makes up spaces, between letters that touch."""
    runs = words[:1]
    for word in words[1:]:
        run = runs[-1]
        if (
            abs(word.y - run.y) < 0.01
            and word.size == run.size
            and len(run.text) < LONGEST_RUN
            and (0.03 if run.text[-1] == "f" else 0.1) < (word.left - run.right) / run.size < 0.35  # an f overhangs
            and not (page.walls and page.wall_between(run.right, word.left, run.y))
        ):
            run.text, run.right, run.bold = f"{run.text} {word.text}", word.right, run.bold and word.bold
        else:
            runs.append(word)
    return runs


def _add_drawings(page: Page, parent: Any, angle: int, matrix: Any, *, nested: bool = False) -> None:
    count = raw.FPDFFormObj_CountObjects if nested else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if nested else raw.FPDFPage_GetObject
    edges = [ctypes.c_float() for _ in range(4)]
    for item in (get(parent, index) for index in range(count(parent))):
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(item, inner := raw.FS_MATRIX())
            _add_drawings(page, item, angle, pypdfium2.PdfMatrix.from_raw(inner).multiply(matrix), nested=True)
        elif kind != raw.FPDF_PAGEOBJ_TEXT and raw.FPDFPageObj_GetBounds(item, *edges):
            bounds = [edge.value for edge in edges]
            left, top, right, bottom = box = Box(*(matrix.on_rect(*bounds) if nested else bounds)).turned(angle)
            short, long = sorted((right - left, bottom - top))
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                page.pictures.append(box)
            elif short <= _THICKEST_RULE and long > 2 * short:
                (page.rules if right - left == long else page.walls).append(box)
            elif long < 18:
                page.shapes.append(box)
                page.frames.update([box] if _is_frame(item) else [])
            elif _is_frame(item):
                page.rules += [Box(left, y, right, y) for y in (top + 1, bottom - 1)]
                page.walls += [Box(x, top, x, bottom) for x in (left + 1, right - 1)]


def _is_frame(path: Any) -> bool:
    """Whether it is a stroked rectangle: five points, of which the last is the first."""
    raw.FPDFPath_GetDrawMode(path, ctypes.c_int(), stroked := ctypes.c_int())
    return bool(stroked) and raw.FPDFPath_CountSegments(path) == 5


def _fields(source: Any, form: Any, angle: int) -> Iterator[Field]:
    """Yield the form's fields, and text that was typed over the page."""
    place = raw.FS_RECTF()
    raw.FORM_OnAfterLoadPage(source, form)
    for index in range(raw.FPDFPage_GetAnnotCount(source)):
        note = raw.FPDFPage_GetAnnot(source, index)
        subtype = raw.FPDFAnnot_GetSubtype(note)
        hidden = raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
        if not hidden and raw.FPDFAnnot_GetRect(note, place):
            box = Box(place.left, place.top, place.right, place.bottom).turned(angle)
            if subtype == raw.FPDF_ANNOT_FREETEXT:
                yield Field(box, "", _string(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
            elif subtype == raw.FPDF_ANNOT_WIDGET:
                kind = raw.FPDFAnnot_GetFormFieldType(form, note)
                name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, note)
                name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, note)
                if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
                    shown, value = (_string(raw.FPDFAnnot_GetStringValue, note, key) for key in (b"AS", b"V"))
                    yield Field(box, name, "☐" if (shown or value) in ("", "Off") else "☒")
                elif kind != raw.FPDF_FORMFIELD_PUSHBUTTON:
                    options = range(raw.FPDFAnnot_GetOptionCount(form, note))
                    chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, note, n))
                    labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, note, n) for n in chosen)
                    yield Field(box, name, labels or _string(raw.FPDFAnnot_GetFormFieldValue, form, note))
        raw.FPDFPage_CloseAnnot(note)
    raw.FORM_OnBeforeClosePage(source, form)
