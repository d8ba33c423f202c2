"""What entails and its peers are all timed with, each in a process of its own. It needs only the standard library."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

Work = Callable[[], Iterable[Any]]
Task = Callable[[Path], Work]
"""Reads the input in a folder, and returns the work on it."""


def read_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def main(tasks: Mapping[str, Task]) -> None:
    """Take the arguments TASK FOLDER..., do the task on each folder, and report on the last. Earlier ones warm up."""
    name, *folders = sys.argv[1:]
    for folder in folders:
        work = tasks[name](Path(folder))
        start = time.perf_counter()
        results = list(work())
        seconds = time.perf_counter() - start
    labels = [result for result in results if isinstance(result, str)]
    print(json.dumps({"seconds": seconds, "count": len(results), "labels": labels}))
