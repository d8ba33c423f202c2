"""Living with a gate: whole cases, citations, a baseline and JUnit."""

import json
from xml.etree import ElementTree

import pytest

from entails.readers.own_reports import is_report

SOURCES = ["The lighthouse was built in 1874.", "The ferry carries 300 passengers."]
TRUE, FALSE, OTHER_FALSE = SOURCES[1], "The ferry carries 500 passengers.", "The lighthouse was built in 1902."


@pytest.fixture
def check(run, tmp_path):
    def check(answers, *options):
        lines = (json.dumps({"id": name, "sources": SOURCES, "answer": answer}) for name, answer in answers.items())
        (tmp_path / "cases.jsonl").write_text("\n".join(lines))
        return run("check", "--batch", tmp_path / "cases.jsonl", *options)

    return check


def test_per_case_gives_one_record_for_each_case(check):
    answers = {"good": TRUE, "bad": f"{TRUE} {OTHER_FALSE}", "empty": "", "broken": [1]}
    good, bad, empty, broken = check(answers, "--per-case", "--format", "jsonl").records
    assert [list(case) for case in (good, empty)] == [["case", "verdict", "support", "results"]] * 2
    assert (good["verdict"], bad["verdict"], empty["verdict"]) == ("supported", "contradicted", "skipped")
    assert (good["support"] > 0.5 > bad["support"], len(bad["results"]), "error" in broken) == (True, 2, True)
    rows = check(answers, "--per-case", "--format", "csv").rows
    assert [(row["case"], row["supported"], row["contradicted"]) for row in rows[1::2]] == [
        ("bad", "1", "1"),
        ("broken", "", ""),
    ]
    done = check(answers, "--per-case")
    assert (f"  contradicted  {OTHER_FALSE}" in done.out, TRUE in done.out, done.status) == (True, False, 2)


def test_a_wrong_citation_fails_only_its_own_condition(check):
    answers = {"a": f"{TRUE} [1]", "b": f"{TRUE} [2]"}
    assert check(answers, "--fail-on", "not_supported").status == 0
    done = check(answers, "--fail-on", "miscited")
    assert (done.status, done.err) == (1, "entails: failed: 1 of 2 claims is miscited\n")
    assert "      miscited  [1] is source 0, which does not back it; it is backed by source 1\n" in done.out
    assert "         cites  [2] is source 1, which backs it\n" in done.out
    assert check(answers, "--fail-on", "miscited", "--max-rate", "0.5").status == 0
    [citation] = check({"a": f"{TRUE} [3]"}, "--format", "jsonl").records[0]["citations"]
    assert (citation["mark"], citation["document"], citation["miscited"]) == ("[3]", None, True)


def test_a_file_is_cited_by_its_name(run):
    claim = "The Marigold carries up to 300 passengers [announcement.md] [gazette]."
    [record] = run("check", "examples/ferry", "--claim", claim, "--format", "jsonl").records
    assert [(citation["document"], citation["miscited"]) for citation in record["citations"]] == [
        ("examples/ferry/announcement.md", False),
        ("examples/ferry/gazette.html", True),
    ]


@pytest.mark.parametrize("form", [(), ("--per-case",)])
def test_only_failures_that_the_baseline_lacks_fail(check, tmp_path, form):
    before = {"same": FALSE, "mended": OTHER_FALSE, "silent": "", "gone": FALSE, "worse": TRUE}
    check(before, "--output", tmp_path / "base.jsonl", *form)
    gate = ("--baseline", tmp_path / "base.jsonl", "--fail-on", "not_supported,empty")
    assert check(before, *gate).status == 0
    after = {"same": f"{TRUE} {FALSE}", "mended": SOURCES[0], "silent": "", "worse": FALSE}
    done = check(after, *gate)
    assert (done.status, done.err) == (1, "entails: failed: 1 of 4 claims is contradicted or disputed or unsupported\n")
    assert done.out.splitlines()[-3:] == [
        "Against the baseline: 1 new failure, 2 known, 1 fixed",
        f"           new  Case worse: “{FALSE}”",
        f"         fixed  Case mended: “{OTHER_FALSE}”",
    ]
    records = check(after, *gate, "--format", "jsonl").records
    assert [record.get("baseline") for record in records] == [None, "known", None, "known", "new"]
    assert check({"same": ""}, *gate).status == 1


def test_one_failure_in_the_baseline_excuses_only_one(check, tmp_path):
    (tmp_path / "base.jsonl").write_text(json.dumps({"case": "a", "claim": FALSE, "verdict": "contradicted"}))
    gate = ("--baseline", tmp_path / "base.jsonl", "--fail-on", "not_supported", "--format", "jsonl")
    done = check({"a": f"# Summer\n\n{FALSE}\n\n# Winter\n\n{FALSE}"}, *gate)
    assert [record["baseline"] for record in done.records if record["claim"] == FALSE] == ["known", "new"]
    assert done.status == 1


def test_a_failure_in_the_baseline_is_one_by_todays_conditions(check, tmp_path):
    (tmp_path / "base.jsonl").write_text(json.dumps({"case": "a", "claim": FALSE, "verdict": "unsupported"}))
    statuses = (
        check({"a": FALSE}, "--baseline", tmp_path / "base.jsonl", "--fail-on", name).status
        for name in ("contradicted", "not_supported")
    )
    assert list(statuses) == [1, 0]


@pytest.mark.parametrize("line", ["A claim.", '{"claim": "A."}', '{"claim": "A.", "verdict": "fine"}', "[1]"])
def test_a_baseline_must_hold_results(check, tmp_path, line):
    (tmp_path / "base.jsonl").write_text(line)
    done = check({"a": TRUE}, "--baseline", tmp_path / "base.jsonl")
    assert (done.status, done.out, "base.jsonl, line 1" in done.err) == (2, "", True)


def test_the_baseline_is_not_overwritten(check, tmp_path):
    check({"a": FALSE}, "--output", base := tmp_path / "base.jsonl")
    assert "also an input" in check({"a": TRUE}, "--baseline", base, "--output", base).err


def test_junit_has_a_test_for_each_case(check, tmp_path):
    check({"old": FALSE}, "--output", tmp_path / "base.jsonl")
    odd = '<a b="&">\x1b\uffff'
    answers = {"good": TRUE, odd: OTHER_FALSE, "old": FALSE, "broken": [1]}
    check(answers, "--baseline", tmp_path / "base.jsonl", "--output", tmp_path / "out.xml")
    [suite] = ElementTree.parse(tmp_path / "out.xml").getroot()
    assert [(test.get("name"), [outcome.tag for outcome in test]) for test in suite] == [
        ("good", []),
        ('<a b="&">��', ["failure"]),
        ("old", ["skipped"]),
        ("broken", ["error"]),
    ]
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "1"]
    assert SOURCES[0] in suite[1][0].text


@pytest.mark.parametrize(
    "options", [("--format", "junit"), *(("--per-case", "--format", f) for f in ("text", "csv", "jsonl"))]
)
def test_these_reports_are_no_sources(check, tmp_path, options):
    (tmp_path / "report.txt").write_text(check({"a": FALSE, "b": TRUE}, *options).out, encoding="utf-8")
    assert is_report(tmp_path / "report.txt")
