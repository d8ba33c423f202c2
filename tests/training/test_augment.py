import shutil

import pytest

from entails import Pair
from entails.errors import InputError, ResourceError
from entails.training.augment import Apertium, augment, original_id

needs_apertium = pytest.mark.skipif(not shutil.which("apertium"), reason="apt-get install apertium apertium-eng-spa")


class WordForWord:
    WORDS = {"fra": {"big": "grand", "car": "auto"}, "eng": {"grand": "large", "auto": "automobile"}}  # noqa: RUF012

    def translate(self, texts, source, target):
        return [" ".join(self.WORDS[target].get(word, word) for word in text.lower().split()) for text in texts]


def test_the_four_combinations_keep_the_label():
    found = list(augment([Pair("7", "a big dog", "a car", "NO", "IE")], via="fra", translator=WordForWord()))
    assert found == [
        Pair("7", "a big dog", "a car", "NO", "IE"),
        Pair("7~t", "a large dog", "a car", "NO", "IE"),
        Pair("7~h", "a big dog", "a automobile", "NO", "IE"),
        Pair("7~th", "a large dog", "a automobile", "NO", "IE"),
    ]
    assert set(map(original_id, found)) == {"7"}


def test_duplicates_are_dropped_whatever_their_case():
    pairs = [
        Pair("1", "a big dog", "A Dog"),
        Pair("2", "a cat", "A Cat"),
        Pair("3", "a big cat", "x"),
        Pair("4", "a large cat", "x"),
    ]
    assert [pair.id for pair in augment(pairs, via="fra", translator=WordForWord())] == ["1", "1~t", "2", "3", "4"]


@needs_apertium
def test_apertium_keeps_texts_apart_and_takes_them_as_text():
    texts = ["The red", "house is big", "two\n\nlines", "$(exit 1) [a] ^b$ <c> \\ @d \0", "-l"]
    found = Apertium().translate(texts, "eng", "spa")
    assert (found[0], found[1].lower(), found[2].lower(), len(found)) == (
        "El rojo",
        "la casa es grande",
        "dos líneas",
        5,
    )


@needs_apertium
def test_a_language_that_apertium_lacks():
    with pytest.raises(ResourceError, match="cannot translate eng-xyz"):
        Apertium().translate(["Hello."], "eng", "xyz")


def test_the_package_of_a_missing_language_is_named_as_debian_names_it(monkeypatch):
    monkeypatch.setattr("entails.training.augment._run", lambda *_: "eng-spa spa-eng")
    with pytest.raises(ResourceError, match="apt-get install apertium-eng-cat"):
        Apertium().translate(["Hello."], "eng", "cat")


def test_a_missing_apertium_or_a_bad_code(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ResourceError, match="apt-get install apertium"):
        Apertium().translate(["Hello."], "eng", "spa")
    with pytest.raises(InputError, match="not a pair of languages"):
        Apertium().translate(["Hello."], "eng", "spa -d /")
