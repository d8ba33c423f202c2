"""An argument of the wrong type gives an error of entails, whichever call it goes to."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pytest

import entails
from entails.errors import EntailsError, InputError
from entails.testing import assert_supported

TEXT = "The ferry is blue."
BM25 = {"method": "bm25"}
CORPUS = entails.Corpus.from_texts([TEXT])
WRONG = (5, 2.5, "0.5", None, b"x", [5], [[]], {"a": 1}, object())


def check_case(**fields):
    return entails.check_cases([entails.Case("a", **fields)], **BM25)


def check_document(**fields):
    return entails.novel([entails.Document(**fields)], **BM25)


def save(path):
    entails.Report([]).save(path)


CALLS = [
    (entails.check, {"claims": [TEXT], "sources": [TEXT], "question": "Is it?", "threshold": 0.5, "top": 2, **BM25}),
    (CORPUS.check, {"answer": "Yes.", "question": "Is it?", "each": True, "explain": True, **BM25}),
    (entails.check_cases, {"cases": [{"sources": [TEXT], "claims": [TEXT]}], **BM25}),
    (check_case, {"sources": (), "claims": (entails.Claim("a", TEXT),), "answer": None, "question": None}),
    (check_document, {"id": "a", "text": TEXT, "title": None, "date": None}),
    (CORPUS.novel, {"documents": [TEXT], **BM25}),
    (entails.digest, {"sentences": [], "documents": [TEXT], **BM25}),
    (entails.Corpus.from_paths, {"paths": ["a.txt"], "on_unreadable": None, "exclude": None}),
    (entails.Corpus.open, {"index": "i"}),
    (entails.update_index, {"index": "i", "sources": ["a.txt"], "prune": False, "on_unreadable": print}),
    (entails.judge, {"text": TEXT, "hypothesis": TEXT, "method": "bleu", "model": None, "threshold": 0.5}),
    (entails.judge_pairs, {"pairs": [(TEXT, TEXT)], "method": "bleu"}),
    (assert_supported, {"answer": TEXT, "sources": [TEXT], "fail_on": [], "max_rate": 0.0, **BM25}),
    (entails.Report, {"results": [], "corpus": CORPUS}),
    (save, {"path": "report.html"}),
    (entails.similarity, {"a": "car", "b": "bus", "measure": "path", "ic": "counts", "pos": None}),
    (entails.similarities, {"pairs": [("car", "bus")], "measures": ["path"]}),
    (entails.similarity_matrix, {"a": ["car"], "b": ["bus"], "measure": "path"}),
    (entails.disambiguate_texts, {"texts": [], "method": "first-sense", "wordnet": None, "backoff": "none", "top": 1}),
]


@pytest.mark.parametrize(("call", "arguments"), CALLS, ids=[call.__name__ for call, _ in CALLS])
def test_no_wrong_type_gives_a_bare_error(call, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT)
    bare = {}
    for name in arguments:
        for value in WRONG:
            try:
                with suppress(EntailsError):
                    if isinstance(outcome := call(**arguments | {name: value}), Iterator):
                        list(outcome)
            except Exception as error:
                bare[name, repr(value)] = error
    assert bare == {}


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ({"question": 5}, "the question is a number, not text; give a string"),
        ({"threshold": "0.5"}, "threshold is '0.5', of type str; give a number"),
        ({"explain": "no"}, "explain is 'no', of type str; give True or False"),
        ({"model": 5}, "model is 5, of type int; give a name or a path"),
    ],
)
def test_the_message_names_the_argument_and_the_remedy(argument, message):
    with pytest.raises(InputError, match=message):
        entails.check([TEXT], sources=[TEXT], **argument)
