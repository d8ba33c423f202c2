"""Make a stored index, or bring it up to date with its files."""

import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import SupportsInt

from entails.errors import InputError, require_type
from entails.index.batches import item_digest, take_over
from entails.index.catalogue import Catalogue, IndexedFile, UnreadFile, absolute, digest_of, stamp_of
from entails.index.exclusion import Exclusion
from entails.index.folder import FORMAT, current_generation, protect, require_index_or_empty, sole_writer
from entails.index.passages import to_passages
from entails.index.snapshot import Snapshot
from entails.index.writing import Draft, drafting, writing_to
from entails.readers import Unreadable, read_file, source_files
from entails.readers.documents import OnUnreadable, warn_unreadable
from entails.readers.files import STDIN, name_of
from entails.readers.records import Excluded
from entails.readers.sources import claim_ids, listed
from entails.resources import progress
from entails.saving import StrPath, as_path


@dataclass(frozen=True, slots=True)
class IndexUpdate:
    """What an update did, in files, and what the index now holds."""

    added: int
    replaced: int
    dropped: int
    unchanged: int
    documents: int
    sentences: int


@dataclass(slots=True)
class _Plan:
    files: list[tuple[IndexedFile, Path | None]] = field(default_factory=list)
    """In order, each with the path to read if it is new, has changed or was read by another version."""
    removed: list[IndexedFile] = field(default_factory=list)
    unread: list[UnreadFile] = field(default_factory=list)


def update_index(
    index: StrPath,
    sources: StrPath | Iterable[StrPath],
    *,
    prune: bool = False,
    on_unreadable: OnUnreadable = warn_unreadable,
) -> IndexUpdate:
    """Add the new files of `sources` to an index, replace the changed ones and drop the deleted ones.

    Files from other sources and documents from a feed stay, unless `prune` is set. The update takes effect whole or
    not at all.
    """
    require_type("prune", prune, SupportsInt | None, "True or False")
    require_type("on_unreadable", on_unreadable, Callable, "a function")
    folder, named = as_path("index", index), list(listed(sources, name="sources"))
    if any(os.fspath(path) == STDIN for path in named):
        raise InputError("standard input cannot be indexed, since it cannot be read again; save it as a file")
    with writing_to(folder):
        require_index_or_empty(folder)
        if not named:
            raise InputError("no SOURCE to index; name a file or a folder, as in: entails index docs.index docs/")
        with sole_writer(folder):
            generation = current_generation(folder)
            snapshot = Snapshot(folder) if generation else None
            home = absolute(folder)
            old = snapshot.catalogue if snapshot else Catalogue(home, [])
            plan = _plan(old, home, named, prune, on_unreadable)
            files = [file for file, _ in plan.files]
            is_same = (home, files, plan.unread) == (old.home, old.files, old.unread)
            if generation and snapshot and snapshot.is_current and is_same:
                protect(generation, old.locations)
            else:
                files = _write(folder, snapshot, plan, _Reader(plan, named, on_unreadable))
    return _summary(plan, files)


def _plan(old: Catalogue, home: str, sources: list[StrPath], prune: bool, on_unreadable: OnUnreadable) -> _Plan:
    old = old.at(home)
    known = {file.location: file for file in old.files if not file.is_batch}
    by_name = {file.name: location for location, file in known.items()}
    plan, locked, version = _Plan(), set(), f"{metadata.version('entails')}, format {FORMAT}"

    def report_locked(place: Unreadable) -> None:
        locked.add(Path(location := absolute(place.path)))
        plan.unread.append(UnreadFile(place.path, location, place.reason))
        on_unreadable(place)

    for path in source_files(sources, on_unreadable=report_locked):
        name, location = name_of(path), absolute(path)
        stamp = stamp_of(location)
        if stamp is None and location in known and not _is_gone(location):
            report_locked(Unreadable(name, f"{name}: the file cannot be reached; check its folder's permissions"))
            continue
        if location not in known and name in by_name and _is_gone(by_name[name]):  # the sources have been moved
            before = known.pop(by_name[name], None)
        else:
            before = known.pop(location, None)
        # The digest comes before the reading, so that a file which changes in between is read again next time.
        digest = before.digest if before and before.stamp == stamp else digest_of(location)
        if before and (before.name, before.digest, before.read_by) == (name, digest, version):
            plan.files.append((before._replace(location=location, stamp=stamp), None))
            continue
        plan.removed += [before] if before else []
        if not (before and _is_gone(location)):
            plan.files.append((IndexedFile(name, location, stamp, digest, 0, {}, version), path))
    # A file that is missing from a place which this run does not look at may be on a disk that is not mounted.
    near = {Path(absolute(source)).parent for source in sources}

    def is_dropped(location: str) -> bool:
        places = (Path(location), *Path(location).parents)
        return (prune and locked.isdisjoint(places)) or (_is_gone(location) and not near.isdisjoint(places[1:]))

    others: list[tuple[IndexedFile, Path | None]] = []
    for file in known.values():
        if is_dropped(file.location):
            plan.removed.append(file)
        else:
            others.append((file, None))
    batches = [file for file in old.files if file.is_batch]
    plan.removed += batches if prune else []
    plan.files = [*others, *plan.files, *((batch, None) for batch in batches if not prune)]
    # What was noted of a file holds until it is looked at again.
    kept = {file.name for file, path in plan.files if not path and not file.is_batch}
    looked_at = {Path(absolute(source)) for source in sources}
    earlier = [
        file
        for file in old.unread
        if file.name in kept
        or (looked_at.isdisjoint((Path(file.location), *Path(file.location).parents)) and not is_dropped(file.location))
    ]
    plan.unread = list(dict.fromkeys([*earlier, *plan.unread]))
    return plan


