"""Run the library on threads, so that the event loop is always free to answer."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import Literal, TypeVar

from entails.resources.cores import allowed_cores

T = TypeVar("T")
Lane = Literal["check", "pair", "single"]
Wanted = Callable[[object], bool]
"""Says whether anyone still waits for a result, as `itertools.takewhile` asks."""


def lane_of(job: Lane, method: str) -> Lane:
    return job if method == "neural" else "single"


class Workers:
    """Several threads for each of the neural engine's jobs, and one for spaCy and SQLite, which threads cannot share.

    The jobs have different models. Requests that wait for one to be compiled must not take the other's threads.
    """

    def __init__(self) -> None:
        # Requests share the engine's calls while their threads wait for it. A check holds far more memory than a pair.
        threads = {"check": 4 * allowed_cores(), "pair": 32 * allowed_cores(), "single": 1}
        self._pools = {lane: ThreadPoolExecutor(count, f"entails-{lane}") for lane, count in threads.items()}

    def start(self, work: Callable[[Wanted], T], lane: Lane) -> asyncio.Future[T]:
        """Run `work`. Once the future is cancelled, it does not begin, or it learns that no more is wanted."""
        abandoned = threading.Event()
        job = asyncio.wrap_future(self._pools[lane].submit(work, lambda _: not abandoned.is_set()))
        job.add_done_callback(lambda _: abandoned.set())
        return job

    async def stream(self, work: Callable[[], Iterable[T]], lane: Lane) -> AsyncGenerator[T]:
        """Yield what `work` yields, as it comes. Once this is closed, the work stops at its next item."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[tuple[T] | None] = asyncio.Queue()

        def run(wanted: Wanted) -> None:
            for item in takewhile(wanted, work()):
                loop.call_soon_threadsafe(queue.put_nowait, (item,))

        job = self.start(run, lane)
        job.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while found := await queue.get():
                yield found[0]
            await job
        finally:
            job.cancel()
