"""An update takes effect whole or not at all."""

import multiprocessing
import os
import resource
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from entails import Corpus
from entails.errors import InputError, ResourceError
from entails.index.folder import sole_writer
from entails.index.updating import update_index

FILE_EVENTS = ("os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir", "os.chmod")


def texts():
    index = Corpus.open("i").index
    assert len(index.search("crossing", 999)) == 70
    return [passage.quote for passage in index.passages]


def in_child(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    return child.exitcode


def update_and_die(step):
    steps = count()

    def watch(event, arguments):
        is_change = event in FILE_EVENTS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if is_change and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    update_index("i", "docs")


def test_a_kill_before_any_change_to_the_disk_leaves_a_complete_state(docs):
    update_index("i", docs)
    outcomes = set()
    for step in range(0, 999, 2):
        before = texts()
        (docs / "ferry.md").write_text(f"Version {step}.")
        status = in_child(lambda step=step: update_and_die(step))
        after = texts()
        assert after in (before, [f"Version {step}.", *before[-71:]])
        outcomes.add(after == before)
        if status == 0:
            break
        assert status == -signal.SIGKILL
    assert outcomes == {True, False}
    assert len(list(Path("i").glob("generation-*"))) == 1


@pytest.mark.parametrize("step", range(8))
def test_a_killed_first_run_can_be_run_again(docs, step):
    assert in_child(lambda: update_and_die(step)) == -signal.SIGKILL
    update_index("i", docs)
    assert len(texts()) == 74


@pytest.mark.parametrize("room", [0, 100, 1500])
def test_a_full_disk_leaves_the_index_as_it_was(docs, room):
    update_index("i", docs)
    before = texts()
    (docs / "more.txt").write_text(" ".join(f"Buoy {n} is red." for n in range(500)))

    def update():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        with pytest.raises(ResourceError, match="so it is as it was"):
            update_index("i", docs)

    assert in_child(update) == 0
    assert texts() == before
    assert update_index("i", docs).added == 1


def test_a_reader_keeps_its_state_through_an_update(docs):
    update_index("i", docs)
    reader = Corpus.open("i")
    (docs / "log.txt").unlink()
    update_index("i", docs)
    assert reader.check(["crossing 69"], method="bm25")[0].evidence[0].text == "Crossing 69 was calm."


def test_a_second_writer_is_turned_away_and_a_reader_is_not(docs):
    update_index("i", docs)
    with sole_writer(Path("i")):
        with pytest.raises(InputError, match="another process is updating"):
            update_index("i", docs)
        assert len(texts()) == 74


@pytest.mark.parametrize("target", ["docs", "docs/log.txt"])
def test_nothing_is_written_to_what_is_not_an_index(docs, target):
    before = sorted(docs.rglob("*"))
    with pytest.raises(InputError, match="this is not an index"):
        update_index(target, docs / "old")
    assert sorted(docs.rglob("*")) == before


def test_a_first_run_that_fails_leaves_no_folder(docs):
    with pytest.raises(InputError, match="no such file"):
        update_index("i", "missing")
    assert not Path("i").exists()
