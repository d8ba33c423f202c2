import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.readers import read_file, to_documents
from entails.text.sentences import split_sentences

TABLE = "# Rooms\n\n| Room | Seats | Floor |\n|---|---|---|\n| Larch | 8 | 1 |\n| **Rowan** | 20 | 2 |\n"


def readings(source):
    [document] = to_documents([source])
    return [sentence.text for sentence in split_sentences(document)]


def test_markdown_in_a_string_reads_as_in_a_file(tmp_path):
    (tmp_path / "rooms.md").write_text(TABLE)
    assert split_sentences(to_documents([TABLE])[0]) == split_sentences(read_file(tmp_path / "rooms.md")[0])
    assert readings(TABLE)[-1] == "Room: Rowan; Seats: 20; Floor: 2"


def test_a_nested_record_keeps_the_name_of_the_record_that_holds_it():
    flights = [{"code": "KL12", "crew": {"pilot": "Zoë"}, "on_time": True, "gate": None}, {"code": "KL14"}]
    assert readings(json.dumps({"flights": flights})) == [
        "flights: code: KL12",
        "flights, code: KL12, crew: pilot: Zoë",
        "flights, code: KL12: on time: yes; gate: unknown",
        "flights: code: KL14",
    ]


def test_a_long_string_is_prose():
    review = (
        'The soup cost £4 and came cold, which the waiter called "a house style".\n\nWe will not be going back there.'
    )
    assert readings(json.dumps({"review": review})) == [f"review: {review.splitlines()[0]}", review.splitlines()[2]]


@pytest.mark.parametrize("text", ["{not JSON}", "[1] The ferry left [2]", "Fares: 2*3*4 and **"])
def test_other_text_stays_plain(text):
    assert to_documents([text])[0].blocks is None


SCALARS = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text('ab "\\\n.é{[:,', max_size=150)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text('ab"_'), inner), max_leaves=12)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(VALUES), st.sampled_from([None, 2]))
def test_blocks_are_in_order_and_no_word_is_lost(value, indent):
    text = json.dumps([*value, "marker"], indent=indent)
    blocks = to_documents([text])[0].blocks
    edges = [edge for block in blocks for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert "marker" in blocks[-1].reading and "marker" in text[blocks[-1].start : blocks[-1].end]
