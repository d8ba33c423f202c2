"""Batches that are saved, stopped and resumed."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from entails.batch.journal import open_journal


def case(n):
    return json.dumps({"id": f"c{n}", "sources": [f"Buoy {n} is red."], "claims": [f"Buoy {n}.", "Gulls nest."]}) + "\n"


@pytest.fixture
def batch(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text("".join("{broken\n" if n == 3 else case(n) for n in range(300)))
    return ["check", "--batch", path, "--method", "bm25"]


@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_a_killed_run_resumes_to_the_same_file_and_status(run, batch, tmp_path, ending):
    whole, output = run(*batch, "--format", ending), tmp_path / f"out.{ending}"
    with subprocess.Popen([sys.executable, "-m", "entails", *batch, "--output", output]) as child:
        while child.poll() is None and not (output.exists() and output.stat().st_size > 5000):
            time.sleep(0.002)
        child.kill()
    with Path(f"{output}.resume").open("ab") as journal:
        journal.write(b"torn [{")
    resumed = run(*batch, "--output", output)
    assert "resumed after" in resumed.err
    assert (resumed.status, output.read_text()) == (2, whole.out)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.jsonl", output.name]


@pytest.fixture
def stopped(run, tmp_path, monkeypatch):
    """A run of pairs that a limit stopped at its third line, after which the limit was lifted."""
    pairs, output = tmp_path / "pairs.jsonl", tmp_path / "out.jsonl"
    texts = ("A cat sat.", "A dog ran.", "A hen flew. " * 9)
    pairs.write_text("".join(json.dumps({"text": text, "hypothesis": "A cow ran."}) + "\n" for text in texts))
    command = ["pair", "--batch", pairs, "--method", "cosine", "--format", "jsonl"]
    with monkeypatch.context() as patch:
        patch.setattr("entails.readers.limits.MAX_LINE_CHARACTERS", 80)
        assert "line 3: the line is over the limit" in run(*command, "--output", output).err
    return command, pairs, output


@pytest.mark.parametrize(
    ("edit", "options", "note"),
    [("A dog", [], "after 2 of the pairs"), ("A cow", [], "after 1 of the pairs"), ("A dog", ["--explain"], None)],
)
def test_results_are_reused_only_for_the_same_input_and_options(run, stopped, edit, options, note):
    command, pairs, output = stopped
    pairs.write_text(pairs.read_text().replace("A dog", edit))
    resumed = run(*command, *options, "--output", output)
    assert note in resumed.err if note else not resumed.err
    assert output.read_text() == run(*command, *options).out


def test_two_runs_do_not_share_an_output(run, batch, tmp_path):
    with open_journal(str(tmp_path / "out.csv"), {}):
        assert "another run is writing" in run(*batch, "--output", tmp_path / "out.csv").err


def test_an_output_never_replaces_the_input(run, batch):
    before = batch[2].read_text()
    assert "is also an input" in run(*batch, "--output", batch[2]).err
    assert batch[2].read_text() == before


def test_a_run_that_cannot_start_leaves_the_output_alone(run, tmp_path):
    (output := tmp_path / "out.csv").write_text("earlier")
    assert run("check", "--batch", tmp_path / "missing.jsonl", "--output", output).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_single_check_is_saved_in_the_format_of_its_name(run, tmp_path):
    command = ["check", "examples/ferry", "--claim", "300 passengers", "--method", "bm25"]
    assert run(*command, "--output", tmp_path / "out.csv").out == ""
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == run(*command, "--format", "csv").out


def test_a_bad_pair_gives_an_error_in_its_place(run):
    command = ["pair", "--batch", "-", "--method", "levenshtein"]
    table = "id,text,hypothesis\na,A hen.,\nb,A cat sat.,A cat sat.\nc,,A cow.\n"
    judged = run(*command, "--format", "csv", stdin=table)
    assert [(row["id"], row["label"]) for row in judged.rows] == [("a", "error"), ("b", "entailment"), ("c", "error")]
    assert judged.status == 2
    assert "2 pairs could not be judged, starting with <stdin>, line 2: the hypothesis is blank" in judged.err
    assert run(*command, stdin=table).out.endswith("3 pairs: 2 error, 1 entailment\n")


def test_results_are_not_reused_once_a_file_of_the_models_folder_has_changed(tmp_path):
    (weights := tmp_path / "model/weights").parent.mkdir()
    for version in ("old", "newer"):
        weights.write_text(version)
        with (
            pytest.raises(KeyboardInterrupt),
            open_journal(f"{tmp_path}/out", {"model": str(weights.parent)}) as journal,
        ):
            results = list(journal.resume(["a case"], lambda items, version=version: ([version] for _ in items)))
            raise KeyboardInterrupt
        assert results == [[version]]
