"""Compare a claim's amounts and dates with a source's, by arithmetic.

A language model is unreliable with numbers but good at telling whether two sentences are about the same thing. So
code compares the values, and rewrites the source in the claim's words where they agree; the model judges the rest.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from entails.text.quantities import Quantity, find_quantities
from entails.text.units import conversion
from entails.text.words import stems

Relation = Literal["agrees", "conflicts", "open"]
NEAR = 30  # characters on each side that say what a number is of


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the quantities of a claim fare in one source text. Each pair is (the claim's, the source's)."""

    source: str
    agreeing: tuple[tuple[Quantity, Quantity], ...]
    conflicting: tuple[tuple[Quantity, Quantity], ...]

    @property
    def harmonised(self) -> str:
        """The source, with each value that agrees written as the claim writes it."""
        return _rewrite(self.source, self.agreeing)

    @property
    def corrected(self) -> str:
        """The source as it would be if it agreed throughout. If that entails the claim, the conflict is real."""
        return _rewrite(self.source, self.agreeing + self.conflicting)

    @property
    def other_period(self) -> bool:
        """Whether both a date and an amount differ, as with another year's revenue."""
        return len({claimed.unit == "date" for claimed, _ in self.conflicting}) == 2


def relate(claimed: Quantity, stated: Quantity) -> Relation | None:
    """Return whether `stated` makes `claimed` true, false or neither; None if they measure different things."""
    if (change := conversion(stated.unit, claimed.unit)) is None:
        return None
    factor, offset = change
    low, high = stated.low * factor + offset, stated.high * factor + offset
    slack = claimed.slack + 1e-9 * min(abs(claimed.low), abs(claimed.high))
    gap = max(claimed.low - high, low - claimed.high)
    if (
        math.isinf(high - low)
        and claimed.low == claimed.high
        and gap <= 1e-5 * abs(claimed.low)
        and claimed.unit != "date"
    ):
        return "open"  # people say "ten times" for "more than ten times"
    if gap > slack + stated.slack * factor * (stated.slack > claimed.slack and claimed.low == claimed.high):
        return "conflicts"
    if math.isinf(high - low):  # "over 65 ride free" says nothing of "over 60", though the one interval holds the other
        return "agrees" if math.isclose(low, claimed.low) and math.isclose(high, claimed.high) else "open"
    return "agrees" if claimed.low - slack <= low and high <= claimed.high + slack else "open"


def compare(claim: str, source: str) -> Comparison:
    """Pair each quantity of `claim` with the one in `source` that it most likely restates.

    >>> compare("It weighs 2.5 kg.", "The parcel weighs 2,500 grams.").harmonised
    'The parcel weighs 2.5 kg.'
    """
    claimed = find_quantities(claim)
    stated = _stated(source, claimed) if claimed else []
    pairs = [(r, c, s, _likeness(claim, c, source, s)) for c in claimed for s in stated if (r := relate(c, s))]
    pairs.sort(key=lambda p: (p[0] != "agrees", not _is_same(p[1], p[2]), -p[3]))
    best_rival = {c: likeness for relation, c, _, likeness in reversed(pairs) if relation != "agrees"}
    chosen: dict[Relation, list[tuple[Quantity, Quantity]]] = {"agrees": [], "conflicts": [], "open": []}
    used: set[tuple[bool, Quantity]] = set()
    for relation, c, s, likeness in pairs:
        # A bound such as "over 60" agrees with many numbers, so it takes only the likeliest one.
        loose = relation == "agrees" and not _is_same(c, s) and c.unit != "date"
        if not (loose and best_rival.get(c, 0) > likeness) and used.isdisjoint({(True, c), (False, s)}):
            chosen[relation].append((c, s))
            used |= {(True, c), (False, s)}
    return Comparison(source, tuple(chosen["agrees"]), tuple(chosen["conflicts"]))


def _stated(source: str, claimed: Sequence[Quantity]) -> list[Quantity]:
    """Find the source's quantities. One that the claim has too is found however it is spaced, as in "3, 800"."""
    found = list(find_quantities(source))
    repeated = [
        replace(quantity, start=match.start(), end=match.end(), text=match.group())
        for quantity in claimed
        if not any(_is_same(quantity, other) for other in found)
        for pattern in [r"\s*".join(map(re.escape, re.findall(r"\d+|[^\W\d]+|\S", quantity.text)))]
        for match in re.finditer(rf"(?<![\w.,-]){pattern}(?![\w%]|[.,]\d)", source, re.IGNORECASE)
    ]
    for quantity in repeated:
        pieces = [other for other in found if other.start < quantity.end and quantity.start < other.end]
        if all(piece.end - piece.start < quantity.end - quantity.start for piece in pieces):  # not "50" in "50 kg"
            found = [*(other for other in found if other not in pieces), quantity]
    return found


def _is_same(a: Quantity, b: Quantity) -> bool:
    return (a.unit, a.low, a.high) == (b.unit, b.low, b.high)


def _likeness(claim: str, claimed: Quantity, source: str, stated: Quantity) -> int:
    """Count the words that two quantities share around them. The word after each counts most."""
    (a, after_a), (b, after_b) = _around(claim, claimed), _around(source, stated)
    return len(a & b) + 2 * (after_a == after_b != [])


@lru_cache(maxsize=4096)
def _around(text: str, quantity: Quantity) -> tuple[set[str], list[str]]:
    before = re.split(r"[.;,] | and ", text[max(0, quantity.start - NEAR) : quantity.start])[-1]
    after = stems(re.split(r"[.;,] | and ", text[quantity.end : quantity.end + NEAR])[0])
    return {*stems(before), *after}, after[:1]


def _rewrite(source: str, pairs: Sequence[tuple[Quantity, Quantity]]) -> str:
    for claimed, stated in sorted(pairs, key=lambda pair: -pair[1].start):
        source = source[: stated.start] + claimed.text + source[stated.end :]
    return source
