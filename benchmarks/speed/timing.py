"""Time one piece of work through each interface, and its peers. One thing runs at a time."""

import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import httpx

from benchmarks.processes import ENTAILS, measure, serving
from benchmarks.speed.samples import SAMPLED
from benchmarks.speed.works import Work

CLIENTS = 4
REPEATS = 3


@dataclass(frozen=True)
class Timing:
    cold: float | None
    """Seconds from the start of the process to its last result."""
    warm: float | None
    """Seconds for the work alone, in a process that has loaded all that it needs."""
    megabytes: float
    count: int
    labels: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    work: Work
    folder: Path
    warm_up: Path

    def command(self) -> Timing:
        def once() -> Timing:
            shutil.rmtree(self.folder / "scratch", ignore_errors=True)
            run = measure(*ENTAILS, *self._words(self.work.command), "--format", "jsonl")
            return Timing(run.seconds, None, run.megabytes, run.output.count(b"\n"))

        return self._typical(once)

    def python(self) -> Timing:
        return self._stopwatch(sys.executable, "speed.calls", self.work.task, cold=self.work.small, warm=True)

    def peer(self, python: str, name: str) -> Timing:
        """A peer loads before its work begins, so on a large input one process gives both of its times."""
        module, task = self.work.peers[name].split()
        found = self._stopwatch(python, f"peers.{module}", task, cold=True, warm=self.work.small)
        more = (SAMPLED - 1) * found.warm * self.work.sampled
        return replace(found, cold=found.cold + more, warm=found.warm + more)

    def http(self) -> Timing | None:
        if self.work.requests is None:
            return None
        warm = self._typical(lambda: self._served(self.warm_up, self.folder), "warm")
        return replace(warm, cold=self._typical(lambda: self._served(self.folder)).cold if self.work.small else None)

    def _served(self, *folders: Path) -> Timing:
        batches = [self.work.requests(folder) for folder in folders]
        started = time.perf_counter()
        with (
            serving(*self._words(self.work.served)) as server,
            httpx.Client(base_url=server.url, timeout=None, trust_env=False) as client,
            ThreadPoolExecutor(CLIENTS) as pool,
        ):

            def ask(body: object) -> int:
                return len(client.post(f"/v1/{self.work.route}", json=body).raise_for_status().json()["results"])

            for bodies in batches:
                start = time.perf_counter()
                count = sum(pool.map(ask, bodies))
            return Timing((end := time.perf_counter()) - started, end - start, server.megabytes(), count)

    def _stopwatch(self, python: str, module: str, task: str, *, cold: bool, warm: bool) -> Timing:
        def once(*folders: Path) -> Timing:
            run = measure(python, "-m", f"benchmarks.{module}", task, *folders)
            [report] = run.records
            return Timing(run.seconds, report["seconds"], run.megabytes, report["count"], report["labels"])

        first = self._typical(lambda: once(self.folder)) if cold else None
        later = self._typical(lambda: once(self.warm_up, self.folder), "warm") if warm else first
        return replace(later, cold=first and first.cold)

    def _typical(self, once: Callable[[], Timing], by: str = "cold") -> Timing:
        timings = sorted((once() for _ in range(REPEATS if self.work.small else 1)), key=lambda t: getattr(t, by))
        return timings[len(timings) // 2]

    def _words(self, template: str) -> list[str]:
        return [word.replace("@", str(self.folder)) for word in template.split()]
