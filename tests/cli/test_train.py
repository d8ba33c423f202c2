import shutil

import pytest

PAIRS = (
    "text,hypothesis,label\nThe child purchased red boats,The child purchased red boats,yes\nred boats,red cars,no\n"
)


@pytest.fixture
def pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    return tmp_path / "pairs.csv"


def test_a_trained_model_serves_pair_and_check(run, pairs):
    chosen = ("--method", "cosine", "--model", pairs.with_name("model.json"), "--format", "jsonl")
    assert "Threshold: 0.75" in run("train", pairs, "--method", "cosine", "--output", chosen[3]).out
    assert run("pair", "red boats", "red cars", *chosen).records[0]["scores"]["margin"] == -0.25
    checked = run("check", "-", "--claim", "Red boats sail.", *chosen, stdin="Big red boats sail.")
    assert checked.records[0]["verdict"] == "supported"


def test_one_class_is_refused_and_no_model_is_written(run, pairs):
    pairs.write_text(PAIRS.replace(",no", ",yes"))
    failed = run("train", pairs, "--output", pairs.with_name("model.json"))
    assert (failed.status, list(pairs.parent.iterdir())) == (2, [pairs])
    assert "pairs.csv: every pair is an entailment" in failed.err


@pytest.mark.parametrize("command", ["train", "augment"])
def test_an_output_never_overwrites_the_input_under_another_name(run, pairs, command):
    (link := pairs.with_name("link.csv")).symlink_to(pairs)
    assert (run(command, pairs, "--output", link).status, pairs.read_text()) == (2, PAIRS)


def test_an_output_whose_format_cannot_be_told_is_refused(run, pairs):
    assert "give --format" in run("augment", pairs, "--output", pairs.with_suffix(".xlsx")).err


def test_an_unused_option_is_refused_before_any_file_is_read(run):
    failed = run("check", "missing.txt", "--claim", "A.", "--method", "bm25", "--precision", "int8")
    assert (failed.status, "bm25 does not use --precision" in failed.err) == (2, True)


@pytest.mark.skipif(not shutil.which("apertium"), reason="apt-get install apertium apertium-eng-spa")
def test_augment_goes_through_spanish(run, pairs):
    records = {record["id"]: record for record in run("augment", pairs).records}
    assert records["0~th"] == {
        "id": "0~th",
        "text": "The boy purchased red boats",
        "hypothesis": "The boy purchased red boats",
        "label": "yes",
    }
