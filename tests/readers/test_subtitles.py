import pytest

from entails.readers import read_file, to_documents
from entails.text.sentences import split_sentences


def vtt(*cues):
    return "WEBVTT\n\nNOTE Not spoken.\n\n" + "".join(f"id\n00:01.000 --> 00:02.000 line:0\n{cue}\n\n" for cue in cues)


def srt(*cues):
    return "".join(f"{n}\n00:00:01,000 --> 00:00:02,000\n{cue}\n\n" for n, cue in enumerate(cues, 1))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("form", [vtt, srt])
@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["You should never", "<i>freeze</i> it. R&amp;D\nsays so."], ["You should never freeze it.", "R&D says so."]),
        (
            ["<v Nora Quill>We will not</v>", "<v Nora Quill>close. It pays.</v>", "<v.loud Sam>I agree.</v>"],
            ["Nora Quill: We will not close.", "It pays.", "Sam: I agree."],
        ),
        (["Sam Ito: I will write", "Sam Ito: it today", "Ann: Good"], ["Sam Ito: I will write it today", "Ann: Good"]),
        (["- Is it late\n- No"], ["Is it late", "No"]),
        (["it takes", "it takes\nninety<00:01.500><c> minutes</c>", "ninety minutes"], ["it takes ninety minutes"]),
    ],
)
def test_cues_are_joined_into_turns(write, form, ending, cues, expected):
    text = form(*cues).replace("\n", ending)
    for document in (*read_file(write(f"a.{form.__name__}", text)), *to_documents([text])):
        assert document.text == text
        assert [sentence.text for sentence in split_sentences(document)] == expected
