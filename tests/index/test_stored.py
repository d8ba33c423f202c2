import json
import os
import shutil
from contextlib import nullcontext
from dataclasses import astuple
from pathlib import Path
from types import SimpleNamespace

import pytest

from entails import BadCase, Corpus, Document
from entails.errors import InputError
from entails.index.folder import FORMAT, sole_writer
from entails.index.passages import to_passages
from entails.index.updating import update_index

FIXTURES = Path(__file__).with_name("fixtures")


def content(corpus):
    return corpus.index.documents, list(corpus.index.passages)


def assert_mirrors(*sources):
    stored, read = Corpus.open("i"), Corpus.from_paths(sources, on_unreadable=lambda _: None)
    assert content(stored) == content(read)
    for words in ("calm crossing", "pier", "Marigold passengers"):
        assert {n for n, _ in stored.index.search(words, 999)} == {n for n, _ in read.index.search(words, 999)}
        assert stored.index.nearest(words, 99) == read.index.nearest(words, 99)


def counts(*args, **options):
    return astuple(update_index("i", *args, **options))[:4]


def test_an_index_holds_and_ranks_what_its_folder_does(docs):
    assert counts(docs) == (3, 0, 0, 0)
    assert_mirrors(docs)
    stored, read = Corpus.open("i").index, Corpus.from_paths([docs]).index
    assert stored.search("calm crossing 7", 9, surroundings=1) == read.search("calm crossing 7", 9, surroundings=1)


def test_an_update_adds_replaces_and_drops(docs):
    counts(docs)
    (docs / "a.txt").write_text("The pier is open.")
    (docs / "ferry.md").write_text("The Marigold carries 500 passengers.")
    (docs / "old/notes.jsonl").unlink()
    assert counts(docs) == (1, 1, 1, 1)
    assert_mirrors(docs)


def test_a_run_with_nothing_to_do_writes_nothing(docs):
    counts(docs)
    assert counts(docs) == (0, 0, 0, 3)
    assert [path.name for path in Path("i").glob("generation-*")] == ["generation-1"]


def test_after_a_deletion_the_scores_are_the_folders(docs):
    counts(docs)
    (docs / "log.txt").write_text("The pier was calm.")
    counts(docs)
    assert_mirrors(docs)
    assert Corpus.open("i").index.search("pier", 9) == Corpus.from_paths([docs]).index.search("pier", 9)


def test_files_of_other_sources_stay_until_they_are_pruned(docs):
    Path("more.txt").write_text("The pier is open.")
    counts(docs)
    assert counts("more.txt") == (1, 0, 0, 3)
    assert_mirrors(docs, "more.txt")
    assert counts("more.txt", prune=True) == (0, 0, 3, 1)


def test_a_deleted_file_goes_when_its_siblings_are_named(docs):
    counts(sorted(docs.glob("*.*")))
    (docs / "log.txt").unlink()
    assert counts(sorted(docs.glob("*.*"))) == (0, 0, 1, 1)


def test_a_missing_source_drops_nothing(docs):
    counts(docs)
    docs.rename("elsewhere")
    with pytest.raises(InputError, match="docs: no such file"):
        counts(docs)
    assert len(Corpus.open("i").document_ids) == 4


def test_unreadable_files_and_taken_ids_are_reported(docs):
    (docs / "picture.bin").write_bytes(bytes(range(256)))
    (docs / "z.jsonl").write_text('{"id": "n1", "text": "Again."}')
    left_out = []
    assert counts(docs, on_unreadable=left_out.append) == (3, 0, 0, 0)
    assert [file.path for file in left_out] == ["docs/picture.bin", "docs/z.jsonl"]
    assert_mirrors(docs)


def test_evidence_is_the_stored_text_and_a_change_is_flagged(docs):
    counts(docs)
    corpus = Corpus.open("i")

    def evidence():
        [found] = corpus.check(["passengers"], method="bm25")[0].evidence
        return found.text, found.changed

    file = docs / "ferry.md"
    file.touch()
    assert evidence() == ("The *Marigold* carries 300 passengers.", None)
    file.write_text(file.read_text().replace("300", "500"))
    assert evidence() == ("The *Marigold* carries 300 passengers.", True)


