"""The judges by name, and the calls that use them."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsInt, Unpack, cast

from entails.batching import chunks
from entails.errors import InputError, find_name, require_type
from entails.judges.judgement import Judge, Judgement, Options
from entails.lazy import import_name
from entails.readers.records import Pair

if TYPE_CHECKING:
    from entails.judges.fitted import Fitted


class Method(NamedTuple):
    """A class that takes the `Options`, and those that it uses. It is imported only when it is used."""

    path: str
    options: tuple[str, ...]


_MEASURE = ("model", "threshold", "explain")
_META = Method("entails.judges.meta:MetaJudge", ("model", "explain", "causes", "counts"))
JUDGES = {
    "neural": Method("entails.judges.neural:NeuralJudge", (*_MEASURE, "precision")),
    "sagan": Method("entails.judges.sagan:SaganJudge", (*_MEASURE, "one_sense")),
    "causal": Method("entails.judges.causal:CausalJudge", ("explain", "causes")),
    "causal-threshold": Method("entails.judges.causal:CausalThresholdJudge", (*_MEASURE, "causes")),
    "meta": _META,
    "meta-threshold": _META,
    "cosine": Method("entails.judges.cosine:CosineJudge", _MEASURE),
    "bleu": Method("entails.judges.bleu:BleuJudge", _MEASURE),
    "levenshtein": Method("entails.judges.levenshtein:LevenshteinJudge", _MEASURE),
    "glickman": Method("entails.judges.glickman:GlickmanJudge", (*_MEASURE, "counts")),
    "corley": Method("entails.judges.corley:CorleyJudge", (*_MEASURE, "counts")),
    "tree-edit": Method("entails.judges.tree_edit:TreeEditJudge", _MEASURE),
}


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


def find_method(table: Mapping[str, Method], options: Options) -> Method:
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
    if not math.isfinite(options.get("threshold") or 0):
        raise InputError(f"the threshold is {options['threshold']}; give a finite number")
    if (top := options.get("top")) is not None and top < 1:
        raise InputError(f"--top is {top}; give a whole number from 1")
    return method


def load_method(table: Mapping[str, Method], options: Options, *arguments: object) -> Any:
    """Import the class that `options` name in `table`, and make one."""
    return import_name(find_method(table, options).path)(options, *arguments)


def load_judge(options: Options, fitted: "Fitted | None" = None) -> Judge:
    """Return the judge that `options` name. `fitted` takes the place of a model file."""
    loaded: Judge = load_method(JUDGES, options, *([fitted] if fitted else []))
    return loaded


def options_for(method: str, options: Options) -> Options:
    """Return those of `options` that the judge `method` uses, for a caller that holds the options of several."""
    used = find_name("method", method, JUDGES).options
    return cast(Options, {"method": method} | {name: value for name, value in options.items() if name in used})


def judge(text: str, hypothesis: str, **options: Unpack[Options]) -> Judgement:
    """Judge whether `text` entails `hypothesis`."""
    return next(judge_pairs([(text, hypothesis)], **options))


def judge_pairs(pairs: Iterable[Pair | tuple[str, str]], **options: Unpack[Options]) -> Iterator[Judgement]:
    """Judge each (text, hypothesis) pair, in order, as a stream."""
    require_type("pairs", pairs, Iterable, "a list")
    loaded = None
    for chunk in chunks(map(_to_pair, enumerate(pairs)), first=256, largest=2048):
        loaded = loaded or load_judge(options)  # after the first pairs, so that a bad file costs no download
        yield from loaded.judge(chunk)


def _to_pair(numbered: tuple[int, Pair | tuple[str, str]]) -> Pair:
    n, item = numbered
    if not isinstance(item, Pair):
        if not isinstance(item, tuple | list) or len(item) != 2:
            raise InputError(f"pair {n} is not a pair; give a tuple of a text and a hypothesis")
        item = Pair(str(n), *item)
    for part, text in (("text", item.text), ("hypothesis", item.hypothesis)):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"the {part} of pair {item.id} is empty or not a string; give some text")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"the {part} of pair {item.id} is not valid Unicode; give it as UTF-8") from error
    return item
