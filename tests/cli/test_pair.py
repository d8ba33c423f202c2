import pytest

PAIR = ("A doctor bought a car.", "A physician owns a vehicle.")


def test_one_pair_is_one_line(run):
    judged = run("pair", *PAIR)
    assert judged.status == 0
    assert judged.out.startswith("✓ entailment ")


def test_scores_are_probabilities_of_the_three_labels(run):
    [record] = run("pair", *PAIR, "--format", "jsonl").records
    assert (record["id"], record["label"]) == ("0", "entailment")
    assert set(record["scores"]) == {"entailment", "neutral", "contradiction"}
    assert sum(record["scores"].values()) == pytest.approx(1, abs=1e-3)


def test_the_text_from_standard_input(run):
    assert run("pair", "-", PAIR[1], stdin=PAIR[0]).out == run("pair", *PAIR).out


def test_a_batch_closes_with_a_count(run):
    shown = run("pair", "--batch", "examples/pairs.csv").out
    assert shown.endswith("3 pairs: 1 entailment, 1 contradiction, 1 neutral\n")
