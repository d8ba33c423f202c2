"""Files and folders to documents."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from entails.errors import InputError, require_items
from entails.readers.documents import OnUnreadable, read_file, warn_unreadable
from entails.readers.files import STDIN, cannot_open, name_of
from entails.readers.records import Unreadable
from entails.saving import StrPath, is_index
from entails.text.document import Document

Listed = TypeVar("Listed", bound=StrPath | int)

_NUMBER = re.compile(r"[0-9]+")
_LONGEST_NAME = 255
_SKIPPED_PREFIXES = (".", "~$")  # hidden files, and the lock files of Office
_SKIPPED_NAMES = frozenset({"Thumbs.db", "desktop.ini", "__MACOSX"})


def read_sources(
    paths: StrPath | Iterable[StrPath],
    *,
    on_unreadable: OnUnreadable,
    skip: Callable[[StrPath], bool] = lambda _: False,
) -> Iterator[Document]:
    """Yield the documents of files and folders, other than the files that `skip` holds true of.

    A named file that cannot be read raises InputError. One that is found in a folder goes to `on_unreadable`,
    unless the folder has nothing else.
    """
    reader = _SourceReader(on_unreadable, skip)
    for path in listed(paths):
        yield from reader.read_folder(Path(path)) if _is_folder(path) else reader.read_named(path)


def source_files(
    paths: StrPath | Iterable[StrPath],
    *,
    on_unreadable: OnUnreadable = warn_unreadable,
    on_folder: Callable[[Path], None] = lambda _: None,
) -> Iterator[Path]:
    """Yield the named files and those in the named folders, each once. A folder's are sorted by name."""
    seen = set()
    for path in listed(paths):
        for file in _walk(Path(path), on_unreadable, on_folder) if _is_folder(path) else [Path(path)]:
            if (key := identity(file)) not in seen:
                seen.add(key)
                yield file


def claim_ids(owners: dict[str, str], documents: list[Document], file: str) -> None:
    """Enter a file's documents in `owners`, which gives the file of each id, unless one of the ids is taken."""
    for document in documents:
        if other := owners.get(document.id):
            raise InputError(f"{file}: the id {document.id!r} is also in {other}; give each document its own")
    owners.update((document.id, file) for document in documents)


class _SourceReader:
    def __init__(self, on_unreadable: OnUnreadable, skip: Callable[[StrPath], bool]) -> None:
        self._on_unreadable = on_unreadable
        self._skip = skip
        self._read: set[object] = set()
        self._reported: set[object] = set()
        self._files_by_id: dict[str, str] = {}

    def read_named(self, path: StrPath) -> list[Document]:
        if (key := identity(path)) in self._read:
            return []
        is_skipped = os.fspath(path) != STDIN and self._skip(path)
        documents = [] if is_skipped else read_file(path, on_unreadable=self._on_unreadable)
        claim_ids(self._files_by_id, documents, name_of(path))
        self._read.add(key)
        return documents

    def read_folder(self, folder: Path) -> Iterator[Document]:
        # Failures wait for the first readable file, so that a folder without one gives a single message.
        waiting: list[Unreadable] = []
        any_read = False
        for file in _walk(folder, waiting.append):
            try:
                documents = self.read_named(file)
                any_read = True
            except InputError as error:
                documents = []
                waiting.append(Unreadable(name_of(file), str(error)))
            if any_read:
                self._report(waiting)
            yield from documents
        if not any_read:
            raise _nothing_readable(name_of(folder), waiting)
        self._report(waiting)

    def _report(self, waiting: list[Unreadable]) -> None:
        for unreadable in waiting:
            if unreadable not in self._reported:
                self._reported.add(unreadable)
                self._on_unreadable(unreadable)
        waiting.clear()


def _nothing_readable(name: str, failures: list[Unreadable]) -> InputError:
    if not failures:
        return InputError(f"{name}: the folder has no files; put text, Markdown, HTML, PDF, DOCX or JSONL files in it")
    more = f" (and {len(failures) - 1} more)" if len(failures) > 1 else ""
    return InputError(f"{name}: no file in the folder can be read. {failures[0].reason}{more}")


def _walk(
    folder: Path, on_unreadable: OnUnreadable, on_folder: Callable[[Path], None] = lambda _: None
) -> Iterator[Path]:
    """Go depth first, entering each folder once however many links lead to it, and no index."""
    if is_index(folder):
        raise InputError(f"{name_of(folder)}: this is an index, and files are needed here; name its sources")
    pending, entered = [folder], set()
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                if path.is_file() or not path.exists():  # a broken link is reported when it is opened
                    yield path
            elif (key := identity(path)) not in entered and not is_index(path):
                entered.add(key)
                on_folder(path)
                pending += sorted(filter(_is_shown, path.iterdir()), key=_name_order, reverse=True)
        except OSError as error:
            on_unreadable(Unreadable(name_of(path), str(cannot_open(name_of(path), error))))


def _name_order(path: Path) -> tuple[str, str]:
    """Numbers go by their value, since a feed in which day-10 came before day-9 would get its news backwards."""
    return _NUMBER.sub(lambda number: number[0].zfill(_LONGEST_NAME), path.name), path.name


def _is_shown(path: Path) -> bool:
    return not path.name.startswith(_SKIPPED_PREFIXES) and path.name not in _SKIPPED_NAMES


def identity(file: StrPath | int) -> object:
    """Return what is the same for every path to one file, and for a descriptor that has it open."""
    with suppress(OSError, ValueError):
        if (status := os.stat(file)).st_ino:  # noqa: PTH116 (Path takes no descriptor)
            return status.st_dev, status.st_ino
    return file if isinstance(file, int) else os.path.realpath(name_of(file).replace("\0", ""))


def _is_folder(path: StrPath) -> bool:
    if not os.fspath(path):
        raise InputError("a source's path is empty; name a file or a folder")
    return os.fspath(path) != STDIN and os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on some bad paths)


def listed(
    paths: StrPath | Iterable[Listed], *, name: str = "paths", kind: object = str | os.PathLike
) -> Iterable[StrPath | Listed]:
    """Return one path, or several, as several."""
    return [paths] if isinstance(paths, str | os.PathLike) else require_items(name, paths, kind, "a path")
