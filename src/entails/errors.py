"""The errors that entails raises. Each message names the cause and the remedy."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class EntailsError(Exception):
    """Base class of every error that entails raises on purpose."""


class InputError(EntailsError):
    """A file, text or option cannot be used as given."""


class LimitError(InputError):
    """An input is past a stated limit of size or nesting."""


class UnknownNameError(InputError):
    """No method, measure or other variant has this name."""


class ResourceError(EntailsError):
    """A model or other resource cannot be fetched, stored or loaded."""


class UnreadableFileWarning(UserWarning):
    """A file in a source folder could not be read, so it was left out."""


def find_name(kind: str, name: str, table: Mapping[str, T]) -> T:
    """Return `table[name]`, or raise an error that lists the choices."""
    if name not in table:
        raise UnknownNameError(f"unknown {kind} {name!r}; choose from {', '.join(table)}")
    return table[name]
