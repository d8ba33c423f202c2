"""A wordnet small enough to work scores out on paper.

entity ─┬─ animal ─┬─ dog (tagged 3 times)        move ── run       think
        │          └─ cat (once)
        └─ tool ───── saw
"""

import pytest

from entails.wordnet import WordNet, load_wordnet
from entails.wordnet.compiler import compile_wordnet

PARENTS = {
    "noun": {"entity": None, "animal": "entity", "dog": "animal", "cat": "animal", "tool": "entity", "saw": "tool"},
    "verb": {"move": None, "run": "move", "think": None},
    "adj": {"big": None, "red": None},
    "adv": {},
}


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    for (name, parents), pos in zip(PARENTS.items(), "nvar", strict=True):
        offsets = {word: f"{10 * number + 1:08}" for number, word in enumerate(parents, 1)}
        pointers = {word: f"001 @ {offsets[above]} {pos} 0000" if above else "000" for word, above in parents.items()}
        lines = (f'{offsets[word]} 03 {pos} 01 {word} 0 {pointers[word]} | a {word}; "my {word}"\n' for word in parents)
        (folder / f"data.{name}").write_text("".join(lines))
        (folder / f"index.{name}").write_text("".join(f"{word} {pos} 1 0 1 0 {offsets[word]}\n" for word in parents))
        (folder / f"{name}.exc").write_text("ran run\n" if pos == "v" else "")
    (folder / "cntlist.rev").write_text("dog%1:03:00:: 1 3\ncat%1:03:00:: 1 1\n")
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return WordNet(compile_wordnet(tiny_folder))


@pytest.fixture(scope="session")
def wordnet():
    return load_wordnet()
