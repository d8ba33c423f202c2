import subprocess
import sys

import pytest

TABLE = 'word1,word2\ndog.n.01,cat.n.01\n"=a,""b""",car\n'


def test_one_pair_shows_every_measure(run):
    lines = run("similarity", "dog.n.01", "cat.n.01").out.splitlines()
    assert [line.split()[0] for line in lines] == ["path", "lch", "wup", "res", "lin", "jcn", "pirro-seco"]
    assert lines[0].split()[1] == "0.2000"


def test_a_batch_keeps_its_order_and_escapes_its_terms(run):
    command = ("similarity", "--batch", "-", "--measure", "path", "--format")
    assert run(*command, "jsonl", stdin=TABLE).records == [
        {"a": "dog.n.01", "b": "cat.n.01", "scores": {"path": 0.2}},
        {"a": '=a,"b"', "b": "car", "scores": {"path": None}},
    ]
    assert [(row["a"], row["path"]) for row in run(*command, "csv", stdin=TABLE).rows] == [
        ("dog.n.01", "0.2"),
        ('\'=a,"b"', ""),
    ]
    assert run(*command, "text", stdin=TABLE).out.splitlines()[1] == "dog.n.01\tcat.n.01\t0.2"


def test_scaled_scores_of_a_sense_with_itself(run):
    key = "first%5:00:00:ordinal:00"
    [record] = run("similarity", key, key, "--scaled", "--measure", "lch,jcn", "--format", "jsonl").records
    assert record["scores"] == {"lch": 1, "jcn": 1}


def test_an_unknown_word_gets_a_note_and_no_score(run):
    done = run("similarity", "xyzzy", "car", "--measure", "wup")
    assert (done.status, done.out.split()) == (0, ["wup", "–"])
    assert "no word 'xyzzy'" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["car"], "both A and B"),
        (["car", " "], "not a word"),
        (["car", "bus", "--measure", "cos"], "choose from path"),
        (["--batch", "-"], "line 3: WordNet 3.0 has no synset"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    done = run("similarity", *arguments, stdin="a,b\ncar,bus\ndog.n.99,cat\n")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_a_query_imports_no_tagger_or_model():
    script = "import sys; from entails.cli import main; main(['similarity', 'car', 'bus']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "entails.wordnet.measures" in modules
    assert not {"spacy", "scipy", "onnxruntime"} & set(modules)
