"""A kind of batch, in the form that a journal and a cluster need: the results of each item, kept together."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple

from entails.judges import Options, judge_pairs
from entails.readers.records import Pair

Groups = Generator[list[Any], None, None]
"""The results of each item in turn."""


class Job(NamedTuple):
    name: str
    """What its items are called."""
    run: Callable[[Iterable[Any], Options], Groups]
    block: int
    """The number of items that go to a worker at once: a few seconds of work."""


def _pair_groups(pairs: Iterable[Pair], options: Options) -> Groups:
    return ([judgement] for judgement in judge_pairs(pairs, **options))


PAIRS = Job("pairs", _pair_groups, block=128)
