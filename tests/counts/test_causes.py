import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from entails.counts.causes import CausalPair, CauseDatabase, WordPair, open_causes
from entails.counts.causes_build import Built, build_causes
from entails.errors import InputError

TEXT = "The road flooded because it rained. The road closed because of rain. Because of snow, the school closed."

VERSION_1 = """
CREATE TABLE pairs (id INTEGER PRIMARY KEY, cause TEXT, effect TEXT, source TEXT, digest BLOB UNIQUE);
CREATE TABLE occurrences (stem TEXT, side INTEGER, pair INTEGER, PRIMARY KEY (stem, side, pair)) WITHOUT ROWID;
CREATE TABLE counts (stem TEXT, side INTEGER, pairs INTEGER, PRIMARY KEY (stem, side)) WITHOUT ROWID;
INSERT INTO pairs VALUES (1, 'it rained', 'It flooded', 'a.txt', x'00');
INSERT INTO occurrences VALUES ('rain', 0, 1), ('flood', 1, 1);
INSERT INTO counts VALUES ('rain', 0, 1), ('flood', 1, 1);
PRAGMA application_id = 1701724997;
PRAGMA user_version = 1;
"""


@pytest.fixture
def path(tmp_path):
    build_causes(tmp_path / "causes.sqlite", [("weather", [TEXT])])
    return tmp_path / "causes.sqlite"


def script(path, text):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(text)
    return path


def test_pairs_are_found_by_any_form_of_a_word(path):
    database = CauseDatabase(path)
    assert list(database.pairs("snowing")) == [CausalPair("snow", "the school closed", "weather")]
    assert [pair.effect for pair in database.pairs("rains", side="cause")] == ["The road flooded", "The road closed"]
    assert not list(database.pairs("rain", side="effect"))


def test_word_pairs_carry_the_counts_of_the_measure(path):
    database = CauseDatabase(path)
    assert database.word_pairs("rain", "cause") == [
        WordPair("rain", "road", 2, 2, 1.0),
        WordPair("rain", "flooded", 1, 1, 1.0),
        WordPair("rain", "closed", 1, 2, 0.5),
    ]
    assert database.word_pairs("close", "effect", limit=1) == [WordPair("rain", "close", 1, 2, 0.5)]


def test_adding_keeps_old_pairs_and_counts_none_twice(path):
    assert build_causes(path, [("more", [f"{TEXT} The road cracked because of frost."])]) == Built(1, 3, 4)
    assert CauseDatabase(path).count("road", "effect") == 3


def test_text_that_looks_like_sql_is_text(path):
    build_causes(path, [("x'; DROP TABLE pairs; --", ["It broke because of x'); DROP TABLE pairs; at last."])])
    assert len(CauseDatabase(path)) == 4


@pytest.mark.parametrize("exists", [True, False])
def test_an_interrupted_build_leaves_the_folder_as_it_was(path, exists):
    def texts():
        yield "more", ["The road cracked because of frost."]
        raise KeyboardInterrupt

    before = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        build_causes(path if exists else path.with_name("new.sqlite"), texts())
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_a_killed_build_is_rolled_back(path):
    program = (
        "import os, sys; from entails.counts.causes_build import build_causes\n"
        "def texts():\n"
        "    yield 'more', ['The road cracked because of frost.']; os._exit(9)\n"
        "build_causes(sys.argv[1], texts())"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9
    assert len(CauseDatabase(path)) == 3


def test_format_1_is_read_and_added_to(tmp_path):
    path = script(tmp_path / "old.sqlite", VERSION_1)
    build_causes(path, [("b.txt", ["It flooded because of snow."])])
    assert CauseDatabase(path).word_pairs("rain", "cause") == [WordPair("rain", "flooded", 1, 2, 0.5)]


@pytest.mark.parametrize("recorded", ["", "CREATE TABLE analyzer AS SELECT 'another' AS fingerprint;"])
@pytest.mark.parametrize("use", ["read", "read-only", "add"])
def test_another_analyzers_stems_are_made_again(tmp_path, monkeypatch, recorded, use):
    path = script(tmp_path / "old.sqlite", VERSION_1.replace("'rain'", "'rai'") + recorded)
    before, connect = path.read_bytes(), sqlite3.connect
    if use == "read-only":  # permissions do not bind root
        monkeypatch.setattr(sqlite3, "connect", lambda path, **rest: connect(f"file:{path}?mode=ro", uri=True, **rest))
    elif use == "add":
        build_causes(path, [("b.txt", ["The pier closed because of snow."])])
    assert CauseDatabase(path).word_pairs("rain", "cause") == [WordPair("rain", "flooded", 1, 1, 1.0)]
    assert (path.read_bytes() == before) == (use == "read-only")


def test_a_newer_format_is_refused(path):
    with pytest.raises(InputError, match=r"format 2.*upgrade entails"):
        CauseDatabase(script(path, "PRAGMA user_version = 2"))


def test_another_file_is_neither_read_nor_changed(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("My notes. " * 20)
    for other in (notes, script(tmp_path / "other.sqlite", "CREATE TABLE mine (x)")):
        before = other.read_bytes()
        with pytest.raises(InputError, match=other.name):
            build_causes(other, [("weather", [TEXT])])
        assert other.read_bytes() == before


@pytest.mark.parametrize("word", ["the", "heavy rain", "?"])
def test_a_query_takes_one_counted_word(path, word):
    with pytest.raises(InputError, match="give one word"):
        CauseDatabase(path).pairs(word)


def test_the_default_database_comes_from_the_corpora():
    database = open_causes()
    assert len(database) > 5000
    assert {"reuters", "abc"} <= {pair.source for pair in database.pairs("drought", side="cause")}
