"""Progress bars on a terminal's standard error."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.filesize import decimal
from rich.live import Live
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn, TimeRemainingColumn
from rich.text import Text

from entails.reports.phrases import printable

QUIET_SECONDS = 0.5
"""Counted work that ends, or prints a result, sooner than this draws no bar."""


class _AmountColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        show = decimal if task.fields["unit"] == "bytes" else "{:,}".format
        if task.total is None:
            return Text(show(int(task.completed)) if task.completed else "")
        return Text(f"{show(int(task.completed))} of {show(int(task.total))}")


class Bars:
    """Draws the tasks in hand, and gets out of the way of anything else that is printed."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        description = TextColumn("{task.description}", markup=False)
        self._progress = Progress(
            description, BarColumn(), _AmountColumn(), TimeRemainingColumn(), console=self._console
        )
        self._live: Live | None = None
        self._quiet_since = time.monotonic()
        self._lock = threading.RLock()  # downloads report from their own threads

    @contextmanager
    def task(self, description: str, total: float | None, unit: str, *, at_once: bool) -> Iterator[Callable[..., None]]:
        """Show a bar for the length of the block, which is given a function to advance it."""
        task = self._progress.add_task(printable(description), total=total, unit=unit)

        def advance(amount: float = 1) -> None:
            self._progress.advance(task, amount)
            if time.monotonic() - self._quiet_since >= QUIET_SECONDS:
                self._show()

        try:
            if at_once:
                self._show()
            yield advance
        finally:
            self._progress.remove_task(task)
            if not self._progress.task_ids:
                self.clear()

    def clear(self) -> None:
        """Erase the bars. They come back if their work goes on."""
        with self._lock:
            self._quiet_since = time.monotonic()
            if self._live is not None:
                self._live.stop()
                self._live = None

    def _show(self) -> None:
        with self._lock:
            if self._live is None:
                # A restarted display would erase the lines that were printed while it was stopped.
                self._live = Live(
                    self._progress, console=self._console, transient=True, redirect_stdout=False, redirect_stderr=False
                )
                self._live.start(refresh=True)
