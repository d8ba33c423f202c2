"""Cut a stream into chunks."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from entails.errors import EntailsError

T = TypeVar("T")


def chunks(
    items: Iterable[T], *, first: int, largest: int, weigh: Callable[[T], int] = lambda _: 1
) -> Iterator[list[T]]:
    """Yield lists that double in size, so that the first results come soon and the later ones efficiently.

    If reading `items` fails, what was read before the error is still yielded.

    >>> list(chunks(range(8), first=1, largest=3))
    [[0], [1, 2], [3, 4, 5], [6, 7]]
    >>> list(chunks(["ferry", "to", "the", "isle"], first=4, largest=4, weigh=len))
    [['ferry'], ['to', 'the'], ['isle']]
    """
    chunk: list[T] = []
    size, held = first, 0
    try:
        for item in items:
            chunk.append(item)
            if (held := held + weigh(item)) >= size:
                yield chunk
                chunk, size, held = [], min(2 * size, largest), 0
    except EntailsError:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk
