"""Cut a stream into chunks."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from entails.errors import EntailsError

T = TypeVar("T")


def chunks(items: Iterable[T], *, first: int, largest: int) -> Iterator[list[T]]:
    """Yield lists that double in size, so that the first results come soon and the later ones efficiently.

    If reading `items` fails, what was read before the error is still yielded.

    >>> list(chunks(range(8), first=1, largest=3))
    [[0], [1, 2], [3, 4, 5], [6, 7]]
    """
    chunk: list[T] = []
    size = first
    try:
        for item in items:
            chunk.append(item)
            if len(chunk) == size:
                yield chunk
                chunk, size = [], min(2 * size, largest)
    except EntailsError:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk
