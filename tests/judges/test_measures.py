"""Each measure on a pair that is small enough to work out on paper."""

import math

import pytest

import entails
from entails.counts import load_counts
from entails.counts.causes_build import build_causes
from entails.errors import InputError
from entails.judges import JUDGES
from entails.wordnet import similarity

COUNTED = ["rain flood", "rain flood", "rain sun", "rain", "sun", "snow", "wind"]


@pytest.fixture(scope="module")
def causes(tmp_path_factory):
    """e(road) = 2, e(close) = 2, e(rain) = 1; rain causes road twice and close once; snow causes close once."""
    text = "The road flooded because of rain. The road closed because of rain. Because of snow, the school closed. "
    path = tmp_path_factory.mktemp("causes") / "causes.sqlite"
    build_causes(path, [("weather", [f"{text} It rained because of the clouds."])])
    return str(path)


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    """Seven passages: n(rain) = 4, n(flood) = 2, n(sun) = 2, n(rain, flood) = 2, n(rain, sun) = 1."""
    folder = tmp_path_factory.mktemp("counts")
    for number, text in enumerate(COUNTED):
        (folder / f"{number}.txt").write_text(text)
    with pytest.MonkeyPatch.context() as patch:  # the index is built outside the real cache, and stays loaded
        patch.setenv("ENTAILS_CACHE", str(tmp_path_factory.mktemp("cache")))
        load_counts(f"local:{folder}")
    return f"local:{folder}"


def test_cosine_counts_stems_without_stop_words():
    found = entails.judge("The dog chased dogs and cats.", "A dog sleeps.", method="cosine", threshold=0.5)
    assert found.scores["cosine"] == pytest.approx(2 / math.sqrt(6 * 2))
    assert (found.label, found.margin) == ("entailment", pytest.approx(2 / math.sqrt(12) - 0.5))


def test_bleu_takes_the_text_as_the_reference():
    scores = entails.judge("we saw red boats sail home", "red boats sail home", method="bleu").scores
    assert scores["bleu"] == pytest.approx(math.exp(1 - 6 / 4))  # every n-gram is found; only brevity counts


def test_levenshtein_compares_the_two_directions():
    long, short = "Red boats sail north slowly", "Boats sail south"
    found = entails.judge(long, short, method="levenshtein")
    assert (found.scores["forward"], found.scores["backward"]) == (2 * 1 + 3, 2 * 3 + 3)
    assert (found.label, entails.judge(short, long, method="levenshtein").label) == ("entailment", "no_entailment")


def test_the_causal_measure_sums_the_best_ratio_of_each_word_of_the_text(causes):
    found = entails.judge("Rain and snow fell.", "The road closed.", method="causal", causes=causes, explain=True)
    assert (found.scores["forward"], found.scores["backward"], found.label) == (2 / 2 + 1 / 2, 0, "entailment")
    assert "The text as cause: Rain → road 2/2, snow → closed 1/2." in found.reasons
    assert entails.judge("The road closed.", "Rain fell.", method="causal", causes=causes).label == "no_entailment"


@pytest.mark.parametrize(("threshold", "label"), [(0.3, "entailment"), (0.5, "no_entailment")])
def test_the_causal_threshold_must_be_passed(causes, threshold, label):
    found = entails.judge("Snow fell.", "It closed.", method="causal-threshold", causes=causes, threshold=threshold)
    assert (found.scores["causal"], found.label) == (0.5, label)


def test_glickman_multiplies_each_words_best_probability(counts):
    found = entails.judge("rain", "rain flood sun hail", method="glickman", counts=counts)
    # rain is in the text; P(flood | rain) = 2/4; sun's prior 3/8 beats 1/4; hail was never seen.
    assert found.scores["glickman"] == pytest.approx(math.log10(1 * 2 / 4 * 3 / 8 * 1 / 8))


def test_corley_weighs_each_words_best_match_by_idf(counts):
    scores = entails.judge("The rain stopped.", "The snow stopped.", method="corley", counts=counts).scores
    lin = similarity("rain", "snow", measure="lin", pos="n")
    rain, snow, stopped = math.log(8 / 5), math.log(8 / 2), math.log(8 / 1)
    assert 0.5 < lin < 1
    assert scores["corley"] == pytest.approx((lin * snow + stopped) / (snow + stopped))
    assert scores["of_text"] == pytest.approx((lin * rain + stopped) / (rain + stopped))


@pytest.mark.parametrize(
    ("hypothesis", "score"),
    [("The dog chased a cat.", 0), ("The dog chased a bird.", 1 / 3), ("The cat chased a dog.", 1 / 3)],
)
def test_tree_edit_is_the_share_of_the_hypothesis_that_must_be_inserted(hypothesis, score):
    found = entails.judge("The old dog chased a black cat.", hypothesis, method="tree-edit", threshold=0.2)
    assert found.scores["tree_edit"] == pytest.approx(score)
    assert (found.label == "entailment") == (score == 0)


@pytest.mark.parametrize("method", [name for name in JUDGES if name != "neural"])
def test_every_judge_works_as_shipped_explains_itself_and_ignores_its_neighbours(method):
    pairs = [("A doctor bought a car because it rained.", "A physician owns a vehicle."), ("It is.", "?"), ("?", "No")]
    together = list(entails.judge_pairs(pairs, method=method, explain=True))
    for pair, found in zip(pairs, together, strict=True):
        alone = entails.judge(*pair, method=method)
        assert found.label == ("entailment" if found.margin > 0 else "no_entailment")
        assert all(map(math.isfinite, found.scores.values()))
        assert alone.scores == pytest.approx(found.scores)
        assert found.reasons and not alone.reasons


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "cosine", "precision": "fp32"}, "cosine does not use --precision"),
        ({"method": "causal", "threshold": 0.0}, "causal does not use --threshold"),
        ({"method": "neural", "one_sense": True}, "choose from sagan"),
        ({"method": "meta", "counts": "local"}, "neither causal nor cosine uses --counts"),
        ({"method": "cosine", "threshold": math.nan}, "finite"),
        ({"method": "cosine", "threshold": 0.5, "model": "m.json"}, "give --model or --threshold"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        entails.judge("a", "b", **options)
