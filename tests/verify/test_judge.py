import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import entails
from entails.encoder.model import load_model
from entails.encoder.spec import JUDGE_MODEL, Spec
from entails.errors import InputError
from entails.verify.judge import windows

FILLER = " ".join(f"The {place} was inspected on day {n}." for n in range(40) for place in ("depot", "archive", "pool"))
FACT = "The Wend viaduct was painted green."
PAIRS = [
    ("A doctor bought a car.", "A physician owns a vehicle."),
    ("A doctor bought a car.", "No doctor bought a car."),
    ("A doctor bought a car.", "The car was bright red."),
]


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_the_three_labels(precision):
    labels = [judgement.label for judgement in entails.judge_pairs(PAIRS, precision=precision)]
    assert labels == ["entailment", "contradiction", "neutral"]


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 40), min_size=2, max_size=12))
def test_scores_do_not_depend_on_the_batch(lengths):
    pairs = [(" ".join(FILLER.split()[n : n + length]), "It was inspected.") for n, length in enumerate(lengths)]
    assert [j.scores for j in entails.judge_pairs(pairs)] == [entails.judge(*pair).scores for pair in pairs]


def test_scores_do_not_depend_on_the_threads():
    script = f"import entails; print(entails.check(answer={FILLER[:300]!r}, sources=[{FILLER[100:2000]!r}]))"
    one, five = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"ENTAILS_THREADS": threads})
        for threads in "15"
    )
    assert one == five and b"supported" in one


@pytest.mark.parametrize(
    "text",
    [FILLER[:1500], "9,041.5 | 0.07 | " * 30, "if (a[i] != b) { return; } " * 9, "東京は首都です。" * 9, ". " * 99],
)
def test_int8_follows_fp32_on_text_unlike_the_samples(text):
    models = [load_model(Spec(JUDGE_MODEL, "logits", precision)) for precision in ("int8", "fp32")]
    fast, exact = (model.run([model.tokenizer.encode(text, FACT)])[0] for model in models)
    assert fast == pytest.approx(exact, abs=0.4)


def test_a_threshold_moves_the_label():
    assert entails.judge(*PAIRS[0], threshold=0.99999).label == "neutral"
    assert entails.judge(*PAIRS[1], threshold=0.0).label == "entailment"
    with pytest.raises(InputError, match="from 0 to 1"):
        entails.judge(*PAIRS[0], threshold=50)


@pytest.mark.parametrize("text", [f"{FACT} {FILLER}", f"{FILLER} {FACT}", f"{FILLER} {FACT}".replace(".", ",")])
def test_a_long_text_is_read_to_its_end(text):
    judgement = entails.judge(text, "The Wend viaduct is green.")
    assert judgement.label == "entailment"
    assert "windows" in judgement.reasons[0]


def test_a_long_text_contradicts_only_on_the_subject():
    assert entails.judge(f"{FILLER} {FACT}", "The Wend viaduct was never painted.").label == "contradiction"
    assert entails.judge(f"{FILLER} {FACT}", "A woman swims across lakes.").label == "neutral"


def test_a_long_hypothesis_is_read_to_its_end():
    story = "The miller ground the corn, and his daughter carried the flour to the village bakery. " * 16
    assert entails.judge(story, story).label == "entailment"
    assert entails.judge(story, f"{story} The mill later burned down.").label != "entailment"


@pytest.mark.parametrize("pair", [("", "x"), ("x", "  "), ("x", None), "ab", ("x", "\ud800")])
def test_a_bad_pair_is_refused(pair):
    with pytest.raises(InputError, match="pair 0"):
        list(entails.judge_pairs([pair]))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["Go on.", "the", "naïveté", "😀", "\n\n", "x" * 40, "3.5,"]), min_size=1, max_size=80))
def test_windows_lose_nothing(words):
    text, tokenizer = " ".join(words), load_model(Spec(JUDGE_MODEL, "logits")).tokenizer
    assert "".join(windows(text, tokenizer, 12, overlap=False)) == text
    assert all(len(tokenizer.encode(window)) <= 20 for window in windows(text, tokenizer, 12, overlap=True))
