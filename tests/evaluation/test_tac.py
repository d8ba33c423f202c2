import shutil
from dataclasses import astuple
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entails.errors import InputError
from entails.evaluation.tac import answer_topics, score_answers
from entails.evaluation.tac_files import read_answers, read_topics, submission_xml

ROOT = Path(__file__).parents[2] / "examples/tac"
A, B, C = ("d", 1), ("d", 2), ("e", 1)
GOLD = {"1": {"1": (A,), "2": ()}, "2": {"1": (A, B, C), "2": (A,)}}
ANSWERS = {"1": {"1": (A, B), "2": ()}, "2": {"1": (C,), "2": ()}}


def sheet(*arguments):
    return {(line.measure, line.topic): astuple(line)[2:5] for line in score_answers(*arguments)}


def test_micro_macro_and_topic_scores():
    found = sheet(ANSWERS, GOLD)
    assert found["main", "1"] == pytest.approx((1 / 2, 1, 2 / 3))
    assert found["main", "2"] == pytest.approx((1, 1 / 4, 2 / 5))
    assert found["main", "micro"] == pytest.approx((2 / 3, 2 / 5, 1 / 2))
    assert found["main", "macro"] == pytest.approx((3 / 4, 5 / 8, 15 / 22))


def test_a_hypothesis_without_sentences_is_novel():
    found = sheet(ANSWERS, GOLD, "novelty")
    assert found["novelty", "micro"] == pytest.approx((1 / 2, 1, 2 / 3))
    assert found["novelty", "2"] == (0, None, None)
    assert found["justification", "micro"] == sheet(ANSWERS, GOLD)["main", "micro"]


def test_a_missing_topic_is_an_error():
    with pytest.raises(InputError, match="hypothesis 1 of topic 2 is not in the answers"):
        score_answers({"1": ANSWERS["1"]}, GOLD)


def test_only_listed_candidates_are_returned():
    answers = answer_topics(read_topics(ROOT), method="bm25")
    assert answers["901"]["1"] == (
        ("TOY_0001", 1),
        ("TOY_0001", 3),
    )  # TOY_0002's sentence 10 matches, but is not listed
    assert answer_topics(read_topics(ROOT), method="bm25", top=1)["901"]["2"] == (("TOY_0002", 10),)


def test_sagan_finds_the_sentences_that_need_their_document():
    answers = answer_topics(read_topics(ROOT / "Topic901"), method="sagan")["901"]
    assert (answers["2"], answers["3"]) == ((("TOY_0001", 2), ("TOY_0002", 10)), (("TOY_0001", 4),))


NAMES = st.text('ab&<"é', min_size=1, max_size=3)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        NAMES,
        st.dictionaries(NAMES, st.lists(st.tuples(NAMES, st.integers(0, 99)), unique=True).map(tuple), min_size=1),
        min_size=1,
        max_size=3,
    )
)
def test_a_submission_reads_back(tmp_path_factory, answers):
    path = tmp_path_factory.getbasetemp() / "submission.xml"
    path.write_text(submission_xml(answers), encoding="utf-8")
    assert read_answers(path) == answers


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("Corpus/TOY_0001.xml", "</S>", "", r"TOY_0001.xml, line \d+: not well-formed"),
        ("Corpus/TOY_0001.xml", 's_id="2"', 's_id="1"', "line 6: the s_id 1 is used twice"),
        ("Corpus/TOY_0001.xml", 's_id="2"', 's_id="two"', "line 6: the s_id 'two' is not a whole number"),
        ("Corpus/TOY_0002.xml", "TOY_0002", "TOY_0001", "another file also has the doc_id"),
        ("Main_Task/Main_evaluation_pairs.xml", 's_id="3"', 's_id="7"', "line 4: the corpus has no sentence 7"),
        ("Main_Task/Main_evaluation_pairs.xml", 'h_id="1"', 'h_id="9"', "line 2: hypothesis 9 is not in"),
        ("Main_Task/Main_hypotheses.xml", 'h_id="1"', "", "line 2: <H> has no h_id"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, file, old, new, message):
    path = shutil.copytree(ROOT / "Topic901", tmp_path / "Topic901") / file
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read_topics(tmp_path)
