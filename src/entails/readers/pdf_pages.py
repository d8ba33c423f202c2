"""The lines of each page of a PDF, with their positions."""

import ctypes
import re
import threading
from dataclasses import dataclass
from typing import Any

from entails.errors import InputError

# PDFium puts a marker in place of a hyphen that ends a line, and drops the line break.
_LINE = re.compile(r"[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\x02": "-", "\ufffe": "-", "\0": " "}
)
_MOST_LINES_ON_A_SCAN = 6  # stamped headers and footers
_MOST_RULES_ON_A_BLANK_PAGE = 20
_PDFIUM = threading.Lock()  # the library is not thread-safe


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    height: float
    """Of its baseline above the foot of the page, in points."""


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    has_picture: bool


def read_pages(data: bytes, name: str) -> tuple[list[Page], str | None]:
    """Return the pages and the title."""
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            return [_read_page(page) for page in pdf], _title(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: the PDF is encrypted; save a copy without its password") from error
        raise InputError(f"{name}: the file is damaged or is not a PDF; export or download it again") from error


def _title(pdf: Any) -> str | None:
    try:
        title: str = pdf.get_metadata_value("Title").strip()
    except UnicodeError:
        return None
    return title if title.lower() not in ("", "untitled") else None


def _read_page(page: Any) -> Page:
    from pypdfium2 import raw

    text_page = page.get_textpage()
    lines = []
    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _LINE.finditer(text_page.get_text_range()):
        if text := found.group().translate(_LIGATURES).strip():
            middle = raw.FPDFText_GetCharIndexFromTextIndex(text_page, (found.start() + found.end()) // 2)
            raw.FPDFText_GetCharOrigin(text_page, middle, x, y)
            lines.append(Line(text, y.value))
    has_picture = len(lines) <= _MOST_LINES_ON_A_SCAN and _has_picture(page)
    text_page.close()
    page.close()
    return Page(lines, has_picture)


def _has_picture(page: Any) -> bool:
    """Letters that were turned into outlines are a picture too."""
    from pypdfium2 import raw

    kinds = [item.type for item in page.get_objects()]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) > _MOST_RULES_ON_A_BLANK_PAGE
