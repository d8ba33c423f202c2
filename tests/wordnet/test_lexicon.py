import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.wordnet import load_wordnet


@pytest.mark.parametrize(
    ("word", "pos", "lemmas"),
    [
        ("geese", "n", ("goose",)),
        ("Saw", "v", ("saw", "see")),
        ("boss", "n", ("boss",)),
        ("better", "a", ("better", "good", "well")),
        ("hot dogs", "n", ("hot_dog",)),
        ("took place", "v", ("take_place",)),
        ("attorneys general", "n", ("attorney_general",)),
        ("ice-cream", "n", ("ice_cream",)),
        ("xyzzy", "n", ()),
    ],
)
def test_morphology(wordnet, word, pos, lemmas):
    assert wordnet.lemmas(word, pos) == lemmas


def test_a_synset_has_its_lemmas_gloss_examples_and_relations(wordnet):
    bank = wordnet.synset("bank%1:14:00::")
    assert bank == wordnet.synset("bank.n.02") == wordnet.synsets("banks", "n")[2]
    assert (bank.name, bank.lemmas[1]) == ("depository_financial_institution.n.01", "bank")
    assert bank.gloss.endswith("into lending activities")
    assert bank.examples[0] == "he cashed a check at the bank"
    assert [above.name for above in wordnet.related(bank, "hypernym")] == ["financial_institution.n.01"]
    assert "entity.n.01" in [above.name for above in wordnet.ancestors(bank)]


def test_sense_keys_and_names_resolve(wordnet):
    assert len(wordnet) == 117_659
    assert wordnet.synset("first%5:00:00:ordinal:00").name == "first.s.02"
    assert wordnet.senses("bank", "n")[0].count == 25
    for row in range(0, len(wordnet.arrays["sense_keys"]), 29):
        sense = wordnet.sense_at(row)
        assert wordnet.find_sense(sense.key) == row
        assert wordnet.synset(sense.synset.name) == sense.synset


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=100) | st.from_regex(r"[a-z_ -]{1,8}(s|ed|ing|\.n\.\d|%1:.*)", fullmatch=True))
def test_any_text_can_be_looked_up(text):
    wordnet = load_wordnet()
    assert all(wordnet.find_sense(sense.key) == sense.id for sense in wordnet.senses(text))
    assert (wordnet.find_sense(text) or 0) < len(wordnet.arrays["sense_keys"])
