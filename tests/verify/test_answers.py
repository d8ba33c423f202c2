"""Whole answers, through the real models. The cases are invented and model-labelled. No weight is fitted to them."""

import json

import pytest

import entails

MILL = "Tarn Mill opens at 10 am. A ticket costs £9. The wheel was rebuilt in 1987. Dogs are not admitted."
FAILING = {"contradicted", "disputed", "unsupported"}


def check(answer, *sources, **options):
    return entails.check(answer=answer, sources=sources or [MILL], **options)


def passes(*arguments, **options):
    return FAILING.isdisjoint(result.verdict for result in check(*arguments, **options))


@pytest.mark.parametrize(
    "sentence",
    [
        "Here is my answer:",
        "Hello, and thanks for your question!",
        "I'm sorry, but the documents don't say.",
        "Would you like to know anything else?",
        "## Visiting",
        "<think>Perhaps it costs £20.</think>",
    ],
)
def test_what_asserts_nothing_is_skipped(sentence):
    assert [result.verdict for result in check(f"{sentence}\n\nA ticket costs £9.")] == ["skipped", "supported"]


@pytest.mark.parametrize(
    "sentence",
    [
        "A ticket costs £4, shall I reserve one?",
        "Feel free to bring your dog.",
        "I can't find the closing time, but there is a free car park.",
        "## The mill is closed for good",
        "```text\nThe wheel was rebuilt in 1950.\n```",
        "A survey by the tourist board found that a ticket costs £9.",
    ],
)
def test_an_assertion_is_checked_wherever_it_hides(sentence):
    assert check(f"Tarn Mill opens at 10 am.\n\n{sentence}")[1].verdict in FAILING


@pytest.mark.parametrize("sentence", ["The mill is run by a family trust.", "Its flour is sold in the village shop."])
def test_saying_a_thing_twice_does_not_back_it(sentence):
    first, _, last = check(f"{sentence}\n\nA ticket costs £9.\n\n{sentence}")
    assert {first.verdict, last.verdict} <= FAILING
    assert not passes(sentence, question=f"{sentence} Is that right?")


def test_a_new_sentence_casts_no_doubt_on_its_neighbours():
    sources = [
        {"title": "Visiting", "text": MILL},
        {"title": "Buses", "text": "The bus to Tarn Mill takes 20 minutes."},
    ]
    answer = "A second mill is being built in Kendal.\nThe bus to Tarn Mill takes {} minutes.\nIt will grind rye."
    assert [check(answer.format(n), *sources)[1].verdict for n in (20, 45)] == ["supported", "contradicted"]


@pytest.mark.parametrize(("first", "second", "expected"), [("an oven", "a bath", True), ("a bath", "an oven", False)])
def test_a_fact_belongs_to_its_heading(first, second, expected):
    answer = f"### Wren Cottage\n- Has {first}\n\n### Owl Lodge\n- Has {second}"
    assert passes(answer, "Wren Cottage has an oven. Owl Lodge has a bath.") == expected


def test_a_pronoun_is_read_as_it_was_written():
    source = "Ada Kohl trained Leo Marsh. Leo Marsh now runs the forge."
    assert passes("Ada Kohl trained Leo Marsh. He now runs the forge.", source)
    assert not passes("Ada Kohl trained Leo Marsh. She now runs the forge.", source)


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("True or false: the mill admits dogs.", "False", True),
        ("True or false: the mill admits dogs.", "True", False),
        ("How much is a ticket?\nA. £5\nB. £9", "B", True),
        ("How much is a ticket?\nA. £5\nB. £9", "A", False),
        ("When was the mill first built?", "1987", False),
    ],
)
def test_a_reply_is_read_with_its_question(question, reply, expected):
    assert passes(reply, question=question) == expected


def test_a_denial_has_a_probability_and_obeys_the_threshold():
    [usual] = check("No.", question="Are dogs admitted?")
    [strict] = check("No.", question="Are dogs admitted?", threshold=(usual.support + 1) / 2)
    [opposite] = check("Yes.", question="Are dogs admitted?")
    assert (usual.verdict, strict.verdict, strict.support) == ("supported", "unsupported", usual.support)
    assert opposite.support < 0.5 < usual.support < 1


@pytest.mark.parametrize(("price", "expected"), [("£9", True), ("£19", False)])
def test_the_values_of_json_are_checked(price, expected):
    assert passes(json.dumps({"answer": f"A ticket costs {price}.", "confidence": "low"})) == expected


@pytest.mark.parametrize(
    ("code", "unknown"),
    [
        ("sh\nmill grind --coarse", []),
        ("sh\nmill grind --coarse --wet", ["--wet"]),
        ("yaml\nstoneGap: 2", []),
        ("yaml\nstoneSpeed: 2", ["stoneSpeed"]),
        ("python\nflour = grind(stoneGap=2)", []),
        ("python\nflour = grind(sift=True)", ["sift"]),
    ],
)
def test_code_fails_only_by_an_option_that_no_source_has(code, unknown):
    [result] = check(f"```{code}\n```", "Run `mill grind --coarse`, or set `stoneGap`.")
    assert (result.verdict, [span.text for span in result.spans]) == ("unsupported" if unknown else "skipped", unknown)


def test_spans_name_the_words_by_their_place_in_the_answer():
    answer = "Good day! **Tarn Mill** opens at 10 am [1] and has a roof terrace.\n\n- A ticket costs *£12*."
    _, added, changed = check(answer)
    assert all(answer[span.start : span.end] == span.text for span in added.spans + changed.spans)
    assert [(span.text, span.label) for span in changed.spans] == [("£12", "contradicted")]
    assert ["roof terrace" in span.text and "10 am" not in span.text for span in added.spans] == [True]


def test_a_long_answer_is_read_to_its_end_against_a_long_source():
    facts = [
        f"Room {n} of the mill has {n + 2} windows and a {colour} door."
        for n, colour in enumerate(["red", "blue"] * 40)
    ]
    results = check(" ".join([*facts[10:70], "Room 71 of the mill is haunted."]), " ".join(facts))
    assert [result.verdict in FAILING for result in results] == [False] * 60 + [True]


def test_an_answers_results_do_not_depend_on_its_batch():
    cases = [
        {"sources": [MILL], "answer": f"A ticket costs £{n}. The mill opens at 10 am. Enjoy!"} for n in range(4, 14)
    ]
    alone = [(r.support, r.spans) for case in cases for r in entails.check_cases([case])]
    assert [(r.support, r.spans) for r in entails.check_cases(cases)] == alone
