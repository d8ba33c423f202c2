"""Share batches of work between this process and helper processes, for a library that holds the interpreter's lock.

A helper is a new interpreter that imports only entails and speaks JSON over its pipes. Unlike `multiprocessing`, that
neither forks threads nor runs the user's script again. Whatever a helper fails to do, the caller does.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from entails.lazy import import_name
from entails.resources.cores import allowed_cores

BATCHES_A_HELPER = 10  # fewer are done before it has started
MOST_HELPERS = 7
IDLE_SECONDS = 20

Work = Callable[[Sequence[str]], list[Any]]
"""Gives a result for each text, in values that JSON can hold."""


class Batch:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.results: dict[str, Any] = {}
        self._lock = threading.Lock()

    def attempt(self, work: Work, *, wait: bool = False) -> bool:
        """Do the work unless it is done. Return False if another thread is at it."""
        if not self._lock.acquire(blocking=wait):
            return False
        try:
            self.results = self.results or dict(zip(self.texts, work(self.texts), strict=True))
        finally:
            self._lock.release()
        return True


class Team:
    """This process, and a helper for each further core while there is enough to do."""

    def __init__(self, work: str) -> None:
        """`work` names a `Work`, as `module:name`."""
        self._name = work
        self._work: Work = import_name(work)
        self._waiting: SimpleQueue[Batch] = SimpleQueue()
        self._offered = 0
        self._helpers: list[threading.Thread] = []
        self._lock = threading.Lock()
        # In a frozen or an embedding program, the executable is that program.
        self._can_start = Path(sys.executable or "").name.lower().startswith("python") and not hasattr(sys, "frozen")

    def offer(self, batches: Sequence[Batch]) -> None:
        """Let the helpers start on batches that will be wanted."""
        with self._lock:
            self._helpers = [helper for helper in self._helpers if helper.is_alive()]
            self._offered += len(batches[1:])  # a lone batch is nothing to share
            wanted = min(self._offered // BATCHES_A_HELPER, len(batches[1:]), MOST_HELPERS) * self._can_start
            while len(self._helpers) < (wanted and min(wanted, allowed_cores() - 1)):
                self._helpers.append(threading.Thread(target=self._keep_helper_busy, daemon=True))
                self._helpers[-1].start()
            for batch in batches if self._helpers else ():
                self._waiting.put(batch)

    def finish(self, batch: Batch) -> None:
        """Return once a batch is done. While a helper has it, do the next ones."""
        while not batch.attempt(self._work):
            try:
                other = self._waiting.get_nowait()
            except Empty:
                batch.attempt(self._work, wait=True)
            else:
                with suppress(Exception):  # it is raised again for whoever wants that batch
                    other.attempt(self._work)

    def _keep_helper_busy(self) -> None:
        command = [sys.executable, "-P", "-m", __name__, self._name]
        alone = dict.fromkeys(("ENTAILS_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        settings = os.environ | alone | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        try:
            with subprocess.Popen(command, env=settings, start_new_session=True, **pipes) as helper:
                atexit.register(helper.kill)
                try:
                    _ask(helper, [])  # it takes no batch until it is ready
                    with suppress(Empty):
                        while True:
                            self._waiting.get(timeout=IDLE_SECONDS).attempt(partial(_ask, helper))
                finally:
                    self._offered = 0
                    atexit.unregister(helper.kill)
                    helper.kill()  # a fork of this process may be holding its pipe open
        except (OSError, ValueError):
            self._can_start = False


def _ask(helper: "subprocess.Popen[Any]", texts: Sequence[str]) -> list[Any]:
    assert helper.stdin and helper.stdout
    _send(helper.stdin, texts)
    return list(json.loads(helper.stdout.readline()))


def _send(pipe: IO[bytes], value: object) -> None:
    pipe.write(json.dumps(value).encode() + b"\n")
    pipe.flush()


def _serve(work: Work) -> None:
    """A helper's life, which ends with its parent's."""
    for line in sys.stdin.buffer:
        _send(sys.stdout.buffer, work(json.loads(line)))


if __name__ == "__main__":
    _serve(import_name(sys.argv[1]))
