import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy import blank
from spacy.tokens import Doc

from entails import disambiguate
from entails.errors import InputError
from entails.resources.packages import load_pipeline
from entails.senses import tagging
from entails.senses.component import make_component  # noqa: F401  (an uninstalled checkout has no entry point)


def lemmas(text):
    return [word.lemma for word in disambiguate(text, method="first-sense")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She gave up hot dogs.", ["give_up", "hot_dog"]),
        ("It took place in New York.", ["take_place", "new_york"]),
        ("I went to the bank.", ["go", "bank"]),
        ("He has been a well-known judge.", ["be", "well-known", "judge"]),
    ],
)
def test_multiword_lemmas_are_joined_where_they_are_used_as_one(text, expected):
    assert lemmas(text) == expected


pieces = st.sampled_from(["hot dogs", "Banks", "gave up", " ", "\n\n", "\r\n", ". ", "😀", "é", "-", "\u00a0", "n't"])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(pieces, max_size=25).map("".join))
def test_offsets_quote_each_word_however_the_text_is_cut(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tagging, "PIECE_CHARACTERS", 30)
        tokens = [token for sentence in tagging.tag(text).sentences for token in sentence]
    assert all(text[token.start : token.end] == token.word for token in tokens)
    assert "".join("".join(token.word for token in tokens).split()) == "".join(text.split())


def test_the_spacy_component_marks_tokens_and_survives_serialisation():
    source = load_pipeline()
    nlp = blank("en", vocab=source.vocab)
    nlp.add_pipe("entails_senses", config={"method": "first-sense", "top": 2})
    doc = nlp(source("She ate hot dogs."))
    assert [token._.sense and token._.sense.lemma for token in doc] == [None, "eat", "hot_dog", "hot_dog", None]
    expected = disambiguate(doc.text, method="first-sense", top=2)
    assert Doc(source.vocab).from_bytes(doc.to_bytes())._.senses == expected
    with pytest.raises(InputError, match="after a tagger"):
        nlp("No tags here.")
