"""Finding the tables among a page's lines, ruled or not, and recovering their grids."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from entails.readers.grids import WIDEST_MERGE
from entails.readers.inline import merge
from entails.readers.pdf_lines import FIGURE, Line
from entails.readers.pdf_pages import Page, Run
from entails.readers.table_figures import stated_measure
from entails.text.layout import BOX, MARKER, UNFINISHED

_DATE_OR_SCALE = re.compile(r"(?:\d\d?\.\d\d?\.(?:\d\d)?\d\d|(?:19|20)\d\d)\**|\D*000\)?")
_OTHER_BULLET = re.compile(r"^[o§‣⁃∙○◆♦➤\ue000-\uf8ff]$")
_PERIOD_OR_UNIT = re.compile(r"\d\d|[$€£%]|^[Cc]hange")
_MOST_LINES_WITHOUT_VALUES = 10
_MOST_HEADER_LINES = 10
_MOST_COLUMNS = 100

Row = dict[int, list[Run]]
"""The phrases in each column that has any."""


@dataclass(slots=True)
class Table:
    columns: list[Run]
    """Where each lies. The first holds the rows' labels."""
    header: list[dict[range, str]]
    """From the top, with the columns that each name covers."""
    rows: list[Row]

    def indents(self) -> Iterator[int]:
        """Yield how many levels in each row's label is. A row without one is level with the row above."""
        lefts = sorted({row[0][0].left for row in self.rows if 0 in row})
        steps, level = [b for a, b in pairwise(lefts) if b - a > 2], 0
        for row in self.rows:
            yield (level := bisect_right(steps, row[0][0].left) if 0 in row else level)

    def goes_on_from(self, other: "Table") -> bool:
        pairs = zip(self.columns, other.columns, strict=False)
        return len(self.columns) == len(other.columns) and all(_distance(a, b) < 0 for a, b in pairs)


def split_tables(lines: list[Line], page: Page) -> Iterator[list[Line] | Table]:
    """Yield a region's stretches of prose and its tables, in order."""
    lines = [_with_marker(line) for line in lines]
    done = start = 0
    while start < len(lines):
        end = _table_end(lines, start) if _is_row(lines[start]) else start
        if sum(map(_is_row, lines[start:end])) > 1 or (end > start and sum(map(_is_amount, lines[start])) > 1):
            stub = _stub_limit(lines[start:end])
            first = _header_start(lines, range(done, start), end, stub, page)
            if table := _table(lines[first:end], stub, page):
                yield lines[done:first]
                yield table
                done = end
        start = max(end, start + 1)
    yield lines[done:]


def _with_marker(line: Line) -> Line:
    """A list's bullet or number is no column."""
    first = _OTHER_BULLET.sub("•", line[0].text)
    marker = MARKER.match("• A" if first in "✓✔✗✘" else f"{first} Aa") if len(line) > 1 else None
    if not marker or marker.end() <= len(first) or (len(line) > 2 and first[-1].isdigit()):
        return line
    if FIGURE.fullmatch(line[1].text) or line[1].left - line[0].right > 5 * line[1].size:
        return line
    return [replace(line[1], text=f"{first} {line[1].text}", left=line[0].left), *line[2:]]


def _stands_alone(line: Line) -> bool:
    """A form's fields and labelled boxes are statements, however they line up."""
    return any(run.alone or (BOX.match(run.text) and len(run.text) > 3) for run in line)


def _is_row(line: Line) -> bool:
    return 1 < len(line) <= _MOST_COLUMNS and not _stands_alone(line)


def _is_amount(run: Run) -> bool:
    return bool(FIGURE.fullmatch(run.text)) and not _DATE_OR_SCALE.fullmatch(run.text)


def _has_amounts(line: Line) -> bool:
    return any(map(_is_amount, line[1:]))


def _is_bold(line: Line) -> bool:
    return all(run.bold for run in line)


def _distance(a: Run, b: Run) -> float:
    """Negative if they overlap."""
    return max(a.left, b.left) - min(a.right, b.right)


def _over(run: Run, others: Sequence[Run]) -> list[int]:
    return [n for n, other in enumerate(others) if other.left < run.right and run.left < other.right]


def _centre(first: Run, last: Run | None = None) -> float:
    return (first.left + (last or first).right) / 2


