"""The scores of word sense disambiguation, in each output format."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from entails.reports.printable import printable
from entails.reports.rows import aligned, percent, record_lines

if TYPE_CHECKING:
    from entails.evaluation.senses import SenseScores

_RATES = ("precision", "recall", "f1", "coverage", "tied")


def sense_score_lines(scores: Sequence["SenseScores"], output_format: str) -> Iterator[str]:
    """Yield a line for all the instances, and one for each part of speech."""
    return record_lines(scores, output_format, _table)


def _table(scores: Iterable["SenseScores"]) -> Iterator[str]:
    lines = list(scores)
    rows = [(line.pos, f"{line.instances:,}", *(percent(getattr(line, rate)) for rate in _RATES)) for line in lines]
    yield from aligned([("pos", "instances", *_RATES), *rows])
    yield f"\n{printable(lines[0].signature)}\n"
