"""Import or make things only when they are used."""

import threading
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import cache, wraps
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")

LONGEST_WORD = 40
MOST_WORDS = 2**18


def import_name(path: str) -> Any:
    """Import and return what `module:name` stands for."""
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)


def lazy_names(package: str, modules: Mapping[str, Collection[str]]) -> Callable[[str], Any]:
    """Return a `__getattr__` for `package`. `modules` gives the names that each module provides."""

    def find(name: str) -> Any:
        for module, names in modules.items():
            if name in names:
                return import_name(f"{module}:{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find


def once(function: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but a thread waits for a call with the same arguments, and for no other."""
    remembered, locks = cache(function), dict[Hashable, threading.Lock]()

    @wraps(function)
    def call(*arguments: Hashable) -> T:
        with locks.setdefault(arguments, threading.Lock()):
            return remembered(*arguments)

    return call


def cache_words(function: Callable[[str], T]) -> Callable[[str], T]:
    """Remember a function's value for each word, in bounded memory whatever the text: a long string is not kept."""

    class Remembered(dict[str, T]):
        def __missing__(self, word: str) -> T:
            value = function(word)
            if len(word) <= LONGEST_WORD:
                if len(self) >= MOST_WORDS:
                    self.clear()
                self[word] = value
            return value

    return Remembered().__getitem__
