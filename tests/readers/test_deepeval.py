import csv
import io
import json

import pytest

from entails.readers import read_cases

TABLE = "| Plan | Seats |\n|---|---|\n| Team | 5 |"


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
@pytest.mark.parametrize(
    ("retrieved", "context", "expected"),
    [
        ("One.|Two.", "Ideal.", [(None, "One."), (None, "Two.")]),
        (None, "One.|Two.", [(None, "One."), (None, "Two.")]),
        ("deepeval_source=faq.md,deepeval_context=One.", None, [("faq.md", "One.")]),
        (TABLE, None, [(None, TABLE)]),
    ],
)
def test_what_deepeval_saves(write, name, retrieved, context, expected):
    record = {"input": "Is it?", "actual_output": "Yes.", "expected_output": "No.", "retrieval_context": retrieved}
    record |= {"context": context, "name": None, "source_file": None}
    csv.writer(stream := io.StringIO()).writerows([record, record.values()])
    (case,) = read_cases(write(name, stream.getvalue() if name == "a.csv" else json.dumps(record)))
    assert (case.question, case.answer) == ("Is it?", "Yes.")
    assert [(source.title, source.text) for source in case.sources] == expected
