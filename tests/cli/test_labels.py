"""`eval check` and `calibrate` on labelled answers, and on the labels that the report saves."""

import json

import pytest

from entails import Result, Unbacked
from entails.evaluation.answers import score_answers
from entails.evaluation.cases import labelled_cases

SOURCE = "The ferry carries 300 passengers. The lighthouse was built in 1874."
TRUE, FALSE = "The lighthouse was built in 1874.", "The ferry carries 500 passengers."
BOTH = f"{TRUE} {FALSE}"
REVIEWED = {"answer": BOTH, "claims_in_answer": [{"start": 34, "end": 67, "label": "contradicted"}]}


@pytest.fixture
def save(tmp_path):
    def save(name, *records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return save


def matrix(run, *arguments):
    done = run("eval", "check", *arguments, "--format", "jsonl")
    assert done.status == 0, done.err
    return done.records[0]["matrix"]


def test_the_measures_of_four_answers():
    def said(verdict, *spans):
        return Result(
            "0", "", verdict, None, start=0, end=10, spans=tuple(Unbacked(*s, "", "unsupported") for s in spans)
        )

    rows = [
        ([(0, 4)], [said("unsupported", (2, 6))]),
        ([(0, 2)], [said("supported")]),
        ([], [said("disputed"), said("supported"), said("skipped")]),
        ([], [said("supported")]),
    ]
    cases = (
        {"sources": [], "answer": "x" * 10, "spans": [{"start": a, "end": b} for a, b in spans]} for spans, _ in rows
    )
    answers = [("set", case, results) for case, (_, results) in zip(labelled_cases(cases, "set"), rows, strict=True)]
    halves = dict.fromkeys(("answer_f1", "answer_support", "false_alarms", "caught", "exact"), 0.5)
    expected = halves | {"span_f1": 2 * 2 / (14 + 6), "false_conflict": 1 / 3}
    assert score_answers(answers, options={}).overall.measures == pytest.approx(expected)


def test_answers_are_labelled_by_spans_or_by_expect(run, save):
    labels = [(BOTH, {"spans": [{"start": 52, "end": 55}]}), (TRUE, {"spans": []}), (FALSE, {"expect": "pass"})]
    cases = save("cases.jsonl", *({"sources": [SOURCE], "answer": answer, **label} for answer, label in labels))
    assert matrix(run, cases) == {"pass": {"pass": 1, "fail": 0}, "fail": {"pass": 1, "fail": 1}}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({}, "it has no labels"),
        ({"expect": "maybe"}, "write pass or fail"),
        ({"spans": [[0, 4]]}, "'spans' is malformed"),
        ({"spans": [{"start": 0, "end": 99}]}, "the answer ends at 33"),
        ({"claims_in_answer": [{"start": 0, "end": 33}]}, "it has no label"),
    ],
)
def test_bad_labels_stop_a_score_but_not_a_check(run, save, labels, cause):
    cases = save("cases.jsonl", {"sources": [SOURCE], "answer": TRUE, **labels})
    done = run("eval", "check", cases)
    assert (done.status, "cases.jsonl, line 1: " in done.err, cause in done.err) == (2, True, True)
    assert run("check", "--batch", cases).status == 0


def test_saved_labels_take_the_sources_beside_them(run, save, tmp_path):
    (tmp_path / "a.txt").write_text(SOURCE)
    (tmp_path / "b.txt").write_text("The pier is long.")
    (tmp_path / "answer.txt").write_text(BOTH)
    claim = {"id": "0", "text": TRUE, "label": "unsupported"}
    row = {"id": "b", "document": (tmp_path / "b.txt").as_posix(), "claims": [claim]}
    labels = save("labels.jsonl", {"id": "0", **REVIEWED}, row)
    right = {
        "contradicted": {"contradicted": 1, "unsupported": 0},
        "unsupported": {"contradicted": 0, "unsupported": 1},
    }
    assert matrix(run, labels, "--sources", tmp_path / "a.txt", tmp_path / "b.txt") == right
    assert matrix(run, labels, "--sources", tmp_path) == right
    assert "b.txt is not among the sources" in run("eval", "check", labels, "--sources", tmp_path / "a.txt").err
    assert "name what was checked" in run("eval", "check", labels).err


def test_the_labels_of_a_batch_take_its_cases_by_id(run, save):
    batch = save("batch.jsonl", {"sources": [BOTH], "answer": BOTH}, {"sources": [SOURCE], "answer": BOTH})
    labels = save("labels.jsonl", {"id": "line 2", **REVIEWED})
    assert matrix(run, labels, "--sources", batch) == {"contradicted": {"contradicted": 1}}
    save("batch.jsonl", {"id": "line 2", "sources": [SOURCE], "answer": TRUE})
    assert "says something else" in run("eval", "check", labels, "--sources", batch).err


@pytest.mark.parametrize("kind", ["spans", "expect", "claims_in_answer"])
def test_a_calibration_learns_from_answers(run, save, tmp_path, kind):
    """For this user, a lease that is silent on pets allows them."""
    batch, labelled = [], []
    for rent in range(500, 516):
        wrong = rent % 2
        answer = f"Pets are allowed. The rent is £{rent + 50 * wrong}."
        batch.append({"id": rent, "sources": [f"The rent is £{rent}."], "answer": answer})
        price = {"start": 18, "end": len(answer), "label": "contradicted" if wrong else "supported"}
        labels = {
            "spans": [price] * wrong,
            "expect": "fail" if wrong else "pass",
            "claims_in_answer": [{"start": 0, "end": 17, "label": "supported"}, price],
        }
        labelled.append({"id": rent, "answer": answer, kind: labels[kind]})
    files = (save("labels.jsonl", *labelled), save("batch.jsonl", *batch))
    done = run("calibrate", *files, "--output", tmp_path / "mine.json")
    assert "50.0% by default, 100.0% calibrated" in done.out
    assert ("false_alarms" in done.out) == (kind != "claims_in_answer")
    checked = run(
        "check", "--batch", files[1], "--calibration", tmp_path / "mine.json", "--per-case", "--format", "csv"
    )
    assert [row["verdict"] == "supported" for row in checked.rows] == [True, False] * 8
