import json

from entails.readers.records import BadCase
from entails.reports.jsonl import json_lines, to_json


def test_scores_are_rounded_and_fields_that_do_not_apply_are_left_out(result, evidence):
    assert to_json(result(evidence=(evidence(),))) == {
        "id": "0",
        "claim": "It carries people.",
        "verdict": "supported",
        "support": 0.9123,
        "evidence": [
            {
                "document": "ferry.txt",
                "start": 8,
                "end": 34,
                "line": 3,
                "text": "It carries 300 passengers.",
                "label": "entailment",
                "score": 0.9877,
            }
        ],
        "reasons": [],
        "near_misses": [],
        "spans": [],
        "citations": [],
    }


def test_support_stays_as_null_and_case_comes_first(result):
    record = to_json(result(support=None, case="7", start=0, end=18))
    assert (record["support"], record["start"], next(iter(record))) == (None, 0, "case")


def test_a_bad_case_is_an_error_record():
    assert list(json_lines([BadCase("7", "no sources")])) == ['{"case": "7", "error": "no sources"}\n']


def test_unsafe_characters_are_escaped_without_loss(result):
    claim = "Muñoz\x1b[2J\x9b\u202e\u2028\x7f\ud800"
    [line] = json_lines([result(claim=claim)])
    assert line.removesuffix("\n").isprintable()
    assert "Muñoz" in line
    assert json.loads(line)["claim"] == claim
