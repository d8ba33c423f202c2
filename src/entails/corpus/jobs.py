"""A kind of batch, in the form that a journal and a cluster need: the results of each item, kept together."""

from collections.abc import Callable, Generator, Iterable
from itertools import tee
from typing import Any, NamedTuple

from entails.judges import Options, judge_pairs
from entails.readers.records import BadCase, Pair

Groups = Generator[list[Any], None, None]
"""The results of each item in turn."""


class Job(NamedTuple):
    name: str
    """What its items are called."""
    run: Callable[[Iterable[Any], Options], Groups]
    block: int
    """The number of items that go to a worker at once: a few seconds of work."""


def _pair_groups(pairs: Iterable[Pair | BadCase], options: Options) -> Groups:
    ahead, behind = tee(pairs)
    judgements = judge_pairs((pair for pair in ahead if isinstance(pair, Pair)), **options)
    yield from ([next(judgements) if isinstance(pair, Pair) else pair] for pair in behind)
    yield from ([judgement] for judgement in judgements)  # none, but it raises any error that ended the reading


PAIRS = Job("pairs", _pair_groups, block=128)
