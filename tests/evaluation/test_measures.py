import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score

from entails.evaluation.measures import average_precision, confidence_weighted_score, decision_scores
from entails.evaluation.summary import compare

QUICK = settings(max_examples=30, derandomize=True, deadline=None)
RANKED = st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), min_size=1, max_size=20)


def test_the_contingency_matrix_of_the_thesis_gives_its_measures():
    gold = np.repeat([True, False, True, False], [264, 163, 146, 227])  # table 4.33
    said = np.repeat([True, True, False, False], [264, 163, 146, 227])
    scores = decision_scores(gold, said, np.full(800, math.nan))
    expected = {"accuracy": 491 / 800, "precision": 264 / 427, "recall": 264 / 410, "f1": 528 / 837}
    assert scores == pytest.approx(expected | {"cws": math.nan, "average_precision": math.nan}, nan_ok=True)


def test_the_ranking_measures_of_four_pairs():
    margins, gold = np.array([0.9, 0.5, -0.2, -0.7]), np.array([True, False, True, False])
    scores = decision_scores(gold, margins > 0, margins)
    assert scores["cws"] == pytest.approx((1 / 1 + 2 / 2 + 2 / 3 + 2 / 4) / 4)
    assert scores["average_precision"] == pytest.approx((1 / 1 + 2 / 3) / 2)


@QUICK
@given(RANKED)
def test_average_precision_is_scikit_learns(items):
    gold, scores = map(np.array, zip((True, 0), *items, strict=True))
    assert average_precision(gold, scores) == pytest.approx(average_precision_score(gold, scores))


@QUICK
@given(RANKED)
def test_the_confidence_weighted_score_ignores_the_order_of_the_file(items):
    right, confidence = map(np.array, zip(*items, strict=True))
    score = confidence_weighted_score(right, confidence)
    assert 0 <= score <= 1 + 1e-9
    assert score == pytest.approx(confidence_weighted_score(right[::-1], confidence[::-1]))


def test_coverage_and_the_paired_test():
    first, second = np.repeat([[True, True, False, False], [True, False, True, False]], [3, 5, 1, 2], axis=1)
    found = compare("a", "b", first, second)
    assert (found.both, found.only_first, found.only_second, found.neither) == (3, 5, 1, 2)
    assert found.p_value == pytest.approx(2 * (1 + 6) / 64) == binomtest(1, 6).pvalue
    assert compare("a", "a", first, first).p_value == 1
