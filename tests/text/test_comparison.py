import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.text.comparison import compare, relate
from entails.text.quantities import find_quantities


@pytest.mark.parametrize(
    ("claimed", "stated", "relation"),
    [
        ("3.4 million", "3,400,000", "agrees"),
        ("3.4 million", "3,420,000", "agrees"),
        ("3.4 million", "3,520,000", "conflicts"),
        ("£4.2m", "4.2 million pounds", "agrees"),
        ("$4 million", "€4 million", None),
        ("twenty-five", "25", "agrees"),
        ("400", "412", "conflicts"),
        ("about 400", "412", "agrees"),
        ("412", "about 400", "open"),
        ("between 20 and 30%", "24.5 per cent", "agrees"),
        ("20-30%", "31%", "conflicts"),
        ("more than 24%", "24%", "conflicts"),
        ("at least 24%", "24%", "agrees"),
        ("over 60", "over 65", "open"),
        ("500", "up to 300", "conflicts"),
        ("5%", "5 percentage points", None),
        ("20 mg", "20 g", "conflicts"),
        ("0.75 litres", "750 ml", "agrees"),
        ("2 kg", "2.4 kg", "conflicts"),
        ("two weeks", "14 days", "agrees"),
        ("18 months", "1.5 years", "agrees"),
        ("212°F", "100 degrees Celsius", "agrees"),
        ("-5°C", "5°C", "conflicts"),
        ("5 km", "5 kg", None),
        ("June 2021", "2021-06-09", "agrees"),
        ("9 June 2021", "June 9th, 2021", "agrees"),
        ("9 June 2021", "June 2021", "open"),
        ("July 2021", "24/06/2021", "conflicts"),
        ("March 2021", "03/04/2021", "open"),
        ("the 1990s", "1997", "agrees"),
        ("before 1950", "1951", "conflicts"),
    ],
)
def test_relations(claimed, stated, relation):
    [a], [b] = find_quantities(claimed), find_quantities(stated)
    assert relate(a, b) == relation


@pytest.mark.parametrize(
    "text", ["COVID-19 and the K2", "see section 4", "on Flight 93", "at 21:45", "won 3-1", "one of them"]
)
def test_names_times_and_scores_are_no_amounts(text):
    assert find_quantities(text) == ()


def test_a_value_is_paired_with_the_one_for_the_same_thing():
    source = "The hall has 12 doors and 300 seats."
    assert compare("The hall has 450 seats.", source).corrected == "The hall has 12 doors and 450 seats."
    assert compare("The hall has over 100 doors.", source).harmonised == source


def test_another_years_amount_is_another_period():
    source = "Sales were $5 million in 2022."
    assert compare("Sales were $7 million in 2023.", source).other_period
    assert not compare("Sales were $7 million in 2022.", source).other_period


WORDS = [
    "5",
    "1,200",
    "3.5",
    "2019",
    "March",
    "$",
    "%",
    "kg",
    "million",
    "to",
    "-",
    "between",
    "and",
    "about",
    "two",
    "x",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*WORDS, *[" "] * 8]), max_size=16).map("".join))
def test_a_text_agrees_with_itself(text):
    done = 0
    for quantity in find_quantities(text):
        assert done <= quantity.start
        assert text[quantity.start : quantity.end] == quantity.text
        done = quantity.end
    comparison = compare(text, text)
    assert (len(comparison.agreeing), comparison.conflicting) == (len(find_quantities(text)), ())
