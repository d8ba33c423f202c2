import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.text.unstated import unknown_identifiers, unstated


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("Together they earned $50 billion.", "One earned $4.43 billion, the other $0.63 billion.", "$50 billion"),
        ("It holds up to 80 GB.", "It holds 4 GB.", "up to 80 GB"),
        ("It covers up to £9,000.", "It covers up to £3,000.", "up to £9,000"),
        ("It has 7 seats.", "It has 7 000 seats.", "7"),
        ("It had 310 visitors.", "Visitors: 310 thousand", "310"),
        ("Take 50 g.", "Take 50 mg.", "50 g"),
        ("It costs $40.", "It costs €40.", "$40"),
        ("It made a profit of $700.", "Result: -$700", "$700"),
        ("It shuts at 10:15 am.", "It shuts at 22:15.", "10:15 am"),
        ("It opened in 1984.", "It opened on 3 May 1985.", "1984"),
        ("It opened on 4 May 1985.", "It opened on 3 May 1985.", "4 May 1985"),
        ("Just over 200 came.", "In all, 185 came.", "Just over 200"),
        ("It has 412 seats.", "It has about 400 seats.", "412"),
    ],
)
def test_a_figure_that_the_source_lacks(claim, source, missing):
    assert [quantity.text for quantity in unstated(claim, source)] == [missing]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It rose 5%.", "It rose 4.6 percent."),
        ("It has over 300 seats.", "It has 307 seats."),
        ("She is 45.", "The 45-year-old spoke."),
        ("She is 45 years old.", "Ms Ito, 45, spoke."),
        ("It made a loss of $700.", "Result: -$700"),
        ("Revenue was $48.2 million.", "In thousands. Revenue 48,200"),
        ("It has 3,800 staff.", "It has 3, 800 staff."),
        ("It lasts 12 months.", "It lasts a year."),
        ("It won 50% of the vote.", "It won half of the vote."),
        ("It was 25%.", "share: 0.25"),
        ("He came in at 21.", "He came twenty-first."),
        ("It ended in 2019.", "The 2018-19 season."),
        ("They meet at 7 pm.", "Shall we say 7?"),
        ("Bake at 350°F (175°C).", "Bake at 350 degrees."),
        ("A child of 3 years goes free.", "Those under 5 years go free."),
        ("2. It has three good reviews [4], as passages 1 and 3 say.", "Good. Fine. Great."),
        ("It has 4.5 out of 5 stars.", "stars: 4.5"),
    ],
)
def test_figures_that_may_come_from_the_source(claim, source):
    assert unstated(claim, source) == ()


@pytest.mark.parametrize(
    ("known", "other"),
    [
        ("XK-2041", "XK-92041"),
        ("XK-2041", "XK-204"),
        ("2.10.3", "2.10.13"),
        ("https://example.org/help", "https://example.org/support"),
        ("desk@example.org", "help@example.org"),
        ("--dry-run", "--no-run"),
        ("maxRetries", "maxAttempts"),
        ("page_size", "page_limit"),
    ],
)
def test_identifiers(known, other):
    claim = f"Use {known}, or else ({other})."
    assert [claim[start:end] for start, end in unknown_identifiers(claim, f"See `{known}`.")] == [other]


def test_ordinary_words_and_other_spellings_are_no_unknown_identifiers():
    claim = "The U.S. iPhone's mRNA, COVID-19 and/or CO2 e.g. in Q3, v2.10.3 of pageSize at www.example.org."
    assert unknown_identifiers(claim, "Version 2.10.3 has page_size: https://example.org/") == []


@pytest.mark.parametrize("filler", ["\n", "1,", "a_", "from 1 to "])
def test_long_runs_take_linear_time(filler):
    text = filler * (50_000 // len(filler))
    started = time.process_time()
    assert [quantity.text for quantity in unstated(f"{text} weighs 99 kg", text)] == ["99 kg"]
    assert time.process_time() - started < 5


PIECES = ["0", "7", "31", "1,200", "2019", "May", "$", "%", "kg", "million", "to", "-", "between", "and", "over", "up"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, *"():.,/_²é", "pm", "before", "AB", *" " * 12]), max_size=14).map("".join))
def test_a_text_states_all_of_itself(text):
    assert (unstated(text, text), unknown_identifiers(text, text)) == ((), [])
