import json
from pathlib import Path

import pytest

SOURCE = "The ferry Marigold resumed service on Monday.\nThe Marigold carries 300 passengers.\n"
TRUE = "The Marigold resumed service."
FALSE = "The Marigold carries 500 passengers."
JSONL = ("--format", "jsonl")


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "ferry.txt"
    path.write_text(SOURCE)
    return path


def test_evidence_is_quoted_at_its_offsets(run, source):
    checked = run("check", source, "--claim", TRUE, "--claim", FALSE, *JSONL)
    assert checked.status == 0
    assert [(record["id"], record["verdict"]) for record in checked.records] == [
        ("0", "supported"),
        ("1", "contradicted"),
    ]
    found = checked.records[1]["evidence"][0]
    assert (Path(found["document"]), found["line"], found["label"]) == (source, 2, "contradiction")
    assert SOURCE[found["start"] : found["end"]] == found["text"] == "The Marigold carries 300 passengers."


def test_text_gives_file_and_line_and_a_count(run, source):
    shown = run("check", source, "--claim", FALSE).out
    assert f"{source}:2 “The Marigold carries 300 passengers.”" in shown
    assert shown.endswith("1 claim: 1 contradicted\n")


@pytest.mark.parametrize("option", ["--claims", "--answer"])
def test_claims_from_standard_input(run, source, option):
    checked = run("check", source, option, "-", "--format", "csv", stdin=f"{TRUE}\n{FALSE}\n")
    assert [(row["claim"], row["verdict"]) for row in checked.rows] == [(TRUE, "supported"), (FALSE, "contradicted")]


def test_a_source_from_standard_input(run):
    assert run("check", "-", "--claim", TRUE, *JSONL, stdin=SOURCE).records[0]["verdict"] == "supported"


def test_column_picks_the_claims(run, source, tmp_path):
    table = tmp_path / "claims.csv"
    table.write_text(f"draft,final\n{FALSE},{TRUE}\n")
    assert [row["claim"] for row in run("check", source, "--claims", table, "--column", "final", *JSONL).records] == [
        TRUE
    ]


def test_a_short_answer_is_read_with_its_question(run, source):
    question = "Did the Marigold resume service on Monday?"
    [record] = run("check", source, "--answer", "-", "--question", question, *JSONL, stdin="No.").records
    assert (record["claim"], record["verdict"]) == ("No.", "contradicted")


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("", 0),
        ("--fail-on unsupported", 0),
        ("--fail-on contradicted", 1),
        ("--fail-on unsupported,contradicted", 1),
        ("--fail-on contradicted --fail-on empty", 1),
        ("--fail-on not_supported --max-rate 0.5", 0),
        ("--fail-on not_supported --max-rate 0.49", 1),
    ],
)
def test_the_gate_sets_the_status_after_every_result_is_printed(run, source, gate, status):
    checked = run("check", source, "--claim", FALSE, "--claim", TRUE, *JSONL, *gate.split())
    assert (checked.status, len(checked.records)) == (status, 2)
    assert ("failed: 1 of 2 claims" in checked.err) == bool(status)


def test_an_empty_answer_fails_only_on_empty(run, source):
    checked = run("check", source, "--answer", "-", "--fail-on", "not_supported", *JSONL)
    assert checked.status == 0
    assert [(record["verdict"], record["support"]) for record in checked.records] == [("skipped", None)]
    assert run("check", source, "--answer", "-", "--fail-on", "empty").status == 1


def test_unreadable_files_in_a_folder_are_named_and_counted(run, source):
    (source.parent / "broken.pdf").write_bytes(b"\x00\x01 not a PDF")
    checked = run("check", source.parent, "--claim", TRUE, *JSONL)
    assert (checked.status, checked.records[0]["verdict"]) == (0, "supported")
    assert checked.err.count("broken.pdf") == 1
    assert "left out 1 file," in checked.err


def test_a_bad_case_keeps_its_place_and_outranks_the_gate(run):
    good = [json.dumps({"id": name, "sources": [SOURCE], "claims": [FALSE]}) for name in "ac"]
    batch = "\n".join([good[0], json.dumps({"id": "b", "claims": [TRUE]}), good[1]])
    checked = run("check", "--batch", "-", "--fail-on", "contradicted", *JSONL, stdin=batch)
    assert checked.status == 2
    assert [(record["case"], record.get("verdict")) for record in checked.records] == [
        ("a", "contradicted"),
        ("b", None),
        ("c", "contradicted"),
    ]
    assert set(checked.records[1]) == {"case", "error"}
    assert "1 of 3 cases could not be checked" in checked.err
