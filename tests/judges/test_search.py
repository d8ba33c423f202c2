import pytest

import entails
from entails.judges.table import METHODS

SOURCES = [
    {"id": "a", "text": "Maria Lopez runs the World Seed Bank.\nShe hired two assistants."},
    {"id": "b", "text": "The council hired a crane and mended roads, bridges and the harbour wall all spring."},
]


@pytest.fixture(scope="module")
def corpus():
    return entails.Corpus.from_texts(SOURCES)


def test_sagan_reads_a_pronoun_in_its_document_and_quotes_the_original(corpus):
    [result] = corpus.check(["Maria Lopez hired two assistants."], method="sagan", explain=True)
    best = result.evidence[0]
    assert (result.verdict, result.support) == ("supported", None)
    assert best.text == SOURCES[0]["text"][best.start : best.end] == "She hired two assistants."
    assert result.reasons[0] == "Replaced: “She” by “Maria Lopez”."
    assert all(quote.document == "a" for quote in result.evidence)


def test_a_judge_is_asked_about_every_candidate(corpus):
    found, missed = corpus.check(["Two assistants were hired.", "A cook was hired."], method="cosine", threshold=0.9)
    assert [(quote.text, quote.score) for quote in found.evidence] == [
        ("She hired two assistants.", pytest.approx(0.1))
    ]
    assert (missed.verdict, [quote.document for quote in missed.near_misses]) == ("unsupported", ["a", "b"])


def test_bm25_returns_the_top_sentences(corpus):
    def documents(**options):
        return [quote.document for quote in corpus.check(["Someone was hired."], method="bm25", **options)[0].evidence]

    assert (documents(), documents(top=1), documents(threshold=100), documents(top=10**30)) == (
        ["a", "b"],
        ["a"],
        [],
        ["a", "b"],
    )


def test_a_sentence_is_novel_if_it_has_a_name_that_the_candidates_lack(corpus):
    new = "Maria Lopez has left the WSB. Maria Lopez moved to Canada. Glaciers melt."
    known, named, unrelated = corpus.novel([new], method="entities")
    assert (known.status, named.status, unrelated.status) == ("repeated", "new", "new")
    assert named.reasons == ("New names: Canada.",)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "neural"])
def test_every_method_finds_nothing_in_unrelated_or_empty_sources(corpus, method):
    for sources in (corpus, entails.Corpus.from_texts([""])):
        [result] = sources.check(["Glaciers melt."], method=method)
        assert (result.verdict, result.evidence) == ("unsupported", ())
