"""Results as JSON lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from entails.reports.phrases import UNSAFE

DECIMALS = 4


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
        items = ((name, getattr(value, name), nullable) for name, nullable in _output_fields(record))
        return {name: to_json(item) for name, item, nullable in items if item is not None or nullable}
    return value


@cache
def _output_fields(record: Any) -> list[tuple[str, bool]]:
    """Return each field's name, and whether it is written even if it is None."""
    shown = sorted((f for f in fields(record) if not f.metadata.get("exclude")), key=lambda f: f.name != "case")
    return [(f.name, f.name == "support" or "nullable" in f.metadata) for f in shown]


def json_lines(results: Iterable[object]) -> Iterator[str]:
    """Yield a line for each result. Characters that a terminal would obey are escaped, so nothing is lost."""
    for result in results:
        yield json_text(to_json(result)) + "\n"


def json_text(value: object) -> str:
    """Return plain data as JSON on one line."""
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
