import io
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from entails import Corpus, update_index
from entails.errors import InputError, LimitError, ResourceError
from entails.index.vectors import passage_vectors
from entails.readers import to_documents
from entails.web import served
from entails.web.served import ServedSources, with_own

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(params=[0, 60], ids=["settled", "just written"])
def docs(request, tmp_path, monkeypatch):
    monkeypatch.setattr(served, "SETTLING_SECONDS", request.param)
    monkeypatch.chdir(tmp_path)
    Path("docs/empty").mkdir(parents=True)
    Path("docs/a.txt").write_text("The ferry is red.")
    Path("docs/b.txt").write_text("The pier is long.")
    for path in ("docs", "docs/empty", "docs/a.txt", "docs/b.txt"):
        os.utime(path, (0, 0))  # so that a change shows within one tick of the clock
    return Path("docs")


@pytest.fixture
def reads(monkeypatch):
    names, read = [], served.read_file
    monkeypatch.setattr(served, "read_file", lambda path, **more: names.append(path.name) or read(path, **more))
    return names


def texts(sources):
    return [passage.quote for passage in sources.current().index.passages]


def test_it_reads_what_the_command_does():
    ours, theirs = ServedSources([EXAMPLES / "ferry"]).current(), Corpus.from_paths([EXAMPLES / "ferry"])
    assert (ours.index.passages, ours.files) == (theirs.index.passages, theirs.files)


def test_edited_added_and_deleted_files_are_seen_and_no_other_is_read_again(docs, reads):
    sources = ServedSources([docs])
    first = sources.current()
    (docs / "b.txt").touch()
    assert sources.current() is first
    (docs / "a.txt").write_text("The ferry is tan.")
    assert texts(sources) == ["The ferry is tan.", "The pier is long."]
    (docs / "empty/c.txt").write_text("The sea is calm.")
    assert texts(sources) == ["The ferry is tan.", "The pier is long.", "The sea is calm."]
    (docs / "b.txt").unlink()
    assert texts(sources) == ["The ferry is tan.", "The sea is calm."]
    assert reads == ["a.txt", "b.txt", "a.txt", "c.txt"]


def test_an_edit_within_one_tick_of_the_clock_is_seen(docs, monkeypatch):
    monkeypatch.setattr(served, "SETTLING_SECONDS", 60)
    monkeypatch.setattr(served, "stamp_of", lambda _: "the same size and times")
    sources = ServedSources([docs])
    (docs / "a.txt").write_text("The ferry is tan.")
    assert texts(sources)[0] == "The ferry is tan."


def test_a_file_that_cannot_be_read_is_named_once_and_comes_back_when_it_can(docs, reads):
    told = []
    sources = ServedSources([docs], told.append)
    (docs / "a.txt").write_text("")
    assert [file.path for file in sources.current().left_out] == ["docs/a.txt"]
    (docs / "b.txt").write_text("The pier is short.")
    assert (texts(sources), len(told), reads.count("a.txt")) == (["The pier is short."], 1, 2)
    (docs / "a.txt").write_text("The ferry is back.")
    assert (texts(sources)[0], sources.current().left_out) == ("The ferry is back.", ())


def test_a_file_that_repeats_an_id_is_left_out(docs):
    sources = ServedSources([docs])
    for name in "cd":
        (docs / f"{name}.jsonl").write_text(
            f'{{"id": "x", "text": "It is {name}."}}\n{{"id": "{name}", "text": "So."}}\n'
        )
    [file] = sources.current().left_out
    assert str(file).startswith("docs/d.jsonl: the id 'x' is also in docs/c.jsonl")


@pytest.mark.parametrize("named", ["docs", "docs/a.txt"])
def test_nothing_is_checked_against_sources_that_have_all_gone(docs, named):
    sources = ServedSources([named])
    docs.rename("away")
    with pytest.raises(ResourceError, match="no such file"):
        sources.required()
    Path("away").rename(docs)
    assert sources.required().document_ids[0] == "docs/a.txt"


@pytest.mark.parametrize(
    ("named", "cause"), [("docs/empty", "has no files"), ("doc", "no such file"), ("", "is empty")]
)
def test_a_server_does_not_start_without_what_is_named(docs, named, cause):
    with pytest.raises(InputError, match=cause):
        ServedSources([named])


def test_an_index_is_served_at_its_latest_generation(docs):
    update_index("docs.index", docs)
    sources = ServedSources(["docs.index"])
    assert sources.current() is sources.current()
    (docs / "b.txt").unlink()
    update_index("docs.index", docs)
    assert texts(sources) == ["The ferry is red."]
    shutil.rmtree("docs.index")
    assert texts(sources) == []
    (docs / "a.txt").write_text("The ferry is blue.")
    update_index("docs.index", docs)
    assert texts(sources) == ["The ferry is blue."]


def test_standard_input_is_read_once(docs, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"The sea is calm.")))
    sources = ServedSources(["-", docs])
    (docs / "a.txt").unlink()
    assert texts(sources) == ["The sea is calm.", "The pier is long."]


def test_a_large_folder_is_looked_at_no_more_often_than_its_size_allows(docs, monkeypatch):
    monkeypatch.setattr(served, "ALWAYS_WATCHED", 3)
    monkeypatch.setattr(served, "WATCHED_A_SECOND", 0.001)
    sources = ServedSources([docs])
    (docs / "b.txt").unlink()
    assert len(texts(sources)) == 2
    later = time.perf_counter() + 4001
    monkeypatch.setattr(time, "perf_counter", lambda: later)
    assert len(texts(sources)) == 1


def test_own_sources_come_first_and_take_no_served_ones_place(docs, monkeypatch):
    own, current = to_documents([{"id": "docs/a.txt", "text": "It is mine."}]), ServedSources([docs]).current()
    assert with_own(current, own).document_ids == ["docs/a.txt (2)", "docs/a.txt", "docs/b.txt"]
    monkeypatch.setattr(served, "MOST_JOINED", 1)
    with pytest.raises(LimitError, match="too many to join"):
        with_own(current, own)


def test_search_by_meaning_is_that_of_the_command_and_embeds_only_what_is_new(docs, monkeypatch):
    sources, embedded = ServedSources([docs]), []
    sources.current().index.closeness("a boat")
    (docs / "b.txt").write_text("The pier is short.")
    expected = Corpus.from_texts(["It is mine.", *texts(sources)]).index.closeness("a boat").tolist()
    monkeypatch.setattr("entails.index.sentences.passage_vectors", lambda p: embedded.extend(p) or passage_vectors(p))
    assert with_own(sources.current(), to_documents(["It is mine."])).index.closeness("a boat").tolist() == expected
    assert [passage.quote for passage in embedded] == ["It is mine.", "The pier is short."]
