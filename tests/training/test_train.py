import json
import math

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import entails
from entails import Pair
from entails.errors import InputError
from entails.evaluation.rte import labelled_pairs
from entails.judges.fitted import find_fitted
from entails.judges.sagan.judge import Svm
from entails.training.learners import fit_svm
from entails.training.shipped import DATA
from entails.training.train import train

HEADER = {"format": "entails-judge", "version": 1}
COSINE = {**HEADER, "method": "cosine", "parameters": {"threshold": 0.25}}
MACHINE = {"mean": [0] * 8, "scale": [1] * 8, "vectors": [[0] * 8], "weights": [2], "gamma": 1, "bias": -0.5}
BASES = [
    {"method": "levenshtein", "parameters": None, "spread": 1},
    {"method": "cosine", "parameters": {"threshold": 0.25}, "spread": 0.5},
]


def margin(tmp_path, model, text="Boats sail.", hypothesis="Boats sink.", method=None):
    (path := tmp_path / "model.json").write_text(json.dumps(model))
    return entails.judge(text, hypothesis, method=method or model["method"], model=str(path)).margin


def test_format_1_is_read(tmp_path):
    sagan = {**HEADER, "method": "sagan", "parameters": {"one_sense": False, "svm": MACHINE}}
    meta = {**HEADER, "method": "meta", "parameters": {"judges": BASES, "bias": 1, "weights": {"sink": -2}}}
    assert margin(tmp_path, COSINE) == pytest.approx(0.5 - 0.25)
    assert margin(tmp_path, sagan, "Red.", "?") == pytest.approx(2 * math.exp(0) - 0.5)
    assert margin(tmp_path, meta) == pytest.approx((0.5 - 0.25) / 0.5)
    assert margin(tmp_path, meta, hypothesis="Boats.") == pytest.approx(0.5 - 1 / (1 + 3))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({**COSINE, "version": 2}, "format 2.*upgrade entails"),
        ({**COSINE, "method": "bleu"}, "a model for bleu, not cosine"),
        ({**COSINE, "parameters": {"threshold": "high"}}, "model.json: the parameters are damaged"),
        ({**COSINE, "method": "guess"}, "model.json: unknown method 'guess'"),
        ({**COSINE, "parameters": {"threshold": math.nan}}, "not a trained model"),
        (["a", "list"], "not a trained model"),
    ],
)
def test_a_model_that_cannot_be_used(tmp_path, model, message):
    with pytest.raises(InputError, match=message):
        margin(tmp_path, model, method="cosine")


def test_a_threshold_lies_midway_between_the_classes():
    pairs = [Pair("0", "red boats sail", "red boats sail", "YES"), Pair("1", "red boats", "red cars", "NO")]
    assert train(pairs, method="cosine").parameters == {"threshold": pytest.approx(0.75)}
    assert train(pairs, method="levenshtein").parameters == {"threshold": pytest.approx(0.25)}  # lower entails


def test_the_stored_machine_decides_as_scikit_learns_does():
    rows = np.random.default_rng(0).random((60, 8))
    gold = rows[:, 0] > rows[:, 1]
    svm, chosen = fit_svm(rows, gold, list(map(str, range(60))))
    scaled = StandardScaler().fit_transform(rows)
    expected = SVC(C=chosen["C"], gamma=chosen["gamma"]).fit(scaled, gold).decision_function(scaled)
    assert Svm.from_data(svm.to_data(), 8).margins(rows) == pytest.approx(expected, abs=1e-4)
    assert chosen["cross_validated"] > 0.8


def test_the_meta_classifier_learns_where_each_judge_is_right(tmp_path):
    """On sport the label follows length, as levenshtein does; on trade it follows overlap, as cosine does."""
    sport = [("sport a1 a2 a3", "b1", "YES"), ("sport c1 c2", "sport c1 c2 c3", "NO")] * 6
    trade = [("trade d1 d2", "trade d1 d2 d3", "YES"), ("trade e1 e2 e3", "f1", "NO")] * 6
    agreed = [("g1 g2 g3", "g1 g2", "YES"), ("h1", "i1 i2", "NO")] * 20
    pairs = [Pair(str(n), *pair) for n, pair in enumerate(sport + trade + agreed)]
    fitted = train(pairs, method="meta", judges=["levenshtein", "cosine"])
    fitted.save(tmp_path / "meta.json")
    assert [fitted.summary["coverage"][name] for name in ("both", "only_first", "only_second", "neither")] == [
        40,
        12,
        12,
        0,
    ]
    found = entails.judge_pairs(pairs, method="meta", model=str(tmp_path / "meta.json"))
    assert [judgement.label == "entailment" for judgement in found] == [pair.label == "YES" for pair in pairs]


def test_sagan_trains_on_a_handful_of_pairs(tmp_path):
    pairs = [
        Pair("0", "A doctor bought a car.", "A doctor bought a car.", "YES"),
        Pair("1", "Dogs bark.", "Tax is high.", "NO"),
    ]
    train(pairs, one_sense=True).save(tmp_path / "sagan.json")
    found = entails.judge_pairs(pairs, method="sagan", model=str(tmp_path / "sagan.json"))
    assert [judgement.label for judgement in found] == ["entailment", "no_entailment"]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (("neutral", "contradiction"), {}, "mine.csv: no pair is an entailment, so there is only one class"),
        (("YES", "NO"), {"method": "causal"}, "unknown method 'causal'"),
        (("YES", "NO"), {"method": "meta", "judges": ["cosine"]}, "two different judges"),
        (("YES", "NO"), {"method": "meta", "judges": ["cosine", "meta"]}, "unknown judge 'meta'"),
        (("YES", "NO"), {"method": "cosine", "judges": ["bleu", "causal"]}, "does not use --judges"),
    ],
)
def test_what_cannot_be_trained(labels, options, message):
    with pytest.raises(InputError, match=message):
        train([Pair("0", "a", "b", label) for label in labels], data="mine.csv", **options)


def test_a_shipped_threshold_is_what_the_development_pairs_give():
    assert train(labelled_pairs(DATA), method="cosine").parameters == pytest.approx(
        find_fitted({"method": "cosine"}).parameters
    )
