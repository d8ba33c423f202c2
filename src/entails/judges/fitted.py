"""The fitted parameters of a judge, and the JSON file that holds them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from entails.errors import InputError, find_name
from entails.judges.table import JUDGES
from entails.options import Options
from entails.readers.fields import located
from entails.readers.files import open_input
from entails.saving import StrPath, replacing

FORMAT = "entails-judge"
VERSION = 1
SHIPPED = Path(__file__).with_name("shipped")
"""The parameters that each method starts with. `python -m entails.training.shipped` fits them again."""


@dataclass(frozen=True, slots=True)
class Fitted:
    """What `train` learned for a method."""

    method: str
    parameters: dict[str, Any]
    summary: dict[str, Any] = field(default_factory=dict)
    """How the training went. No judge reads it."""
    origin: str = field(default="the model", compare=False)

    def save(self, path: StrPath) -> None:
        """Write the file that `--model` takes."""
        header = {"format": FORMAT, "version": VERSION, "method": self.method, "summary": self.summary}
        text = json.dumps({**header, "parameters": self.parameters}, separators=(",", ":"), allow_nan=False)
        with replacing(path) as partial:
            partial.write_text(f"{text}\n", encoding="utf-8")

    @contextmanager
    def unpacked(self) -> Iterator[dict[str, Any]]:
        """Give the block the parameters. If they are not as it expects, the error names the file."""
        try:
            yield self.parameters
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{self.origin}: the parameters are damaged ({error}); train the model again") from error


def read_fitted(path: StrPath) -> Fitted:
    """Read a file written by `Fitted.save`."""
    with open_input(path) as file:
        try:
            data = json.loads(file.read(), parse_constant=int)  # int refuses NaN and Infinity
        except (ValueError, RecursionError):
            data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f"{file.name}: not a trained model; give a file written by `entails train`")
    if data.get("version") != VERSION:
        raise InputError(
            f"{file.name}: the model is in format {data.get('version')!r}, and this entails reads format {VERSION}; "
            "upgrade entails, or train the model again"
        )
    with located(file.name):
        find_name("method", method := str(data.get("method")), JUDGES)
    return Fitted(method, data.get("parameters", {}), data.get("summary", {}), file.name)


def find_fitted(options: Options) -> Fitted:
    """Return the model that `options` name, or else the shipped one for their method."""
    method = options["method"]
    fitted = read_fitted(options.get("model") or shipped_path(options))
    if fitted.method != method:
        raise InputError(f"{fitted.origin}: a model for {fitted.method}, not {method}; give --method {fitted.method}")
    return fitted


def shipped_path(options: Options) -> Path:
    return SHIPPED / f"{options['method']}{'-one-sense' if options.get('one_sense') else ''}.json"
