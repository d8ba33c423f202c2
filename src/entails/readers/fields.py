"""Named fields: finding them among keys or column names, and checking their values."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from entails.errors import InputError

_PUNCTUATION = re.compile(r"[\W_]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Column:
    """A field and the other names that it goes by. Case, spaces and punctuation in a name do not matter."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True
    remedy: str = "rename one of them"
    """What to do when several columns could be this one."""
    ranked: bool = False
    """An earlier alias beats a later one, as it always does if the column is optional."""

    def matches(self, names: Sequence[str]) -> list[int]:
        """Return where it may be among `names`. Its own name beats an alias; if optional, so does an earlier alias."""
        keys = [fold_name(name) for name in names]
        found: list[int] = []
        for rank, wanted in enumerate(map(fold_name, (self.name, *self.aliases))):
            found += [index for index, key in enumerate(keys) if key == wanted and index not in found]
            if found and (rank == 0 or self.ranked or not self.required):
                break
        return sorted(found)

    def find(self, names: Sequence[str]) -> int | None:
        found = self.matches(names)
        if len(found) > 1:
            choices = " or ".join(repr(names[index]) for index in found[:5])
            raise InputError(f"{self.name!r} could be {choices}; {self.remedy}")
        return found[0] if found else None


def fold_name(name: str) -> str:
    return _fold_short_name(name) if len(name) < 200 else name


@lru_cache(maxsize=1024)
def _fold_short_name(name: str) -> str:
    return _PUNCTUATION.sub("", name).casefold() or name


def pick(record: Mapping[Any, object], columns: Sequence[Column]) -> dict[str, object]:
    """Return the values of `columns` in a record, under the columns' own names. A null counts as absent."""
    present = {str(key): value for key, value in record.items() if value is not None}
    names = list(present)
    picked = {}
    for column in columns:
        if (index := column.find(names)) is not None:
            picked[column.name] = present[names[index]]
        elif column.required:
            raise InputError(f"no {column.name!r} among the fields ({listed(names)}); add it")
    return picked


def listed(names: Iterable[str]) -> str:
    shown = [repr(name if len(name) <= 40 else name[:39] + "…") for name in names if name]
    return ", ".join(shown[:12] + ["…"] * (len(shown) > 12)) or "none"


def as_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} is {kind_of(value)}, not text; give a string")
    if not value.isascii() and (found := _SURROGATE.search(value)):
        raise InputError(
            f"{what} has half of a character, or a byte that is not UTF-8, at offset {found.start()} "
            f"(lone surrogate U+{ord(found.group()):04X}); remove it, or save the file as UTF-8"
        )
    return value


def as_name(value: object, what: str) -> str | None:
    """Return an id, a label or a title as a string, or None if it is missing or blank."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        return None if math.isnan(value) else str(value).removesuffix(".0")
    return None if value is None else as_text(value, what).strip() or None


def is_missing(value: object) -> bool:
    """Say whether a value stands for an empty cell: None, NaN, or pandas' NA or NaT."""
    is_nan = isinstance(value, Real) and not isinstance(value, Integral) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def kind_of(value: object) -> str:
    kinds = {type(None): "null", bool: "true or false", int: "a number", float: "a number", str: "a string"}
    return (kinds | {list: "a list", dict: "an object"}).get(type(value), f"of type {type(value).__name__}")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where` before the message of an InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}") from error
