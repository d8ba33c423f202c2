import shutil

import pytest

RTE5 = """<entailment-corpus>
<pair id="1" entailment="ENTAILMENT" task="IE"><t>Red boats sail.</t><h>Boats sail.</h></pair>
<pair id="2" entailment="CONTRADICTION" task="IE"><t>Red boats sail.</t><h>Red boats sink.</h></pair>
<pair id="3" entailment="UNKNOWN" task="$QA$"><t>Red boats sail.</t><h>Tax is high.</h></pair>
</entailment-corpus>"""
CASE = """{"sources": ["Boats sail. Dogs bark."], "claims": [
{"text": "Dogs bark.", "label": "supported", "evidence": [{"document": "0", "start": 12, "end": 22}]},
{"text": "Boats sink.", "label": "unsupported", "evidence": []}]}""".replace("\n", " ")
COSINE = ("--method", "cosine", "--threshold", 0.6)


@pytest.fixture
def file(tmp_path):
    def file(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return file


def test_pairs_are_scored_by_task_and_compared(run, file):
    records = run(
        "eval", "pairs", file("p.xml", RTE5), *COSINE, "--against", "levenshtein", "--format", "jsonl"
    ).records
    accuracies = [(record["method"], record["task"], record["measures"]["accuracy"]) for record in records[:3]]
    assert accuracies == [("cosine", "all", 0.6667), ("cosine", "$QA$", 1), ("cosine", "IE", 0.5)]
    assert records[0]["matrix"]["entailment"] == {"entailment": 1, "neutral": 0, "contradiction": 1}
    assert records[-1] == {
        "first": "cosine",
        "second": "levenshtein",
        "both": 1,
        "only_first": 1,
        "only_second": 1,
        "neither": 0,
        "p_value": 1,
    }


def test_the_text_report_and_the_chart(run, file, tmp_path):
    shown = run("eval", "pairs", file("p.xml", RTE5), "--method", "meta", "--chart", tmp_path / "chart.svg").out
    assert "average_precision" in shown
    assert "only causal" in shown  # a meta-classifier's coverage
    assert ">$QA$<" in (tmp_path / "chart.svg").read_text()


def test_mnli_lines(run, file):
    lines = [
        '{"sentence1": "Boats sail.", "sentence2": "Boats sail.", "gold_label": "entailment", "pairID": "a"}',
        '{"sentence1": "Boats sail.", "sentence2": "Dogs bark.", "gold_label": "-", "pairID": "b"}',
    ]
    row = run("eval", "pairs", file("m.jsonl", "\n".join(lines)), *COSINE, "--format", "csv").rows[0]
    assert (row["count"], row["measure"], row["value"]) == ("1", "accuracy", "1.0")


def test_cases_are_scored_with_their_evidence(run, file):
    [record] = run("eval", "check", file("c.jsonl", CASE), "--method", "bm25", "--format", "jsonl").records
    assert [record["measures"][name] for name in ("support", "evidence_f1", "cws")] == [0.5, 0.6667, None]


@pytest.mark.parametrize(
    ("command", "text", "place"),
    [
        ("pairs", RTE5.replace("</h>", "", 1), "data, line 2: not well-formed XML"),
        ("pairs", RTE5.replace("UNKNOWN", "PERHAPS"), "data, pair 3: unknown label 'PERHAPS'"),
        ("check", CASE.replace("unsupported", "perhaps"), "data, line 1: claim 1: unknown label 'perhaps'"),
        ("check", '{"sources": ["A."], "answer": "B."}', "data, line 1: it has no labels"),
    ],
)
def test_bad_data_is_named_by_its_place(run, file, command, text, place):
    failed = run("eval", command, file("data", text), *COSINE)
    assert (failed.status, failed.out) == (2, "")
    assert place in failed.err


@pytest.mark.parametrize("ending", ["xml", "csv", "jsonl"])
def test_exported_challenge_pairs_read_back(run, tmp_path, ending):
    path = tmp_path / f"qa.{ending}"
    assert run("rte", "--challenge", 3, "--split", "test", "--task", "qa", "--output", path).status == 0
    [record] = run("eval", "pairs", path, *COSINE, "--format", "jsonl").records
    assert (record["count"], sum(row["entailment"] for row in record["matrix"].values())) == (200, 106)


def test_a_submission_is_written_and_scores_the_same_later(run, tmp_path):
    options = ("--task", "novelty", "--format", "csv")
    scored = run("eval", "tac", "examples/tac", "--method", "entities", "--output", tmp_path / "run.xml", *options)
    assert [(row["measure"], row["topic"]) for row in scored.rows[:3]] == [
        ("novelty", topic) for topic in ("micro", "macro", "901")
    ]
    gold = "examples/tac/RTE6_Novelty_DEVSET_GS.xml"
    assert run("eval", "tac", tmp_path / "run.xml", "--gold", gold, *options).out == scored.out


def test_without_gold_the_submission_is_printed(run):
    assert (
        '<text doc_id="TOY_0001" s_id="4" evaluation="YES"/>'
        in run("eval", "tac", "examples/tac/Topic901", "--method", "bm25").out
    )


@pytest.mark.parametrize("name", ["RTE6_Main_DEVSET_GS.xml", "Topic901/Corpus/TOY_0001.xml"])
def test_a_submission_never_overwrites_an_input(run, tmp_path, name):
    root = shutil.copytree("examples/tac", tmp_path / "tac")
    assert "also an input" in run("eval", "tac", root, "--method", "bm25", "--output", root / name).err
