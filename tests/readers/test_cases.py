import json
from dataclasses import replace

import pytest

from entails.errors import InputError
from entails.readers import BadCase, Case, Claim, Span, parse_case, read_cases, to_documents
from entails.text.document import Document

RAG = Case("x", (Document("0", "It's late."), Document("1", "Full.")), answer="Yes.", question="Late?")


def test_labels_and_evidence():
    claim = {"text": "Late.", "label": "supported", "evidence": [{"document": 3, "start": 0, "end": 5}]}
    assert parse_case({"id": 9, "sources": [{"id": 3, "text": "Late."}], "claims": [claim]}, id="0") == Case(
        "9", (Document("3", "Late."),), (Claim("0", "Late.", "supported", (Span("3", 0, 5),)),)
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"user_input": "Late?", "response": "Yes.", "retrieved_contexts": ["It\'s late.", "Full."]}'),
        (
            "a.json",
            json.dumps([{"question": "Late?", "answer": "Yes.", "contexts": ["It's late.", "Full."]}], indent=1),
        ),
        ("a.json", json.dumps({"question": "Late?", "answer": "Yes.", "sources": ["It's late.", "Full."]}, indent=1)),
        ("a.csv", 'question,answer,contexts\nLate?,Yes.,"[""It\'s late."", \'Full.\']"\n'),
        ("a.csv", 'question,answer,contexts\nLate?,Yes.,"[""It\'s late.""\n \'Full.\']"\n'),
    ],
)
def test_rag_files_work_as_they_are(write, name, content):
    assert [replace(case, id="x") for case in read_cases(write(name, content))] == [RAG]


def test_an_empty_answer_in_a_table_is_an_answer(write):
    assert list(read_cases(write("a.csv", "question,answer,contexts\nLate?,,[]\n"))) == [
        Case("line 2", (), (), "", "Late?")
    ]


@pytest.mark.parametrize(
    ("line", "case", "cause"),
    [
        ('{"sources": [', "line 2", "not valid JSON"),
        ("[1]", "line 2", "the case is a list"),
        ('{"id": "x", "claims": ["A."]}', "x", "the case has no 'sources'"),
        ('{"sources": []}', "line 2", "the case has neither"),
        ('{"sources": [], "claims": ["A."], "answer": "B."}', "line 2", "the case has both"),
        ('{"sources": [4], "answer": ""}', "line 2", "source 0: the text is a number"),
        ('{"sources": [], "claims": ["\\ud83d"]}', "line 2", "claim 0: the claim has half of a character"),
    ],
)
def test_a_bad_case_stands_in_its_place(write, line, case, cause):
    good = '{"sources": [""], "answer": ""}'
    first, bad, last = read_cases(write("a.jsonl", f"{good}\n{line}\n{good}\n"))
    assert (first.id, type(bad), bad.case, last.id) == ("line 1", BadCase, case, "line 3")
    assert bad.error.startswith(f"a.jsonl, line 2: {cause}")


def test_cases_are_streamed(write):
    line = json.dumps({"sources": ["It is the ferry. " * 6000], "answer": "Yes."}) + "\n"
    cases = read_cases(path := write("a.jsonl", line * 30))
    next(cases)
    write(path, line * 20)
    assert len(list(cases)) == 19


def test_to_documents():
    assert to_documents("One.") == (Document("0", "One."),)
    assert to_documents([]) == ()
    with pytest.raises(InputError, match="two sources have the id 'a'"):
        to_documents([{"id": "a", "text": "One."}, Document("a", "Two.")])


def test_a_markdown_fence_around_cases_is_no_case(write):
    path = write("a.jsonl", '```jsonl\n{"sources": ["It sank."], "claims": ["It floats."]}\n```\n')
    assert [case.claims[0].text for case in read_cases(path)] == ["It floats."]


def test_cases_that_share_a_line_have_names_of_their_own(write):
    path = write("a.json", json.dumps([{"sources": [], "answer": ""}] * 3))
    assert [case.id for case in read_cases(path)] == ["line 1", "line 1 (2)", "line 1 (3)"]
