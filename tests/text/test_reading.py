import pytest

from entails.text.assertions import why_no_assertion
from entails.text.clauses import split_clauses
from entails.text.questions import as_statement
from entails.text.resolution import resolve, reword


@pytest.mark.parametrize(
    ("before", "sentence", "expected"),
    [
        (["Ivo Brandt joined Tessel in 2001."], "He left in May.", "Ivo Brandt left in May."),
        (["Ivo Brandt paints.", "His sister Ada Kohl sings."], "She won.", "Ada Kohl won."),
        (["Mr Brandt met Ms Kohl."], "She left.", "Ms Kohl left."),
        (["The old mill closed."], "Its wheel was sold.", "The old mill's wheel was sold."),
        (["The Rail Safety Board (RSB) met."], "The RSB agreed.", "The Rail Safety Board (RSB) agreed."),
        (["Ada Kohl sings."], "Kohl also acts.", "Ada Kohl also acts."),
        (["Tessel opened a plant."], "The firm is growing.", "The firm Tessel is growing."),
        (["The mill closed."], "It is likely that prices rise.", "It is likely that prices rise."),
        (["Peru grew.", "Peru Airlines flew."], "Peru voted.", "Peru voted."),
    ],
)
def test_rewording(before, sentence, expected):
    assert reword(sentence, resolve([*before, sentence])[-1]) == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Did the shop open in May?", "Yes.", ("The shop open in May.", False)),
        ("Can tenants keep pets?", "No, they can't.", ("Tenants can keep pets.", True)),
        ("When was the bridge built?", "In 2009.", ("The bridge was built in 2009.", False)),
        ("When did Dr. Roe leave?", "2009", ("Dr. Roe leave in 2009.", False)),
        ("What is the capital of Peru?", "Lima", ("The capital of Peru is Lima.", False)),
        ("How many beds does the clinic have?", "80.", ("The clinic have 80 beds.", False)),
        ("Which firm built the dam?", "Tessel", ("Tessel built the dam.", False)),
        ("When was the bridge built?", "The bridge was built in 2009.", None),
    ],
)
def test_short_answers(question, answer, expected):
    assert as_statement(question, answer) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Hello!",
        "Sure, happy to help.",
        "I'm sorry, but I can't answer that.",
        "The provided documents do not mention the fare.",
        "Let me know if you need anything else!",
        "Here is a short summary:",
        "Would you like the timetable?",
    ],
)
def test_these_assert_nothing(sentence):
    assert why_no_assertion(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Sure, the ferry is free.",
        "Unfortunately, the shop is closed.",
        "Thanks to the grant, the roof was mended.",
        "I can't find the fare, but children ride free.",
        "I don't know why the firm went bankrupt; it owed $3 million.",
        "Hi Fidelity is a record shop.",
        "Yes.",
    ],
)
def test_an_assertion_is_never_skipped(sentence):
    assert why_no_assertion(sentence) is None


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The inn opened in 1820 and has nine rooms.", ["The inn opened in 1820", "The inn has nine rooms"]),
        ("Prices rose, but wages fell.", ["Prices rose", "wages fell"]),
        ("Salt and pepper are sold here.", ["Salt and pepper are sold here"]),
    ],
)
def test_clauses(claim, expected):
    assert [clause.reading for clause in split_clauses(claim)] == expected
