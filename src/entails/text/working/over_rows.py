"""Totals, rankings, comparisons and counts over the rows of a table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from entails.text.quantities import Quantity
from entails.text.working.asking import Ask, terms
from entails.text.working.grid import Column, Grid, Mention, grid_of
from entails.text.working.operations import (
    Operand,
    Working,
    added,
    amount,
    difference,
    order,
    share,
    span,
    total,
    worked,
)

MOST_NAMED = 3  # rows that share a rank and are named
_PLACES = {"second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3, "fifth": 4, "5th": 4}
_OPPOSITES = {"highest": "lowest", "lowest": "highest", "earliest": "latest", "latest": "earliest"}
_TIMES = {"none": 0, "never": 0, "no": 0, "one": 1, "only": 1, "once": 1, "twice": 2}
_SHARES: dict[str, Callable[[int, int], bool]] = {
    **dict.fromkeys(("all", "every", "always"), lambda n, whole: n == whole),
    **dict.fromkeys(("most", "majority"), lambda n, whole: 2 * n > whole),
    "half": lambda n, whole: 2 * n == whole,
}
_COUNTED = re.compile(r" (?:(?:out )?of\b|(?:[\w'-]+ ){0,3}(?:\w\w+s|people|men|women|children)\b)")
_ONE = re.compile(r"\bone(?= [a-z])", re.IGNORECASE)
_MARGIN = re.compile(r"\bone (?:\w+ )?(?:more|less|fewer|higher|lower|before|after)\b|\bby one\b", re.IGNORECASE)
_AMONG = re.compile(r"\b(?:among|amongst|out of)\b|^(?:of|in|for)\b", re.IGNORECASE)
_AND = re.compile(r" ?,? (?:and |or )?(?:the )?")
_OF = re.compile(r" (?:out )?of\b")
_OF_ALL = re.compile(r"(?:\b(?:the|these|their|its|all|top|first|last|out of)|['’]s) $", re.IGNORECASE)
_ANSWER = re.compile(r"\b(?:is|was|are|were|by|came|went)\b")


def over_rows(ask: Ask, table: Sequence[str]) -> list[Working]:
    cues = ask.cues("total", "average", "quantifier", "comparison", "order", "ratio", "share", *_OPPOSITES)
    if len(table) < 2 or not (cues or _counts(ask) or _ONE.search(ask.text) or ask.is_of_many):
        return []
    query = _Query(ask, grid_of(tuple(table)))
    if len(query.grid.rows) < 2 or query.grid.is_record:
        return []
    if found := [*query.comparisons()] or [*query.shares()]:
        return found
    totals, counts = [*query.totals()], [*query.counts()]
    if totals and (totals[0].holds or not (counts and counts[0].holds)):  # "a total of 5 games" may be either
        return totals
    return [*query.rankings()] or counts


def _counts(ask: Ask) -> list[Quantity]:
    """Return the whole numbers that a plural follows."""
    whole = [q for q in ask.amounts if q.unit in ("", "year", "week", "day") and q.figures[0] % 1 == 0]
    return [q for q in whole if q.unit or _COUNTED.match(ask.text, q.end)]


def _names_column(opening: str, grid: Grid) -> bool:
    """In "Plan 2 works", 2 is no count if a column has that name."""
    last = opening.lower().split()[-2:]
    return len(last) == 2 and any(" ".join(last) in column.name.lower() for column in grid.columns)


class _Query:
    """One claim, over one table."""

    def __init__(self, ask: Ask, grid: Grid) -> None:
        self.ask, self.grid = ask, grid
        mentions = grid.mentions(ask)
        # In "10 games", with a column that only numbers the games, 10 is a count. In "10 goals" it picks rows.
        counts = {q.start: q for q in _counts(ask) if q.figures[0] <= 3 * len(grid.rows)}
        counts = {start: q for start, q in counts.items() if not _names_column(ask.text[: q.end], grid)}
        wholes = {start for start in counts if _OF_ALL.search(ask.text, max(0, start - 10), start)}
        picking = [m for m in mentions if not (m.is_figure and m.start in (counts if m.column.is_serial else wholes))]
        by_chance = [m for m in picking if m.start in counts and m.end == counts[m.start].end and not m.is_figure]
        picking = [m for m in picking if m not in by_chance or (m.is_whole and m.column.terms & ask.terms)]
        self.names = [mention for mention in picking if not mention.is_figure]
        free = [q for q in counts.values() if not any(m.start <= q.start < m.end for m in picking)]
        self.numbers = [q for q in free if q.start not in wholes]
        self.has_whole = len(free) > 1
        self.mentions = [m for m in picking if m.rows or not m.text[0].isdigit()]

    def totals(self) -> Iterator[Working]:
        cues = self._cues("average", "total")
        if not (self.ask.amounts and (cues or self.ask.is_of_many)):
            return
        if column := self._column(cues[0].start() if cues else self.ask.amounts[-1].start, _can_be_added):
            scope = [mention for mention in self.mentions if mention.column is not column and mention.rows]
            if len(operands := _operands(column, self._rows(scope))) > 1:
                subject = column.name + f" for {_conditions(scope)}" * (len(operands) < len(column.values))
                working = total(operands, subject, is_average=bool(self._cues("average")))
                figures = [q for q in self.ask.amounts if not any(m.start <= q.start < m.end for m in scope)]
                figure = next(filter(working.gives, figures), figures[-1] if figures else None)
                if figure and (cues or (figure.kind == "value" and working.gives(figure))):
                    yield working.against(figure)

    def rankings(self) -> Iterator[Working]:
        if any(not (q.unit or _OF.match(self.ask.text, q.end)) for q in self.numbers):
            return  # "scored the most in five games" is a count
        for name in _OPPOSITES:
            for cue in self._cues(name)[:1]:
                if name in ("earliest", "latest"):
                    column = self._dates(cue.start()) if self.names else None
                else:
                    column = self._column(cue.start(), lambda c: (c.is_rank and c.has_amounts) or _can_be_added(c))
                if column:
                    yield from self._ranking(column, name, cue)
                elif cue.group().lower() in ("most", "than any"):
                    yield from self._most_frequent(cue)

    def _ranking(self, column: Column, name: str, cue: re.Match[str]) -> Iterator[Working]:
        others = [m for m in self.mentions if m.rows and (m.column is not column or m.text[-1].isalpha())]
        answers = [m for m in others if m.start < cue.start() or _ANSWER.search(self.ask.text, cue.end(), m.start)]
        answers = answers or [mention for mention in others if len(mention.rows) == 1 and not mention.is_figure]
        if len(self._cues("highest", "lowest")) > 1:  # "Ely has the most and Rye the least"
            answers = [mention for mention in answers if mention.start < cue.start()][-1:]
        elif any(len(mention.rows) == 1 and mention.is_figure and mention not in answers for mention in others):
            return  # the highest of one row
        subject = min(answers, key=lambda mention: (len(mention.rows), mention.start), default=None)
        is_among = _AMONG.search(self.ask.text)
        scope = [m for m in others if m.start > cue.start() or m.is_figure or is_among]
        scope = [
            m for m in scope if m is not subject and len(m.rows) > 1 and not (subject and m.column is subject.column)
        ]
        operands = _operands(column, self._rows(scope))
        if len(operands) < 2:
            return
        ordinal = "".join(self.ask.text[: cue.start()].lower().replace("-", " ").split()[-1:])
        is_descending = (name in ("highest", "latest")) != column.is_rank
        ranks = sorted({operand.value(operands[0]) for operand in operands}, reverse=is_descending)
        place = _PLACES.get(ordinal, 0) if _PLACES.get(ordinal, 0) < len(ranks) else 0
        winners = [operand for operand in operands if operand.value(operands[0]) == ranks[place]]
        rows = [row for winner in winners for row in winner.rows]
        labels = subject.column if subject else self._labels(column)
        named = list(dict.fromkeys(_label(labels, row) for row in rows))
        who = " and ".join(named) if len(named) <= MOST_NAMED else f"{len(rows):,} rows"
        rank = f"the {f'{ordinal} ' * bool(place)}{name} {column.name}".rstrip()
        statement = f"{who} {'has' if len(named) == 1 else 'share'} {rank}, {winners[0].quantity.text}"
        statement += f", among rows with {_conditions(scope)}" * (len(operands) < len(column.values))
        if subject and subject.rows.isdisjoint(rows):
            statement += f"; {_name(subject)} does not"
        shown = f"{rank} of {len(operands):,} is {winners[0].quantity.text}"
        # Every row that the claim speaks of, by name or by its value, must be the winner.
        spoken = [m for m in self.mentions if m.column is column and m.text[-1].isdigit()][:1]
        spoken += [subject] if subject else []
        holds = all(not m.rows.isdisjoint(rows) for m in spoken) if spoken else None
        working = worked(f"{statement}.", shown, winners, winners[0].quantity)
        figures = [q for q in self.ask.amounts if not any(m.start <= q.start < m.end for m in self.mentions)]
        values = [q for q in figures if 0.2 * abs(ranks[place]) <= abs(q.figures[0]) <= 5 * abs(ranks[place])]
        yield working.against(values[0]) if values and holds is not False else replace(working, holds=holds)

    def _most_frequent(self, cue: re.Match[str]) -> Iterator[Working]:
        for mention in [m for m in self.names if m.is_whole or m.start < cue.start()][:1]:
            column = mention.column
            most = max(map(len, column.rows_of.values()))
            cells = [cell for cell, rows in column.rows_of.items() if len(rows) == most]
            if most > 1 and len(cells) <= MOST_NAMED and (mention.is_whole or len(mention.rows) == 1):
                rows = tuple(sorted(row for cell in cells for row in column.rows_of[cell]))
                rival = f", not {mention.text}" * mention.rows.isdisjoint(rows)
                statement = f"The most frequent {column.name} is {' and '.join(cells)}{rival}."
                yield Working(statement, f"{most:,} of {len(self.grid.rows):,} rows", rows=rows, holds=not rival)

    def comparisons(self) -> Iterator[Working]:
        cues = self._cues("comparison", "ratio", "order")
        pairs = [(a, b) for a, b in combinations(self.mentions, 2) if a.rows and b.rows and a.rows.isdisjoint(b.rows)]
        if not (cues and pairs):
            return
        place = cues[0].start()
        a, b = min(pairs, key=lambda p: (p[0].column is not p[1].column, not p[0].start < place < p[1].start))
        column = self._dates(place) if self._cues("order") else None
        column = column or self._column(place, lambda c: c.has_amounts and not (c is a.column is b.column))
        # In "more than Ely and Rye", each of the two is compared.
        rivals = [b]
        for mention in self.names:
            if mention.column is b.column and _AND.fullmatch(self.ask.text, rivals[-1].end, mention.start):
                rivals.append(mention)
        sides = [self._side(column, mention, place) for mention in (a, *rivals)] if column else []
        operands = [side for side in sides if side]
        figure = self._margin([a, b, *self.names], operands)
        unit = "times" if self._cues("ratio") else figure.unit if figure else None
        unit = "" if unit == "percent" and column and column.unit == "percent" else unit
        if column and operands and len(operands) == len(sides):
            first, *others = operands
            if len(others) > 1 and column.has_amounts and self._cues("total"):
                others = [_sum(others, f"{' and '.join(other.label for other in others)} combined")]
            for other in others:
                if not column.has_dates:
                    working = difference(first, other, unit, of=column.name, is_rank=column.is_rank)
                    yield working.against(figure, self.ask.sign)
                elif ordered := order(first, other, column.name):
                    yield ordered.against(None, self.ask.sign)
                    yield from [span(first, other, figure).against(figure)] if figure else []
        elif (
            a.column is b.column
            and (not column or column.is_serial)
            and self._cues("number", "ratio")
            and len(a.rows | b.rows) > 2
        ):
            x, y = (Operand(amount(len(m.rows)), _name(m), rows=tuple(m.rows)) for m in (a, b))
            yield difference(x, y, unit, of=f"count in {a.column.name}").against(figure, self.ask.sign)

    def _margin(self, taken: Sequence[Mention], operands: Sequence[Operand]) -> Quantity | None:
        """Return the figure by which the claim says that two things differ."""
        values = {operand.quantity.figures for operand in operands}
        for figure in self.ask.amounts:
            if figure.figures not in values and not any(m.start <= figure.start < m.end for m in taken):
                return figure
        return amount(1) if _MARGIN.search(self.ask.text) else None

    def _side(self, column: Column, mention: Mention, place: int) -> Operand | None:
        """Return the value for a mention, if that and what else is said on its side of `place` pick one row."""
        rows = mention.rows
        for other in self.mentions:
            if (other.start < place) == (mention.start < place):
                rows = rows & other.rows or rows
        return next(iter(_operands(column, rows, mention.column)), None) if len(rows) == 1 else None

    def shares(self) -> Iterator[Working]:
        for cue in self._cues("share")[:1] if self.names else ():
            if column := self._column(cue.start(), lambda c: _can_be_added(c) and c.unit != "percent"):
                first, last = self.names[0], self.names[-1]
                is_pair = first.column is last.column and first.start < cue.start() < last.start
                scopes = ([first], [last]) if is_pair else (self.names, [])
                labels = [f"{column.name} for {_conditions(s)}" if s else f"total {column.name}" for s in scopes]
                part, whole = (_operands(column, self._rows(scope)) for scope in scopes)
                if part and whole and (base := _sum(whole, labels[1])).quantity.low > 0:
                    figure = next((q for q in self.ask.amounts if q.unit == "percent"), None)
                    yield share(_sum(part, labels[0]), base).against(figure)

    def counts(self) -> Iterator[Working]:
        numbers = self.numbers or [q for q in self.ask.amounts if q.unit == "percent" and self._cues("share")]
        number = numbers[0] if numbers else None
        cue = next(iter(self._cues("quantifier") or _ONE.finditer(self.ask.text)), None)
        if not (number or cue) or any(cue.group().lower() == "than" for cue in self._cues("comparison")):
            return
        scope = self._counted_by(number)
        word = "" if number or not cue else cue.group().lower().split()[-1].replace("of", "half")
        several = max(_by_column(scope).values(), key=len, default=[])
        if len(several) > 1:  # "two in Kent and three in Essex"
            for one in several if number else ():
                own = min(numbers, key=lambda q: abs(q.start - one.start) * (1 + (q.start > one.start)))
                count = self._count([m for m in scope if m not in several or m is one], [], own, word)
                yield count if len(numbers) == len(several) else replace(count, holds=None)
        elif scope and (number or any(mention.is_whole or len(mention.rows) > 1 for mention in scope)):
            # In "all shops in Kent are leased", the last condition is what is said of the others.
            is_split = word in _SHARES and len(scope) > 1 and len(self._rows(scope[:-1])) > 1
            count = self._count(scope[-1:] if is_split else scope, scope[:-1] if is_split else [], number, word)
            yield from self._either(count, scope, number)
        elif number and not _OF.match(self.ask.text, number.end):
            # Further words may be a condition that no cell spells out, and then the count of all rows is no answer.
            is_plain = len(terms(self.ask.text[number.end :])) <= 2
            yield from (w for w in self._either(self._count([], [], number, word), [], number) if w.holds or is_plain)

    def _counted_by(self, number: Quantity | None) -> list[Mention]:
        """Return the conditions of a count. In "Ely is the only shop in Kent", Ely is not one."""
        scope = [m for m in self.mentions if len(m.rows) < len(self.grid.rows)] or self.mentions
        examples = [m for m in scope if len(m.rows) == 1 and len(m.column.rows_of) == len(m.column.cells)]
        scope = [m for m in scope if m not in examples] or [m for m in scope if number and m.start > number.start]
        for doubtful in sorted((m for m in scope if not m.is_whole), key=lambda m: len(m.text)):
            if len(scope) > 1 and not self._rows(scope):
                scope.remove(doubtful)
        return scope

    def _count(
        self, conditions: Sequence[Mention], among: Sequence[Mention], number: Quantity | None, word: str
    ) -> Working:
        rows, whole = self._rows([*among, *conditions]), len(self._rows(among))
        n, group = len(rows), "rows" + f" with {_conditions(among)}" * bool(among)
        is_percent = number and number.unit == "percent"
        result = amount(100 * n / whole, "percent", "%") if is_percent else amount(n)
        if not conditions:
            statement = f"There are {n:,} rows in total."
        elif n in (0, whole):
            statement = f"{f'All {n:,}' if n else 'No'} {group} have {_conditions(conditions)}."
        else:
            count = f"{'Only' if n == 1 else 'Exactly'} {n:,}"
            is_share = word in _SHARES or is_percent or self.has_whole
            count += f" of the {whole:,} {group}" if is_share else f" row{'s' * (n > 1)}"
            if is_percent:
                count += f" ({result.text})"
            elif word in ("most", "majority", "half"):
                count += f", which is {'most' if 2 * n > whole else 'half' if 2 * n == whole else 'less than half'},"
            statement = f"{count} {'has' if n == 1 else 'have'} {_conditions(conditions)}."
        working = Working(statement, f"{n:,} of {whole:,} rows", rows=tuple(sorted(rows)), result=result)
        if number:
            return working.against(number)
        return replace(working, holds=_SHARES[word](n, whole) if word in _SHARES else n == _TIMES[word])

    def _either(self, count: Working, conditions: Sequence[Mention], number: Quantity | None) -> Iterator[Working]:
        """Yield a count of rows, or of different cells where a column is itself what the claim counts."""
        noun = set(self.ask.after(number, 2)) if number and not count.holds else set()
        named = [c for c in self.grid.columns if c.terms & noun and all(m.column is not c for m in conditions)]
        cells = {cell for column in named[:1] for row in count.rows if (cell := column.cells.get(row))}
        if 0 < len(cells) < len(count.rows):
            among = f" with {_conditions(conditions)}" * bool(conditions)
            statement = f"The number of different {named[0].name}{among} is {len(cells):,}."
            shown = f"{len(cells):,} different in {len(count.rows):,} rows"
            count = Working(statement, shown, rows=count.rows, result=amount(len(cells))).against(number)
        yield count

    def _cues(self, *names: str) -> list[re.Match[str]]:
        """Return the cues that are not part of a cell, or of a column's name such as "Total" or "First elected"."""

        def is_name(cue: re.Match[str]) -> bool:
            words = set(terms(cue.group()))
            is_column = any(words and words <= column.terms <= self.ask.terms for column in self.grid.columns)
            return is_column or any(m.start <= cue.start() < m.end for m in self.names)

        return [cue for cue in self.ask.cues(*names) if not is_name(cue)]

    def _column(self, place: int, fits: Callable[[Column], bool]) -> Column | None:
        """Return the fitting column that the claim names, or else the one that holds its figure."""
        held = [m.column for m in self.names if m.text[-1].isdigit() and not m.column.has_dates]
        return next(filter(fits, [*self.grid.named(self.ask, place, self.names), *held]), None)

    def _dates(self, place: int) -> Column | None:
        return next((c for c in [*self.grid.named(self.ask, place), *self.grid.columns] if c.has_dates), None)

    def _labels(self, ranked: Column) -> Column:
        """Return the column that best tells the rows apart."""
        others = [column for column in self.grid.columns if column is not ranked] or [ranked]
        return next((c for c in others if 2 * len(c.rows_of) > len(self.grid.rows) and not c.has_amounts), others[0])

    def _rows(self, conditions: Sequence[Mention]) -> set[int]:
        """Return the rows that meet, for each column, one of its conditions."""
        rows = set(self.grid.rows)
        for mentions in _by_column(conditions).values():
            rows &= {row for mention in mentions for row in mention.rows}
        return rows


