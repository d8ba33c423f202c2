"""What a command saves is no more readable than what it replaces or quotes."""

import json
import os
from pathlib import Path

import pytest

CHECK = ["--claim", "The pier closed.", "--method", "bm25"]
COMMANDS = {
    "check": ["check", "docs", *CHECK],
    "index": ["check", "i", *CHECK],
    "novel": ["novel", "docs", "--method", "bm25"],
    "batch": ["check", "--batch", "cases.jsonl", "--method", "bm25"],
    "pairs": ["pair", "--batch", "cases.jsonl", "--method", "cosine"],
}


def mode(path):
    return Path(path).stat().st_mode & 0o777


@pytest.fixture
def inputs(plain_surroundings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, text = os.umask(0o022), "The pier closed because of snow."
    Path("docs").mkdir()
    Path("docs/pier.txt").write_text(text)
    case = {"sources": [text], "claims": [text], "text": text, "hypothesis": text}
    Path("cases.jsonl").write_text(f"{json.dumps(case)}\n")
    yield [Path("docs/pier.txt"), Path("cases.jsonl")]
    os.umask(before)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("source", "replaced", "expected"),
    [(0o644, None, 0o644), (0o644, 0o600, 0o600), (0o644, 0o664, 0o664), (0o640, None, 0o640), (0o600, 0o644, 0o600)],
)
def test_an_output_and_its_journal(run, inputs, monkeypatch, command, source, replaced, expected):
    for path in inputs:
        path.chmod(source)
    if replaced:
        Path("out.jsonl").touch()
        Path("out.jsonl").chmod(replaced)
    run("index", "i", "docs")
    drafts, fsync = [], os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda file: (drafts.extend(map(mode, Path().glob("*out.jsonl.*[el]"))), fsync(file))
    )
    assert run(*COMMANDS[command], "--output", "out.jsonl").status == 0
    assert mode("out.jsonl") == expected
    assert drafts
    assert not any(draft & ~expected for draft in drafts)


@pytest.mark.parametrize("exists", [False, True])
def test_a_cause_database_and_its_export(run, inputs, exists):
    if exists:
        run("causes", "build", "-", stdin="It flooded because it rained.")
    inputs[0].chmod(0o600)
    run("causes", "build", "docs")
    run("causes", "export", "--causes", "causes.sqlite", "--output", "pairs.csv")
    assert (mode("causes.sqlite"), mode("pairs.csv")) == (0o600, 0o600)
