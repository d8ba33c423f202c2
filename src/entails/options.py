"""The options that choose a method and set it up, and their validation."""

import math
import os
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple, Protocol, SupportsInt, TypedDict

from entails.encoder.spec import Precision
from entails.errors import InputError, find_name, require_type
from entails.lazy import import_name

MEASURE_NAMES = ("path", "lch", "wup", "res", "lin", "jcn", "pirro-seco")
"""The similarity measures. Each is the function of that name in `wordnet.measures`."""


class Options(TypedDict, total=False):
    """The keyword options of every call that judges or checks."""

    method: str
    model: str | None
    """For `neural`, a hub name or a folder; for the other methods, a file written by `train`."""
    precision: Precision
    threshold: float | None
    calibration: str | None
    explain: bool
    top: int | None
    """How many of BM25's best sentences are taken for each claim."""
    causes: str | None
    """A cause-effect database, in place of the default one."""
    counts: str | None
    """A source of hit counts, in place of the default one."""
    one_sense: bool
    """Give each word one sense across the text and the hypothesis."""


class Scorer(Protocol):
    def __call__(self, pairs: Sequence[tuple[str, str]], /) -> Sequence[Sequence[float]]:
        """Return the probabilities of entailment, neutral and contradiction for each (text, hypothesis) pair."""


class MethodEntry(NamedTuple):
    """A class that takes the `Options`, and those that it uses. It is imported only when it is used."""

    path: str
    options: tuple[str, ...]


_TYPES: dict[str, tuple[object, str]] = {
    **dict.fromkeys(("model", "calibration", "causes"), (str | os.PathLike, "a name or a path")),
    **dict.fromkeys(("precision", "counts"), (str, "a string")),
    **dict.fromkeys(("explain", "one_sense"), (SupportsInt, "True or False")),
    "threshold": (Real, "a number"),
    "top": (Integral, "a whole number"),
}


def given_options(options: Options) -> dict[str, Any]:
    """Return the options, other than the method, that ask for something: None and False do not."""
    return {
        name: value for name, value in options.items() if name != "method" and value is not None and value is not False
    }


def find_method(table: Mapping[str, MethodEntry], options: Options) -> MethodEntry:
    """Return the entry of `table` that `options` name. An option that it would ignore is refused."""
    for option in options:
        find_name("option", option, Options.__annotations__)
    name = options.get("method", "neural")
    method = find_name("method", name, table)
    for option, value in given_options(options).items():
        if option not in method.options:
            users = ", ".join(other for other, entry in table.items() if option in entry.options)
            remedy = f"leave it out, or choose from {users}" if users else "leave it out"
            raise InputError(f"the method {name} does not use --{option.replace('_', '-')}; {remedy}")
        require_type(option, value, *_TYPES.get(option, (object, "")))
    threshold_of(options)
    if (top := options.get("top")) is not None and top < 1:
        raise InputError(f"--top is {top}; give a whole number from 1")
    return method


def load_method(table: Mapping[str, MethodEntry], options: Options, *arguments: object) -> Any:
    """Import the class that `options` name in `table`, and make one."""
    return import_name(find_method(table, options).path)(options, *arguments)


def threshold_of(options: Options) -> float | None:
    """Return the threshold, if one is given. It is on the method's own scale, and the default's is a probability."""
    if (threshold := options.get("threshold")) is None:
        return None
    if not math.isfinite(threshold):
        raise InputError(f"the threshold is {threshold}; give a finite number")
    if options.get("method", "neural") == "neural" and not 0 <= threshold <= 1:
        raise InputError(f"the threshold is {threshold}; this method's is a probability, so give one from 0 to 1")
    return threshold
