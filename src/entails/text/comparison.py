"""Compare a claim's amounts, dates and times with a source's, by arithmetic.

A language model is unreliable with numbers but good at telling whether two sentences are about the same thing. So
code compares the values, and rewrites the source in the claim's words where they agree; the model judges the rest.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from entails.text.moments import HALF_DAY, without_year
from entails.text.quantities import HAIR, MOMENTS, Quantity, find_quantities
from entails.text.units import conversion, in_base_unit, sizes
from entails.text.words import stems

Relation = Literal["agrees", "conflicts", "open"]
Pair = tuple[Quantity, Quantity]
NEAR = 30  # characters on each side that say what a number is of
RIVALS = 4  # tried on each side of a value, and for each word beside it, which keeps the work linear

_BREAK = re.compile(r"[.;,] | and |\n")
_LOSS, _FALL = r"los[st]\w*|deficits?|shortfalls?|outflows?", r"f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|shr[aiu]nk|down"
_LESS_BEFORE = re.compile(rf"\b(?:(?P<loss>{_LOSS})|{_FALL})(?: (?!to |from |at )\w+){{0,3}} \Z", re.IGNORECASE)
_LESS_AFTER = re.compile(rf" (?:(?:net |operating )?(?P<loss>{_LOSS})|{_FALL}|lower|less)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the quantities of a claim fare in one source text. Each pair is (the claim's, the source's)."""

    source: str
    agreeing: tuple[Pair, ...]
    conflicting: tuple[Pair, ...]
    wordings: tuple[tuple[Quantity, str], ...] = ()
    """What `harmonised` writes for some of the source's quantities."""

    @property
    def harmonised(self) -> str:
        """The source, with each equal value as the claim writes it. What is only rounded or bounded is kept too."""
        return _rewrite(self.source, self.wordings)

    @property
    def corrected(self) -> str:
        """The source as it would be if it agreed throughout. If that entails the claim, the conflict is real."""
        return _rewrite(self.source, [*self.wordings, *((s, c.text) for c, s in self.conflicting)])

    @property
    def other_period(self) -> bool:
        """Whether both a date and an amount differ, as with another year's revenue."""
        return len({claimed.unit in ("date", "yearless") for claimed, _ in self.conflicting}) == 2


def relate(claimed: Quantity, stated: Quantity) -> Relation | None:
    """Return whether `stated` makes `claimed` true, false or neither; None if they measure different things."""
    if claimed.unit != stated.unit and {claimed.unit, stated.unit} <= MOMENTS:
        return _relate_moments(claimed, stated)
    if (change := conversion(stated.unit, claimed.unit)) is None:
        return None
    low, high, *figures = (value * change[0] + change[1] for value in (stated.low, stated.high, *stated.figures))
    if stated.kind == "about":  # "about 400" is surely "about 400", and surely "over 300"
        low, high = (figures[0], figures[-1]) if claimed.kind == "about" else (low, high)
    slack = claimed.slack + HAIR / 10 * abs(claimed.figures[0])
    has_same_figure = math.isclose(figures[0], claimed.figures[0], rel_tol=HAIR)
    if has_same_figure and claimed.unit != "date" and claimed.kind == "value" and stated.kind in ("bound", "about"):
        return "open"  # people say "ten times" for "more than ten times"
    if has_same_figure and claimed.kind == stated.kind == "about":
        return "agrees" if (claimed.low, claimed.high) == (stated.low, stated.high) else "open"
    coarser = stated.slack * change[0] if claimed.kind == "value" and stated.slack * change[0] > claimed.slack else 0
    if max(claimed.low - high, low - claimed.high) > slack + coarser:
        return "conflicts"
    if math.isinf(high - low):  # "over 65 ride free" says nothing of "over 60", though the one interval holds the other
        ends = zip((low, high), (claimed.low, claimed.high), strict=True)
        return "agrees" if all(math.isclose(a, b, rel_tol=HAIR / 10) for a, b in ends) else "open"
    if claimed.kind == "limit":  # 5 GB is within "up to 100 GB", but is no reason to believe it
        return "open"
    return "agrees" if claimed.low - slack <= low and high <= claimed.high + slack else "open"


def _relate_moments(claimed: Quantity, stated: Quantity) -> Relation | None:
    """Relate a day to one without its year, or a time to one without its am or pm."""
    if {claimed.unit, stated.unit} == {"time", "clock"}:
        is_same = (claimed.low - stated.low) % HALF_DAY == 0
    elif {claimed.unit, stated.unit} == {"date", "yearless"} and (claimed.low, stated.low) == (
        claimed.high,
        stated.high,
    ):
        is_same = without_year(claimed.low) == without_year(stated.low)
    else:
        return None
    return "conflicts" if not is_same else "agrees" if stated.unit in ("date", "time") else "open"


