import pytest

from entails import Claim, Evidence, Result
from entails.evaluation.claims import count_evidence, score_claims
from entails.readers import Span


def result(verdict, *spans, label="entailment", support=None):
    quotes = tuple(Evidence("d", start, end, None, None, "", label, 1.0) for start, end in spans)
    return Result("", "", verdict, support, quotes)


def measures(*rows):
    claims = [("set", claim) for claim, _ in rows]
    return score_claims(claims, [found for _, found in rows], options={}).overall.measures


@pytest.mark.parametrize(
    ("found", "counts"),
    [
        (result("supported", (0, 10)), (1, 1, 2, 1)),
        (result("supported", (0, 20)), (1, 1, 2, 2)),
        (result("supported", (0, 10), (0, 9)), (2, 1, 2, 1)),
        (result("supported", (0, 4)), (1, 0, 2, 0)),
        (result("supported", (0, 41)), (1, 0, 2, 0)),
        (result("unsupported", (0, 10)), (1, 0, 2, 0)),
        (result("disputed", (0, 10), label="contradiction"), (1, 0, 2, 0)),
    ],
)
def test_a_quote_must_cover_a_marked_span_and_little_else(found, counts):
    assert count_evidence(Claim("0", "c", "supported", (Span("d", 0, 10), Span("d", 10, 20))), found) == counts


def test_the_measures_of_five_claims():
    marked = (Span("d", 0, 10),)
    found = measures(
        (Claim("0", "a", "supported", marked), result("supported", (0, 10), (20, 30), support=0.9)),
        (Claim("1", "b", "supported", marked), result("disputed", support=0.4)),
        (Claim("2", "c", "contradicted", marked), result("contradicted", support=0.1)),
        (Claim("3", "d", "unsupported", ()), result("supported", (0, 10), (20, 30), support=0.6)),
        (Claim("4", "e", "not_supported", ()), result("unsupported", support=0.2)),
    )
    expected = {
        "support": (1 / 2 + 2 / 3) / 2,
        "novelty_f1": 2 / 3,
        "verdict_f1": (1 / 2 + 1 + 0) / 3,
        "exact": 3 / 5,
        "false_conflict": 1 / 2,
        "average_precision": (1 + 2 / 3) / 2,
        "evidence_precision": 1 / 4,
        "evidence_recall": 1 / 3,
        "evidence_f1": 2 / 7,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["support_by_claim"] is None


def test_guessing_from_the_claim_alone_scores_a_half_by_claim():
    labels = ["supported"] * 9 + ["unsupported"]
    likely = [(Claim("0", "likely", label), result("supported")) for label in labels]
    rare = [(Claim("1", "rare", label), result("unsupported")) for label in ["unsupported"] * 9 + ["supported"]]
    found = measures(*likely, *rare)
    assert (found["support"], found["support_by_claim"], found["evidence_f1"]) == (pytest.approx(0.9), 0.5, None)
