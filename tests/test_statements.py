"""How an answer is cut into statements and windows. No model runs, though the reader's tokenizer does."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from entails.encoder.spec import JUDGE_MODEL, TAGGING_WINDOW
from entails.index.sentences import SentenceIndex
from entails.readers import Claim, to_documents
from entails.resources.hub import fetch_file
from entails.statements import WINDOW, from_answer, from_claims
from entails.verify.reader import encode
from entails.verify.retrieval import for_window

TOKENIZER = Tokenizer.from_file(str(fetch_file(JUDGE_MODEL, "tokenizer.json")))
TOKENIZER.no_truncation()
INDEX = SentenceIndex.from_documents(to_documents(["The kiln is hot."]))
PARTS = [
    *(
        "The kiln is hot. ",
        "It costs £4,500 ",
        "**Glazes** ",
        "naïve 😀 ",
        "[1] ",
        "`--fire` ",
        "word " * 90,
        "7" * 1600,
    ),
    *("\n", "\n\n", "\n## Firing\n", "\n- ", "\n| a | b |\n|---|---|\n| c | d |\n", "\n```sh\nls\n```\n"),
    *("<think>so</think>", "[a link](https://example.org/a) ", "\r\n"),
]


def tagged_places(wording):
    pages = (for_window(INDEX, window) for window in wording.windows)
    return {n for page in pages for start, end in encode(page, TOKENIZER).places.tolist() for n in range(start, end)}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.sampled_from([None, "How hot is it?"]))
def test_every_letter_of_every_statement_is_tagged(text, question):
    claims = from_claims([Claim("0", text)], question) if re.search(r"\w", text) else []
    for wording in filter(None, (statement.wording for statement in [*from_answer(text, question), *claims])):
        letters = {n for start, end in wording.words for n in range(start, end) if text[n].isalnum()}
        assert letters <= tagged_places(wording)


def test_a_long_answer_goes_in_even_windows_that_know_their_heading():
    statements = from_answer("## Stoneware\n\n" + "The kiln is fired for nine hours on the first day. " * 70, None)
    windows = list(dict.fromkeys(window for statement in statements for window in statement.wording.windows))
    sizes = [sum(len(piece) for _, piece in window.pieces) for window in windows]
    assert len(sizes) == 3 and WINDOW / 2 < min(sizes) <= max(sizes) <= WINDOW
    assert windows[2].context.startswith("Stoneware")


def test_dense_passages_give_way_to_the_answer():
    index = SentenceIndex.from_documents(to_documents(["\n\n".join(f"Kiln {'§%' * 140} {n}." for n in range(10))]))
    [statement] = from_answer("The kiln " + "is very hot and " * 53 + "red.", None)
    tokens, _, places = encode(for_window(index, statement.wording.windows[0]), TOKENIZER)
    assert TAGGING_WINDOW / 2 < len(tokens) <= TAGGING_WINDOW
    assert places[-1, 1] == len(statement.text) - 1


@pytest.mark.parametrize(
    ("answer", "parts"),
    [
        (
            "<think>Is it 9? No.</think>It is 8.",
            [("thought", "<think>Is it 9? No.</think>"), ("paragraph", "It is 8.")],
        ),
        ("Maybe 9.</think>\nIt is 8.", [("thought", "Maybe 9.</think>"), ("paragraph", "It is 8.")]),
        ("<think>It is 9.", [("paragraph", "<think>It is 9.")]),
        ("It is 8. Close with `</think>`.", [("paragraph", "It is 8."), ("paragraph", "Close with </think>.")]),
        ("See:\n```\nIt is 8.\n```", [("paragraph", "See:"), ("paragraph", "It is 8.")]),
        ("```py\nx = 1\n\ny = 2\n```", [("code", "x = 1 y = 2")]),
        (
            json.dumps({"reply": "The kiln is hot. It costs £4.", "hours": 9, "note": None}),
            [("paragraph", "The kiln is hot."), ("paragraph", "It costs £4."), ("paragraph", "hours: 9")],
        ),
    ],
)
def test_the_parts_of_an_answer(answer, parts):
    assert [(one.sentence.kind, one.text) for one in from_answer(answer, None)] == parts
