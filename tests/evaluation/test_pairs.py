import pytest

from entails import Judgement, Pair
from entails.errors import InputError
from entails.evaluation.labels import with_standard_labels
from entails.evaluation.pairs import evaluate_pairs, score_pairs
from entails.evaluation.rte import labelled_pairs, rte_pairs


def pairs(*labels, task=None):
    return [Pair(str(n), "Boats sail.", "Boats move.", label, task) for n, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("given", "standard"),
    [
        (("TRUE", "FALSE"), ["entailment", "no_entailment"]),
        (("YES", "NO"), ["entailment", "no_entailment"]),
        (("YES", "NO", "UNKNOWN"), ["entailment", "contradiction", "neutral"]),
        (("ENTAILMENT", "NO ENTAILMENT", "not_entailment"), ["entailment", "no_entailment", "no_entailment"]),
        (("neutral", "-", "contradiction"), ["neutral", "contradiction"]),
    ],
)
def test_the_labels_of_each_challenge(given, standard):
    assert [pair.label for pair in with_standard_labels(pairs(*given), "set")] == standard


@pytest.mark.parametrize(("label", "cause"), [("maybe", "unknown label 'maybe'"), (None, "no label"), ("1", "orders")])
def test_a_bad_label_is_named_with_its_pair(label, cause):
    with pytest.raises(InputError, match=f"set, pair 1: .*{cause}"):
        with_standard_labels(pairs("YES", label), "set")


def test_three_way_scores_by_task():
    gold = pairs("entailment", "neutral", task="IE") + pairs("contradiction", "entailment", task="QA")
    said = [("entailment", 0.9), ("contradiction", 0.1), ("contradiction", 0.2), ("neutral", 0.3)]
    judgements = [Judgement("", label, {"entailment": score}) for label, score in said]
    overall, ie, qa = score_pairs(gold, judgements, data="four", options={}).scores
    assert (overall.measures["accuracy"], overall.measures["three_way_accuracy"]) == (0.75, 0.5)
    assert overall.matrix["contradiction"] == {"entailment": 0, "neutral": 1, "contradiction": 1}
    assert (ie.task, ie.measures["accuracy"], qa.measures["accuracy"], qa.measures["precision"]) == ("IE", 1, 0.5, None)


def test_the_interval_is_near_the_binomial_one():
    gold = pairs(*["entailment"] * 60, *["no_entailment"] * 40)
    overall = evaluate_pairs(gold, method="cosine", threshold=0.1).overall
    assert overall.intervals["accuracy"] == pytest.approx((0.6 - 0.096, 0.6 + 0.096), abs=0.02)
    assert overall.signature.startswith("data:pairs|method:cosine|threshold:0.1|")


def test_the_challenges_are_a_database():
    assert sum(1 for _ in rte_pairs(challenges=[3], splits=["test"], labels=["YES"])) == 410
    found = list(rte_pairs(challenges=[1], splits=["dev"], tasks=["IR"]))
    assert (len(found), found[0].id, found[0].label) == (70, "rte1-dev-8", "no_entailment")


@pytest.mark.parametrize(
    ("name", "remedy"), [("rte4-test", "NIST"), ("rte3", "rte3-dev"), ("rte3.xml", "no such file")]
)
def test_a_name_that_is_not_a_public_set(name, remedy):
    with pytest.raises(InputError, match=remedy):
        labelled_pairs(name)
