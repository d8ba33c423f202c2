import shutil
from pathlib import Path

import pytest


@pytest.fixture
def indexed(run, tmp_path):
    shutil.copytree("examples/ferry", tmp_path / "ferry")
    [done] = run("index", tmp_path / "i", tmp_path / "ferry", "--format", "jsonl").records
    assert (done["added"], done["documents"]) == (4, 5)
    return tmp_path / "i", tmp_path / "ferry"


def test_check_and_novel_give_the_same_for_a_folder_and_its_index(run, indexed):
    for command in (["check", "--answer", "examples/answer.txt"], ["novel", "examples/follow-up.txt", "--known"]):
        from_index, from_folder = (run(*command, source, "--format", "jsonl").records for source in indexed)
        assert from_index == from_folder
        assert any(record["evidence"] for record in from_index)


@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_a_quote_from_a_changed_file_says_so(run, indexed, output_format):
    index, folder = indexed
    Path(folder, "announcement.md").write_text("Withdrawn.")
    checked = run("check", index, "--claim", "300 passengers", "--method", "bm25", "--format", output_format)
    assert "the file has changed since it was indexed" in checked.out


def test_no_output_goes_into_an_index_or_over_a_source(run, indexed):
    index, folder = indexed
    for source, output in ((index, index / "entails-index.json"), (folder, folder / "board-minutes.txt")):
        before = output.read_bytes()
        refused = run("check", source, "--claim", "It sails.", "--format", "jsonl", "--output", output)
        assert (refused.status, output.read_bytes()) == (2, before)
