import time

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.text.comparison import compare, relate
from entails.text.quantities import find_quantities
from entails.text.units import UNITS, conversion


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
        ("2 May", "May 2nd, 2020", "agrees"),
        ("May 2", "15 April", "conflicts"),
        ("12,000", "12 000", "agrees"),
        ("1,250,000", "1\u202f250\u202f000", "agrees"),
        ("1,250", "1250,00", "agrees"),
        ("€1,250.50", "1.250,50 €", "agrees"),
        ("25.5", "2.55E+01", "agrees"),
        ("3.5 billion", "3.5 × 10⁹", "agrees"),
        ("0.004 g", "4 x 10^-3 g", "agrees"),
        ("10,000", "10⁴", "agrees"),
        ("104", "10⁴", "conflicts"),
        ("0.5", ".5", "agrees"),
        ("90 minutes", "1 hour and 30 minutes", "agrees"),
        ("2.5 hours", "two and a half hours", "agrees"),
        ("$0.50", "50 cents", "agrees"),
        ("$48.2 million", "$48,200 thousand", "agrees"),
        ("-$1,067", "$(1,067)", "agrees"),
        ("-1,067", "Income: (1,067)", "agrees"),
        ("12%", "(12)%", "conflicts"),
        ("$700", "The result was ($700).", "conflicts"),
        ("$700", "The fee ($700) is due.", "agrees"),
        ("7:45 pm", "19:45", "agrees"),
        ("7:45 a.m.", "19:45", "conflicts"),
        ("7:45 pm", "7:45", "open"),
        ("noon", "12:00 PM", "agrees"),
        ("12 am", "0:0", "agrees"),
        ("up to 80 GB", "4 GB", "open"),
        ("up to 80 GB", "up to 4 GB", "open"),
        ("just over 200", "185", "conflicts"),
        ("nearly 200", "185", "agrees"),
        ("30+", "at least 30", "agrees"),
    ],
)
def test_relations(claimed, stated, relation):
    [a], [b] = find_quantities(claimed), find_quantities(stated)
    assert relate(a, b) == relation


@pytest.mark.parametrize(
    "text",
    ["COVID-19 and the K2", "see section 4", "on Flight 93", "steps 7 and 8", "won 3-1", "a 401(k)", "one of them"],
)
def test_names_and_scores_are_no_amounts(text):
    assert find_quantities(text) == ()


def test_a_value_is_paired_with_the_one_for_the_same_thing():
    source = "The hall has 12 doors and 300 seats."
    assert compare("The hall has 450 seats.", source).corrected == "The hall has 12 doors and 450 seats."
    assert compare("The hall has over 100 doors.", source).harmonised == source


@pytest.mark.parametrize(
    ("claim", "source", "harmonised"),
    [
        ("Open 9 am to 5:30 pm.", "Monday: 9:0-17:30", "Monday: 9 am-5:30 pm"),
        ("Open 9 am to 5 pm.", "Mon: 9:0-17:0; Tue: 9:0-17:0", "Mon: 9 am-5 pm; Tue: 9 am-5 pm"),
        ("It made a loss of $700.", "The result was ($700).", "The result was ($700) (a loss of $700)."),
        ("Sales fell by 4%.", "Change: -4%", "Change: -4% (down 4%)"),
        ("It has 1.2 million users.", "It has 1,230,000 users.", "It has 1,230,000 (1.2 million) users."),
        ("It is 3,000 g.", "It went from 2 to 3 kg.", "It went from 2 to 3 kg (3,000 g)."),
        ("Sales rose by 4%.", "Change: -4%", None),
        ("Sales fell to 4%.", "Change: -4%", None),
        ("It holds up to 80 GB.", "It holds 4 GB.", None),
        ("Here it is within 95 words.", "He ran for three terms and 2 days.", None),
        ("Use two eggs.", "1. Melt it. 2. Stir it.", None),
        ("It takes 2-10 weeks.", "It takes 3 weeks.", None),
        ("It has 400 seats.", "It has about 400 seats.", None),
        ("It opened in 2019.", "It opened on 14 March 2019.", None),
        ("It shuts at 6:30 pm.", "It shuts at 6:30.", None),
        ("It went from 2 to 3 million.", "It was 2,000,000.", None),
    ],
)
def test_the_harmonised_source_says_no_more_and_no_less(claim, source, harmonised):
    assert compare(claim, source).harmonised == (harmonised or source)


def test_a_repeated_figure_conflicts_only_with_a_likelier_one():
    assert compare("It has 12 doors and 12 seats.", "It has 12 doors and 300 seats.").conflicting
    assert not compare("It has 12 doors. All 12 doors lock.", "It has 12 doors and 300 seats.").conflicting


def test_thousands_of_amounts_take_linear_time():
    claim, source = (" ".join(f"Item costs ${3 * n + odd}." for n in range(2000)) for odd in (1, 2))
    started = time.process_time()
    assert compare(claim, source).conflicting
    assert time.process_time() - started < 5


def test_unit_sizes_are_pints():
    registry = pint.UnitRegistry()
    measures = [[name for name, _, _ in units if name in registry] for units in UNITS.values()]
    pairs = [(names[0], name) for names in measures for name in names[1:] if name not in ("decades", "basis_points")]
    assert len(pairs) > 40
    for source, target in pairs:
        factor, offset = conversion(source, target)
        assert 7 * factor + offset == pytest.approx(registry.Quantity(7, source).m_as(target), rel=1e-5)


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
    "(",
    ")",
    ":30",
    "pm",
    "from",
    "over",
    "e9",
    "⁹",
    ",",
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
