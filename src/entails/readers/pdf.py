"""A PDF as paragraphs and tables in reading order, without its running headers, page numbers and hyphenation."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from statistics import median_low

from entails.errors import InputError
from entails.readers.builder import DocumentBuilder, Piece, fold
from entails.readers.containers import check_streams
from entails.readers.inline import merge
from entails.readers.linearise import Cell, add_table
from entails.readers.pdf_columns import regions
from entails.readers.pdf_lines import FIGURE, Line, page_lines, text_of
from entails.readers.pdf_pages import Page, read_pages
from entails.readers.pdf_tables import Table, split_tables
from entails.text.document import Document
from entails.text.layout import BOX, MARKER, SENTENCE_END, UNFINISHED, plain_blocks

_EDGE_LINES = 3
_PARAGRAPH_GAP = 1.3
_MOST_NOTES = 12
_SMALLEST_PICTURE = 15_000  # square points: more than a logo, and less than a table of three rows
_MOST_SHAPES_ON_A_BLANK_PAGE = 20  # letters that were turned into outlines are a picture too
_UNDECODED = re.compile(r"[\x01-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:(?:[Pp]age|PAGE|p\.) ?)?(\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*")
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_BEFORE_HYPHEN = re.compile(r"(?<![^\W_])[^\W_]{1,40}(?=[-\xad]$)")
_COMPOUND_OPENERS = (
    "self non well long short high low full third cross twenty thirty forty fifty sixty seventy eighty ninety"
)
_OPENS_COMPOUND = frozenset(_COMPOUND_OPENERS.split())


def pdf_document(data: bytes, name: str, *, report: Callable[[str], None]) -> Document:
    """Read a PDF. `report` is told of what cannot be read: pictures, undecodable text and attached files."""
    check_streams(data, name)
    pages, title = read_pages(data, name, report)
    garbled = [_is_garbled(page) for page in pages]
    lines = [[] if bad else page_lines(page) for page, bad in zip(pages, garbled, strict=True)]
    bodies = _without_running_lines(lines, pictured=any(page.pictures for page in pages))
    _report_unread(pages, bodies, garbled, name, report)
    words = Counter(_WORD.findall(" ".join(text_of(line) for body in bodies for line in body).lower()))
    builder = DocumentBuilder()
    for _, group in groupby(_parts(pages, bodies), lambda part: type(part[0])):
        parts = list(group)
        _add_prose(builder, [(part, page) for part, page in parts if isinstance(part, list)], words)
        if tables := [(part, page) for part, page in parts if isinstance(part, Table)]:
            _add_tables(builder, tables, words)
    document = builder.build(name, title)
    marks = [*(document.lines or ()), (len(document.text), len(pages))]  # a piece's "line" was its page
    starts = (marks[bisect_left(marks, n, key=lambda mark: mark[1])][0] for n in range(len(pages)))
    return replace(document, lines=None, pages=tuple(starts))


def _is_garbled(page: Page) -> bool:
    text = "".join(run.text for run in page.runs)
    return len(_UNDECODED.findall(text)) > 0.2 * len(text)


def _report_unread(
    pages: Sequence[Page],
    bodies: Sequence[list[Line]],
    garbled: Sequence[bool],
    name: str,
    report: Callable[[str], None],
) -> None:
    causes: dict[str, list[int]] = {}
    for number, (page, body, bad) in enumerate(zip(pages, bodies, garbled, strict=True), 1):
        large = (box for box in page.pictures if (box.right - box.left) * (box.bottom - box.top) > _SMALLEST_PICTURE)
        if bad:
            causes.setdefault("only text in a font that does not name its letters", []).append(number)
        elif not body and (page.pictures or len(page.shapes) > _MOST_SHAPES_ON_A_BLANK_PAGE):
            causes.setdefault("only images", []).append(number)
        elif any(sum(box.holds(line[0].left, line[0].y) for line in body) < 3 for box in large):  # else a backdrop
            causes.setdefault("a picture", []).append(number)
    if causes and not any(bodies):
        raise InputError(f"{name}: the PDF holds {next(iter(causes))}; run OCR on it first (ocrmypdf does this)")
    for cause, numbers in causes.items():
        which = f"page {numbers[0]} holds" if len(numbers) == 1 else f"pages {_ranges(numbers)} hold"
        report(f"{name}: {which} {cause}, which could not be read; run OCR on the file if that matters")


def _without_running_lines(pages: list[list[Line]], *, pictured: bool) -> list[list[Line]]:
    """Leave out the lines at each page's head and foot that recur in the same place, or that number the page."""
    counts = Counter(
        key
        for number, lines in enumerate(pages)
        for key in {key for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:] for key in _keys(line, number)}
    )
    enough = max(2, min(4, 0.4 * len(pages)))

    def count(edge: list[Line], number: int) -> int:
        running = (
            _numbers_page(line, number) or any(counts[k] >= enough for k in _keys(line, number)) for line in edge
        )
        return [*running, False].index(False)

    bodies = []
    for number, lines in enumerate(pages):
        head = count(lines[:_EDGE_LINES], number)
        if any(len(line) > 1 and FIGURE.fullmatch(line[-1].text) for line in lines[head : head + 8]):
            # A table's title, scale and header recur too, but lie close above it.
            while head and lines[head][0].y - lines[head - 1][0].y < 3 * lines[head][0].size:
                if _numbers_page(lines[head - 1], number):
                    break
                head -= 1
        bodies.append(lines[head : len(lines) - count(lines[::-1][:_EDGE_LINES], number)])
    # Pages that are alike all through are copies, not headers.
    return bodies if any(bodies) or pictured else pages


