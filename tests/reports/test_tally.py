from entails.readers.records import BadCase
from entails.reports.tally import Tally


def test_a_case_counts_under_its_worst_verdict(result):
    cases = {"a": ["supported", "contradicted", "unsupported"], "b": ["skipped", "supported"], "c": ["skipped"]}
    results = [result(verdict, id=str(n), case=name) for name in cases for n, verdict in enumerate(cases[name])]
    tally = Tally([*results, BadCase("d", "first"), BadCase("e", "second")])
    assert +tally.cases == {"contradicted": 1, "supported": 1, "empty": 1, "error": 2}
    assert tally.outcomes == {"supported": 2, "contradicted": 1, "unsupported": 1, "skipped": 2}
    assert tally.first_error == BadCase("d", "first")


def test_neighbouring_cases_may_share_an_id(result):
    tally = Tally([result("skipped", case="a"), result("supported", id="q7", case="a", opens_case=True)])
    assert +tally.cases == {"empty": 1, "supported": 1}


def test_the_claims_of_a_case_may_share_an_id(result):
    tally = Tally([result("skipped", case="a"), result("supported", case="a")])
    assert +tally.cases == {"supported": 1}
