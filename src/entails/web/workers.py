"""Run the library on threads, so that the event loop is always free to answer."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from entails.resources.cores import allowed_cores

T = TypeVar("T")


class Workers:
    """Several threads for the neural engine, and one for spaCy and SQLite, which threads cannot share."""

    def __init__(self) -> None:
        # More calls than cores keep the engine busy while one of them is in Python.
        self._shared = ThreadPoolExecutor(allowed_cores() + 2, "entails-request")
        self._single = ThreadPoolExecutor(1, "entails-single")

    async def stream(self, work: Callable[[], Iterable[T]], *, neural: bool) -> AsyncGenerator[T]:
        """Yield what `work` yields, as it comes. Once this is closed, the work stops at its next item."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[tuple[T] | None] = asyncio.Queue()
        abandoned = threading.Event()

        def run() -> None:
            for item in work():
                if abandoned.is_set():
                    return
                loop.call_soon_threadsafe(queue.put_nowait, (item,))

        job = loop.run_in_executor(self._shared if neural else self._single, run)
        job.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while found := await queue.get():
                yield found[0]
            await job
        finally:
            abandoned.set()
            job.cancel()