class Stock:
    """A source's quantities, sorted so that those near a value are found at once."""

    def __init__(self, quantities: Iterable[Quantity]) -> None:
        shelves: dict[str, dict[tuple[float, float, float], Quantity]] = defaultdict(dict)
        for quantity in quantities:
            for dimension, place in _places(quantity):
                shelves[dimension].setdefault((place, quantity.low, quantity.high), quantity)
        self._shelves = {name: (keys := sorted(shelf), [shelf[k] for k in keys]) for name, shelf in shelves.items()}

    def near(self, quantity: Quantity) -> Iterator[Quantity]:
        """Yield the few comparable quantities that are nearest in value, or to the opposite value."""
        for dimension, place in _places(quantity):
            keys, shelf = self._shelves.get(dimension, ([], []))
            middle, opposite = bisect_left(keys, (place,)), bisect_left(keys, (-place,))
            yield from shelf[max(0, middle - RIVALS) : middle + RIVALS]
            if keys and min(place, keys[0][0]) < 0:
                yield from shelf[max(0, opposite - 1) : opposite + 1]


def _places(quantity: Quantity) -> Iterator[tuple[str, float]]:
    """Yield each dimension in which a quantity can be compared, and its value there."""
    value = quantity.figures[0]
    if quantity.unit in ("time", "clock"):
        yield "clock", value % HALF_DAY
        return
    if quantity.unit == "date" and quantity.low == quantity.high:
        yield "yearless", without_year(value)
    for dimension in sizes(quantity.unit):
        yield dimension, in_base_unit(value, quantity.unit, dimension)


class _Context(NamedTuple):
    words: frozenset[str]
    following: str


def _context(text: str, quantity: Quantity) -> _Context:
    before = _BREAK.split(text[max(0, quantity.start - NEAR) : quantity.start])[-1]
    after = stems(_BREAK.split(text[quantity.end : quantity.end + NEAR])[0])
    return _Context(frozenset((*stems(before), *after)), after[0] if after else "")


def _likeness(a: _Context, b: _Context) -> int:
    """Count the words that two quantities share around them. The word after each counts most."""
    return len(a.words & b.words) + 2 * (a.following == b.following != "")


def compare(claim: str, source: str) -> Comparison:
    """Pair each quantity of `claim` with the one in `source` that it most likely restates.

    >>> compare("It weighs 2.5 kg.", "The parcel weighs 2,500 grams.").harmonised
    'The parcel weighs 2.5 kg.'
    >>> compare("It has over 300 seats.", "It has 307 seats.").harmonised
    'It has 307 (over 300) seats.'
    """
    claimed = find_quantities(claim)
    stated = find_quantities(source) if claimed else ()
    agreeing, unsettled = _pair_equals(claimed, stated)
    conflicting: list[Pair] = []
    taken = {s for _, s in agreeing}
    for relation, c, s in _likeliest(claim, unsettled, source, stated, taken):
        if relation == "agrees":
            agreeing.append((c, s))
        elif relation == "conflicts" and s not in taken:
            conflicting.append((c, s))
        taken.add(s)
    # In "2 or 3 million", the words of the second are those of the first too.
    lending = {b for a, b in pairwise(stated) if b.start - a.end <= len(", and ") and a.unit in ("", b.unit)}
    wordings = {
        s: _wording(claim, c, s, s in lending) for c, s in reversed(agreeing) if c.text.lower() != s.text.lower()
    }
    changed = tuple((s, wording) for s, wording in wordings.items() if wording != s.text)
    return Comparison(source, tuple(agreeing), tuple(conflicting), changed)


def _identity(quantity: Quantity) -> tuple[str, ...]:
    dimension = next(iter(sizes(quantity.unit)))
    ends = (in_base_unit(end, quantity.unit, dimension) for end in (quantity.low, quantity.high))
    return dimension, *(f"{end:.12g}" for end in ends)


def _pair_equals(claimed: Sequence[Quantity], stated: Sequence[Quantity]) -> tuple[list[Pair], list[Quantity]]:
    """Pair each of the source's quantities with an equal one of the claim. Also return the claim's that are left."""
    waiting: dict[tuple[str, ...], list[Quantity]] = defaultdict(list)
    for quantity in reversed(claimed):
        waiting[_identity(quantity)].append(quantity)
    pairs = []
    for quantity in stated:
        if equals := waiting.get(_identity(quantity)):
            pairs.append((equals.pop() if len(equals) > 1 else equals[0], quantity))
    paired = {c for c, _ in pairs}
    return pairs, [quantity for quantity in claimed if quantity not in paired]


