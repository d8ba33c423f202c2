"""Run a whole process, or the server, and measure it."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ENTAILS = [sys.executable, "-m", "entails"]
# A child starts with its parent's peak memory, so a small process starts the command and reports on it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
open(sys.argv[1], "w").write(str([status, time.perf_counter() - start, peak]))
"""


@dataclass(frozen=True)
class Run:
    status: int
    seconds: float
    megabytes: float
    output: bytes
    messages: str

    @property
    def records(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def measure(*command: object, check: bool = True, **settings: Any) -> Run:
    """Run a command to its end. `settings` are those of `subprocess.run`."""
    with tempfile.NamedTemporaryFile() as report, tempfile.TemporaryFile() as output:
        launch = [sys.executable, "-c", _LAUNCHER, report.name, *map(str, command)]
        done = subprocess.run(launch, stdout=output, stderr=subprocess.PIPE, text=True, **settings)
        if done.returncode:
            sys.exit(done.stderr)
        output.seek(0)
        run = Run(*json.load(report), output.read(), done.stderr.strip())
    if check and run.status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{run.messages}")
    return run


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def megabytes(self, field: str = "VmHWM") -> float:
        """The peak memory, or with `VmRSS` the present one. This needs Linux."""
        return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024


@contextmanager
def serving(*sources: object) -> Iterator[Server]:
    """Start a fresh server on loopback."""
    command = [*ENTAILS, "serve", *map(str, sources), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        try:
            url = next(found[0] for line in child.stderr if (found := re.search(r"http://[\d.:]+", line)))
            yield Server(url, child.pid)
        finally:
            child.terminate()