@pytest.mark.parametrize("moved", [["i"], ["i", "docs"], ["docs"]])
def test_an_index_or_its_sources_can_be_moved(docs, monkeypatch, moved):
    counts(docs)
    Path("new").mkdir()
    for name in moved:
        shutil.move(name, "new")
    index = Path("new/i" if "i" in moved else "i").absolute()
    assert {passage.changed for passage in Corpus.open(index).index.passages} == {"i" not in moved}
    monkeypatch.chdir("new" if "docs" in moved else ".")
    assert astuple(update_index(index, docs))[:4] == (0, 0, 0, 3)
    assert not any(passage.changed for passage in Corpus.open(index).index.passages)


def test_an_index_inside_its_folder_is_no_source_of_it(docs):
    update_index(docs / "index", docs)
    assert update_index(docs / "index", docs, on_unreadable=pytest.fail).unchanged == 3


def test_an_index_can_stand_beside_other_sources(docs):
    Path("more.txt").write_text("The pier is open.")
    counts(docs)
    assert content(Corpus.from_paths(["i", "more.txt"])) == content(Corpus.from_paths([docs, "more.txt"]))


def test_an_index_that_may_not_be_written_is_read(docs, monkeypatch):
    counts(docs)
    Path("i/generation-1/.tantivy-meta.lock").unlink()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    assert_mirrors(docs)
    assert not Path("i/generation-1/.tantivy-meta.lock").exists()


def test_a_newer_format_is_refused(docs):
    counts(docs)
    Path("i/entails-index.json").write_text(json.dumps({"format": FORMAT + 1}))
    for use in (lambda: Corpus.open("i"), lambda: counts(docs)):
        with pytest.raises(InputError, match="upgrade entails"):
            use()
    assert Path("i/generation-1/meta.json").exists()


@pytest.mark.parametrize(
    "pattern", ["*.json", "*/catalogue.json", "*/meta.json", "*/*.store", "*/*.idx", "*/*.vectors"]
)
def test_damage_is_named(docs, pattern):
    counts(docs)
    os.truncate(next(Path("i").glob(pattern)), 10)
    with pytest.raises(InputError, match="the index is damaged"):
        Corpus.open("i")


def test_missing_vectors_are_damage(docs):
    counts(docs)
    next(Path("i").glob("*/*.vectors")).unlink()
    with pytest.raises(InputError, match="the index is damaged"):
        Corpus.open("i")