def _aligned(a: Run, b: Run) -> bool:
    """Long phrases that only end together are justified prose."""
    ends = abs(a.right - b.right) < 2 and max(a.text.count(" "), b.text.count(" ")) < 4
    return ends or min(abs(a.left - b.left), abs(_centre(a) - _centre(b))) < 2


def _step(above: Line, below: Line) -> float:
    """From one baseline to the next, in sizes of the type."""
    return (below[0].y - above[0].y) / min(above[0].size, below[0].size)


def _table_end(lines: Sequence[Line], start: int) -> int:
    """A table ends at prose, at a heading, or at the header of the next."""
    last, end = lines[start], start + 1
    amounts = last if _has_amounts(last) else []
    for n in range(start + 1, len(lines)):
        line, run, step = lines[n], lines[n][0], _step(lines[n - 1], lines[n])
        apart = step > 2 or n > end
        if step > 5 or n - end > _MOST_LINES_WITHOUT_VALUES or run.size > 1.25 * last[0].size:
            break
        if _stands_alone(line) or len(line) > _MOST_COLUMNS:
            break
        if amounts and _is_next_header(line, amounts, apart=apart):
            break
        if len(line) > 1:
            is_labelled = last[0].left - 2 < run.left < lines[start][0].left + 2
            if apart and end > start + 1 and (amounts or is_labelled) and _differs(line, last):
                break
            last, end = line, n + 1
            amounts = line if _has_amounts(line) and len(line) >= len(amounts) - 1 else amounts
        elif _is_prose(run, last, amounts, step):
            break
        elif _is_amount(run) or (n == end and step < 1.5 and _is_rest_of(last, run)):
            end = n + 1
    return end


def _is_next_header(line: Line, amounts: Line, *, apart: bool) -> bool:
    """Words over the amounts are a header, unless they are a row's values, as "n/a" is."""
    if any(map(_is_amount, line)) or not any(_is_amount(amounts[k]) for run in line for k in _over(run, amounts) if k):
        return False
    if line[0].left > amounts[0].right or _is_amount(amounts[0]):
        return not line[0].text.islower()
    return apart and len(line) > 1 and (line[-1].bold or all(_PERIOD_OR_UNIT.search(run.text) for run in line[1:]))


def _differs(line: Line, last: Line) -> bool:
    crosses = any(len(_over(run, b)) > 1 for a, b in ((line, last), (last, line)) for run in a[1:])
    return crosses or (_is_bold(line) and not _is_bold(last) and not _has_amounts(line))


def _is_prose(run: Run, last: Line, amounts: Line, step: float) -> bool:
    """The label of a group of rows may reach into the amounts, but is no sentence."""
    in_margin, is_sentence = run.left < last[0].right, run.text.endswith(".")
    if (is_sentence and step > 1.7) or (in_margin and run.text[0] == "•"):
        return True
    if amounts:
        return in_margin and run.right > (last[1] if is_sentence else amounts[-1]).left
    return len(_over(run, last)) > 1 and not (run.text[0] == "(" or run.text[-1] == ")" or _is_scale(run))


def _is_rest_of(row: Line, run: Run) -> bool:
    return run.left > row[0].right or _runs_on(row[0].text, run.text) or row[0].order < run.order < row[1].order


def _is_scale(run: Run) -> bool:
    measure = stated_measure(run.text)
    return bool(measure.scale) and not measure.rest


def _stub_limit(lines: Sequence[Line]) -> float:
    """A phrase that starts left of this is a row's label."""
    rows = [line for line in lines if len(line) > 1]
    left = min(line[0].left for line in rows)
    return (left + min(line[1].left for line in rows if line[0].left < left + 4 * line[0].size)) / 2


def _header_start(lines: Sequence[Line], above: range, end: int, stub: float, page: Page) -> int:
    """Take in the lone phrases over the values. One that is centred on the table or the page is a title."""
    first, body = above.stop, lines[above.stop : end]
    left, right = min(line[0].left for line in body), max(line[-1].right for line in body)
    values = min((run.left for line in body if len(line) > 1 for run in line[1:]), default=right)
    for n in above[::-1][:_MOST_HEADER_LINES]:
        run, below, step = lines[n][0], lines[n + 1][0], _step(lines[n], lines[n + 1])
        if len(lines[n]) > 1 or step > 3 or run.size > 1.25 * body[0][0].size or first - n > 3:
            break
        is_centred = any(abs(_centre(run) - middle) < run.size for middle in ((left + right) / 2, page.middle))
        if is_centred or run.left < values - 8 * run.size < values < run.right:
            break
        wraps = step < 0.9 or (step < 1.5 and below.left < stub and _runs_on(run.text, below.text))
        if run.left > stub or (first == n + 1 and wraps):
            first = n
    return first