def _keys(line: Line, page: int) -> Iterator[tuple[object, ...]]:
    """Lines on two pages share a key if they are the same, but for one number that rises with the page."""
    height, text = round(line[0].y / 4), text_of(line)
    yield height, text
    if len(text) < 200 and not text.endswith("."):
        for number in _NUMBER.finditer(text):
            yield height, text[: number.start()], int(number.group()) - page, text[number.end() :]


def _numbers_page(line: Line, page: int) -> bool:
    found = _PAGE_NUMBER.fullmatch(text := text_of(line))
    return found is not None and (found[1] == str(page + 1) or found[1].isalpha() or "age" in text.lower())


def _parts(pages: Sequence[Page], bodies: Sequence[list[Line]]) -> Iterator[tuple[list[Line] | Table, int]]:
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True)):
        for sheet, lines in [(page, body), *((side, page_lines(side)) for side in page.sideways)]:
            for region in regions(lines, sheet):
                yield from ((part, number) for part in split_tables(region, sheet) if part)


def _add_tables(builder: DocumentBuilder, tables: Sequence[tuple[Table, int]], words: Counter[str]) -> None:
    """Tables whose columns line up share their caption, and their header if it is not repeated over the page."""
    rows: list[list[Cell]] = []
    above = list(builder.above)
    for (before, _), (table, page) in pairwise([tables[0], *tables]):
        if rows and (table.header or not table.goes_on_from(before)):
            add_table(builder, rows, above)
            rows, above = [], above if table.goes_on_from(before) else []
        width = len(table.columns)
        for level in table.header:
            spans = {n: range(n, n + 1) for n in range(width)} | {n: span for span in level for n in span}
            cells = groupby(spans.values())
            rows.append([Cell(level.get(span, ""), page, True, len(list(covered))) for span, covered in cells])
        for row, indent in zip(table.rows, table.indents(), strict=True):
            texts = [fold("".join(_unbroken([run.text for run in row.get(n, [])], words))) for n in range(width)]
            is_label = list(row) == [0] and row[0][0].bold
            rows.append([Cell(text, page, is_label, indent=indent) for text in texts])
    add_table(builder, rows, above)


def _add_prose(builder: DocumentBuilder, parts: Sequence[tuple[list[Line], int]], words: Counter[str]) -> None:
    """Whether a paragraph is a heading or a list's item is decided as in plain text."""
    pieces = []
    for paragraph in _paragraphs(parts):
        texts = _unbroken([text_of(line) for line, _ in paragraph], words)
        pieces += [Piece(text, page) for text, (_, page) in zip(texts, paragraph, strict=True)]
        pieces.append(Piece("\n\n", paragraph[-1][1]))
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]
    text = "".join(piece.text for piece in pieces)
    for block in plain_blocks(text):
        covered = range(bisect_right(starts, block.start) - 1, bisect_left(starts, block.end))
        within = (Piece(text[max(starts[n], block.start) : starts[n + 1]], pieces[n].line) for n in covered)
        builder.add(within, block.kind, block.level)


