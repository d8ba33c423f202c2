import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.readers import answer_document
from entails.text.document import Document
from entails.text.sentences import TOO_LONG, split_sentences


def split(text):
    return split_sentences(Document("d", text))


def texts(text):
    return [sentence.text for sentence in split(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The buyer shall not\nresell the goods to\nany dealer.",
            ["The buyer shall not resell the goods to any dealer."],
        ),
        ("It fell by\r\nhalf.\r\n\r\nIt rose.", ["It fell by half.", "It rose."]),
        ("Prof. Li et al. used salts, e.g. NaCl. It worked.", ["Prof. Li et al. used salts, e.g. NaCl.", "It worked."]),
        ("Basic costs $10\nTeam costs $25", ["Basic costs $10", "Team costs $25"]),
        ("See https://a.example/p?id=7 now.", ["See https://a.example/p?id=7 now."]),
        ("2.5 million people came.", ["2.5 million people came."]),
        ("J. Smith signed it.", ["J. Smith signed it."]),
        ("- one thing\n- another thing\n\n-----", ["one thing", "another thing"]),
        (
            "The harbour board met on Monday and then wrote to\nMarlow Shipping about the fees owed since the\nspring.",
            ["The harbour board met on Monday and then wrote to Marlow Shipping about the fees owed since the spring."],
        ),
        (
            "The tenant must leave the premises within thirty\n(30) days of the date on which notice is served.",
            ["The tenant must leave the premises within thirty (30) days of the date on which notice is served."],
        ),
    ],
)
def test_sentences_of_plain_text(text, expected):
    assert texts(text) == expected


def test_items_keep_their_heading_and_lead_in():
    text = "4. Use of the premises\nThe tenant shall not:\n(a) keep:\n(i) dogs;\n(ii) cats;\n(b) smoke.\nRent is due."
    found = {s.text: (s.heading, s.lead_in, s.line) for s in split(text)}
    assert found["cats;"] == ("Use of the premises", "The tenant shall not: keep:", 5)
    assert found["smoke."] == ("Use of the premises", "The tenant shall not:", 6)
    assert found["Rent is due."] == ("Use of the premises", "", 7)


def test_a_long_enumeration_is_split_with_its_opening():
    clauses = "; ".join(f"({letter}) goods of class {letter} " + "that arrive late " * 8 for letter in "abc")
    last = split(f"The carrier is not liable for: {clauses}.")[-1]
    assert (last.lead_in, last.text[:20]) == ("The carrier is not liable for:", "(c) goods of class c")


PIECES = ["Go on.", "word", "é😀", "\n", "\n\n", "\r\n", " ", "- ", "1. ", "# ", '"', "(", "No. 5", "?", ":", "x" * 500]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.one_of(st.sampled_from(PIECES), st.text(max_size=3)), max_size=40).map("".join))
def test_offsets_are_exact_and_ordered(text):
    done = 0
    for sentence in split(text):
        quote = text[sentence.start : sentence.end]
        assert done <= sentence.start < sentence.end
        assert len(quote) <= TOO_LONG
        assert list(filter(str.isalnum, sentence.text)) == list(filter(str.isalnum, quote))
        assert sentence.line == 1 + text[: sentence.start].replace("\r\n", "\n").replace("\r", "\n").count("\n")
        done = sentence.end


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*PIECES[:-1], "**", "[1]", "marker"]), max_size=60).map(" ".join))
def test_no_word_is_lost(text):
    for document in (Document("d", text), answer_document(text)):
        assert " ".join(s.text for s in split_sentences(document)).count("marker") == text.count("marker")


@pytest.mark.parametrize(
    "expected",
    [
        ["It is new.", "It is a shell company. Yes ☐ No ☒"],
        ["It is new.", "It has filed. ☒ Yes ☐ No"],
        ["It has elected not to. ☐", "It has filed. ☒"],
        ["Tick any.", "☐ Pets are allowed. Dogs are too.", "☒ No smoking is allowed."],
        ["□ Pets are allowed."],
    ],
)
def test_a_box_stays_with_its_label(expected):
    for gap in (" ", "\n"):
        assert [sentence.text for sentence in split_sentences(Document("d", gap.join(expected)))] == expected


def test_boxes_on_lines_of_their_own_are_read_with_their_question():
    sentences = split_sentences(Document("d", "Are pets allowed?\n\n☐ Yes\n\n☒ No\n\nIt is late."))
    assert [sentence.lead_in for sentence in sentences] == ["", "Are pets allowed?", "Are pets allowed?", ""]


def test_a_turn_is_not_joined_to_a_full_line_before_it():
    turns = [
        "Clerk: Anything else?",
        "Guest: Yes, a towel for the pool. And a key for my brother.",
        "Clerk: I swim too.",
    ]
    assert split_sentences(Document("d", "\n".join(turns)))[-1].lead_in == ""
