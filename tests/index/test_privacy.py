"""An index holds no text that was taken out of it, and shows none to those who cannot read its sources."""

import os
import random
import shutil
import stat
from pathlib import Path

import pytest

from entails import Corpus
from entails.index import writing
from entails.index.updating import update_index
from entails.index.vectors import passage_vectors

SECRET = "zq7xk93vw"  # it shares no letters with its neighbours, so neither compression nor stemming hides it


def on_disk(data):
    return [file.suffix for file in Path("i").rglob("*") if file.is_file() and data in file.read_bytes()]


def modes():
    return {stat.S_IMODE(path.stat().st_mode) for path in (Path("i"), *Path("i").rglob("[!.]*"))}


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("how", ["deleted", "replaced", "pruned"])
def test_text_that_leaves_the_index_leaves_the_disk(docs, how):
    (secret := Path("secret.txt")).write_text(f"The code is {SECRET}.")
    update_index("i", [docs, secret])
    vector = passage_vectors(Corpus.from_paths([secret]).index.passages).tobytes()
    assert on_disk(SECRET.encode())
    assert on_disk(vector) == [".vectors"]
    if how == "deleted":
        secret.unlink()
    elif how == "replaced":
        secret.write_text("The code is withdrawn.")
    update_index("i", [docs, secret] if how == "replaced" else docs, prune=how == "pruned")
    assert on_disk(SECRET.encode()) == on_disk(vector) == []


def test_an_update_rewrites_only_the_part_that_it_touches(docs, monkeypatch):
    monkeypatch.setattr(writing, "PART", 8)
    for n in range(12):
        (docs / f"z{n:02}.txt").write_text(f"Buoy {n} is red. " * 4)
    update_index("i", docs)
    before = {file.name for file in Path("i").glob("*/*.store")}
    (docs / "z05.txt").write_text("It is green.")
    update_index("i", docs)
    after = {file.name for file in Path("i").glob("*/*.store")}
    assert len(before) > 6
    assert len(before - after) == 2  # and the smallest


def test_any_run_of_updates_gives_the_scores_of_the_folder_in_few_parts(docs, monkeypatch):
    monkeypatch.setattr(writing, "PART", 16)
    chance = random.Random(0)
    for _ in range(25):
        for file in (docs / f"{chance.randrange(12)}.txt" for _ in range(chance.randint(1, 3))):
            size = chance.choice([0, 1, 1, 3, 3, 8, 20])
            file.write_text("".join(f"Buoy {chance.randrange(9)} is red. " for _ in range(size)) or "Calm.")
            if not size:
                file.unlink()
        update_index("i", docs)
        stored, read = Corpus.open("i").index, Corpus.from_paths([docs]).index
        assert list(stored.passages) == read.passages
        assert dict(stored.search("buoy 3 calm", 999)) == pytest.approx(dict(read.search("buoy 3 calm", 999)))
        assert stored.closeness("a scarlet float").tolist() == read.closeness("a scarlet float").tolist()
        size = chance.randrange(len(read.passages))
        assert {n for n, _ in stored.beginning(size).search("buoy calm", 999)} == {
            n for n, _ in read.beginning(size).search("buoy calm", 999)
        }
        assert len(list(Path("i").glob("*/*.store"))) <= len(read.passages) / 8


@pytest.mark.parametrize(
    ("path", "mode", "expected"),
    [
        ("ferry.md", 0o644, {0o755, 0o644}),
        ("ferry.md", 0o640, {0o750, 0o640}),
        ("ferry.md", 0o600, {0o700, 0o600}),
        ("old", 0o700, {0o700, 0o600}),
    ],
)
@pytest.mark.parametrize("later", [False, True])
def test_an_index_is_as_private_as_its_most_private_source(docs, path, mode, expected, later):
    if later:
        update_index("i", docs)
    (docs / path).chmod(mode)
    update_index("i", docs)
    assert modes() == expected


def test_an_update_never_opens_an_index_up(docs):
    update_index("i", docs)
    for path in Path("i").rglob("*"):
        path.chmod(path.stat().st_mode & 0o700)
    shutil.rmtree(docs / "old")
    update_index("i", docs)
    assert modes() == {0o700, 0o600}
