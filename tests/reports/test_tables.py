import csv

import pytest

from entails.readers.records import BadCase
from entails.reports.tables import cases_csv, checklist_csv, claims_csv


def read(chunks):
    return list(csv.DictReader("".join(chunks).splitlines()))


def test_a_row_quotes_both_sides(result, evidence):
    against = evidence(label="contradiction", line=9, text='It is "cargo only",\nthey say.')
    [row] = read(claims_csv([result("disputed", evidence=(evidence(), against), reasons=("One.", "Two."))]))
    assert row == {
        "id": "0",
        "claim": "It carries people.",
        "verdict": "disputed",
        "support": "0.9123",
        "evidence_for": "ferry.txt:3: It carries 300 passengers.",
        "evidence_against": 'ferry.txt:9: It is "cargo only", they say.',
        "reasons": "One. Two.",
        "closest": "",
        "spans": "",
        "citations": "",
    }


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1"])
def test_no_cell_starts_a_formula(result, formula):
    [row] = read(claims_csv([result(id=formula, claim=formula)]))
    assert row["id"] == row["claim"] == "'" + formula.strip()
    assert read(checklist_csv([result(case=formula, claim=formula)])) == [
        {"document": row["id"], row["id"]: "supported"}
    ]


def test_a_bad_case_has_a_row_of_its_own(result):
    rows = read(cases_csv([BadCase("a", "no sources"), result(case="b")]))
    assert [(row["case"], row["verdict"], row["error"]) for row in rows] == [
        ("a", "", "no sources"),
        ("b", "supported", ""),
    ]


def test_a_checklist_is_a_matrix(result):
    results = [
        result("supported", id="0", claim="Pets.", case="a.txt"),
        result("unsupported", id="1", claim="Deposit.", case="a.txt"),
        result("contradicted", id="0", claim="Pets.", case="b.txt"),
        result("supported", id="1", claim="Deposit.", case="b.txt"),
    ]
    assert list(checklist_csv(results)) == [
        "document,Pets.,Deposit.\n",
        "a.txt,supported,unsupported\n",
        "b.txt,contradicted,supported\n",
    ]


def test_no_results_give_only_the_header():
    assert list(claims_csv([])) == [
        "id,claim,verdict,support,evidence_for,evidence_against,reasons,closest,spans,citations\n"
    ]
