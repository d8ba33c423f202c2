"""A page's runs of text as lines of phrases, with its superscripts, bullets, boxes and fields put in."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from entails.readers.pdf_pages import LONGEST_RUN, Box, Field, Page, Run
from entails.text.layout import BOX

Line = list[Run]
"""From left to right. A phrase ends at a gap that is wider than a space."""

FIGURE = re.compile(
    r"[-+−–(~<>≤≥ ]{0,3}(?:[A-Z]{0,3}[$€£¥₹])?[-+−–( ]{0,3}(?:\.?\d+(?:[.,' ]\d+)*|[-–—]{1,3})\)? ?"
    r"(?:[%¢×*]+|[pxmkMBK]|bn|bps?|pp|p?pts?|[mb]illion)?\)?"
)
_RAISED = re.compile("\x01([^\x02]*)\x02")  # until the page's notes are known
_MARK = re.compile(r"(?:(?:\(?(?:\d{1,3}+|[a-z](?![a-z]))\)?|[*∗†‡§]++)[,– ]*)+")
_NOTE = re.compile(r"[\x01(\[]*(\d{1,3})[\x02)\].]*(?: |(?<=\x02))")
_BASE = re.compile(
    r"(?<![\w$€£¥.,])(?:(?:\d{1,3}|10\d\d)(?:\.\d+)?|(?:\d+ ?)?(?:[kcdmµμn]?m|ft|in|yd|mi|[^\W\d]))$|[\dx×]10$"
)
_CURRENCY = re.compile(r"\(?[A-Z]{0,3}[$€£¥₹]\(?")
_CLOSING = re.compile(r"\)? ?%|\)")
_TICKS = frozenset("xX×✓✔✕✗✘")


def group_lines(runs: Iterable[Run]) -> list[Line]:
    lines: list[Line] = []
    largest = None
    for run in sorted(runs, key=_middle):
        if largest is None or not _level(largest, run):
            lines.append([])
            largest = run
        largest = run if run.size > largest.size else largest
        lines[-1].append(run)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def text_of(line: Line) -> str:
    return ("; " if line[0].alone and line[-1].alone else " ").join(run.text for run in line)


def page_lines(page: Page) -> list[Line]:
    """Phrases are joined as they are stored, where other columns cannot come between, and then as they lie."""
    runs = _with_drawn_marks(_phrases(page.runs, page), page)
    lines = [_phrases(line, page) for line in group_lines(runs)]
    runs = [run for line in lines for run in line]
    _read_superscripts(runs)
    return group_lines(_with_fields(runs, page)) if page.fields else lines


def _middle(run: Run) -> float:
    return run.y - 0.3 * run.size


def _level(a: Run, b: Run) -> bool:
    small, large = (a.size, b.size) if a.size < b.size else (b.size, a.size)
    return abs(_middle(a) - _middle(b)) < min(0.5 * large, 0.75 * small)


def _phrases(runs: Sequence[Run], page: Page) -> list[Run]:
    phrases = list(runs[:1])
    gaps = [0.0, *(b.left - a.right for a, b in pairwise(runs)), 0.0]
    words = [" " not in run.text for run in runs]
    for n, run in enumerate(runs[1:], 1):
        last, size = phrases[-1], max(phrases[-1].size, run.size)
        gap = (run.left - last.right) / size
        if gap < (-2 if run.size < last.size else -0.5) or not _level(last, run) or len(last.text) > LONGEST_RUN:
            phrases.append(run)
            continue
        rise = (last.y - run.y) / size
        space = " " * (gap > 0.12)
        even = min(abs(gaps[n] - gaps[n - 1]), abs(gaps[n] - gaps[n + 1])) < 0.02 * size
        if _CURRENCY.fullmatch(last.text) and FIGURE.fullmatch(run.text) and gap < 12:
            last.text += run.text  # an account's "$" stands at the left of its column
        elif _CLOSING.fullmatch(run.text) and gap < 0.7 and FIGURE.fullmatch(last.text):
            last.text += run.text
        elif not _adjoins(last, run, gap, justified=even and words[n - 1] and words[n]) or page.wall_between(
            last.right, run.left, last.y
        ):
            phrases.append(run)
            continue
        elif rise > 0.15 and run.size <= last.size and len(run.text) < 12:
            last.text = f"{last.text}\x01{run.text}\x02".replace("\x02\x01", "")
        elif rise < -0.15 and run.size > last.size:
            last.text, last.y, last.size = f"\x01{last.text}\x02 {run.text}", run.y, run.size
        else:
            last.text, last.bold = last.text + space + run.text, run.bold and (last.bold or len(last.text) < 3)
            if rise > -0.1:
                last.y, last.size = run.y, size
        last.right = max(last.right, run.right)
    return phrases


def _adjoins(last: Run, run: Run, gap: float, *, justified: bool) -> bool:
    if BOX.fullmatch(last.text):
        return gap < 2 and not BOX.match(run.text)
    if gap > 0.35 and (_CURRENCY.fullmatch(run.text) or (FIGURE.fullmatch(last.text) and FIGURE.fullmatch(run.text))):
        return False
    if justified and (run.text[0].islower() or last.text.rpartition(" ")[2][:1].islower()):
        return gap < 4
    typewritten = abs(gap * run.size * len(run.text) / (run.right - run.left or 1) - 1) < 0.02
    if last.text[-1] in ".,:;?!":
        return gap < (1.3 if last.text.endswith(".") and " " in last.text and run.text[0].isalpha() else 0.75)
    in_prose = run.text[0].islower() or max(last.text.count(" "), run.text.count(" ")) > 4
    in_prose = in_prose and not FIGURE.fullmatch(run.text)  # a long label may come close to its amounts
    return gap < (0.75 if justified or typewritten or in_prose else 0.42)


def _read_superscripts(runs: Sequence[Run]) -> None:
    """Write an exponent after "^", and leave out a mark that refers to a note."""
    marked = [run for run in runs if "\x01" in run.text]
    size = max((run.size for run in marked), default=0)
    small = (run for run in runs if run.text[0] == "\x01" or run.size < 0.95 * size or run is runs[-1])
    notes = {note[1] for run in small if (note := _NOTE.match(run.text))}  # a numbered heading or item is no note
    uses = Counter(found[1] for run in marked for found in _RAISED.finditer(run.text, 1))

    def read(found: re.Match[str]) -> str:
        mark, before = found[1], found.string[max(0, found.start() - 20) : found.start()]
        if not before:
            return mark
        if not _MARK.fullmatch(mark):  # "-3" and "n+1" are exponents; "th" and "®" are not
            return f"^{mark.replace('–', '-')}" if any(map(str.isdigit, mark)) else mark
        if not mark.isalnum() or not _BASE.search(before):
            return ""
        # A note of that number belongs to this mark, unless another could take it or a power is plainly meant.
        power = re.search(r"[x×*·] ?10$|[a-z]$", before) or (uses[mark] > 1 and re.search(r"\b(?:2|10)$", before))
        return "" if mark in notes and not power else f"^{mark}"

    for run in marked:
        run.text = _RAISED.sub(read, run.text).replace("\x01", "").replace("\x02", "")


def _as_run(text: str, box: Box, size: float, order: int) -> Run:
    return Run(text, box.left, box.right, (box.top + box.bottom) / 2 + 0.3 * size, size, order=order)


def _with_drawn_marks(runs: list[Run], page: Page) -> list[Run]:
    """A dot just before a phrase is a bullet, and a square is a box. Anything drawn or typed in it ticks it."""
    if not page.shapes:
        return runs
    shapes, ordered = sorted(page.shapes, key=lambda box: box.top), sorted(runs, key=_middle)
    marks: list[Run] = []
    taken: set[int] = set()
    for box in shapes:
        width, height = box.right - box.left, box.bottom - box.top
        first, last = (bisect_left(ordered, y, key=_middle) for y in (box.top - 2, box.bottom + 2))
        inside = [run for run in ordered[first:last] if run.left < box.right - 1 and run.right > box.left + 1]
        label = next((run for run in ordered[first:last] if -1 < run.left - box.right < 2 * run.size), None)
        if label is None or id(label) in taken or abs(width - height) > 0.1 * width:
            continue
        if not inside and width < 0.55 * label.size:
            label.text, label.left = f"• {label.text}", box.left
        elif box in page.frames and all(run.text in _TICKS for run in inside):
            first, last = (bisect_left(shapes, y, key=lambda box: box.top) for y in (box.top - 3, box.bottom))
            middles = (
                ((b.left + b.right) / 2, (b.top + b.bottom) / 2) for b in shapes[first:last] if b not in page.frames
            )
            ticked = bool(inside) or any(box.holds(*middle) for middle in middles)
            marks.append(_as_run("☒" if ticked else "☐", box, label.size, label.order))
            for run in inside:
                run.text = ""
        else:
            continue
        taken.add(id(label))
    return [run for run in runs if run.text] + marks


def _with_fields(runs: list[Run], page: Page) -> Iterator[Run]:
    """Put each value after the label that is printed beside or above it, or else after the field's own name."""
    labels = sorted(runs, key=_middle)
    cells = _in_grid(page.fields)
    for field in sorted(page.fields):
        box, name, value = field
        first, last = (bisect_left(labels, y, key=_middle) for y in (box.top - 18, box.bottom))
        near = [run for run in labels[first:last] if run.text]
        beside = [run for run in near if _middle(run) > box.top]
        before = max((run for run in beside if run.left < box.left - 2), key=lambda run: run.left, default=None)
        after = next((run for run in beside if -4 < run.left - box.right < 2 * run.size), None)
        if box in cells and not BOX.fullmatch(value):
            yield from [_as_run(value, box._replace(right=box.right - 8), 10, 0)] if value else []
            continue
        if BOX.fullmatch(value):
            yield from _place_box(field, beside, after or before, first=after is not None)
            continue
        above = [run for run in near if not run.alone and abs(run.left - box.left) < 8 and run.y < box.top + 8]
        before = before if before and not before.alone else None
        if before and after and (after.text[0].islower() or after.text[0] in ",.;)"):  # a blank in a sentence
            after.text, after.left, before.text = f"{before.text} {value or '___'} {after.text}", before.left, ""
        elif label := (above[-1] if above and not (before and before.text.endswith(":")) else before):
            sign = _CURRENCY.fullmatch(label.text.rpartition(" ")[2])
            name = label.text.removesuffix(sign[0] if sign else "").rstrip(": ") or name
            label.text, label.alone = f"{name}: {sign[0] if sign and value else ''}{value}".rstrip(), True
        elif value:
            order = near[-1].order if near else 0
            yield replace(_as_run(f"{name}: {value}" if name else value, box, 10, order), alone=True)
    yield from (run for run in runs if run.text)


def _in_grid(fields: Sequence[Field]) -> set[Box]:
    """Fields with one neighbour beside them and another above or below are the cells of a table."""
    across = pairwise(sorted((box for box, _, _ in fields), key=lambda box: (round(box.top), box.left)))
    down = pairwise(sorted((box for box, _, _ in fields), key=lambda box: (round(box.left), box.top)))
    beside = {box for a, b in across if abs(a.top - b.top) < 2 and b.left - a.right < 40 for box in (a, b)}
    return beside & {box for a, b in down if abs(a.left - b.left) < 2 and b.top - a.bottom < 6 for box in (a, b)}


def _place_box(field: Field, beside: Sequence[Run], label: Run | None, *, first: bool) -> Iterator[Run]:
    box, name, value = field
    if printed := next((run for run in beside if BOX.fullmatch(run.text[0]) and abs(run.left - box.left) < 6), None):
        printed.text = value + printed.text[1:]
    elif label is None:
        yield _as_run(f"{value} {name}", box, 10, 0)
    elif first:
        label.text, label.left = f"{value} {label.text}", box.left
    else:
        yield _as_run(value, box, label.size, label.order)
