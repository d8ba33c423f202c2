import math

import numpy as np
import pytest

import entails
from entails.judges.sagan.features import FEATURES, NO_SYNSET, Concept, SaganFeatures
from entails.judges.sagan.judge import Svm, read_together
from entails.judges.sagan.senses import choose_senses
from entails.wordnet import Taxonomy, WordNet, load_wordnet
from entails.wordnet.compiler import compile_wordnet

PARENTS = {
    "noun": {"entity": None, "animal": "entity", "dog": "animal", "cat": "animal", "tool": "entity", "saw": "tool"},
    "verb": {"move": None, "run": "move", "think": None},
    "adj": {"big": None, "red": None},
    "adv": {},
}


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    """No sense is tagged, so IC is ln 6 for a leaf noun, ln 2 for animal and 0 for entity."""
    folder = tmp_path_factory.mktemp("wordnet")
    for (name, parents), pos in zip(PARENTS.items(), "nvar", strict=True):
        at = {word: f"{number:08}" for number, word in enumerate(parents, 1)}
        up = {word: f"001 @ {at[above]} {pos} 0000" if above else "000" for word, above in parents.items()}
        (folder / f"data.{name}").write_text("".join(f"{at[w]} 03 {pos} 01 {w} 0 {up[w]} | a {w}\n" for w in parents))
        (folder / f"index.{name}").write_text("".join(f"{w} {pos} 1 0 1 0 {at[w]}\n" for w in parents))
        (folder / f"{name}.exc").touch()
    (folder / "cntlist.rev").touch()
    return SaganFeatures(Taxonomy(WordNet(compile_wordnet(folder))))


def concepts(features, words):
    synsets = features.taxonomy.wordnet.synsets
    return [Concept(word, word, found[0].id if (found := synsets(word)) else NO_SYNSET) for word in words.split()]


def row(features, text, hypothesis):
    [values] = features.rows([(concepts(features, text), concepts(features, hypothesis))])
    return dict(zip(FEATURES, values, strict=True))


def test_the_eight_features_of_two_sibling_nouns(features):
    animal, leaf = math.log(2), math.log(6)
    assert row(features, "dog", "cat") == pytest.approx(
        {
            "res": animal / leaf,
            "lin": 2 * animal / (2 * leaf),
            "jcn": 1 / (1 + 2 * leaf - 2 * animal),
            "pirro-seco": (3 * (1 - math.log(3) / math.log(6)) - 1 - 1 + 2) / 3,
            "wup": 2 * 2 / (1 + 1 + 2 * 2),
            "path": 1 / 3,
            "lch": math.log(4 / 3) / math.log(4),
            "semsim": 2 * 2 / (3 + 3),
        }
    )


def test_the_assignment_is_optimal_and_divided_by_the_longer_side(features):
    # Taking dog ~ animal (1/2) first would leave saw ~ dog (1/5); the best is dog ~ dog and saw ~ animal (1/4).
    found = row(features, "dog saw red", "animal dog")
    assert found["path"] == pytest.approx((1 + 1 / 4) / 3)
    assert found["semsim"] == pytest.approx(2 * (1 + 2 * 1 / (3 + 2)) / (3 + 2))


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [("big", "big", 1), ("big", "red", 0), ("zork", "zork", 1), ("zork", "blip", 0), ("dog", "run", 0)],
)
def test_words_outside_one_hierarchy_match_or_do_not(features, a, b, score):
    assert set(row(features, a, b).values()) == {score}


def test_verbs_of_different_trees_have_no_subsumer_for_semsim(features):
    assert (row(features, "run", "think")["semsim"], row(features, "run", "move")["semsim"]) == (
        0,
        pytest.approx(2 / 3),
    )


def test_rows_are_the_same_in_any_batch(features):
    words = ["dog", "cat", "saw", "tool", "run", "think", "big", "zork"]
    generator = np.random.default_rng(0)
    sides = [concepts(features, " ".join(generator.choice(words, generator.integers(0, 30)))) for _ in range(300)]
    pairs = list(zip(sides[::2], sides[1::2], strict=True))
    rows = features.rows(pairs)
    assert rows == pytest.approx(np.concatenate([features.rows([pair]) for pair in pairs]))
    assert rows.min() >= 0 and rows.max() <= 1


def test_one_sense_per_discourse_carries_a_sense_from_the_text_to_the_hypothesis():
    pair = entails.Pair("0", "The bank accepts deposits and channels money into lending.", "The bank closed.")

    def banks(**options):
        [sides] = choose_senses(load_wordnet(), read_together([pair]), **options)
        return [load_wordnet().synset_at(side[0].synset).name for side in sides]

    assert banks() == ["depository_financial_institution.n.01", "bank.n.01"]
    assert banks(one_sense=True) == ["depository_financial_institution.n.01"] * 2


def test_the_margin_of_a_machine():
    data = {
        "mean": [1, 0],
        "scale": [2, 1],
        "vectors": [[0, 0], [1, 1]],
        "weights": [2, -1],
        "gamma": 0.5,
        "bias": 0.25,
    }
    assert Svm.from_data(data, 2).margins(np.array([[1.0, 0.0]])) == pytest.approx([0.25 + 2 - math.exp(-1)])


def test_the_working_shows_substitutions_alignment_and_features():
    text, hypothesis = "Maria Lopez is a doctor. She bought a car.", "Lopez bought an automobile."
    found = entails.judge(text, hypothesis, method="sagan", explain=True)
    replaced, aligned, _ = found.reasons
    assert replaced == "Replaced: “She” by “Maria Lopez”, “Lopez” by “Maria Lopez”."
    assert "car (car.n.01) ~ automobile (car.n.01) 1.00" in aligned
    assert list(found.scores) == [*FEATURES, "margin"]
    assert found.label == "entailment"
    assert entails.judge(text, "Glaciers melt in summer.", method="sagan").label == "no_entailment"
