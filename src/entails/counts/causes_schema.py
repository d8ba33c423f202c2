"""The SQLite file of a cause-effect database: its tables, its version, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from entails.errors import InputError

APPLICATION_ID = int.from_bytes(b"enCE")
VERSION = 1

Side = Literal["cause", "effect"]
SIDES: tuple[Side, Side] = ("cause", "effect")

TABLES = (
    "CREATE TABLE pairs (id INTEGER PRIMARY KEY, cause TEXT NOT NULL, effect TEXT NOT NULL, source TEXT NOT NULL,"
    " digest BLOB NOT NULL UNIQUE)",
    # A side is its position in SIDES. Two words' joint count is the overlap of their rows here.
    "CREATE TABLE occurrences (stem TEXT, side INTEGER, pair INTEGER, PRIMARY KEY (stem, side, pair)) WITHOUT ROWID",
    "CREATE TABLE counts (stem TEXT, side INTEGER, pairs INTEGER NOT NULL, PRIMARY KEY (stem, side)) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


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