def _likeliest(
    claim: str, claimed: Sequence[Quantity], source: str, stated: Sequence[Quantity], taken: set[Quantity]
) -> Iterator[tuple[Relation, Quantity, Quantity]]:
    """Yield the best partner of each of the claim's quantities, the surest first. `taken` may grow meanwhile."""
    dimensions = {dimension for quantity in claimed for dimension, _ in _places(quantity)}
    contexts = {s: _context(source, s) for s in stated if any(name in dimensions for name, _ in _places(s))}
    stock, beside = Stock(contexts), defaultdict(list)
    for s, context in contexts.items():
        for word in context.words:
            beside[word].append(s)
    ranked = []
    for c in claimed:
        context = _context(claim, c)
        rivals = {*stock.near(c), *(s for word in context.words for s in beside[word][:RIVALS])}
        for s in rivals:
            if relation := "agrees" if _is_opposite(claim, c, source, s) else relate(c, s):
                # A bound such as "over 60" agrees with many numbers, so that says little of which one is meant.
                is_close = relation == "agrees" and c.kind in ("value", "about") and _identity(c) != _identity(s)
                likeness = _likeness(context, contexts[s])
                if relation == "agrees" and not (is_close or likeness or c.unit or len(stated) == 1):
                    relation = "open"
                ranked.append(((not is_close, -likeness, relation != "agrees", s.start, c.start), relation, c, s))
    settled = set()
    for _, relation, c, s in sorted(ranked, key=lambda entry: entry[0]):
        if c not in settled and (relation == "agrees" or s not in taken):
            settled.add(c)
            yield relation, c, s


def lessening(text: str, quantity: Quantity) -> re.Match[str] | None:
    """Return the words that make a positive figure a loss or a fall."""
    if quantity.figures[0] <= 0 or quantity.unit in MOMENTS:
        return None
    before = _LESS_BEFORE.search(text, max(0, quantity.start - 2 * NEAR), quantity.start)
    return before or _LESS_AFTER.match(text, quantity.end)


def negated(quantity: Quantity) -> Quantity:
    figures = tuple(-figure for figure in reversed(quantity.figures))
    return replace(quantity, low=-quantity.high, high=-quantity.low, figures=figures)


def _is_opposite(claim: str, claimed: Quantity, source: str, stated: Quantity) -> bool:
    """Whether one has a minus sign where the other speaks of a loss or a fall of that size."""
    if claimed.figures[0] * stated.figures[0] >= 0 or relate(claimed, negated(stated)) != "agrees":
        return False
    return bool(lessening(claim, claimed) or lessening(source, stated))


def _wording(claim: str, claimed: Quantity, stated: Quantity, is_lending: bool) -> str:
    """Return how to write `stated` so that it is seen to agree with `claimed`, and says no less than it did."""
    if stated.figures[0] < 0 < claimed.figures[0] and (words := lessening(claim, claimed)):
        return f"{stated.text} ({'a loss of' if words['loss'] else 'down'} {claimed.text})"
    if not _stands_alone(claimed):
        return stated.text
    if _identity(claimed) == _identity(stated):
        is_safe = (
            not is_lending or stated.unit in MOMENTS or (claimed.unit, claimed.scale) == (stated.unit, stated.scale)
        )
        return claimed.text if is_safe else f"{stated.text} ({claimed.text})"
    is_known = claimed.unit in MOMENTS and claimed.text.lower() in stated.text.lower()
    return stated.text if is_known or claimed.kind == "range" else f"{stated.text} ({claimed.text})"


def _stands_alone(quantity: Quantity) -> bool:
    """Whether a quantity's own text says all of it, unlike the "2" of "from 2 to 3 million"."""
    alone = find_quantities.__wrapped__(f"is {quantity.text}")
    return quantity.unit == "date" or [_identity(q) for q in alone] == [_identity(quantity)]


def _rewrite(source: str, wordings: Iterable[tuple[Quantity, str]]) -> str:
    pieces, done = [], 0
    for stated, wording in sorted(wordings, key=lambda pair: pair[0].start):
        pieces += [source[done : stated.start], wording]
        done = stated.end
    return "".join([*pieces, source[done:]])
