"""Which model calls a claim costs, through the real models. The cases are invented and model-labelled."""

from collections import Counter

import pytest

import entails
from entails.encoder.model import Model
from entails.verify import context
from entails.verify.reader import Reader

FACT = "The Wend viaduct was painted green."
FILLER = [f"The {place} was inspected on day {n}." for n in range(12) for place in ("depot", "archive", "pool")]


@pytest.fixture
def judged(monkeypatch):
    """Count each input that a classifier is run on, as tokens."""
    seen, run = Counter(), Model.run

    def counting(self, sequences):
        seen.update((self.spec, *sequence.ids) for sequence in sequences)
        return run(self, sequences)

    monkeypatch.setattr(Model, "run", counting)
    return seen


def premises(claim, sources):
    [result] = entails.check([claim], sources=sources, explain=True)
    return result.verdict, [reason.partition(" against ")[2] for reason in result.reasons if " against " in reason]


def test_no_pair_is_run_twice_in_a_batch(judged):
    case = {"sources": [f"{FACT} It is 40 metres high."], "claims": ["The viaduct is green.", "It is 50 metres high."]}
    results = list(entails.check_cases([case] * 40))
    assert [result.verdict for result in results] == ["supported", "contradicted"] * 40
    assert set(judged.values()) == {1}


def test_a_sentence_that_settles_a_claim_is_not_judged_again_with_others():
    verdict, read = premises(FACT, [f"{FILLER[0]} {FACT} {FILLER[1]}"])
    assert verdict == "supported"
    assert not any(FACT in text and "inspected" in text for text in read)


@pytest.mark.parametrize(
    "refutation",
    [
        "That is untrue.",
        f"{FILLER[0]} {FILLER[1]} The report about the viaduct's paint was later retracted as false.",
        f"{FILLER[0]} {FILLER[1]} The Wend viaduct was never painted green.",
    ],
)
def test_a_claim_that_stands_word_for_word_is_still_read_with_what_refutes_it(refutation, monkeypatch):
    pages, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self, asked: pages.extend(asked) or read(self, asked))
    entails.check([FACT], sources=[" ".join([*FILLER[2:], FACT, refutation])])
    assert any({FACT, refutation.rpartition(". ")[2]} <= set(page.passages.values()) for page in pages)


def test_a_plainly_backed_answer_takes_one_pass(judged):
    results = entails.check(answer=f"{FACT} It is 40 metres high.", sources=[f"{FACT} The viaduct is 40 metres high."])
    assert ([result.verdict for result in results], len(judged)) == (["supported"] * 2, 1)


def test_the_links_of_a_served_corpus_are_not_kept_without_end(monkeypatch):
    monkeypatch.setattr(context, "MOST_RESOLVED", 5)
    index = entails.Corpus.from_texts(FILLER).index
    for number in range(len(FILLER)):
        context.read(index, number, FACT)
    assert len(context._links[index]) <= 6


def test_strays_from_many_documents_are_judged_only_alone():
    verdict, read = premises("Otters hunt by day in the pool below the weir.", FILLER)
    assert (verdict, len(read)) == ("unsupported", 2)


def test_sentences_are_embedded_only_when_words_do_not_find_the_evidence(monkeypatch):
    embedded, embed = [], Model.sentence_vectors
    monkeypatch.setattr(Model, "sentence_vectors", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    corpus = entails.Corpus.from_texts([" ".join([*FILLER * 40, FACT, "An attorney found a buyer for his boat."])])
    assert (corpus.check(["The Wend viaduct is green."])[0].verdict, embedded) == ("supported", [])
    assert corpus.check(["A lawyer sold his yacht."])[0].verdict == "supported"
