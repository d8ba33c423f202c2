"""What users already have: the objects of LangChain and LlamaIndex, DataFrames and chat messages."""

import io
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

import entails
from entails.errors import InputError
from entails.readers import BadCase, parse_case, to_claims, to_documents
from entails.readers.cases import given_cases

TEXTS = ["The pier is long.", "It is late. The ferry carries 300 passengers.", "The lighthouse is old."]
FILES = ["guide.pdf", "guide.pdf", "history.txt"]


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """The frameworks must neither download anything nor report their use."""
    tried = []
    entails.check(["It is ready."], sources=["It is ready."])
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: tried.append(address) or [])
    yield
    assert not tried


def langchain():
    return [Document(t, id=f"u{n}", metadata={"source": FILES[n], "date": "1/2/03"}) for n, t in enumerate(TEXTS)]


def llama_index():
    from llama_index.core.schema import NodeWithScore, TextNode

    nodes = (TextNode(text=text, metadata={"file_name": file}) for text, file in zip(TEXTS, FILES, strict=True))
    return [NodeWithScore(node=node, score=0.5) for node in nodes]


def mappings():
    return [{"id": file, "text": text} for text, file in zip(TEXTS, FILES, strict=True)]


@pytest.mark.parametrize("make", [langchain, llama_index, mappings, lambda: pd.DataFrame(mappings())])
def test_evidence_names_its_document_and_counts_into_its_chunk(make):
    corpus = entails.Corpus.from_texts(make())
    results = corpus.check(["The ferry carries 300 passengers."])
    quote = results[0].evidence[0]
    assert (quote.document, quote.chunk, TEXTS[1][quote.start : quote.end]) == ("guide.pdf", 1, quote.text)
    assert "It is late." in entails.Report(results, corpus).html


def test_an_object_without_a_source_is_named_by_its_document_its_id_or_its_position():
    from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode

    node = TextNode(text="One.", relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id="guide")})
    objects = [node, Document("Two.", id="b"), Document("Three.", metadata={"source": ["odd"]})]
    assert [document.id for document in to_documents(objects)] == ["guide", "b", "2"]
    assert [document.text for document in to_documents(objects[1])] == ["Two."]


def test_no_framework_is_imported():
    script = (
        "import sys, entails.checker as c; c.to_documents(['One.']); c.given_cases([]);"
        "sys.exit(any(m.startswith(('langchain', 'llama_index', 'pandas')) for m in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def cases_of(frame):
    rows = enumerate(given_cases(frame))
    cases = (row if isinstance(row, BadCase) else parse_case(row, id=str(n)) for n, row in rows)
    return [(c.id, [s.text for s in c.sources], [k.text for k in c.claims], c.answer, c.question) for c in cases]


def test_a_frame_may_have_arrays_and_gaps():
    frame = pd.DataFrame(
        {
            "id": [7, np.nan, 9],
            "contexts": [np.array(["One.", "Two."]), np.array([{"text": "One.", "id": None}]), []],
            "claims": [np.nan, np.array(["A."]), None],
            "answer": ["Yes.", np.nan, np.nan],
            "question": pd.array(["Is it?", pd.NA, pd.NA], dtype="string"),
        }
    )
    assert cases_of(frame) == [
        ("7", ["One.", "Two."], [], "Yes.", "Is it?"),
        ("1", ["One."], ["A."], None, None),
        ("9", [], [], "", None),
    ]
    assert [claim.text for claim in to_claims(pd.DataFrame({"claim": ["A.", "B."]}))] == ["A.", "B."]


def test_a_frame_from_csv_has_its_lists_as_text():
    frame = pd.DataFrame({"sources": [["One.", "It's two."]], "answer": ["Yes."]})
    assert cases_of(pd.read_csv(io.StringIO(frame.to_csv()))) == cases_of(frame)


def test_a_row_without_sources_is_a_bad_case():
    frame = pd.DataFrame({"sources": [np.nan, '["One.'], "answer": ["Yes.", "Yes."]})
    assert [type(case) for case in entails.Checker().per_case(frame)] == [BadCase, BadCase]


def llama_messages():
    from llama_index.core.llms import ChatMessage

    return [ChatMessage(role=r, content=c) for r, c in (("user", "Late?"), ("tool", "It is."), ("assistant", "Yes."))]


@pytest.mark.parametrize(
    "make",
    [
        lambda: [
            {"role": "user", "content": "Hello."},
            {"role": "assistant", "content": "Hi."},
            {"role": "user", "content": [{"type": "text", "text": "Late?"}]},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "tool", "content": "It is."},
            {"role": "assistant", "content": "Yes."},
        ],
        lambda: [
            {"role": "user", "content": "Late?"},
            {"role": "user", "content": [{"type": "tool_result", "content": [{"type": "text", "text": "It is."}]}]},
            {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm."}, {"text": "Yes."}]},
        ],
        lambda: [
            SystemMessage("Hi."),
            HumanMessage("Late?"),
            ToolMessage("It is.", tool_call_id="1"),
            AIMessage("Yes."),
        ],
        llama_messages,
    ],
)
def test_a_chat_gives_the_question_the_answer_and_the_sources(make):
    cases = [{"messages": make()}, {"messages": make(), "sources": ["Own."]}]
    assert cases_of(cases) == [("0", ["It is."], [], "Yes.", "Late?"), ("1", ["Own."], [], "Yes.", "Late?")]


def test_a_chat_must_end_with_an_answer():
    with pytest.raises(InputError, match="not the assistant's"):
        parse_case({"sources": [], "messages": [{"role": "user", "content": "Late?"}]}, id="0")


@pytest.mark.parametrize("kind", [str, Path, lambda path: [Path(path)]])
@pytest.mark.parametrize(
    "call", [entails.Corpus.from_texts, entails.novel, lambda sources: entails.check(["It is."], sources=sources)]
)
def test_a_path_is_not_taken_for_a_text(tmp_path, call, kind):
    with pytest.raises(InputError, match=r"Corpus\.from_paths"):
        call(kind(tmp_path))


def test_a_case_cannot_tell_whether_a_path_exists(tmp_path):
    for path in map(str, (tmp_path, tmp_path / "absent")):
        assert cases_of([{"sources": path, "answer": ""}])[0][1] == [path]
        assert len(entails.Corpus.from_texts([path]).document_ids) == 1
