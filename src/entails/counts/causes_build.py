"""Create a cause-effect database, or add to one."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from entails.counts.because import causal_pairs
from entails.counts.causes_schema import TABLES, add_stems, connect, has_current_stems, restem, sqlite_errors
from entails.permissions import narrow
from entails.resources import progress
from entails.saving import StrPath, replacing

_ADD_PAIR = "INSERT OR IGNORE INTO pairs (cause, effect, source, digest) VALUES (?, ?, ?, ?)"


@dataclass(frozen=True, slots=True)
class Built:
    """How many pairs a build added, how many it passed over as already there, and how many there are now."""

    added: int
    repeated: int
    total: int


def build_causes(
    database: StrPath, texts: Iterable[tuple[str, Iterable[str]]], *, files: Iterable[StrPath] = ()
) -> Built:
    """Add the "because" sentences of (name, pieces of text) to `database`, all or nothing.

    A pair is stored once, so that reading a text again does not change the counts. The database is left no more
    readable than `files`, which the texts come from.
    """
    found = added = 0
    with _transaction(Path(database), files) as connection, progress.task("Reading texts", unit="bytes") as advance:
        for source, pieces in texts:
            for cause, effect in causal_pairs(_counted(pieces, advance)):
                found += 1
                added += _add(connection, cause, effect, source)
        return Built(added, found - added, connection.execute("SELECT count(*) FROM pairs").fetchone()[0])


def _add(connection: sqlite3.Connection, cause: str, effect: str, source: str) -> bool:
    digest = hashlib.blake2b(f"{cause}\n{effect}".lower().encode(), digest_size=12).digest()
    cursor = connection.execute(_ADD_PAIR, (cause, effect, source, digest))
    if not cursor.rowcount:
        return False
    add_stems(connection, cursor.lastrowid, cause, effect)
    return True


@contextmanager
def _transaction(path: Path, files: Iterable[StrPath]) -> Iterator[sqlite3.Connection]:
    """A new database gets its name only when it is complete."""
    with sqlite_errors(path):
        if path.exists():
            with closing(connect(path)) as connection, connection:
                connection.execute("BEGIN IMMEDIATE")
                narrow(path, files)
                if not has_current_stems(connection):
                    restem(connection)
                yield connection
            return
        with replacing(path, holding=files) as partial, closing(sqlite3.connect(partial)) as connection, connection:
            connection.execute("BEGIN")
            for statement in TABLES:
                connection.execute(statement)
            restem(connection)
            yield connection


def _counted(pieces: Iterable[str], advance: Callable[[int], None]) -> Iterator[str]:
    for piece in pieces:
        advance(len(piece))
        yield piece
