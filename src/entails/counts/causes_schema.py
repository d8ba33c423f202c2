"""The SQLite file of a cause-effect database: its tables, its version, its stems, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from entails.errors import InputError
from entails.text.words import analyzer_fingerprint, stems

APPLICATION_ID = int.from_bytes(b"enCE")
VERSION = 1

Side = Literal["cause", "effect"]
SIDES: tuple[Side, Side] = ("cause", "effect")

TABLES = (
    "CREATE TABLE pairs (id INTEGER PRIMARY KEY, cause TEXT NOT NULL, effect TEXT NOT NULL, source TEXT NOT NULL,"
    " digest BLOB NOT NULL UNIQUE)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_STEM_TABLES = {
    # A side is its position in SIDES. Two words' joint count is the overlap of their rows here.
    "occurrences": "(stem TEXT, side INTEGER, pair INTEGER, PRIMARY KEY (stem, side, pair)) WITHOUT ROWID",
    "counts": "(stem TEXT, side INTEGER, pairs INTEGER NOT NULL, PRIMARY KEY (stem, side)) WITHOUT ROWID",
    "analyzer": "(fingerprint TEXT NOT NULL)",
}
"""These follow from the pairs. Early databases lack the last."""
_ADD_COUNT = "INSERT INTO counts VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET pairs = pairs + 1"


def connect(path: Path) -> sqlite3.Connection:
    """Open a database that exists, and check that this version of entails can read it."""
    if not path.is_file():
        raise InputError(f"{path}: no such database; check the path, or make it with `entails causes build`")
    with sqlite_errors(path):
        # Not read-only: after a build was killed, it is the next reader that rolls it back.
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            _check(connection, path)
        except BaseException:
            connection.close()
            raise
    return connection


def add_stems(connection: sqlite3.Connection, pair: int | None, cause: str, effect: str) -> None:
    words = [(stem, side) for side, text in enumerate((cause, effect)) for stem in dict.fromkeys(stems(text))]
    connection.executemany("INSERT INTO occurrences VALUES (?, ?, ?)", [(*word, pair) for word in words])
    connection.executemany(_ADD_COUNT, words)


def has_current_stems(connection: sqlite3.Connection) -> bool:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'analyzer'").fetchall():
        return False
    return connection.execute("SELECT fingerprint FROM analyzer").fetchall() == [(analyzer_fingerprint(),)]


def restem(connection: sqlite3.Connection, schema: Literal["main", "temp"] = "main") -> None:
    """Make the stems from the pairs. In `temp`, they hide the file's own from this connection alone."""
    for name, columns in _STEM_TABLES.items():
        connection.execute(f"DROP TABLE IF EXISTS {schema}.{name}")
        connection.execute(f"CREATE TABLE {schema}.{name} {columns}")
    connection.execute("INSERT INTO analyzer VALUES (?)", [analyzer_fingerprint()])
    for row in connection.execute("SELECT id, cause, effect FROM pairs"):
        add_stems(connection, *row)


@contextmanager
def sqlite_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that name the file."""
    try:
        yield
    except sqlite3.Error as error:
        busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        remedy = "wait for the build that is using it" if busy else "give a file from `entails causes build`"
        raise InputError(f"{path}: cannot use the cause-effect database ({error}); {remedy}") from error


def _check(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise InputError(f"{path}: not a cause-effect database; give a file from `entails causes build`")
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) != VERSION:
        raise InputError(
            f"{path}: the database is in format {version}, and this entails reads format {VERSION}; "
            "upgrade entails, or build the database again"
        )
