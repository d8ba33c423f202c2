import pytest

from entails.counts import load_counts
from entails.counts.local import LocalCounts, open_counts, passages
from entails.errors import UnknownNameError

TEXTS = ["The river bank flooded.", "Banks lend money.", "Money by the river.", "A bank of the river."]


@pytest.mark.parametrize(
    ("clauses", "count"),
    [
        ([], 4),
        (["BANK"], 3),
        (["bank", "river"], 2),
        (["river bank"], 1),
        (["bank of the river"], 1),
        (["bank", ("money", "floods")], 2),
        (["bank", ()], 0),
        (['" OR *'], 0),
    ],
)
def test_passages_that_match_every_clause_are_counted(clauses, count):
    assert LocalCounts.from_texts(TEXTS).count(clauses) == count


def test_passages_end_with_a_sentence_and_lose_no_word():
    text = "One two three four five six seven. " * 20 + "word " * 500
    found = list(passages(text))
    assert [len(passage.split()) for passage in found] == [56, 56, 200, 200, 128]
    assert " ".join(found).split() == text.split()


def test_a_folder_is_indexed_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTAILS_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "texts").mkdir()
    for number, text in enumerate(TEXTS[:2], 1):
        (folder / f"{number}.txt").write_text(text)
        load_counts.cache_clear()
        assert load_counts(f"local:{folder}").count(["bank"]) == number


def test_a_folders_counts_are_as_private_as_it_is_and_are_not_those_of_another_tantivy(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTAILS_CACHE", str(tmp_path / "cache"))
    (file := tmp_path / "own.txt").write_text(TEXTS[0])
    file.chmod(0o600)
    for fingerprint in ("one", "another"):
        monkeypatch.setattr("entails.counts.local.analyzer_fingerprint", lambda name=fingerprint: name)
        open_counts(str(file))
    assert [entry.stat().st_mode & 0o777 for entry in tmp_path.glob("cache/counts/*") if entry.is_dir()] == [0o700] * 2


def test_the_default_counts_know_what_goes_together():
    counts = load_counts()
    assert counts.count([]) > 100_000
    assert counts.count(["bank", "loan"]) > 10 * counts.count(["bank", "poem"])


@pytest.mark.parametrize("source", ["google", "local:nowhere"])
def test_an_unknown_source_lists_the_choices(source):
    with pytest.raises(UnknownNameError, match="choose from"):
        load_counts(source)