def _runs_on(text: str, following: str) -> bool:
    return (
        bool(UNFINISHED.search(text[-8:])) or following.partition(" ")[0].islower() or text.count("(") > text.count(")")
    )


def _table(lines: Sequence[Line], stub: float, page: Page) -> Table | None:
    rows = [line for line in lines if len(line) > 1]
    lined_up = sum(any(_aligned(a, b) for a in above[1:] for b in below) for above, below in pairwise(rows))
    if lined_up < (len(rows) - 1) / 2 and sum(_is_amount(run) for line in rows for run in line) < 2:
        return None
    count = _count_header_lines(lines, stub, page)
    head, body = lines[:count], lines[count:]
    columns = _columns(body)
    fullest = max(head, key=len, default=[])
    if sum(run.left > stub for run in fullest) >= len(columns):  # some columns are empty
        columns = _columns([fullest, *body])
    if len(columns) < 2 or len(columns) > 2 * max(map(len, lines)):  # gaps that do not line up are not columns
        return None
    return Table(
        columns, _header(head, columns, stub, page), _rows([_place(line, columns) for line in body], columns, page)
    )


def _count_header_lines(lines: Sequence[Line], stub: float, page: Page) -> int:
    """A header holds no amounts. Where the layout does not show one, the table model decides by the words."""
    count, label, bold = (
        0,
        None,
        not _is_bold([line for line in lines if len(line) > 1][-2:][0]) or not lines[-1][0].bold,
    )
    for n, line in enumerate(lines[:_MOST_HEADER_LINES]):
        if _has_amounts(line):
            break
        if line[-1].left < stub:
            if n == 0 or (count == n and label and _runs_on(label.text, line[0].text)):
                count, label = n + 1, line[0]
            continue
        following = next((row for row in lines[n + 1 :] if len(row) > 1), [])
        last = _has_amounts(following) and all(len(run.text) < 30 for run in line[1:])
        if label and any(rule.left < stub for rule in page.rules_between(label.y, line[0].y - line[0].size / 2)):
            break
        if count and line[0].left < stub:
            dated = all(_PERIOD_OR_UNIT.search(run.text) for run in line[1:])
            if not (
                (bold and _is_bold(line))
                or (label and _runs_on(label.text, line[0].text))
                or (last and (dated or not label))
            ):
                break
        elif count and _is_bold(lines[count - 1]) and not _is_bold(line) and not last:
            break
        count, label = n + 1, line[0] if line[0].left < stub else label
    head, body = lines[:count], [line for line in lines[count:] if len(line) > 1]
    if not head or not body:
        return 0
    shown = any(line[0].left > stub for line in [head[0], *[head[-1]] * _has_amounts(body[0])]) or (
        head[0][-1].bold and not body[0][-1].bold
    )
    return count if shown or (max(map(len, [*head, body[0]])) > 2 and _has_amounts(body[0])) else 0


def _columns(lines: Sequence[Line]) -> list[Run]:
    """The fullest lines set the columns, so a phrase that spans several does not join them."""
    columns: list[Run] = []
    for line in sorted(lines, key=len, reverse=True):
        if len(line) == 1 and columns:
            break
        over = [_over(run, columns) for run in line]
        taken = {n for found in over for n in found}
        new = []
        for k, (run, found) in enumerate(zip(line, over, strict=True)):
            found = (
                found
                or [
                    n
                    for n, column in enumerate(columns)
                    if n not in taken
                    and (_distance(run, column) < 2 * run.size or (n == k and len(line) == len(columns)))
                ][:1]
            )
            if not found:
                new.append(replace(run))
            elif len(found) == 1:
                column = columns[found[0]]
                column.left, column.right = min(column.left, run.left), max(column.right, run.right)
        columns = sorted(columns + new, key=lambda column: column.left)
    return columns


