"""The reading order of a page that is set in columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from entails.readers.pdf_lines import FIGURE, Line, group_lines, text_of
from entails.readers.pdf_pages import Page, Run
from entails.text.layout import MARKER

_MOST_GUTTERS = 8
_MOST_CUTS = 12


def regions(lines: list[Line], page: Page, cuts: int = 0) -> Iterator[list[Line]]:
    """Yield the parts of a page that are each read from top to bottom, cutting along the tallest gutter first."""
    bands = sorted(_bands(lines), key=lambda band: len(band[1]), reverse=True) if cuts < _MOST_CUTS else []
    for x, band in bands:
        if found := _as_stored(lines, x, band) or _as_prose(lines, x, band, page):
            left, right = (group_lines(run for line in side for run in line) for side in _sides(lines, x, found))
            for part in (lines[: found.start], left, right, lines[found.stop :]):
                yield from regions(part, page, cuts + 1)
            return
    if lines:
        yield lines


def _bands(lines: Sequence[Line]) -> Iterator[tuple[float, range]]:
    """Yield each gutter, at the left of where several phrases start, with the lines that leave it clear."""
    starts = Counter(round(run.left) for line in lines for run in line if not FIGURE.fullmatch(run.text))
    for start, count in starts.most_common(_MOST_GUTTERS):
        x = start - 5  # quotation marks may hang into the gutter
        if count > 1 and any(line[0].right < x for line in lines):
            clear = [not any(run.left < x < run.right for run in line) for line in lines]
            for is_clear, group in groupby(range(len(lines)), clear.__getitem__):
                if is_clear and len(band := list(group)) > 1:
                    yield x, range(band[0], band[-1] + 1)


def _sides(lines: Sequence[Line], x: float, band: range) -> list[list[Line]]:
    parts = [[[run for run in lines[n] if (run.left < x) == left] for n in band] for left in (True, False)]
    return [[line for line in side if line] for side in parts]


def _as_stored(lines: Sequence[Line], x: float, band: range) -> range | None:
    """Columns are mostly stored one after the other, and tables row by row."""
    stored = sorted((run.order, run.left < x, n) for n in band for run in lines[n])
    turns = [(left, [n for _, _, n in group]) for left, group in groupby(stored, lambda item: item[1])]
    pairs = [(turns[n][1], turns[n + 1][1]) for n in range(len(turns) - 1) if turns[n][0]]
    left, right = max(pairs, key=lambda pair: len(pair[0]) + len(pair[1]), default=([], []))
    if len(left + right) < 0.7 * len(stored) and min(len(set(left)), len(set(right))) < 8:
        return None
    if min(right) > max(left):  # a title on the left, above a header on the right
        return None
    found = range(min(left + right), max(left + right) + 1)
    sides = _sides(lines, x, found)
    return found if any(map(_is_prose, sides)) or all(map(_is_table, sides)) else None


def _as_prose(lines: Sequence[Line], x: float, band: range, page: Page) -> range | None:
    """Two columns of prose are a table's cells if they start afresh together, or are ruled off together."""
    if not all(map(_is_prose, _sides(lines, x, band))):
        return None
    fresh = sum(len(lines[n]) > 1 and all(run.text[0].isupper() for run in lines[n]) for n in band[1:])
    rules = page.rules_between(lines[band[0]][0].y, lines[band[-1]][0].y)
    ruled = any(rule.left < x < rule.right for rule in rules) and page.wall_between(x - 20, x + 5, lines[band[0]][0].y)
    return None if ruled or fresh > max(1, 0.15 * len(band)) else band


def _is_prose(lines: Sequence[Line]) -> bool:
    widest: list[Run] = [max(line, key=lambda run: run.right - run.left) for line in lines]
    long = sum(run.text.count(" ") >= 2 for run in widest)
    flowing = sum(run.text[0].islower() or run.text.endswith(".") for run in widest)
    listed = sum(bool(MARKER.match(text_of(line))) for line in lines)
    return len(lines) > 1 and long >= 0.6 * len(lines) and flowing + listed >= 0.35 * len(lines)


def _is_table(lines: Sequence[Line]) -> bool:
    rows = sum(not FIGURE.fullmatch(line[0].text) and bool(FIGURE.fullmatch(line[-1].text)) for line in lines)
    return rows > max(1, len(lines) / 2)
