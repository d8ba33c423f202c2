"""Read a database of cause-effect pairs (Ríos Gaona, 2010, section 4.2.2): one that is named, or the default."""

import sqlite3
import weakref
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from entails.counts.causes_schema import SIDES, VERSION, Side, connect, has_current_stems, restem, sqlite_errors
from entails.errors import InputError
from entails.resources.cache import cached
from entails.resources.packages import PLAIN_CORPORA, plain_texts
from entails.saving import StrPath
from entails.text.words import analyzer_fingerprint, encodable, spellings, stems

_FILE = "causes.sqlite"


@dataclass(frozen=True, slots=True)
class CausalPair:
    """The two halves of a "because" sentence, and the file that it was found in."""

    cause: str
    effect: str
    source: str


@dataclass(frozen=True, slots=True)
class WordPair:
    """A word of the cause and a word of the effect, with the counts that the causal measure uses."""

    cause: str
    effect: str
    together: int
    """The pairs that have both."""
    effects: int
    """The pairs whose effect has the second."""
    ratio: float


class CauseDatabase:
    """Pairs and counts, by word. Words are matched by their stems, and count once in a pair's side."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._connection = connect(self.path)
        weakref.finalize(self, self._connection.close)
        with sqlite_errors(self.path):
            if not has_current_stems(self._connection):
                _bring_up_to_date(self._connection)
        self.pair_ids = lru_cache(maxsize=4096)(self._pair_ids)

    def __len__(self) -> int:
        return int(next(self._rows("SELECT count(*) FROM pairs"))[0])

    def count(self, stem: str, side: Side) -> int:
        """Return how many pairs have `stem` on `side`."""
        rows = self._rows("SELECT pairs FROM counts WHERE stem = ? AND side = ?", stem, SIDES.index(side))
        return sum(pairs for (pairs,) in rows)

    def pairs(self, word: str | None = None, *, side: Side | None = None) -> Iterator[CausalPair]:
        """Yield every pair, or those that have `word` on `side` or on either side, in the order they were added."""
        if word is None:
            rows = self._rows("SELECT cause, effect, source FROM pairs ORDER BY id")
        else:
            sides = [SIDES.index(side)] * 2 if side else [0, 1]
            rows = self._rows(
                "SELECT cause, effect, source FROM pairs WHERE id IN"
                " (SELECT pair FROM occurrences WHERE stem = ? AND side IN (?, ?)) ORDER BY id",
                _stem(word),
                *sides,
            )
        return (CausalPair(*row) for row in rows)

    def word_pairs(self, word: str, side: Side, *, limit: int = 10) -> list[WordPair]:
        """Return the words most often found across the "because" from `word`, when it is on `side`."""
        together: Counter[str] = Counter()
        spelled: dict[str, str] = {}
        for pair in self.pairs(word, side=side):
            others = spellings(pair.effect if side == "cause" else pair.cause)
            together.update(others.keys())
            for stem, spelling in others.items():
                spelled.setdefault(stem, spelling.lower())
        found = []
        for stem, count in together.most_common(limit):
            effects = self.count(stem if side == "cause" else _stem(word), "effect")
            words = (word, spelled[stem]) if side == "cause" else (spelled[stem], word)
            found.append(WordPair(*words, count, effects, count / effects))
        return found

    def _pair_ids(self, stem: str, side: Side) -> frozenset[int]:
        rows = self._rows("SELECT pair FROM occurrences WHERE stem = ? AND side = ?", stem, SIDES.index(side))
        return frozenset(pair for (pair,) in rows)

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with sqlite_errors(self.path):
            yield from self._connection.execute(query, values)


def _bring_up_to_date(connection: sqlite3.Connection) -> None:
    try:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            restem(connection)
    except sqlite3.OperationalError:  # it is read-only, or in use
        with connection:
            connection.execute("BEGIN")
            restem(connection, "temp")


def _stem(word: str) -> str:
    found = stems(encodable(word))
    if len(found) != 1:
        cause = "is more than one word" if found else "is a stop word or not a word, so it is not counted"
        raise InputError(f"{word!r} {cause}; give one word, such as 'rain'")
    return found[0]


def default_causes() -> Path:
    """Return the database of NLTK's plain-text corpora. It is built once per machine."""
    return cached(f"causes/nltk-{VERSION}-{analyzer_fingerprint()}", _build) / _FILE


def open_causes(path: StrPath | None = None) -> CauseDatabase:
    """Open a cause-effect database, or the default one."""
    return CauseDatabase(path or default_causes())


def _build(folder: Path) -> None:
    from entails.counts.causes_build import build_causes

    build_causes(folder / _FILE, ((name, (f"{text}\n\n" for text in plain_texts([name]))) for name in PLAIN_CORPORA))
