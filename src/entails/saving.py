"""Write a file so that it is either whole or as it was, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from entails.errors import InputError, require_type
from entails.permissions import audience, create_private, set_mode, take_owner

StrPath = str | os.PathLike[str]

INDEX_MANIFEST = "entails-index.json"


def as_path(name: str, value: StrPath) -> Path:
    """Return the argument `name` as a path."""
    require_type(name, value, str | os.PathLike, "a path")
    return Path(value)


def is_index(path: StrPath) -> bool:
    """Say whether this is the folder of a stored index."""
    return bool(os.fspath(path)) and os.path.isfile(Path(path, INDEX_MANIFEST))  # noqa: PTH113 (never raises)


def check_output(output: StrPath | None, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is one of the inputs."""
    if output is None:
        return
    path = Path(output)
    if path.is_dir() or not path.parent.is_dir():
        cause = "this is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {cause}; name a file in a folder that exists")
    if index := next(filter(is_index, path.resolve().parents), None):
        raise InputError(f"cannot write {path}: {index} is an index; name a file outside it")
    for source in filter(None, inputs):
        with suppress(OSError):  # one of the two is not a file
            if path.samefile(source):
                raise InputError(f"{path} is also an input, and would be overwritten; name another output")


@contextmanager
def replacing(output: StrPath, *, holding: Iterable[StrPath] = ()) -> Iterator[Path]:
    """Give the block an empty file to write to, which becomes `output` if the block ends well.

    It gets the owner and the mode of the file that it replaces, less the readers whom a file of `holding` shuts out.
    """
    path = Path(output)
    if path.exists() and not path.is_file():  # a device or a pipe must stay what it is
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        usual = create_private(partial)
        yield partial
        model = path.stat() if path.exists() else usual
        take_owner(partial, model)
        set_mode(partial, model.st_mode & audience([path, *holding], partial))
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror or error}; name another place") from error
    finally:
        with suppress(OSError):
            partial.unlink()
