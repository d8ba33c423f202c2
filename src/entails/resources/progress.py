"""Reports of long work. The library is silent unless a caller listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Literal

Unit = Literal["bytes", "items"]
Advance = Callable[[int], None]
Listener = Callable[[str, int | None, Unit], AbstractContextManager[Advance]]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the tasks that start in this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def task(description: str, total: int | None = None, unit: Unit = "items") -> AbstractContextManager[Advance]:
    """Open a task. The block calls the function that it is given with each amount of work done."""
    listener = _listener.get()
    return listener(description, total, unit) if listener else nullcontext(lambda _: None)
