"""Standard output for results, and standard error for everything else."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import TextIO

from entails.errors import ResourceError
from entails.reports.phrases import printable


class OutputClosed(Exception):
    """Whatever was reading standard output has gone, as `head` does."""


def use_utf8() -> None:
    """Write UTF-8 whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def is_terminal(stream: TextIO | None) -> bool:
    """Say whether a person is watching this stream."""
    return stream is not None and stream.isatty()


def own_files(*inputs: str | None) -> list[str | int]:
    """Return the files that a run checks, and those that a shell may have redirected its output to."""
    return [0 if path == "-" else path for path in inputs if path] + [1, 2]


def write(text: str) -> None:
    """Write to standard output at once, so that results stream through a pipe."""
    if sys.stdout is None:
        raise OutputClosed
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _abandon(sys.stdout)
        if isinstance(error, BrokenPipeError) or (error.errno == errno.EINVAL and sys.platform == "win32"):
            raise OutputClosed from error
        raise ResourceError(
            f"cannot write the results: {error.strerror}; free some space, or send them somewhere else"
        ) from error


def note(message: str) -> None:
    """Write one line to standard error. A note that cannot be written does not stop the run."""
    if sys.stderr is None:
        return
    try:
        print(f"entails: {printable(message)}", file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def flush() -> None:
    """Write what a library may have left in the streams' buffers."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()


def _abandon(stream: TextIO) -> None:
    # Python flushes the stream again as it exits, and would report the same failure with a status of its own.
    with suppress(OSError), open(os.devnull, "wb") as null:  # noqa: PTH123
        os.dup2(null.fileno(), stream.fileno())
