"""Scores beside NLTK's, and each intended difference."""

import shutil

import nltk
import numpy as np
import pytest
from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader

import entails
from entails.resources.packages import package_folder
from entails.wordnet import Comparer

IC = "ic-brown.dat"


class English(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Without this, NLTK wants its multilingual data."""


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    root = tmp_path_factory.mktemp("nltk_data")
    folder = shutil.copytree(package_folder("wordnet"), root / "wordnet")
    if not (folder / "lexnames").exists():  # Debian's build has none
        (folder / "lexnames").write_text("".join(f"{n:02} file{n} 1\n" for n in range(45)))
    shutil.copy(package_folder("wordnet_ic") / IC, root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [str(root)])
        with pytest.warns(UserWarning, match="multilingual"):
            english = English(str(folder), None)
        english.content = WordNetICCorpusReader(str(root), IC).ic(IC)
        english._max_depth.update({("n", False): 19})  # NLTK takes ten seconds to find it
        patch.setattr(nltk.corpus, "wordnet", english)
        yield english


def test_random_nouns_agree(wordnet, reader):
    names = wordnet.arrays["names"][wordnet.arrays["pos"] == b"n"]
    a, b = np.random.default_rng(1).choice(names, (2, 300)).astype(str).tolist()
    ours = Comparer(wordnet, ic=IC).pairs(a, b)
    for measure in ("path", "lch", "wup", "res", "lin", "jcn"):
        extra = [reader.content] if measure in ("res", "lin", "jcn") else []
        compare = getattr(reader, f"{measure}_similarity")
        theirs = [compare(reader.synset(x), reader.synset(y), *extra) for x, y in zip(a, b, strict=True)]
        np.testing.assert_allclose(ours[measure], theirs, atol=1e-9, err_msg=measure)


def test_a_synset_is_wholly_like_itself(reader):
    dog = reader.synset("dog.n.01")
    assert dog.wup_similarity(dog) < 1 == entails.similarity("dog.n.01", "dog.n.01")
    assert dog.jcn_similarity(dog, reader.content) > 1e200 > entails.similarity("dog.n.01", "dog.n.01", measure="jcn")


def test_a_real_top_verb_subsumes_before_the_fake_root(reader):
    walk, fly = reader.synset("walk.v.01"), reader.synset("fly.v.01")
    assert walk.hypernyms() == fly.hypernyms()
    assert (walk.wup_similarity(fly), entails.similarity("walk.v.01", "fly.v.01")) == pytest.approx((1 / 3, 1 / 2))


def test_mixed_parts_of_speech_have_no_score(reader):
    assert reader.synset("dog.n.01").path_similarity(reader.synset("run.v.01")) > 0
    assert entails.similarity("dog.n.01", "run.v.01", measure="path") is None


def test_a_satellite_converts_to_the_same_nltk_synset(wordnet, reader):
    synset = wordnet.synset("complete.s.02")
    assert synset.to_nltk().definition() in synset.gloss


def test_results_convert_to_nltk_synsets(wordnet, reader):
    [word] = entails.disambiguate("The bank.", method="first-sense", top=1)
    expected = reader.synset("bank.n.01")
    assert word.to_nltk() == word.ranking[0].to_nltk() == wordnet.synset("bank.n.01").to_nltk() == expected
