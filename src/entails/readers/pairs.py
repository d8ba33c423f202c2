"""Files of text and hypothesis pairs: tables, JSON Lines, and the XML of RTE-1 to RTE-5."""

from collections.abc import Iterator

from entails.errors import InputError
from entails.readers.containers import element_text, line_of, local_name, parse_xml
from entails.readers.fields import Column, as_name, as_text, located
from entails.readers.files import InputFile, open_input, place
from entails.readers.language import require_english
from entails.readers.records import BadCase, Pair
from entails.readers.tables import Row, table_rows
from entails.saving import StrPath

_COLUMNS = (
    Column("text", ("premise", "sentence1", "sentence_a", "text1", "text_a", "t")),
    Column("hypothesis", ("sentence2", "sentence_b", "text2", "text_b", "claim", "h")),
    Column("id", ("pair_id", "uid", "idx", "index"), required=False),
    Column("label", ("gold_label", "gold", "entailment", "entailment_judgment", "entailment_label"), required=False),
    Column("task", required=False),
)


def read_pairs(path: StrPath) -> Iterator[Pair]:
    """Stream the pairs of a file. A malformed pair raises InputError when it is reached."""
    for pair in _pairs(path):
        if isinstance(pair, tuple):
            raise pair[1]
        yield pair


def read_pair_batch(path: StrPath) -> Iterator[Pair | BadCase]:
    """Stream the pairs of a file. A malformed pair gives a BadCase in its place."""
    return (BadCase(pair[0], str(pair[1])) if isinstance(pair, tuple) else pair for pair in _pairs(path))


def _pairs(path: StrPath) -> Iterator[Pair | tuple[str, InputError]]:
    count = 0
    with open_input(path) as file:
        for count, row in enumerate(_rte_rows(file) if file.format() == "xml" else table_rows(file, _COLUMNS), 1):
            yield _pair_or_error(row, str(count - 1))
    if not count:
        raise InputError(f"{file.name}: the file has no pairs; give each a 'text' and a 'hypothesis'")


def _pair_or_error(row: Row, name: str) -> Pair | tuple[str, InputError]:
    if row.error:
        return name, row.error
    try:
        with located(row.where):
            name = as_name(row.values.get("id"), "the id") or name
            label, task = (as_name(row.values.get(field), f"the {field}") for field in ("label", "task"))
            return Pair(name, _side(row, "text"), _side(row, "hypothesis"), label, task)
    except InputError as error:
        return name, error


def _side(row: Row, name: str) -> str:
    text = as_text(row.values.get(name, ""), f"the {name}")
    if not text.strip():
        raise InputError(f"the {name} is blank or missing; fill it in or remove the pair")
    require_english(text, f"the {name}")
    return text


def _rte_rows(file: InputFile) -> Iterator[Row]:
    for pair in parse_xml(file.read(), file.name).iter("{*}pair"):
        sides = {local_name(child): child for child in pair}
        values = {
            name: " ".join(element_text(sides[tag], file.name).split())
            for name, tag in (("text", "t"), ("hypothesis", "h"))
            if tag in sides
        }
        label = pair.get("entailment", pair.get("value"))  # RTE-1 calls it "value"
        details = {"id": pair.get("id"), "label": label, "task": pair.get("task")}
        yield Row(place(file.name, line_of(pair)), {**values, **details})
