from math import log

import pytest

from entails import disambiguate, disambiguate_texts, load_wordnet
from entails.errors import InputError
from entails.senses.settings import METHODS
from entails.text.tagged import TaggedText, Token

RIVER, FINANCE = "bank.n.01", "depository_financial_institution.n.01"


def sentence(words, target="bank", pos="n"):
    tokens = [Token(word, word, pos if word == target else None, target=word == target) for word in words.split()]
    return TaggedText(words, [tokens])


def scores(text, **options):
    [word] = disambiguate(text, top=99, **options)
    return {sense.synset: sense.score for sense in word.ranking}


def test_simplified_lesk_counts_each_shared_stem_once_within_the_window():
    # Its gloss is "a financial institution that accepts deposits and channels the money into lending activities".
    text = sentence("lend zebra zebra the bank deposit deposits money bank-x")
    assert [scores(text, method="simplified-lesk", window=window)[FINANCE] for window in (1, 2, 3, 0)] == [1, 1, 3, 3]


def test_the_window_stops_at_the_end_of_the_sentence():
    text = TaggedText("", [*sentence("the bank").sentences, *sentence("deposit money").sentences])
    assert set(scores(text, method="simplified-lesk").values()) == {0}


def test_idf_weighs_a_stem_by_the_descriptions_that_have_it():
    weight = scores(sentence("bank canoe"), method="simplified-lesk", weighting="idf")[RIVER]
    wordnet = load_wordnet()
    having = wordnet.arrays["texts"].tobytes().lower().count(b"canoe")  # a bound, since lemmas and repeats count here
    assert log(len(wordnet) / having) < weight < log(len(wordnet) / 10)


def test_original_lesk_compares_glosses_with_glosses():
    # "Without musical accompaniment" against "being without an escort" and "playing or singing without accompaniment".
    text = TaggedText("", [[Token("x", "a_cappella", "r"), Token("y", "unaccompanied", "a", target=True)]])
    assert list(scores(text, method="original-lesk").items())[:2] == [
        ("unaccompanied.a.02", 2),
        ("unaccompanied.a.01", 1),
    ]


def test_extended_lesk_scores_a_shared_phrase_as_its_length_squared():
    # It has no relations, a gloss of three stems and an example of two: "they performed a cappella".
    text = TaggedText("", [[Token("x", "a_cappella", "r"), Token("y", "a_cappella", "r", target=True)]])
    assert scores(text, method="extended-lesk") == {"a_cappella.r.01": 3**2 + 2**2}


@pytest.mark.parametrize(("backoff", "chosen"), [("first-sense", RIVER), ("none", None)])
def test_the_back_off_decides_a_tie(backoff, chosen):
    [word] = disambiguate(sentence("the bank"), method="simplified-lesk", backoff=backoff)
    assert (word.synset, word.tied) == (chosen, True)


def test_random_choices_follow_the_seed_and_not_the_batch():
    texts = [sentence(f"bank {number}") for number in range(30)]
    together = list(disambiguate_texts(texts, method="random", seed=1))
    assert together == [disambiguate(text, method="random", seed=1) for text in texts]
    assert together != list(disambiguate_texts(texts, method="random", seed=2))
    assert len({word.key for [word] in together}) > 5


@pytest.mark.parametrize("method", METHODS)
def test_unknown_words_wrong_tags_and_empty_texts_never_raise(method):
    tokens = [
        Token("xyzzy", "xyzzy", "n", target=True),
        Token("geese", "geese", "r", target=True),
        Token("", "", target=True),
    ]
    texts = [TaggedText("", []), TaggedText("", [[], tokens]), TaggedText("", [tokens[:1]])]
    empty, (unknown, geese, blank), _ = disambiguate_texts(texts, method=method)
    assert (empty, unknown.key, blank.key, geese.lemma, geese.pos) == ([], None, None, "goose", "n")
    assert disambiguate(texts[0], method=method) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lesk"}, "choose from neural"),
        ({"window": 2}, "neural has no window"),
        ({"method": "web-lesk", "query": "full"}, "choose from relaxed"),
        ({"method": "web-lesk", "window": -1}, "whole number"),
        ({"colour": 1}, "unknown option"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        disambiguate("A bank.", **options)
