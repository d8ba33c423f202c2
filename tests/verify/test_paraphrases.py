"""Evidence in other words, among documents that have the claim's own. The cases are invented and model-labelled."""

import pytest

import entails
from entails.verify.retrieval import LARGE

CASES = [
    (
        "Parliament passed a tobacco tax.",
        "Lawmakers approved a levy on cigarettes.",
        ["Parliament will debate a tax on imported steel next year.", "Tobacco growers passed a quiet summer."],
    ),
    (
        "A nuclear power station is to be decommissioned.",
        "The utility will dismantle its atomic reactor.",
        ["A nuclear power station opened a visitor centre.", "Two frigates are to be decommissioned."],
    ),
    (
        "A ship sank in a storm.",
        "The vessel went down in a gale off the cape.",
        ["A ship was repainted after a storm in a teacup over its name.", "Shares of the ship builder sank on Monday."],
    ),
]
NEAR_MISSES = [
    "Lawmakers heard a talk on cigarettes.",
    "The utility will inspect its atomic reactor.",
    "The vessel sheltered from a gale off the cape.",
]


def documents(sentences, size):
    filler = (f"Depot {n} was inspected on day {n % 28 + 1}." for n in range(size))
    return [*sentences, " ".join(filler)]


@pytest.mark.parametrize("size", [30, LARGE])
@pytest.mark.parametrize(("claim", "evidence", "strays"), CASES)
def test_strays_do_not_hide_a_paraphrase(claim, evidence, strays, size):
    [result] = entails.check([claim], sources=documents([*strays, evidence], size))
    assert (result.verdict, [found.text for found in result.evidence]) == ("supported", [evidence])


@pytest.mark.parametrize(("case", "near_miss"), list(zip(CASES, NEAR_MISSES, strict=True)))
def test_what_is_only_near_in_meaning_is_no_support(case, near_miss):
    claim, _, strays = case
    [result] = entails.check([claim], sources=documents([*strays, near_miss], LARGE))
    assert result.verdict != "supported"
