"""Narrow a wide table row to what a claim is about, and tell which cell that is."""

import math
from collections import Counter
from itertools import pairwise

from entails.text.quantities import find_quantities
from entails.text.words import stems

WIDE = 16
"""The most cells that a row is read with."""
IDENTIFYING = 3


def narrow_row(reading: str, claim: str, *, most: int = WIDE) -> str:
    """Return a row's first cells, which identify it, and the others that best match the claim, in their order.

    A row of up to `most` cells is left whole. A word counts for less the more cells have it, so "sensor 197" picks one
    of 200 sensors. A column's name counts for more than its value, since a false claim has the wrong value.

    >>> narrow_row("Site: Tarn; " + "; ".join(f"Sensor {n}: {n + 1}" for n in range(200)), "Sensor 197 read 5.", most=4)
    'Site: Tarn; Sensor 4: 5; Sensor 5: 6; Sensor 197: 198'
    """
    cells = reading.split("; ")
    if len(cells) <= most:
        return reading
    parts = [cell.rpartition(": ") for cell in cells]
    words, wanted = stems(claim), set(_terms(claim))
    names = [set(_terms(name)) for name, _, _ in parts]
    matches = [
        (name & wanted, set(stems(value)).intersection(words)) for name, (_, _, value) in zip(names, parts, strict=True)
    ]
    counts = Counter(term for name, value in matches for term in name | value)

    def score(column: int) -> float:
        in_name, in_value = (sum(math.log(len(cells) / counts[term]) for term in terms) for terms in matches[column])
        return (1 + len(matches[column][0]) / max(1, len(names[column]))) * in_name + in_value

    # The first cell is the key even if it is a number. Those that follow identify the row until its figures begin.
    keys = next((n for n in range(1, min(IDENTIFYING, most)) if not any(map(str.isalpha, parts[n][2]))), IDENTIFYING)
    named = sorted((n for n in range(keys, len(cells)) if score(n) > 0), key=score, reverse=True)
    kept = [*range(keys), *(named or range(keys, len(cells)))][:most]
    return "; ".join(cells[column] for column in sorted(kept))


def names_another_cell(row: str, claim: str) -> bool:
    """Whether a claim has the figure of one cell, but names the column of another better and lacks that one's figure.

    >>> row = "Shop: Ely; 2022 Staff: 4; 2023 Staff: 7"
    >>> names_another_cell(row, "Ely had 4 staff in 2023."), names_another_cell(row, "Ely had 4 staff in 2022.")
    (True, False)
    """
    words, claimed = set(stems(claim)), {figure.figures for figure in find_quantities(claim)}
    given: list[set[str]] = []
    others: list[set[str]] = []
    for name, _, value in (cell.rpartition(": ") for cell in row.split("; ")):
        if figures := {figure.figures for figure in find_quantities(value)}:
            (given if figures & claimed else others).append(words.intersection(stems(name)))
    return bool(given) and any(all(own < other for own in given) for other in others)


def _terms(text: str) -> list[str]:
    """Return the stems, and each two neighbours together."""
    words = stems(text)
    return [*words, *map(" ".join, pairwise(words))]
