"""The examples earn the verdicts that the docs show."""


def test_the_answer_earns_each_verdict_from_the_right_files(run):
    records = run("check", "examples/ferry", "--answer", "examples/answer.txt", "--format", "jsonl").records
    assert [record["verdict"] for record in records] == ["supported", "contradicted", "disputed", "unsupported"]
    assert [{(found["label"], found["document"]) for found in record["evidence"]} for record in records] == [
        {("entailment", "examples/ferry/announcement.md")},
        {("contradiction", "examples/ferry/announcement.md")},
        {("entailment", "examples/ferry/board-minutes.txt"), ("contradiction", "examples/ferry/gazette.html")},
        set(),
    ]


def test_the_checklist(run):
    checked = run("check", "examples/leases", "--claims", "examples/checklist.csv", "--each", "--format", "csv")
    assert checked.out.splitlines()[1:] == [
        "examples/leases/harbour-street.txt,supported,supported,unsupported",
        "examples/leases/mill-lane.txt,contradicted,supported,supported",
    ]


def test_the_batch(run):
    rows = run("check", "--batch", "examples/cases.jsonl", "--format", "csv").rows
    assert [(row["case"], row["verdict"]) for row in rows] == [
        ("museum", "supported"),
        ("museum", "skipped"),
        ("lighthouse", "contradicted"),
    ]


def test_the_follow_up(run):
    rows = run("novel", "examples/follow-up.txt", "--known", "examples/ferry", "--format", "csv").rows
    assert [(row["line"], row["status"]) for row in rows] == [("1", "repeated"), ("2", "conflicting"), ("3", "new")]


def test_the_pairs(run):
    rows = run("pair", "--batch", "examples/pairs.csv", "--format", "csv").rows
    assert [(row["id"], row["label"]) for row in rows] == [
        ("1", "entailment"),
        ("2", "contradiction"),
        ("3", "neutral"),
    ]
