"""Keep what is written no more readable than what it replaces, or than the files whose text it holds."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

EVERYONE, GROUP, OWNER = 0o7777, 0o7770, 0o7700
"""The bits of a mode that may stay. Each has those of the next, so the least is the strictest."""

_READ, _ENTER = stat.S_IROTH, stat.S_IXOTH


def audience(sources: Iterable[str | os.PathLike[str]], copy: Path) -> int:
    """Return who may read `copy`, which exists: those who can reach and read every one of `sources`.

    A folder that is above both guards them alike, and is not counted. Nor is a source that is missing, or a pipe.
    """
    group, shared = copy.stat().st_gid, set(copy.resolve().parents)

    @cache
    def reaching(folder: Path) -> int:
        if folder in shared:
            return EVERYONE
        return min(_granted(folder, _ENTER, group), reaching(folder.parent) if folder.name else EVERYONE)

    allowed = EVERYONE
    for source in sources:
        with suppress(OSError, ValueError):
            if (path := Path(os.path.realpath(source))).is_file():
                allowed = min(allowed, _granted(path, _READ, group), reaching(path.parent))
    return allowed


def _granted(path: Path, right: int, group: int) -> int:
    status = path.stat()
    if not status.st_mode & right << 3:
        return OWNER
    if status.st_mode & right:
        return EVERYONE
    return GROUP if status.st_gid == group and not _has_access_list(path) else OWNER


def _has_access_list(path: Path) -> bool:
    """With one, the group's bits are the most that anyone on the list may do, and not what the group may."""
    with suppress(OSError, AttributeError):
        return "system.posix_acl_access" in os.listxattr(path)
    return False


def create_private(path: Path) -> os.stat_result:
    """Make an empty file that only its owner can open. Return the status that a new file there would have had."""
    path.unlink(missing_ok=True)
    path.touch(exist_ok=False)
    usual = path.stat()
    path.unlink()  # a change of mode would not shut out someone who had opened it
    path.touch(0o600, exist_ok=False)
    return usual


def take_owner(path: Path, model: os.stat_result) -> None:
    """Give `path` the group and the owner of `model`, as far as this user may."""
    for owner, group in ((-1, model.st_gid), (model.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(path, owner, group, follow_symlinks=False)


def set_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # the file system has no modes, or this is another user's
        if not path.is_symlink():  # someone else may have put it there
            path.chmod(stat.S_IMODE(mode))


def prepare(path: Path, sources: Iterable[str | os.PathLike[str]]) -> None:
    """Make a file, new or not, fit to hold the text of `sources` before it is written in place."""
    if path.exists():
        narrow(path, sources)
    else:
        path = path.resolve()
        usual = create_private(path)
        set_mode(path, usual.st_mode & audience(sources, path))


def narrow(path: Path, sources: Iterable[str | os.PathLike[str]]) -> None:
    """Take away from `path` the readers that one of `sources` does not have."""
    set_mode(path.resolve(), path.stat().st_mode & audience(sources, path))