def _nearest(run: Run, columns: Sequence[Run]) -> int:
    return min(range(len(columns)), key=lambda n: _distance(run, columns[n]))


def _place(line: Line, columns: Sequence[Run]) -> Row:
    if len(line) == len(columns):
        return {n: [run] for n, run in enumerate(line)}
    row: Row = {}
    for run in line:
        over = _over(run, columns)
        row.setdefault(over[0] if over and not _is_amount(run) else _nearest(run, columns), []).append(run)
    return row


def _y(row: Row) -> float:
    return max(runs[-1].y for runs in row.values())


def _rows(lines: Sequence[Row], columns: Sequence[Run], page: Page) -> list[Row]:
    """Join the lines of cells that wrap."""
    steps = [_y(b) - _y(a) for a, b in pairwise(lines)]
    rules = [page.rules_between(_y(a), _y(b) - 3) for a, b in pairwise(lines)]
    rules = [
        [rule for rule in found if rule.right > columns[0].left and rule.left < columns[-1].right] for found in rules
    ]
    walled = page.wall_between(columns[0].right, columns[1].left, _y(lines[0]))
    whole = [0 in line and len(line) > 1 and not line[0][0].text.islower() for line in lines]
    grid = walled and sum(map(bool, rules)) >= max(1, (sum(whole) - 1) / 2)
    between_rows = [step for step, is_whole in zip(steps, whole[1:], strict=True) if is_whole]
    pitch = min((step for step in between_rows if step < 1.7 * columns[0].size), default=1.7 * columns[0].size)
    margin = max([line[0][-1].right for line in lines if 0 in line and line[0][-1].right < columns[1].left], default=0)
    margin = max(margin, (columns[0].left + columns[1].left) / 2)
    rows, parted = list(lines[:1]), []
    for line, step, found in zip(lines[1:], steps, rules, strict=True):
        row = rows[-1]
        clash = any(n in row and FIGURE.fullmatch(row[n][-1].text) and FIGURE.fullmatch(line[n][0].text) for n in line)
        if not found and not clash and (grid or _wraps(row, line, step, pitch, margin)):
            for n, runs in line.items():
                row.setdefault(n, []).extend(runs)
        else:
            rows.append(line)
            parted.append(
                {n for n, c in enumerate(columns) if not found or any(r.left < _centre(c) < r.right for r in found)}
            )
    if grid:
        _fill_merged(rows, parted, len(columns))
    return rows


def _wraps(row: Row, line: Row, step: float, pitch: float, margin: float) -> bool:
    """`pitch` is the least step from row to row, and `margin` is where the labels wrap."""
    size = next(iter(line.values()))[0].size
    if not 0.9 * size < step < 1.6 * size:
        return step < size  # half a line down, beside a cell that is centred in the row
    if 0 not in line or 0 not in row:
        return 0 not in line and (len(row) == 1 or not any(_is_amount(runs[0]) for runs in line.values()))
    label, following = row[0][-1], line[0][0]
    if ":" in label.text[-1] + following.text[-1] and not _runs_on(label.text, following.text):
        return False
    if len(row) > 1 and len(line) > 1:
        return (
            all(_runs_on(row[n][-1].text, line[n][0].text) for n in line if n in row) and not row[0][0].text.islower()
        )
    word = (following.right - following.left) * (len(following.text.split()[0]) + 1) / len(following.text)
    full = label.right + word > margin
    in_cell = all(runs[0].order > following.order for n, runs in row.items() if n)  # no values are stored between
    same = label.bold == following.bold and label.text.isupper() == following.text.isupper()
    return _runs_on(label.text, following.text) or (same and (step < 0.9 * pitch or (full and in_cell)))


def _fill_merged(rows: list[Row], parted: Sequence[set[int]], width: int) -> None:
    """In a grid, a cell with no rule under it belongs to the next row too."""
    for column in range(width):
        starts = [0, *(n for n, cuts in enumerate(parted, 1) if column in cuts), len(rows)]
        for start, end in pairwise(starts):
            if len(cells := [row[column] for row in rows[start:end] if column in row]) == 1:
                for row in rows[start:end]:
                    row[column] = cells[0]


