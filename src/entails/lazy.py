"""Name things without importing their modules until they are used."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import Any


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
