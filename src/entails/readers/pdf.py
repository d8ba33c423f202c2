"""A PDF as plain text, with its running headers, page numbers and hyphenation hidden."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from entails.errors import InputError
from entails.readers.inline import merge
from entails.readers.pdf_pages import Line, Page, read_pages
from entails.readers.pdf_streams import check_streams
from entails.text.document import Document, Range

_EDGE_LINES = 3
_PARAGRAPH_GAP = 1.3
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:(?:[Pp]age|PAGE|p\.) ?)?(\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*")
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_BEFORE_HYPHEN = re.compile(r"(?<![^\W_])[^\W_]{1,40}(?=[-\xad]$)")
_COMPOUND_OPENERS = (
    "self non well long short high low full third cross twenty thirty forty fifty sixty seventy eighty ninety"
)
_OPENS_COMPOUND = frozenset(_COMPOUND_OPENERS.split())


def pdf_document(data: bytes, name: str, *, report: Callable[[str], None]) -> Document:
    """Read a PDF. `report` is told of pages that hold only pictures."""
    check_streams(data, name)
    pages, title = read_pages(data, name)
    running = _running_lines(pages)
    unread = [
        index + 1 for index, page in enumerate(pages) if page.has_picture and len(page.lines) == len(running[index])
    ]
    if unread and all(len(page.lines) == len(found) for page, found in zip(pages, running, strict=True)):
        raise InputError(f"{name}: the PDF holds only images, as a scan does; run OCR on it first (ocrmypdf does this)")
    if unread:
        which = f"page {unread[0]} holds" if len(unread) == 1 else f"pages {_ranges(unread)} hold"
        report(f"{name}: {which} only images, so only the other pages were read; run OCR on it to read them all")
    text, starts, hidden, body = _assemble(pages, running)
    return Document(name, text, title, hidden=tuple(merge([*hidden, *_hyphens(text, body)])), pages=tuple(starts))


def _assemble(pages: Sequence[Page], running: Sequence[set[int]]) -> tuple[str, list[int], list[Range], list[Range]]:
    """Return the text, and where its pages, running lines and other lines are. A wide gap becomes a blank line."""
    gaps = [round(a.height - b.height, 1) for page in pages for a, b in pairwise(page.lines) if a.height - b.height > 4]
    usual_gap = median_low(sorted(gaps)[: len(gaps) // 2 + 1]) if gaps else 0
    parts, starts, length = [], [], 0
    hidden: list[Range] = []
    body: list[Range] = []
    for page, found in zip(pages, running, strict=True):
        starts.append(length)
        previous: Line | None = None
        for index, line in enumerate(page.lines):
            if index in found:
                hidden.append((length, length + len(line.text) + 1))
            else:
                if (
                    previous
                    and previous.height - line.height > _PARAGRAPH_GAP * usual_gap > 0
                    and not line.text[0].islower()
                ):
                    parts.append("\n")
                    length += 1
                body.append((length, length + len(line.text)))
                previous = line
            parts.append(line.text + "\n")
            length += len(line.text) + 1
    return "".join(parts), starts, hidden, body


def _running_lines(pages: Sequence[Page]) -> list[set[int]]:
    """Find the lines at each page's head and foot that recur in the same place, or that number the page."""
    edges = [_edges(page) for page in pages]
    counts = Counter(
        key
        for number, (page, sides) in enumerate(zip(pages, edges, strict=True))
        for key in {key for side in sides for index in side for key in _keys(page.lines[index], number)}
    )
    enough = max(2, min(4, 0.4 * len(pages)))
    running: list[set[int]] = []
    for number, (page, sides) in enumerate(zip(pages, edges, strict=True)):
        found = set()
        for side in sides:
            for index in side:
                line = page.lines[index]
                if not _numbers_page(line, number) and all(counts[key] < enough for key in _keys(line, number)):
                    break
                found.add(index)
        running.append(found)
    # Pages that are alike all through are copies, not headers.
    if all(len(found) == len(page.lines) and not page.has_picture for page, found in zip(pages, running, strict=True)):
        return [set() for _ in pages]
    return running


def _edges(page: Page) -> tuple[list[int], list[int]]:
    downwards = sorted(range(len(page.lines)), key=lambda index: -page.lines[index].height)
    return downwards[:_EDGE_LINES], downwards[::-1][:_EDGE_LINES]


def _keys(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    """Lines on two pages share a key if they are the same, but for one number that rises with the page."""
    height = round(line.height / 4, 0)
    yield height, line.text
    if len(line.text) < 200 and not line.text.endswith("."):
        for number in _NUMBER.finditer(line.text):
            yield height, line.text[: number.start()], int(number.group()) - page, line.text[number.end() :]


def _numbers_page(line: Line, page: int) -> bool:
    found = _PAGE_NUMBER.fullmatch(line.text)
    return found is not None and (found[1] == str(page + 1) or found[1].isalpha() or "age" in line.text.lower())


def _hyphens(text: str, body: Sequence[Range]) -> Iterator[Range]:
    """Join each word that is split over two lines. A compound keeps its hyphen."""
    splits = []
    for (start, end), (following, _) in pairwise(body):
        before = _BEFORE_HYPHEN.search(text, max(start, end - 42), end)
        if before and (after := _WORD.match(text, following)) and after.group() not in ("and", "or"):
            splits.append((before.group(), after.group().partition("-")[0], end, following))
    words = Counter(_WORD.findall(text.lower())) if splits else Counter[str]()
    words.subtract(half.lower() for left, right, _, _ in splits for half in (left, right))
    for left, right, end, following in splits:
        keep = text[end - 1] == "-" and _is_compound(left, right, words)
        yield (end if keep else end - 1), following


def _is_compound(left: str, right: str, words: Counter[str]) -> bool:
    """Go by how the document spells the word elsewhere, and failing that by the two halves."""
    if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
        return True
    left, right = left.lower(), right.lower()
    if words[left + right] > 0 or words[f"{left}-{right}"] > 0:
        return words[f"{left}-{right}"] > words[left + right]
    if left in _OPENS_COMPOUND:
        return len(right) > 3
    return min(len(left), len(right)) > 3 and words[left] > 0 and words[right] > 0


def _ranges(numbers: Sequence[int]) -> str:
    runs = merge((number, number + 1) for number in numbers)
    return ", ".join(str(first) if last == first + 1 else f"{first}-{last - 1}" for first, last in runs)
