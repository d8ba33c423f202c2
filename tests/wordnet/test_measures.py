import shutil
from concurrent.futures import ThreadPoolExecutor
from math import log

import numpy as np
import pytest

import entails
from entails.errors import InputError, ResourceError, UnknownNameError
from entails.wordnet import MEASURES, Comparer, Taxonomy, WordNet, synset_scores
from entails.wordnet.compiler import compile_wordnet

# With one added to each count, the nouns total 10: dog 4, cat 2, and animal 1 + 4 + 2. Animal has 3 of the 6 nouns.
DOG, CAT, ANIMAL = log(10 / 4), log(10 / 2), log(10 / 7)
SECO_ANIMAL = 1 - log(3) / log(6)


@pytest.mark.parametrize(
    ("measure", "raw", "scaled"),
    [
        ("path", 1 / 3, 1 / 3),
        ("lch", -log(3 / 4), log(4 / 3) / log(4)),
        ("wup", 4 / 6, 4 / 6),
        ("res", ANIMAL, ANIMAL / log(10)),
        ("lin", 2 * ANIMAL / (DOG + CAT), 2 * ANIMAL / (DOG + CAT)),
        ("jcn", 1 / (DOG + CAT - 2 * ANIMAL), 1 / (1 + DOG + CAT - 2 * ANIMAL)),
        ("pirro-seco", 3 * SECO_ANIMAL - 2, SECO_ANIMAL),
    ],
)
def test_each_formula_on_paper(tiny, measure, raw, scaled):
    comparer = Comparer(tiny)
    assert comparer.pairs(["dogs"], ["cat"])[measure] == pytest.approx([raw])
    assert comparer.pairs(["dog.n.01"], ["cat%1:03:00::"], scaled=True)[measure] == pytest.approx([scaled])


def test_verbs_meet_at_a_fake_root(tiny):
    scores = Comparer(tiny).pairs(["ran"], ["think"])
    assert [scores[name][0] for name in ("path", "wup", "res")] == pytest.approx([1 / 4, 2 / 5, 0])


def test_a_count_file_with_shifted_offsets_is_matched_and_an_unseen_synset_is_like_no_other(tiny, tmp_path):
    path = tmp_path / "ic.dat"
    path.write_text("wnver::x\n10n 8 ROOT\n20n 4\n30n 1\n40n 2\n50n 4\n60n 0\n10v 2 ROOT\n20v 1\n30v 2 ROOT\n")
    scores = Comparer(tiny, ic=str(path)).pairs(["dog", "saw", "saw"], ["cat", "tool", "saw"])
    assert scores["lin"] == pytest.approx([2 * log(2) / (log(8) + log(4)), 0, 1])
    assert np.isfinite(list(scores.values())).all()


@pytest.mark.parametrize(("text", "message"), [("wnver::x\n10n many\n", "line 2"), ("10n 8 ROOT\n", "not counts of")])
def test_a_bad_count_file_is_refused(tiny, tmp_path, text, message):
    (path := tmp_path / "ic.dat").write_text(text)
    with pytest.raises(InputError, match=message):
        Comparer(tiny, ic=str(path))


def test_a_cycle_of_hypernyms_is_cut_and_a_broken_database_is_named(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "copy")
    verbs = folder / "data.verb"
    verbs.write_text(verbs.read_text().replace("move 0 000", "move 0 001 @ 00000021 v 0000"))
    assert Comparer(WordNet(compile_wordnet(folder))).pairs(["run"], ["move"])["path"] == [0.5]
    verbs.write_text("00000001 03 v")
    with pytest.raises(ResourceError, match="not a whole WordNet"):
        WordNet(compile_wordnet(folder))


@pytest.mark.parametrize("ic", ["counts", "intrinsic", "ic-semcor.dat"])
def test_measures_are_symmetric_bounded_and_greatest_for_a_synset_itself(wordnet, ic):
    random, taxonomy = np.random.default_rng(0), Taxonomy(wordnet, ic)
    a = np.tile(np.arange(0, len(wordnet), 3), 2)
    near = np.clip(a + random.integers(-5, 5, len(a)), 0, len(wordnet) - 1)
    b = np.where(random.random(len(a)) < 0.5, near, random.permutation(a))
    forth, back, own = (synset_scores(taxonomy, *pair) for pair in ((a, b), (b, a), (a, a)))
    scaled, pos = synset_scores(taxonomy, a, b, scaled=True), wordnet.arrays["pos"]
    defined = (a == b) | ((pos[a] == pos[b]) & np.isin(pos[a], [b"n", b"v"]))
    for name in MEASURES:
        np.testing.assert_allclose(forth[name], back[name], atol=1e-12)
        assert (np.isfinite(forth[name]) == defined).all()
        assert np.isfinite(own[name]).all()
        assert (own[name] >= forth[name] - 1e-12)[defined].all()
        assert ((scaled[name] >= 0) & (scaled[name] <= 1 + 1e-12))[defined].all()


def test_words_score_as_their_closest_senses(wordnet):
    senses = entails.similarity_matrix(wordnet.synsets("bank"), wordnet.synsets("shore"), measure="lin")
    assert entails.similarity("bank", "shore", measure="lin") == np.nanmax(senses)
    assert entails.similarity("cars", "automobile", measure="path") == 1
    assert entails.similarity("car", "drive", pos="v") is None


def test_a_matrix_holds_the_pairs_from_any_thread(wordnet):
    words = ["car", "run", "xyzzy", "dog.n.01", "first%5:00:00:ordinal:00"]
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda a: [entails.similarity(a, b) for b in words], words))
    np.testing.assert_array_equal(entails.similarity_matrix(words), np.array(rows, float))
    assert entails.similarity_matrix([], words).shape == (0, 5)


def test_thousands_of_terms_resolve_as_a_few_do(wordnet):
    terms = ["dog.n.01", "Dog.N.1", "dogs", "xyzzy", wordnet.synset("cat.n.01")]
    many = Comparer(wordnet).pairs(terms * 500, terms[::-1] * 500)["wup"]
    np.testing.assert_array_equal(many, np.tile(Comparer(wordnet).pairs(terms, terms[::-1])["wup"], 500))


@pytest.mark.parametrize("options", [{"measure": "cos"}, {"pos": "x"}, {"ic": "brown"}])
def test_unknown_options_list_the_choices(options):
    with pytest.raises(InputError, match="choose"):
        entails.similarity("car", "bus", **options)


def test_a_wrong_synset_name_is_an_error_and_not_an_unknown_word():
    with pytest.raises(UnknownNameError, match=r"dog\.n\.99"):
        entails.similarity("dog.n.99", "cat")


def test_a_string_is_not_taken_for_a_list_of_terms():
    with pytest.raises(InputError, match="list of terms"):
        entails.similarity_matrix("car")
    with pytest.raises(InputError, match="not a pair"):
        list(entails.similarities(["ox", "us"]))
