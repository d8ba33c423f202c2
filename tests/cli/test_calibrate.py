import json
from pathlib import Path

import pytest
from scipy.special import logit

import entails

VERSION_1 = Path(__file__).with_name("calibration-1.json")
VERSION_2 = VERSION_1.with_name("calibration-2.json")
FIRST_DEFAULT = VERSION_1.with_name("calibration-1-default.json")
HOUSE_RULE = "Pets are allowed."


@pytest.fixture
def cases(tmp_path):
    """A user for whom a lease that is silent on pets allows them."""
    lines = [
        {
            "sources": [f"The rent is £{rent}."],
            "claims": [
                {"text": HOUSE_RULE, "label": "supported"},
                {"text": f"The rent is £{rent + 50}.", "label": "contradicted"},
                {"text": "There is a lift.", "label": "unsupported"},
            ],
        }
        for rent in range(500, 540)
    ]
    path = tmp_path / "cases.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def verdict(run, *options):
    return run("check", "-", "--claim", HOUSE_RULE, "--format", "jsonl", *options, stdin="The rent is £700.").records[0]


def test_a_calibration_learns_the_users_labels(run, cases, tmp_path):
    done = run("calibrate", cases, "--output", tmp_path / "mine.json")
    assert done.status == 0
    assert "120 claims: 66.7% by default, 100.0% calibrated" in done.out
    assert verdict(run)["verdict"] == "unsupported"
    assert verdict(run, "--calibration", tmp_path / "mine.json")["verdict"] == "supported"


def test_too_few_labels_are_refused(run, cases, tmp_path):
    cases.write_text(cases.read_text().splitlines()[0])
    done = run("calibrate", cases, "--output", tmp_path / "mine.json")
    assert (done.status, "give at least 20" in done.err, (tmp_path / "mine.json").exists()) == (2, True, False)


def test_the_cases_are_not_overwritten(run, cases):
    assert "also an input" in run("calibrate", cases, "--output", cases).err


def test_format_version_1_opens(run):
    assert verdict(run, "--calibration", VERSION_1)["support"] == pytest.approx(0.8808, abs=1e-4)  # logistic(-1 + 3)


def test_format_version_2_opens(run):
    assert verdict(run, "--calibration", VERSION_2)["support"] == pytest.approx(0.8808, abs=1e-4)


@pytest.mark.parametrize("shift", [0.0, -1.5, 2.0])
def test_version_1_moves_an_answer_as_far_as_it_moved_its_own_default(tmp_path, shift):
    stored = json.loads(FIRST_DEFAULT.read_text())
    stored["support"]["bias"] += shift
    (tmp_path / "c.json").write_text(json.dumps(stored))
    asked = {"answer": "The flat is cheap.", "sources": ["The rent is £700."]}
    [usual], [moved] = entails.check(**asked), entails.check(**asked, calibration=tmp_path / "c.json")
    assert logit(moved.support) - logit(usual.support) == pytest.approx(shift, abs=1e-6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 3}, "newer release"), ({"support": [1]}, "not a calibration"), ({"model": "a/b"}, "--model a/b")],
)
def test_an_unusable_calibration_is_refused(run, tmp_path, change, cause):
    (tmp_path / "c.json").write_text(json.dumps(json.loads(VERSION_1.read_text()) | change))
    done = run("check", "-", "--claim", HOUSE_RULE, "--calibration", tmp_path / "c.json", stdin="The rent is £700.")
    assert (done.status, cause in done.err) == (2, True)
