"""An index's folder: a manifest that names the current generation, and a subfolder for that generation.

A generation is never changed once the manifest names it. An update makes the next one out of hard links, and takes
effect when the manifest is renamed into place. So a reader, or a writer that is killed, never meets half an update.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from entails.errors import InputError
from entails.saving import INDEX_MANIFEST, is_index, replacing

FORMAT = 1
CATALOGUE = "catalogue.json"
_LOCK = ".entails-index.lock"
_GENERATION = "generation-"


def current_generation(folder: Path) -> Path | None:
    """Return the last complete state, or None if the first update has not finished."""
    if not is_index(folder):
        raise InputError(f"{folder}: this is not an index; make one with: entails index INDEX SOURCE...")
    try:
        manifest = json.loads((folder / INDEX_MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{folder}: the index has format {manifest['format']}, and this version of entails reads up to "
                f"{FORMAT}; upgrade entails, or index the sources into another folder"
            )
        return folder / f"{_GENERATION}{manifest['generation']:d}" if manifest["generation"] else None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, error) from error


def damaged(folder: Path, error: Exception) -> InputError:
    if isinstance(error, PermissionError):
        return InputError(f"{folder}: the index cannot be read ({error.strerror}); check its permissions")
    return InputError(f"{folder}: the index is damaged ({error}); delete the folder and index the sources again")


def require_index_or_empty(folder: Path) -> None:
    """Refuse a place that holds something else."""
    if is_index(folder):
        current_generation(folder)
    elif folder.exists() and not (folder.is_dir() and all(map(_is_first_step, folder.iterdir()))):
        raise InputError(
            f"{folder}: this is not an index, and nothing is written into it; name a new or empty folder first, "
            "as in: entails index docs.index docs/"
        )


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Make the folder an index if it is none yet, and keep other writers out. The lock ends with the process."""
    from filelock import FileLock, Timeout

    require_index_or_empty(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another process is updating this index; wait for it to finish") from None
    try:
        if not is_index(folder):
            _publish(folder, 0)
        _tidy(folder)
        yield
    finally:
        with suppress(OSError, InputError):
            _tidy(folder)
            if is_new and current_generation(folder) is None:
                shutil.rmtree(folder)
        lock.release()


@contextmanager
def next_generation(folder: Path, *, empty: bool) -> Iterator[Path]:
    """Give the block a copy of the current generation, or an empty one, which is published if the block ends well."""
    current = current_generation(folder)
    number = int(current.name.removeprefix(_GENERATION)) + 1 if current else 1
    draft = folder / f"{_GENERATION}{number}"
    draft.mkdir()
    for file in search_files(current) if current and not empty else ():
        try:
            (draft / file.name).hardlink_to(file)
        except OSError:  # the file system has no links
            shutil.copyfile(file, draft / file.name)
    yield draft
    for file in draft.iterdir():
        if not file.name.endswith(".lock"):
            _sync(file)
        if file.name.endswith(".json"):  # tantivy makes these private, which would shut out other readers
            with suppress(OSError):
                shutil.copymode(folder / INDEX_MANIFEST, file)
    _sync(draft)
    _sync(folder)
    _publish(folder, number)


def search_files(generation: Path) -> list[Path]:
    """Return tantivy's files. It never writes to one of them again, but replaces it."""
    return [file for file in generation.iterdir() if file.name != CATALOGUE and file.suffix != ".lock"]


def _publish(folder: Path, generation: int) -> None:
    with replacing(folder / INDEX_MANIFEST) as partial:
        partial.write_text(json.dumps({"format": FORMAT, "generation": generation}) + "\n")
        _sync(partial)
    _sync(folder)


def _sync(path: Path) -> None:
    if os.name == "posix":  # elsewhere, neither a folder nor a file that is only read can be flushed
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _tidy(folder: Path) -> None:
    """Remove earlier generations, whose readers keep the files that they have open, and what a killed writer left."""
    current = current_generation(folder)
    for generation in folder.glob(f"{_GENERATION}[0-9]*"):
        if generation != current:
            shutil.rmtree(generation, ignore_errors=True)
    for partial in folder.glob(f".{INDEX_MANIFEST}.*"):
        partial.unlink()


def _is_first_step(path: Path) -> bool:
    return path.name == _LOCK or path.name.startswith(f".{INDEX_MANIFEST}.")
