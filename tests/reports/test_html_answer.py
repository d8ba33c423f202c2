from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from entails.readers import answer_document
from entails.reports.html_answer import layout
from entails.text.sentences import split_sentences

PARTS = [
    *("It is red. ", "Ferry 🚢 ", "**bold** ", "*it* ", "`co de` ", "[1] ", "[link](https://a.b) ", "<b>tag</b> "),
    *("\n", "\n\n", "\r\n", "- ", "  - ", "7. ", "## ", "> ", "\n```\n", "<br>", "<think>Hmm.</think>"),
    *("\n| a | b |\n|---|---|\n| c | d |\n", "\nSources:\n[1] a.pdf\n", '{"key": "It is blue."}'),
]


def shown(answer):
    return [(kind, marker, answer[start:end]) for start, end, kind, _, marker in layout(answer)["blocks"]]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=10).map("".join))
def test_every_word_and_sentence_of_an_answer_is_in_one_block(answer):
    blocks = layout(answer)["blocks"]
    assert all(block.end <= after.start for block, after in pairwise(blocks))
    letters = "".join(filter(str.isalpha, answer))
    assert "".join(filter(str.isalpha, "".join(text for _, _, text in shown(answer)))) == letters
    for sentence in split_sentences(answer_document(answer)):
        assert any(block.start <= sentence.start and sentence.end <= block.end for block in blocks)


def test_json_is_shown_whole_after_any_thinking():
    answer = '<think>Hmm.</think>\n{"name": "Marigold",\n "seats": 300}\n'
    assert [(kind, text) for kind, _, text in shown(answer)] == [("thought", answer[:19]), ("code", answer[20:-1])]


def test_lists_keep_their_numbers_and_code_loses_only_its_fence():
    answer = "3) Run it:\n   - now\n\n```sh\nls -l $HOME\n```\n"
    assert shown(answer) == [("item", "3)", "Run it:"), ("item", "•", "now"), ("code", "", "ls -l $HOME")]
