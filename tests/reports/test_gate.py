import pytest

from entails.errors import InputError
from entails.readers.records import BadCase
from entails.reports.gate import CHECK_CONDITIONS, NOVEL_CONDITIONS, Gate
from entails.reports.tally import Tally
from entails.results import Novelty, Result
from entails.testing import assert_supported

VERDICTS = ["supported", "contradicted", "disputed", "unsupported", "skipped"]


def case(*verdicts, name=None):
    return [Result(str(number), "A claim.", verdict, None, case=name) for number, verdict in enumerate(verdicts)]


@pytest.mark.parametrize(
    ("condition", "failing"),
    [
        ("supported", ["supported"]),
        ("contradicted", ["contradicted", "disputed"]),
        ("disputed", ["disputed"]),
        ("unsupported", ["unsupported"]),
        ("not_supported", ["contradicted", "disputed", "unsupported"]),
        ("skipped", ["skipped"]),
        ("empty", ["skipped"]),
    ],
)
def test_verdicts_that_meet_each_condition(condition, failing):
    assert [verdict for verdict in VERDICTS if Gate([condition]).failures(Tally(case(verdict)))] == failing


def test_a_gate_without_conditions_passes_everything():
    assert Gate([]).failures(Tally([*case(*VERDICTS), BadCase("a", "bad")])) == []


def test_a_run_without_results_fails_any_gate_on_claims():
    for condition in CHECK_CONDITIONS:
        assert Gate([condition]).failures(Tally()) == ["there is no claim to check"]
    assert Gate([]).failures(Tally()) == Gate(["new"], conditions=NOVEL_CONDITIONS).failures(Tally()) == []


def test_a_case_that_could_not_be_checked_fails_any_gate():
    assert Gate(["not_supported"], max_rate=1).failures(Tally([*case("supported"), BadCase("a", "bad")])) == [
        "1 of 2 cases could not be checked, starting with case a: bad"
    ]


def test_a_rate_fails_only_above_the_limit():
    gate = Gate(["unsupported"], max_rate=0.05)
    assert gate.failures(Tally(case("unsupported", *["supported"] * 19))) == []
    assert gate.failures(Tally(case("unsupported", *["supported"] * 18))) == [
        "1 of 19 claims is unsupported (5.263%, above the limit of 5%)"
    ]


def test_a_claim_that_meets_two_conditions_counts_once():
    gate = Gate(["contradicted", "disputed", "not_supported"], max_rate=0.5)
    assert gate.failures(Tally(case("disputed", "supported"))) == []


def test_skipped_sentences_do_not_dilute_the_rate():
    assert Gate(["unsupported"], max_rate=0.5).failures(Tally(case("unsupported", "skipped", "skipped")))


def test_empty_is_a_share_of_the_answers_that_were_checked():
    tally = Tally([*case("skipped", "skipped", name="a"), *case("skipped", "supported", name="b"), BadCase("c", "bad")])
    assert Gate(["empty"]).conditions_met(tally) == ["1 of 2 answers is empty"]
    assert Gate(["empty"], max_rate=0.5).conditions_met(tally) == []


def test_statuses_gate_novelty():
    tally = Tally([Novelty("a", 0, 5, 1, None, "News.", "new", 0.1)])
    assert Gate(["new"], conditions=NOVEL_CONDITIONS).failures(tally)
    assert not Gate(["conflicting"], conditions=NOVEL_CONDITIONS).failures(tally)


@pytest.mark.parametrize("rate", [-0.1, 5, float("nan")])
def test_a_rate_must_be_a_share(rate):
    with pytest.raises(InputError, match="from 0 to 1"):
        Gate(["unsupported"], max_rate=rate)


def test_an_unknown_condition_lists_the_choices():
    with pytest.raises(InputError, match=r"'wrong'.*not_supported"):
        Gate(["wrong"])


@pytest.mark.parametrize("answer", ["", [], "Sorry, I cannot help with that."])
def test_an_answer_without_a_claim_is_not_supported(answer):
    with pytest.raises(AssertionError, match="empty"):
        assert_supported(answer, ["The ferry is back."])
