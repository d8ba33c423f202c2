import random
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.text.unstated import unstated
from entails.text.working import work_out

SHOPS = [
    "Shop: Ely; County: Cambs; Staff: 4; Sales: £90,000; Opened: 3 May 2001",
    "Shop: Rye; County: Sussex; Staff: 7; Sales: £210,000; Opened: 9 June 1998",
    "Shop: Deal; County: Kent; Staff: 6; Sales: £60,000; Opened: 3 May 2011",
    "Shop: Hythe; County: Kent; Staff: 3; Sales: £40,000; Opened: 1 July 2015",
    "Shop: Total; Staff: 20; Sales: £400,000",
]
ACCOUNTS = [
    "Revenue; 2023: $48,200 thousand; 2022: $41,900 thousand",
    "Net income; 2023: $3,150 thousand; 2022: -$1,067 thousand",
    "Cost of sales; 2023: $30,000 thousand; 2022: $28,500 thousand",
]
RELEASE = [
    "Cloud revenue was $4.43 billion in the quarter, up from $3.90 billion a year earlier.",
    "Devices revenue was $0.63 billion.",
    "Operating income was $1.2 billion.",
]
CHARITY = [
    "The charity raised £120,000 in 2021 and £150,000 in 2022.",
    "Of its 80 volunteers, 20 are students.",
    "Its margin was 12.5% in 2022, compared with 10% in 2021.",
]
PERSON = ["Born: 3 June 1950", "Died: 1 May 2010", "Children: Ada, Ben (adopted, 1980), Cy", "Height: 170 cm"]


@pytest.mark.parametrize(
    ("claim", "statement", "holds"),
    [
        ("The shops have 20 staff in total.", "The total of Staff is 20.", True),
        ("The shops have 31 staff in total.", "The total of Staff is 20.", False),
        ("The shops employ 20 staff.", "The total of Staff is 20.", True),
        ("Average sales in Kent are £50,000.", "The average of Sales for County Kent is £50,000.", True),
        ("Rye has the most staff.", "Rye has the highest Staff, 7.", True),
        ("Ely has the lowest sales.", "Hythe has the lowest Sales, £40,000; Ely does not.", False),
        ("Ely has the second highest sales.", "Ely has the second highest Sales, £90,000.", True),
        ("Deal has the most staff in Kent.", "Deal has the highest Staff, 6, among rows with County Kent.", True),
        ("Rye is the oldest shop.", "Rye has the earliest Opened, 9 June 1998.", True),
        ("Kent is the most common county.", "The most frequent County is Kent.", True),
        ("Rye has 3 more staff than Ely.", "Rye has higher Staff than Ely by 3.", True),
        ("Rye has fewer staff than Ely.", "Rye has higher Staff than Ely.", False),
        ("Rye does not have fewer staff than Ely.", "Rye has higher Staff than Ely.", None),
        ("Ely sold more than Deal and Hythe combined.", "Ely has lower Sales than Deal and Hythe combined.", False),
        ("Deal opened before Ely.", "By Opened, Deal is after Ely.", False),
        ("Rye has 52.5% of sales.", "Sales for Shop Rye (£210,000) is 52.5% of total Sales (£400,000).", True),
        ("Three shops are in Kent.", "Exactly 2 rows have County Kent.", False),
        ("Two shops have more than 5 staff.", "Exactly 2 rows have Staff more than 5.", True),
        ("Ely is the only shop in Cambs.", "Only 1 row has County Cambs.", True),
        ("All shops have at least 3 staff.", "All 4 rows have Staff at least 3.", True),
        ("The shops are in three counties.", "The number of different County is 3.", True),
    ],
)
def test_over_a_table(claim, statement, holds):
    assert [(w.statement, w.holds) for w in work_out(claim, SHOPS[:3], SHOPS)] == [(statement, holds)]


@pytest.mark.parametrize(
    ("claim", "passages", "shown", "holds"),
    [
        ("Cloud and devices brought in $5.06 billion.", RELEASE, "$4.43 billion + $0.63 billion = $5.06 billion", True),
        ("Combined revenue was $50 billion.", RELEASE, "$4.43 billion + $0.63 billion = $5.06 billion", False),
        ("Cloud revenue grew 14%.", RELEASE, "($4.43 billion − $3.90 billion) / $3.90 billion = 13.59%", True),
        ("Cloud revenue fell 14%.", RELEASE, "($4.43 billion − $3.90 billion) / $3.90 billion = 13.59%", False),
        ("Devices revenue was higher than operating income.", RELEASE, "$0.63 billion < $1.2 billion", False),
        ("Net income rose $4.2 million.", ACCOUNTS, "$3,150 thousand − -$1,067 thousand = $4,217 thousand", True),
        ("The net margin was 6.5% in 2023.", ACCOUNTS, "$3,150 thousand / $48,200 thousand = 6.54%", True),
        ("Revenue was higher in 2022 than in 2023.", ACCOUNTS, "$48,200 thousand > $41,900 thousand", False),
        ("The charity raised £270,000 in total.", CHARITY, "£120,000 + £150,000 = £270,000", True),
        ("25% of the volunteers are students.", CHARITY, "20 / 80 = 25%", True),
        ("The margin rose 2.5 percentage points.", CHARITY, "12.5% − 10% = 2.5 percentage points", True),
        ("She died aged 60.", PERSON, "1 May 2010 − 3 June 1950 = 59 years", False),
        ("She had three children.", PERSON, "3 items", True),
        ("It is open for 8.5 hours.", ["It opens at 9:00 and shuts at 17:30."], "17:30 − 9:00 = 8.5 hours", True),
    ],
)
def test_over_passages(claim, passages, shown, holds):
    table = passages if passages in (ACCOUNTS, PERSON) else ()
    [working] = work_out(claim, passages, table)
    assert (working.shown, working.holds) == (shown, holds)
    assert working.passages
    if holds:
        assert unstated(claim, " ".join([*passages, working.statement])) == ()


