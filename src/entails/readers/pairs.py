"""Files of text and hypothesis pairs: tables, JSON Lines, and the XML of RTE-1 to RTE-5."""

from collections.abc import Iterator

from entails.errors import InputError
from entails.readers.fields import Column, as_name, as_text, located
from entails.readers.files import InputFile, StrPath, open_input, place
from entails.readers.language import require_english
from entails.readers.records import Pair
from entails.readers.safe_xml import element_text, line_of, local_name, parse_xml
from entails.readers.tables import Row, checked, table_rows

_COLUMNS = (
    Column("text", ("premise", "sentence1", "sentence_a", "text1", "text_a", "t")),
    Column("hypothesis", ("sentence2", "sentence_b", "text2", "text_b", "claim", "h")),
    Column("id", ("pair_id", "uid", "idx", "index"), required=False),
    Column("label", ("gold_label", "gold", "entailment", "entailment_judgment", "entailment_label"), required=False),
    Column("task", required=False),
)


def read_pairs(path: StrPath) -> Iterator[Pair]:
    """Stream the pairs of a file. A malformed pair raises InputError when it is reached."""
    count = 0
    with open_input(path) as file:
        rows = _rte_rows(file) if file.format() == "xml" else checked(table_rows(file, _COLUMNS))
        for count, row in enumerate(rows, 1):
            with located(row.where):
                pair = _pair(row, str(count - 1))
            yield pair
    if not count:
        raise InputError(f"{file.name}: the file has no pairs; give each a 'text' and a 'hypothesis'")


def _pair(row: Row, position: str) -> Pair:
    return Pair(
        id=as_name(row.values.get("id"), "the id") or position,
        text=_side(row, "text"),
        hypothesis=_side(row, "hypothesis"),
        label=as_name(row.values.get("label"), "the label"),
        task=as_name(row.values.get("task"), "the task"),
    )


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
