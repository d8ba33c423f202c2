"""`novel --add`. The `bm25` method makes the statuses exact: a sentence is repeated if a known one shares a word."""

import json
import stat
from pathlib import Path

import pytest

import entails
from entails.errors import InputError
from entails.index.folder import sole_writer


@pytest.fixture
def add(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def add(*args, **options):
        return run("novel", *args, "--known", "i", "--add", "--method", "bm25", "--format", "jsonl", **options)

    return add


def write(path, **texts):
    Path(path).write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items()))
    return path


def told(done):
    return [(r["document"], *(found["document"].partition(" (")[0] for found in r["evidence"])) for r in done.records]


def held():
    return [passage.quote for passage in entails.Corpus.open("i").index.passages]


def test_a_day_is_checked_against_the_index_and_itself_and_a_rerun_says_the_same(add):
    monday = add(write("monday.jsonl", a="Gulls nest.", b="Gulls dive."))
    tuesday = add(write("tuesday.jsonl", c="Seals dive.", d="Seals bark."))
    assert (told(monday), told(tuesday)) == ([("a",), ("b", "a")], [("c", "b"), ("d", "c")])
    assert "added 2 documents; it now has 4" in tuesday.err
    again = add("monday.jsonl")
    assert (told(again), add("tuesday.jsonl").out) == (told(monday), tuesday.out)
    assert "reported as they were then" in again.err
    assert len(held()) == 4


@pytest.mark.parametrize("how", ["added", "indexed", "standard input"])
def test_a_file_that_is_overwritten_each_day_loses_nothing(add, run, how):
    days, today = ["Gulls nest.", "Seals bark.", "Gulls dive."], Path("today.txt")
    for day in days:
        today.write_text(day)
        if how == "indexed" and day == days[0]:
            run("index", "i", today)
        else:
            last = add("-" if how == "standard input" else today, "--fail-on", "conflicting", stdin=day)
    [record] = last.records
    [found] = record["evidence"]
    assert (last.status, found["text"], found.get("changed")) == (0, days[0], None)
    assert found["document"].startswith(f"{record['document']} (")
    today.write_text("Crabs hide.")
    run("index", "i", today)
    assert sorted(held()) == sorted([*days, "Crabs hide."])


def test_an_item_that_is_sent_again_is_known_and_is_added_only_if_it_has_changed(add):
    add(write("feed.jsonl", a="Gulls nest.", b="Seals bark."))
    done = add(write("feed.jsonl", a="Gulls nest.", b="Seals sleep.", c="Crabs hide."))
    assert told(done) == [("a", "a"), ("b", "b"), ("c",)]
    assert held() == ["Gulls nest.", "Seals bark.", "Seals sleep.", "Crabs hide."]
    assert entails.Corpus.open("i").index.only("b").passages[0].quote == "Seals sleep."


def test_indexing_takes_over_added_documents_and_only_pruning_drops_the_rest(add, run):
    add(write("one.jsonl", a="Gulls nest."), write("two.jsonl", b="Seals bark."))
    Path("two.jsonl").unlink()
    run("index", "i", "one.jsonl")
    assert held() == ["Gulls nest.", "Seals bark."]
    run("index", "i", "one.jsonl", "--prune")
    assert held() == ["Gulls nest."]


def test_a_failed_gate_adds_and_fails_again(add):
    write("day.jsonl", a="Gulls nest.")
    assert [add("day.jsonl", "--fail-on", "new").status for _ in range(2)] == [1, 1]
    assert held() == ["Gulls nest."]


def test_an_error_adds_nothing(add):
    Path("day").mkdir()
    write("day/a.jsonl", a="Gulls nest.")
    Path("day/b.txt").touch()
    assert (add("day", "--fail-on", "conflicting").status, Path("i").exists()) == (2, False)
    add(write("first.jsonl", z="Seals bark."))
    assert add("day", "--fail-on", "conflicting").status == 2
    with sole_writer(Path("i")):
        assert "another process is updating" in add("day").err
    assert held() == ["Seals bark."]
    assert len(list(Path("i").glob("generation-*"))) == 1


def test_results_that_nobody_read_are_not_added_and_that_is_an_error(add, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", None)
        done = add(write("day.jsonl", a="Gulls nest."))
    assert (done.status, Path("i").exists()) == (2, False)
    assert "nothing was added" in done.err


def test_a_private_item_makes_the_index_private(add):
    add(write("one.jsonl", a="Gulls nest."))
    Path(write("two.jsonl", b="Seals bark.")).chmod(0o600)
    add("two.jsonl")
    assert {stat.S_IMODE(path.stat().st_mode) for path in Path("i").rglob("[!.]*")} == {0o700, 0o600}


@pytest.mark.parametrize("known", [[], ["--known", "examples/ferry"], ["--known", "a", "b"], ["--known", "-"]])
def test_only_one_index_can_be_added_to(run, known):
    refused = run("novel", "examples/follow-up.txt", *known, "--add")
    assert (refused.status, refused.out) == (2, "")
    assert "index" in refused.err


def test_nothing_makes_no_index(tmp_path):
    with pytest.raises(InputError, match="no documents"):
        entails.novel_and_add([], tmp_path / "i")
    assert not (tmp_path / "i").exists()


def test_a_path_is_not_added_as_a_text(tmp_path):
    with pytest.raises(InputError, match="is the path"):
        entails.novel_and_add(str(tmp_path), tmp_path / "i", method="bm25")
    assert not (tmp_path / "i").exists()
