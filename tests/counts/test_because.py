import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.counts.because import causal_pairs, split_because


@pytest.mark.parametrize(
    ("sentence", "pair"),
    [
        ("The laundry dried well today because it was sunny.", ("it was sunny", "The laundry dried well today")),
        ("Prices rose, partly because of the drought.", ("the drought", "Prices rose")),
        ("But because it rained, we stayed in.", ("it rained", "we stayed in")),
        ("Because of the strike, trains stopped.", ("the strike", "trains stopped")),
        ("The match, because of rain, was put off.", ("rain", "The match was put off")),
        ("WE LEFT BECAUSE IT SNOWED", ("IT SNOWED", "WE LEFT")),
        ("Because I said so.", None),
        ("And because it was late.", None),
        ("She left not because of the pay.", None),
        ("We stayed because.", None),
        ("The laundry dried well, though it was not sunny.", None),
    ],
)
def test_a_sentence_is_split_at_because(sentence, pair):
    assert split_because(sentence) == pair


def test_a_wrapped_sentence_is_found_once_among_its_neighbours():
    text = "It was May. The road closed because the river\nrose because it rained. Nobody came."
    assert list(causal_pairs([text])) == [("the river rose because it rained", "The road closed")]


def test_a_sentence_that_outruns_the_window_is_left_out():
    assert not list(causal_pairs(["It fell because " + "words go on and " * 50 + "on."]))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 4000), max_size=12))
def test_the_pairs_do_not_depend_on_where_the_text_is_cut(cuts):
    text = "".join(f"{'Nothing happened. ' * (n % 7 * 4)}Crop {n} failed because frost {n} came. " for n in range(15))
    ends = [0, *sorted(cuts), len(text)]
    pieces = [text[ends[n] : ends[n + 1]] for n in range(len(ends) - 1)]
    assert list(causal_pairs(pieces)) == [(f"frost {n} came", f"Crop {n} failed") for n in range(15)]
