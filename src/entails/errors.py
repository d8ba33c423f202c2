"""The errors that entails raises. Each message names the cause and the remedy."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")


class EntailsError(Exception):
    """Base class of every error that entails raises on purpose."""


class InputError(EntailsError):
    """A file, text or option cannot be used as given."""


class LimitError(InputError):
    """An input is past a stated limit of size or nesting."""


class WrongTypeError(InputError, TypeError):
    """An argument is not of the type that its function takes."""


class UnknownNameError(InputError):
    """No method, measure or other variant has this name."""


class ResourceError(EntailsError):
    """A model or other resource cannot be fetched, stored or loaded."""


class UnreadableFileWarning(UserWarning):
    """A file in a source folder could not be read, so it was left out."""


def find_name(kind: str, name: str, table: Mapping[str, T]) -> T:
    """Return `table[name]`, or raise an error that lists the choices."""
    if not isinstance(name, str) or name not in table:
        raise UnknownNameError(f"unknown {kind} {name!r}; choose from {', '.join(table)}")
    return table[name]


def require_type(name: str, value: object, kind: Any, wanted: str) -> None:
    """Refuse an argument that is no instance of `kind`, which `wanted` puts in words."""
    if not isinstance(value, kind):
        raise WrongTypeError(f"{name} is {reprlib.repr(value)}, of type {type(value).__name__}; give {wanted}")


def require_items(name: str, values: Iterable[T], kind: Any, wanted: str) -> Iterator[T]:
    """Refuse at once what cannot be iterated, and pass on its items for as long as they are instances of `kind`."""
    require_type(name, values, Iterable, "a list")

    def checked(value: T) -> T:
        require_type(f"an item of {name}", value, kind, wanted)
        return value

    return map(checked, values)
