"""Every case of a batch is counted, and counted as itself."""

import json

import pytest

import entails
from entails.batch.jobs import CASES, decode, encode
from entails.readers import parse_case
from entails.reports.gate import Gate
from entails.reports.tally import Tally

SOURCES = ["The ferry is blue.", "Gulls nest here.", "Tea is served."]
QUICK = ("--method", "bm25")
NAMESAKES = [
    {"id": "a", "sources": SOURCES, "answer": ""},
    {"id": "a", "sources": SOURCES, "claims": [{"id": "q1", "text": "The ferry is blue."}]},
    {"id": "a", "sources": SOURCES, "claims": [{"id": "0", "text": "Tea is served."}] * 2},
]


def lines(cases):
    return "".join(json.dumps(case) + "\n" for case in cases)


@pytest.mark.parametrize("saved", [False, True])
def test_a_neighbour_with_the_same_id_does_not_hide_an_empty_answer(run, tmp_path, saved):
    output = ["--output", tmp_path / "out.txt"] if saved else []
    checked = run("check", "--batch", "-", "--fail-on", "empty", *QUICK, *output, stdin=lines(NAMESAKES))
    assert (checked.status, checked.err) == (1, "entails: failed: 1 of 3 answers is empty\n")
    assert (output[1].read_text(encoding="utf-8") if saved else checked.out).count("Case a\n") == 3


def test_boundaries_hold_in_python_and_through_a_journal_or_a_cluster():
    assert Gate(["empty"]).failures(Tally(entails.check_cases(NAMESAKES, method="bm25"))) == ["1 of 3 answers is empty"]
    blocks = [encode(list(CASES.run([parse_case(case, id="")], {"method": "bm25"}))) for case in NAMESAKES]
    tally = Tally(result for block in blocks for group in decode(block) for result in group)
    assert (tally.cases.total(), tally.cases["empty"]) == (3, 1)


def test_separate_calls_are_separate_cases():
    corpus = entails.Corpus.from_texts(SOURCES)
    results = corpus.check(answer="", method="bm25") + corpus.check(NAMESAKES[1]["claims"], method="bm25")
    assert Gate(["empty"]).failures(Tally(results)) == ["1 of 2 answers is empty"]


def test_a_case_without_an_id_is_named_by_its_line(run):
    batch = (
        lines([{"id": 1, "sources": SOURCES, "answer": ""}]) + "\n{broken\n" + lines([{"sources": [], "answer": ""}])
    )
    checked = run("check", "--batch", "-", "--format", "jsonl", *QUICK, stdin=batch)
    assert [record["case"] for record in checked.records] == ["1", "line 3", "line 4"]


def test_a_case_without_claims_is_empty(run):
    case = {"id": "a", "sources": SOURCES, "claims": []}
    checked = run("check", "--batch", "-", "--fail-on", "empty", "--format", "jsonl", *QUICK, stdin=lines([case]))
    assert (checked.status, [record["verdict"] for record in checked.records]) == (1, ["skipped"])
    results = entails.check_cases([case, entails.Case("b", ())], method="bm25")
    assert [(result.case, result.verdict) for result in results] == [("a", "skipped"), ("b", "skipped")]
