"""The cache of things that are slow to make. An entry is a folder, and is either whole or absent."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from entails.errors import ResourceError


def cache_root() -> Path:
    """Return `$ENTAILS_CACHE`, or else the platform's cache folder for entails."""
    return Path(os.environ.get("ENTAILS_CACHE") or platformdirs.user_cache_dir("entails"))


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """Return the entry `name`, first calling `build` to fill an empty folder if there is none.

    The folder gets its name only once it is complete and on disk. Of several processes that want it, one builds
    and the others wait.
    """
    entry = cache_root() / name
    if entry.is_dir():
        return entry
    from filelock import FileLock

    partial = entry.with_name(f"{entry.name}.partial")
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_name(f"{entry.name}.lock")):
            if not entry.is_dir():
                _build(partial, build)
                partial.rename(entry)
    except OSError as error:
        raise ResourceError(
            f"cannot write to the cache {cache_root()}: {error.strerror or error}; "
            "free some space, or set ENTAILS_CACHE to another folder"
        ) from error
    return entry


def _build(folder: Path, build: Callable[[Path], None]) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # left by a process that was killed
    folder.mkdir()
    try:
        build(folder)
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