def _header(lines: Sequence[Line], columns: Sequence[Run], stub: float, page: Page) -> list[dict[range, str]]:
    """Work upwards, since a name can span only those below it. Lines over the same columns are one row."""
    columns = [replace(column, text="") for column in columns]
    levels: list[dict[range, str]] = []
    below: list[tuple[Run, range]] = []
    for line in reversed(lines):
        # A scale that is stated once is the whole table's, wherever it stands.
        values = [run for run in line if run.left > stub and not (len(line) == 1 and _is_scale(run))]
        spans = [range(1)] * (len(line) - len(values)) + list(_spans(values, columns, below, page))
        for run, span in reversed(list(zip(line, spans, strict=True))):
            depth = max(
                (n for n, level in enumerate(levels) if any(set(span) & set(other) for other in level)), default=-1
            )
            if depth < 0 or span not in levels[depth]:
                depth += 1
            levels += [{}] * (depth == len(levels))
            levels[depth][span] = f"{run.text} {levels[depth].get(span, '')}".strip()
            if len(span) == 1:
                column = columns[span[0]]
                column.left, column.right = min(column.left, run.left), max(column.right, run.right)
                column.text = levels[depth][span]
        below += zip(values, spans[len(line) - len(values) :], strict=True)
    return levels[::-1]


def _spans(names: Line, columns: Sequence[Run], below: Sequence[tuple[Run, range]], page: Page) -> Iterator[range]:
    """Yield the columns under each name: by the rules around it, by a repeat in the names below, or by its centre."""
    values = range(1, len(columns))
    repeats = ([n for n in values if columns[n].text == column.text] for column in columns[1:] if column.text)
    starts = next((found for found in repeats if len(found) == len(names) > 1), [])
    starts += [min(2 * starts[-1] - starts[-2], len(columns))] if starts else []
    for k, name in enumerate(names):
        over = [n for n in _over(name, columns) if n] or [1 + _nearest(name, columns[1:])]
        after = [item for item in below if item[0].order > name.order]
        rest, span = min(after, key=lambda item: item[0].order, default=(name, range(0)))
        if len(names) == len(values):
            over = [k + 1]
        elif below and (ruled := _ruled_span(name, names, columns, page)):
            over = ruled
        elif span and _aligned(name, rest) and _step([name], [rest]) < 1.4 and (len(span) > 1 or len(over) == 1):
            over = list(span)  # the lines of one cell are stored together
        elif starts:
            over = [starts[k], starts[k + 1] - 1]
        elif below and len(names) == 1 < len(over) and abs(name.right - columns[-1].right) < 1:  # set flush right
            over = [next((n for n in values if _PERIOD_OR_UNIT.search(columns[n].text) or n in over), 1), over[-1]]
        elif any(columns[n].text for n in over):
            over = _centred_span(name, names, columns, over)
        yield range(over[0], over[-1] + 1)


def _centred_span(name: Run, names: Line, columns: Sequence[Run], over: list[int]) -> list[int]:
    """The widest run of columns that is centred under a name, of those to which no other name is nearer."""
    own = [
        n
        for n in range(max(1, over[0] - WIDEST_MERGE), min(len(columns), over[-1] + WIDEST_MERGE))
        if n in over or min(names, key=lambda other: abs(_centre(other) - _centre(columns[n]))) is name
    ]
    pairs = [[a, b] for a in own for b in own if a <= over[0] and b >= over[-1]]
    offsets = [abs(_centre(columns[a], columns[b]) - _centre(name)) for a, b in pairs]
    limit = min(offsets) + 1.5 * name.size
    return max((pair for pair, off in zip(pairs, offsets, strict=True) if off < limit), key=lambda p: p[1] - p[0])


def _ruled_span(name: Run, names: Line, columns: Sequence[Run], page: Page) -> list[int]:
    """The columns between the walls beside a name, or over the rule that is under it alone."""
    walls = [wall.left for wall in page.walls if wall.top < name.y - 2 < wall.bottom]
    rules = page.rules_between(name.y, name.y + name.size)
    extents = [*pairwise(walls), *merge((round(rule.left), round(rule.right + 0.5)) for rule in rules)]
    for left, right in extents:
        if [run for run in names if left < _centre(run) < right] == [name] and left > _centre(columns[0]):
            found = [n for n, column in enumerate(columns) if left < _centre(column) < right]
            if right - left > name.right - name.left + 2:
                return found
    return []