def test_zeroed_bytes_anywhere_are_noticed(docs):
    counts(docs)
    whole = content(Corpus.open("i"))
    for file in Path("i").glob("*/[!.]*"):
        data = file.read_bytes()
        for start in range(0, len(data) - 4, max(4, len(data) // 12)):
            if any(data[start : start + 4]):
                file.write_bytes(data[:start] + bytes(4) + data[start + 4 :])
                with pytest.raises(InputError, match=r"the index is damaged .* index the sources again"):
                    Corpus.open("i")
        file.write_bytes(data)
    assert content(Corpus.open("i")) == whole


def test_a_wrong_digit_in_the_catalogue_is_noticed(docs):
    counts(docs)
    catalogue = Path("i/generation-1/catalogue.json")
    catalogue.write_text(catalogue.read_text().replace(": 70}", ": 60}"))
    with pytest.raises(InputError, match="the index is damaged"):
        Corpus.open("i")


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("tests_raise", [False, True], ids=["3.14", "3.13"])
def test_the_files_of_a_locked_folder_stay(docs, monkeypatch, tests_raise, prune):
    counts(docs)
    real_stat, left_out = os.stat, []

    def stat(path, **options):  # permissions do not bind root
        if not isinstance(path, int) and Path(path).parent.name == "old":
            raise PermissionError(13, "Permission denied")
        return real_stat(path, **options)

    monkeypatch.setattr(os, "stat", stat)
    for method, function in (("is_file", "isfile"), ("is_dir", "isdir"), ("exists", "exists")) * (not tests_raise):
        monkeypatch.setattr(Path, method, lambda path, function=function: getattr(os.path, function)(path))
    assert counts(docs, prune=prune, on_unreadable=left_out.append) == (0, 0, 0, 3)
    assert [file.path for file in left_out] == ["docs/old/notes.jsonl"]


@pytest.mark.parametrize("name", ["format-1-tantivy-0.26.2", "format-2"])
@pytest.mark.parametrize("state", ["writable", "read-only", "being updated"])
def test_an_index_with_the_stems_of_another_tantivy_answers_rightly(docs, monkeypatch, name, state):
    """Both were written under 0.26.2, which gave "univers" and "ad" where 0.27 gives "universiti" and "add"."""
    shutil.copytree(FIXTURES / name, "i")
    if state == "read-only":
        monkeypatch.setattr(os, "access", lambda *_: False)
    with sole_writer(Path("i")) if state == "being updated" else nullcontext():
        index = Corpus.open("i").index
    for word in ("university", "added"):
        assert [index.passages[n].quote for n, _ in index.search(word, 9)] == ["The university added a pier."]
    assert state == "writable" or Path("i/generation-1").exists()


def test_what_another_version_read_is_read_again(docs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("entails.index.updating.metadata", SimpleNamespace(version=lambda _: "0.0.1"))
        patch.setattr("entails.index.updating.to_passages", lambda document: to_passages(document)[:1])
        counts(docs)
    assert counts(docs) == (0, 0, 0, 3)
    assert_mirrors(docs)


@pytest.mark.parametrize(("name", "other"), [("analyzer_fingerprint", lambda: "other"), ("VECTORS_VERSION", "other")])
def test_other_stems_or_vectors_are_replaced_once_and_without_the_sources(docs, monkeypatch, name, other):
    with monkeypatch.context() as patch:
        patch.setattr(f"entails.index.writing.{name}", other)
        counts(docs)
    docs.rename("away")
    for _ in range(2):
        Corpus.open("i")
        assert [path.name for path in Path("i").glob("generation-*")] == ["generation-2"]
    Path("away").rename(docs)
    assert_mirrors(docs)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
@pytest.mark.parametrize("is_writable", [True, False])
def test_an_index_of_each_format_is_read_and_updated(docs, monkeypatch, version, is_writable):
    shutil.copytree(FIXTURES / f"format-{version}", "i")
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: is_writable)
        corpus = Corpus.open("i")
    [result] = corpus.check(["How many passengers?"], method="bm25")
    [found] = result.evidence
    assert (found.document, found.line, found.start) == ("harbour/ferry.md", 3, 9)
    assert found.text == "The *Marigold* carries 300 passengers."
    assert [corpus.index.passages[n].quote for n in corpus.index.nearest("travellers aboard", 1)] == [found.text]
    assert json.loads(Path("i/entails-index.json").read_text())["format"] == (FORMAT if is_writable else version)
    assert counts(docs) == (3, 0, 0, 2 + (version > 2))  # which has a batch
    assert [case.case for case in Corpus.open("i").unread_documents()] == ["harbour/plan.bin"] * (version > 2)


def test_what_was_written_in_an_older_format_gets_its_dates_at_the_next_update(docs, monkeypatch):
    (docs / "z.jsonl").write_text('{"id": "z", "title": "Tides", "date": "2024-03-12", "text": "The tide is high."}')
    with monkeypatch.context() as patch:
        patch.setattr("entails.index.updating.FORMAT", 2)
        patch.setattr(Document, "headline", property(lambda document: document.title or ""))
        counts(docs)
    assert counts(docs) == (0, 0, 0, 4)
    assert Corpus.open("i").index.passages[-1].title == "Tides (12 March 2024)"


def test_a_file_that_was_not_read_is_an_error_row_until_it_is_read_or_gone(docs):
    def errors(source="i"):
        rows = Corpus.from_paths([source], on_unreadable=lambda _: None).check(["pier"], each=True, method="bm25")
        return [row for row in rows if isinstance(row, BadCase)]

    for name in ("a.txt", "b.txt"):
        (docs / name).touch()
    Path("more.txt").write_text("The pier is open.")
    for source in (docs, docs, "more.txt"):
        counts(source, on_unreadable=lambda _: None)
        assert [row.case for row in errors()] == ["docs/a.txt", "docs/b.txt"]
    assert errors() == errors(docs)
    (docs / "a.txt").write_text("The pier is shut.")
    (docs / "b.txt").unlink()
    counts(docs)
    assert errors() == []
