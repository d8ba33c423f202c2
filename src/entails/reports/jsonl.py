"""Results as JSON lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from entails.reports.phrases import UNSAFE

DECIMALS = 4
_KEPT_AS_NULL = frozenset({"support"})


def to_json(value: Any) -> Any:
    """Return a result as plain data: scores are rounded, and fields that do not apply are left out."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return round(value, DECIMALS)
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if is_dataclass(value):
        record: type = type(value)
        items = ((name, getattr(value, name)) for name in _field_names(record))
        return {name: to_json(item) for name, item in items if item is not None or name in _KEPT_AS_NULL}
    return value


@cache
def _field_names(record: Any) -> list[str]:
    shown = (field.name for field in fields(record) if not field.metadata.get("exclude"))
    return sorted(shown, key=lambda name: name != "case")


def json_lines(results: Iterable[object]) -> Iterator[str]:
    """Yield a line for each result. Characters that a terminal would obey are escaped, so nothing is lost."""
    for result in results:
        yield json_text(to_json(result)) + "\n"


def json_text(value: object) -> str:
    """Return plain data as JSON on one line."""
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
