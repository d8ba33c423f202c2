"""Similarity scores in each output format. A column is formatted at a time, since there may be millions of pairs."""

import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat

import numpy as np
import orjson

from entails.reports.jsonl import json_text
from entails.reports.phrases import printable
from entails.wordnet.comparison import SimilarityColumns
from entails.wordnet.ragged import Floats

Blocks = Iterable[SimilarityColumns]

_PLAIN = (string.ascii_letters + string.digits + "_.%:'/ -").encode()
_TEXT_DECIMALS = 4


def one_pair_text(blocks: Blocks) -> Iterator[str]:
    """Yield a line for each measure."""
    for block in blocks:
        yield "".join(
            f"{name:<12}{'–' if np.isnan(score) else f'{score:.{_TEXT_DECIMALS}f}'}\n"
            for name, (score,) in block.scores.items()
        )


def pairs_text(blocks: Blocks) -> Iterator[str]:
    """Yield a line for each pair, with tabs between its terms and scores."""
    return _delimited(blocks, "\t", printable, lambda values: _numbers(values.round(_TEXT_DECIMALS), "–"))


def pairs_csv(blocks: Blocks) -> Iterator[str]:
    """Yield a row for each pair, with a column for each measure."""

    def cell(term: str) -> str:
        from entails.reports.tables import csv_line

        return csv_line([term]).removesuffix("\n")

    return _delimited(blocks, ",", cell, lambda values: _numbers(values, ""))


def pairs_jsonl(blocks: Blocks) -> Iterator[str]:
    """Yield an object for each pair."""
    for block in blocks:
        first, *others = (f'"{name}": ' for name in block.scores)
        leads = ['{"a": "', '", "b": "', f'", "scores": {{{first}', *(f", {other}" for other in others)]
        terms = (_terms(column, lambda term: json_text(term)[1:-1]) for column in (block.a, block.b))
        yield _lines(leads, [*terms, *(_numbers(values, "null") for values in block.scores.values())], "}}\n")


def _delimited(
    blocks: Blocks, separator: str, escape: Callable[[str], str], show: Callable[[Floats], list[str]]
) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if number == 0:
            yield separator.join(["a", "b", *block.scores]) + "\n"
        columns = [_terms(block.a, escape), _terms(block.b, escape), *map(show, block.scores.values())]
        yield _lines(["", *repeat(separator, len(columns) - 1)], columns, "\n")


def _lines(leads: Sequence[str], columns: Sequence[Sequence[str]], end: str) -> str:
    """Return the rows as text, with each column's lead before its cell."""
    row = [*chain.from_iterable(zip(leads, repeat(""))), end]
    parts = row * len(columns[0])
    for number, column in enumerate(columns):
        parts[2 * number + 1 :: len(row)] = column
    return "".join(parts)


def _terms(terms: Sequence[str], escape: Callable[[str], str]) -> Sequence[str]:
    joined = "\n".join(("", *terms)).encode(errors="replace")
    is_plain = joined.translate(None, _PLAIN) == b"\n" * len(terms) and b"\n-" not in joined  # "-" starts a formula
    return terms if is_plain else list(map(escape, terms))


def _numbers(values: Floats, missing: str) -> list[str]:
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()[1:-1].replace("null", missing).split(",")


WRITERS = {
    **{(kind, "jsonl"): pairs_jsonl for kind in ("similarity", "similarities")},
    **{(kind, "csv"): pairs_csv for kind in ("similarity", "similarities")},
    ("similarity", "text"): one_pair_text,
    ("similarities", "text"): pairs_text,
}
