"""Let a batch go on from where it was stopped.

The journal has a line for each finished item: a fingerprint of the item and the settings, then its results. They are
reused for as long as the fingerprints match, so neither a torn line nor an edited input can give a wrong result.
"""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from entails.batch.jobs import Groups, decode, encode
from entails.errors import InputError, ResourceError
from entails.index.catalogue import stamp_of
from entails.options import Options
from entails.permissions import prepare
from entails.saving import StrPath

Run = Callable[[Iterable[Any]], Groups]


class Journal:
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        named = [value for name, value in options.items() if name != "method" and isinstance(value, str)]
        # A model is a folder, whose own stamp stays the same when a file in it is written over.
        stamps = [stamp_of(str(file)) for path in named if path for file in (path, *sorted(Path(path).glob("*")))]
        self._settings = encode([metadata.version("entails"), sorted(options.items()), stamps])
        self.reused = 0

    def resume(self, items: Iterable[Any], run: Run) -> Groups:
        """Yield the results of every item: the recorded ones, then those that `run` gives for the rest."""
        items = iter(items)
        self._file.seek(0)
        for item in items:
            start = self._file.tell()
            if (results := self._recorded(item)) is None:
                self._file.truncate(start)
                yield from self._record(chain([item], items), run)
                return
            self.reused += 1
            yield results

    def _recorded(self, item: object) -> list[Any] | None:
        fingerprint, _, line = self._file.readline().partition(b" ")
        if fingerprint == self._fingerprint(item) and line.endswith(b"\n"):
            with suppress(ValueError, KeyError, TypeError):
                return list(decode(line))
        return None

    def _record(self, items: Iterable[Any], run: Run) -> Groups:
        waiting: deque[bytes] = deque()

        def noted(item: object) -> object:
            waiting.append(self._fingerprint(item))
            return item

        for results in run(map(noted, items)):
            try:
                self._file.write(b"%b %b\n" % (waiting.popleft(), encode(results).encode()))
                self._file.flush()
            except OSError as error:
                raise ResourceError(
                    f"cannot write {self._file.name}: {error.strerror}; free some space, and run this again to go on"
                ) from error
            yield results

    def _fingerprint(self, item: object) -> bytes:
        return hashlib.sha256((self._settings + encode(item)).encode()).hexdigest()[:32].encode()


def journal_path(output: str) -> Path:
    return Path(f"{output}.resume")


@contextmanager
def open_journal(output: str, options: Options, inputs: Iterable[StrPath] = ()) -> Iterator[Journal]:
    """Give the block the journal of the run that writes `output`. It is deleted if the block ends well.

    It is no more readable than the output or the inputs.
    """
    path = journal_path(output)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{output}: another run is writing this file; wait for it, or name another output") from None
    try:
        prepare(path, [output, *inputs])
        file = path.open("a+b")
        try:
            yield Journal(file, options)
        finally:
            with suppress(OSError):  # on a full disk, it would try the last line again
                file.close()
        path.unlink()
    finally:
        with suppress(OSError):
            if path.exists() and not path.stat().st_size:
                path.unlink()
            Path(lock.lock_file).unlink()
        lock.release()
