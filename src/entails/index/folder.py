"""An index's folder: a manifest that names the current generation, and a subfolder for that generation.

A generation is never changed once the manifest names it. An update makes the next one out of hard links, and takes
effect when the manifest is renamed into place. So a reader, or a writer that is killed, never meets half an update.
"""

import json
import os
import shutil
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from entails.errors import InputError
from entails.index.segments import META, Segment, segment_files
from entails.permissions import OWNER, audience, set_mode, take_owner
from entails.saving import INDEX_MANIFEST, is_index, replacing

FORMAT = 3
CATALOGUE = "catalogue.json"
_LOCK = ".entails-index.lock"
_GENERATION = "generation-"


def current_generation(folder: Path) -> Path | None:
    """Return the last complete state, or None if the first update has not finished."""
    is_locked = os.path.isdir(folder) and not os.access(folder, os.X_OK)  # noqa: PTH112 (never raises)
    if not (is_index(folder) or is_locked):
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


def verify_lists(generation: Path) -> None:
    """Raise ValueError unless the lists of files and of segments are as they were written. Format 1 does not say."""
    manifest = json.loads(generation.with_name(INDEX_MANIFEST).read_bytes())
    if manifest["format"] > 1 and manifest["checksum"] != _checksum(generation):
        raise ValueError(f"{CATALOGUE} or {META} fails its checksum")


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
            _write_manifest(folder, generation=0)
        _tidy(folder)
        yield
    finally:
        with suppress(OSError, InputError):
            _tidy(folder)
            if is_new and current_generation(folder) is None:
                shutil.rmtree(folder)
        lock.release()


def next_generation(folder: Path, kept: Iterable[Segment]) -> Path:
    """Return a draft that has these segments of the current generation. It is private until it is published."""
    current = current_generation(folder)
    draft = folder / f"{_GENERATION}{_number(current) + 1 if current else 1}"
    draft.mkdir()
    set_mode(draft, draft.stat().st_mode & OWNER)
    for file in segment_files(current, kept) if current else ():
        try:
            (draft / file.name).hardlink_to(file)
        except OSError:  # the file system has no links
            shutil.copyfile(file, draft / file.name)
    return draft


def publish(draft: Path, sources: Iterable[str]) -> None:
    """Make a draft, which holds the text of `sources`, the current generation."""
    for file in draft.iterdir():
        _sync(file)
    protect(draft, sources)
    _sync(draft)
    _sync(draft.parent)
    _write_manifest(draft.parent, generation=_number(draft), checksum=_checksum(draft))


def protect(generation: Path, sources: Iterable[str]) -> None:
    """Give a generation the index's owner and modes, less the readers whom a source or the current one shuts out."""
    folder = generation.parent.resolve()
    current = current_generation(folder)
    replaced = [file for file in current.iterdir() if not file.name.startswith(".")] if current else []
    allowed = audience([*sources, *replaced], folder)
    files = [folder / INDEX_MANIFEST, *generation.iterdir()]
    for paths in (files, [folder, generation]):
        model = paths[0].stat()
        for path in paths:
            take_owner(path, model)
            set_mode(path, model.st_mode & allowed)
    take_owner(folder / _LOCK, folder.stat())


def _number(generation: Path) -> int:
    return int(generation.name.removeprefix(_GENERATION))


def _checksum(generation: Path) -> int:
    return zlib.crc32((generation / CATALOGUE).read_bytes(), zlib.crc32((generation / META).read_bytes()))


def _write_manifest(folder: Path, **fields: int) -> None:
    with replacing(folder / INDEX_MANIFEST) as partial:
        partial.write_text(json.dumps({"format": FORMAT, **fields}) + "\n")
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
            if generation.exists():
                message = "cannot be removed, and may hold deleted text; close the index's readers and update it again"
                warnings.warn(f"{generation} {message}", RuntimeWarning, stacklevel=1)
    for partial in folder.glob(f".{INDEX_MANIFEST}.*"):
        partial.unlink()


def _is_first_step(path: Path) -> bool:
    return path.name == _LOCK or path.name.startswith(f".{INDEX_MANIFEST}.")