@pytest.mark.parametrize(
    ("claim", "passages"),
    [
        ("Ely has 4 staff.", SHOPS),
        ("Deal is in Kent.", SHOPS),
        ("Revenue was $48.2 million in 2023.", ACCOUNTS),
        ("Operating income was $5.63 billion.", RELEASE),  # which is 4.43 + 1.2
        ("Operating income rose 27%.", RELEASE),  # which is 1.2 / 4.43
        ("Kim led with 27 points and 11 rebounds.", ["Kim had 20 points and 11 rebounds.", "Lee added 16 points."]),
        ("She only ever sang in Graz.", PERSON),
    ],
)
def test_nothing_is_worked_out_unasked(claim, passages):
    assert work_out(claim, passages, passages if ": " in passages[0] else ()) == []


def test_a_statement_does_not_cover_other_figures():
    claim, source = "The red one costs $90 more than the blue.", "For red pay $70, and for blue pay $50."
    [working] = work_out(claim, [source])
    assert [figure.text for figure in unstated(claim, f"{source} {working.statement}")] == ["$90"]


def test_a_change_is_from_the_year_before():
    rows = ["Year: 2021; Rent: 1500", "Year: 2022; Rent: 1950", "Year: 2023; Rent: 1800"]
    assert work_out("Rent fell in 2023.", rows, rows)[0].statement == "Rent fell, from 2022 (1950) to 2023 (1800)."
    assert work_out("The total rent was 5,250.", rows, rows)[0].holds


def test_the_rows_used_are_given():
    assert work_out("Two shops are in Kent.", SHOPS[:1], SHOPS)[0].rows == (2, 3)


def test_a_column_with_a_cell_that_cannot_be_read_is_not_ranked():
    rows = ["Shop: Ely; Staff: 4", "Shop: Rye; Staff: 7", "Shop: Deal; Staff: 6 to 9"]
    assert work_out("Rye has the highest staff.", rows, rows) == []


def test_a_long_table():
    draw = random.Random(0)
    prices = [draw.randrange(1, 900) for _ in range(50_000)]
    rows = [f"SKU: AB-{n}; Price: ${price}; Depot: {'Leeds' if n % 4 else 'York'}" for n, price in enumerate(prices)]
    started = time.process_time()
    assert work_out("SKU AB-17 costs $5.", rows[17:18], rows) == []
    assert time.process_time() - started < 0.1
    assert work_out("The total price is $5.", rows[:3], rows)[0].result.low == sum(prices)
    assert work_out("12,500 items are in York.", rows[:3], rows)[0].holds


def test_the_two_amounts_of_a_sentence_are_added_though_one_is_named_in_other_words():
    sentence = ["The club put up $7,000 for the roof and spent $2,000 on paint."]
    assert work_out("The club gave $9,000 to roofing work and paint.", sentence)[0].holds
    assert not any(working.holds for working in work_out("The club gave $9,500 to building and paint.", sentence))


def test_the_number_in_a_column_name_is_no_count():
    rows = [f"Lens: {name}; Mount 2: Yes; Mount 3: No" for name in ("Wide", "Zoom", "Macro")]
    assert work_out("Mount 2 accepts the Zoom.", rows[1:2], rows) == []


WORDS = "Ely|Rye|Kent|staff|sales|revenue|total|most|than|before|all|two|0|5%|of|2023|3 years|aged|rose|times as|$0"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS.split("|")), max_size=8).map(" ".join),
    st.lists(st.sampled_from([*SHOPS, *ACCOUNTS, *CHARITY, *PERSON, "", ": ", "Shop: Hove; Staff: 0"]), max_size=5),
)
def test_any_claim_gives_a_few_workings_that_point_at_their_operands(claim, rows):
    workings = work_out(claim, rows, rows)
    assert len(workings) <= 3
    assert all(0 <= n < len(rows) for working in workings for n in (*working.passages, *working.rows))
