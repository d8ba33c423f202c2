"""What a running command shows: its results, its progress and the files that it left out."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from entails.cli.streams import is_terminal, note, write
from entails.readers.records import Unreadable
from entails.reports.formats import Kind, write_report
from entails.reports.phrases import left_out_count
from entails.resources import progress

if TYPE_CHECKING:
    from entails.cli.bars import Bars
    from entails.reports.html_entries import Asked

T = TypeVar("T")

# Work that is done once for each model. Other tasks, such as indexing, are part of every run.
_SET_UP = ("Downloading", "Compiling")


class Display:
    """Shares the terminal between results, notes and progress bars."""

    def __init__(self, bars: "Bars | None") -> None:
        self._bars = bars
        self._told: set[Unreadable] = set()
        self.left_out: list[Unreadable] = []

    def report(
        self,
        kind: Kind,
        results: Iterable[Any],
        output_format: str,
        sources: Iterable[Any] = (),
        asked: "Asked | None" = None,
    ) -> None:
        """Print results as they come. HTML shows the evidence in its place in `sources`."""
        self.print(write_report(output_format, kind, results, sources, self.left_out, asked))

    def print(self, chunks: Iterable[str]) -> None:
        shares_screen = is_terminal(sys.stdout)
        for chunk in chunks:
            if shares_screen:
                self._clear()
            write(chunk)

    def track(self, items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        """Pass the items on, with a bar if they take long."""
        with self.task(description, total, "items") as advance:
            for item in items:
                advance(1)
                yield item

    def leave_out(self, file: Unreadable) -> None:
        """Name a file that is left out, in whole or in part, here and in the report."""
        if file not in self._told:
            self._told.add(file)
            self.left_out.append(file)
            self.warn(file)

    def warn(self, message: object, *_: object, **__: object) -> None:
        """Print a warning. This fits `warnings.showwarning`, whose other arguments only place it in the code."""
        self._clear()
        note(f"warning: {message}")

    @contextmanager
    def task(self, description: str, total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
        """Show a piece of the library's work. A log gets one line, and only for set-up that may take minutes."""
        is_set_up = description.startswith(_SET_UP)
        if self._bars is not None:
            with self._bars.task(description, total, unit, at_once=is_set_up) as advance:
                yield advance
            return
        if is_set_up:
            note(description)
        yield lambda amount: None

    def close(self) -> None:
        """Erase any bars, and count the files that were left out."""
        self._clear()
        if self.left_out:
            note(left_out_count(self.left_out))

    def _clear(self) -> None:
        if self._bars is not None:
            self._bars.clear()


@contextmanager
def open_display() -> Iterator[Display]:
    """Give a command its display, which hears of the library's progress and warnings."""
    bars = None
    if is_terminal(sys.stderr):
        from entails.cli.bars import Bars

        bars = Bars()
    display = Display(bars)
    try:
        with progress.listening(display.task), warnings.catch_warnings():
            warnings.showwarning = display.warn
            yield display
    finally:
        display.close()