def _can_be_added(column: Column) -> bool:
    return column.has_amounts and not (column.has_dates or column.is_serial or column.is_rank)


def _operands(column: Column, rows: Iterable[int], labels: Column | None = None) -> list[Operand]:
    present = sorted(row for row in rows if row in column.values)
    return [Operand(column.values[row], _label(labels, row) if labels else "", rows=(row,)) for row in present]


def _sum(operands: Sequence[Operand], label: str) -> Operand:
    return Operand(added(operands), label, rows=tuple(row for operand in operands for row in operand.rows))


def _by_column(mentions: Sequence[Mention]) -> dict[Column, list[Mention]]:
    columns = defaultdict(list)
    for mention in mentions:
        columns[mention.column].append(mention)
    return columns


def _conditions(mentions: Sequence[Mention]) -> str:
    return " and ".join(
        f"{column.name} {' or '.join(dict.fromkeys(mention.text for mention in named))}".strip()
        for column, named in _by_column(mentions).items()
    )


def _name(mention: Mention) -> str:
    return f"{mention.column.name} {mention.text}".strip() if mention.text[0].isdigit() else mention.text


def _label(column: Column, row: int) -> str:
    cell = column.cells.get(row, f"row {row + 1}")
    return f"{column.name} {cell}".strip() if column.has_amounts and cell[:1].isdigit() else cell