def _is_gone(location: str) -> bool:
    try:
        return not stat.S_ISREG(Path(location).stat().st_mode)
    except OSError as error:  # any other, such as a folder that may not be entered, says nothing of the file
        return isinstance(error, FileNotFoundError | NotADirectoryError)


class _Reader:
    """Reads files as a folder is read: one that is named must be readable, and any other is reported."""

    def __init__(self, plan: _Plan, sources: list[StrPath], on_unreadable: OnUnreadable) -> None:
        self._named = set(map(name_of, sources))
        self._on_unreadable = on_unreadable
        self._owners = {name: file.name for file, _ in plan.files if not file.is_batch for name in file.documents}
        self._in_batches = {name for file, _ in plan.files if file.is_batch for name in file.documents}
        self.unread = list(plan.unread)
        self.claimed: dict[str, str] = {}
        """The digest of each document that has been read and whose id is also in a batch."""

    def add(self, draft: Draft, file: IndexedFile, path: Path) -> IndexedFile | None:
        def report(left_out: Unreadable) -> None:
            if not isinstance(left_out, Excluded):
                self.unread.append(UnreadFile(file.name, file.location, left_out.reason))
            self._on_unreadable(left_out)

        if Exclusion((), report).skips(path):
            return None
        try:
            documents = read_file(path, on_unreadable=report)
            claim_ids(self._owners, documents, file.name)
        except InputError as error:
            if file.name in self._named:
                raise
            report(Unreadable(file.name, str(error)))
            return None
        self.claimed |= {d.id: item_digest(d.id, to_passages(d)) for d in documents if d.id in self._in_batches}
        return draft.add(file, ((document.id, to_passages(document)) for document in documents))


def _write(folder: Path, snapshot: Snapshot | None, plan: _Plan, reader: _Reader) -> list[IndexedFile]:
    with drafting(folder, snapshot, plan.removed) as draft:
        files = _fill(draft, plan, reader, snapshot)
        if not files and not snapshot:
            raise InputError("no file of the sources can be read; give text, Markdown, HTML, PDF, DOCX or JSONL files")
        draft.finish(absolute(folder), files, reader.unread)
        draft.publish()
    return files


def _fill(draft: Draft, plan: _Plan, reader: _Reader, snapshot: Snapshot | None) -> list[IndexedFile]:
    """The reading comes first, since the ids that it finds decide what becomes of the batches."""
    files: dict[int, IndexedFile | None] = {}
    with progress.task("Indexing files", sum(path is not None for _, path in plan.files)) as advance:
        for n, (file, path) in enumerate(plan.files):
            if path is not None:
                files[n] = reader.add(draft, file, path)
                advance(1)
    if snapshot:
        kept = {n: file for n, (file, _) in enumerate(plan.files) if n not in files}
        read = (name for file in files.values() if file for name in file.documents)
        files |= zip(kept, take_over(draft, snapshot, list(kept.values()), reader.claimed, read), strict=True)
    return list(filter(None, (files[n] for n in range(len(plan.files)))))


def _summary(plan: _Plan, files: list[IndexedFile]) -> IndexUpdate:
    read = {file.location for file, path in plan.files if path}
    now = {file.location: (file.name, file.digest) for file in files if file.location in read}
    again = [file for file in plan.removed if file.location in now]
    replaced = sum(now[file.location] != (file.name, file.digest) for file in again)  # and not just read anew
    unchanged = len(files) - len(now) + len(again) - replaced
    sizes = (sum(len(file.documents) for file in files), sum(file.size for file in files))
    return IndexUpdate(len(now) - len(again), replaced, len(plan.removed) - len(again), unchanged, *sizes)