def _paragraphs(parts: Sequence[tuple[list[Line], int]]) -> list[list[tuple[Line, int]]]:
    """Join the lines that run on, also to the next column or page, past any footnotes that come between."""
    steps = sorted((b[0].y - a[0].y) / b[0].size for lines, _ in parts for a, b in pairwise(lines))
    widest_step = min(_PARAGRAPH_GAP * median_low(steps[: len(steps) // 2 + 1] or [0]), 2.6)
    paragraphs: list[list[tuple[Line, int]]] = []
    for lines, page in parts:
        width = max(line[-1].right for line in lines) - min(line[0].left for line in lines)
        for n, line in enumerate(lines):
            if n:
                close = line[0].y - lines[n - 1][0].y <= widest_step * line[0].size
                flush = abs(line[0].left - lines[n - 1][0].left) < 5 * line[0].size  # as centred titles are not
                full = close and flush and _is_full(lines[n - 1], line, lines[max(0, n - 3) : n + 2], width)
            else:
                _lift_notes(paragraphs, line)
                last = paragraphs[-1] if paragraphs else []
                full = len(last) > 1 and not SENTENCE_END.search(text_of(last[-1][0])[-8:])
                full = full and _is_full(last[-1][0], line, [other for other, _ in last[-3:]], 0)
            if not paragraphs or not _continues(paragraphs[-1], line, full=full):
                paragraphs.append([])
            paragraphs[-1].append((line, page))
    return paragraphs


def _lift_notes(paragraphs: list[list[tuple[Line, int]]], line: Line) -> None:
    """Put the notes and stamps at a column's end before the paragraph that they interrupt, if that is on its page."""
    for n in range(len(paragraphs) - 1, -1, -1)[:_MOST_NOTES]:
        (first, page), (last, _) = paragraphs[n][0], paragraphs[n][-1]
        if 0.95 < first[0].size / line[0].size < 1.05:
            if page == paragraphs[-1][-1][1] and len(paragraphs[n]) > 1 and text_of(last)[-1] not in ".!?:":
                paragraphs.append(paragraphs.pop(n))
            return


def _is_full(line: Line, following: Line, around: Sequence[Line], width: float) -> bool:
    """Whether the next word would not have fitted. Lines of one length may be a list: prose shows by its sentences."""
    run, text = following[0], text_of(line)
    word = (run.right - run.left) * (len(run.text.partition(" ")[0]) + 3) / len(run.text)
    return (
        line[-1].right + word > max(other[-1].right for other in around)
        and line[-1].right + word - line[0].left > 0.6 * width
        and text.count(" ") > 1
        and any(other[0].text[0].islower() or "." in text_of(other) or "," in text_of(other) for other in around)
    )


def _continues(paragraph: Sequence[tuple[Line, int]], line: Line, *, full: bool) -> bool:
    above = paragraph[-1][0]
    last, text = text_of(above), text_of(line)
    if above[0].alone or line[0].alone or BOX.match(text) or abs(above[0].size / line[0].size - 1) > 0.1:
        return False
    if MARKER.match(text):  # unless a line of prose broke just before "(30)" in "thirty (30) days"
        in_list = MARKER.match(text_of(paragraph[0][0])) and line[0].left < above[0].left + 1
        return full and not in_list and last[-1].isalpha() and not last.endswith((" and", " or")) and text[0] != "•"
    full = full and not (all(run.bold for run in above) and not line[0].bold)  # a heading
    return full or bool(UNFINISHED.search(last[-8:])) or (text[0].islower() and not SENTENCE_END.search(last[-8:]))


def _unbroken(lines: Sequence[str], words: Counter[str]) -> Iterator[str]:
    """End each line with a space, unless it splits a word. A compound keeps its hyphen."""
    for line, following in pairwise([*lines, ""]):
        before = _BEFORE_HYPHEN.search(line[-42:]) if line.endswith(("-", "\xad")) else None
        if before and (after := _WORD.match(following)) and after[0] not in ("and", "or"):
            yield line if line[-1] == "-" and _is_compound(before[0], after[0].partition("-")[0], words) else line[:-1]
        else:
            yield line + " "


def _is_compound(left: str, right: str, words: Counter[str]) -> bool:
    """Go by how the document spells the word elsewhere, and failing that by the two halves."""
    if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
        return True
    left, right = left.lower(), right.lower()
    if words[left + right] > 0 or words[f"{left}-{right}"] > 0:
        return words[f"{left}-{right}"] > words[left + right]
    if left in _OPENS_COMPOUND:
        return len(right) > 3
    return min(len(left), len(right)) > 3 and words[left] > 1 and words[right] > 1


def _ranges(numbers: Sequence[int]) -> str:
    runs = merge((number, number + 1) for number in numbers)
    return ", ".join(str(first) if last == first + 1 else f"{first}-{last - 1}" for first, last in runs)
