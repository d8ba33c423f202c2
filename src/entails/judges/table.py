"""The judges by name, and the calls that use them."""

from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, Unpack

from entails.batching import chunks
from entails.errors import InputError, find_name
from entails.judges.judgement import Judge, Judgement, Options
from entails.readers.records import Pair

JUDGES = {"neural": "entails.judges.neural:NeuralJudge"}
"""Each judge's class, which takes the `Options`. It is imported only when it is used."""


def load_method(table: Mapping[str, str], options: Options) -> Any:
    """Import the class that `options` name in `table`, and make one."""
    for option in options:
        find_name("option", option, Options.__annotations__)
    module, _, name = find_name("method", options.get("method", "neural"), table).partition(":")
    return getattr(import_module(module), name)(options)


def load_judge(options: Options) -> Judge:
    """Return the judge that `options` name."""
    loaded: Judge = load_method(JUDGES, options)
    return loaded


def judge(text: str, hypothesis: str, **options: Unpack[Options]) -> Judgement:
    """Judge whether `text` entails `hypothesis`."""
    return next(judge_pairs([(text, hypothesis)], **options))


def judge_pairs(pairs: Iterable[Pair | tuple[str, str]], **options: Unpack[Options]) -> Iterator[Judgement]:
    """Judge each (text, hypothesis) pair, in order, as a stream."""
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
