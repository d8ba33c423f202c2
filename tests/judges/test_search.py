import pytest

import entails
from entails.judges.parses import parse_sentences
from entails.judges.sagan.entities import acronyms, may_name, name_key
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


def test_no_sentence_is_passed_over_for_a_name_that_it_has():
    texts = [
        "The U.N.'s envoy met Dr. J. R. Smith at the Bank of  England.",
        "Shares of Acme Ltd.Smith Bros. and AT&T rose 10%, said O'Neil-Park Inc's Muñoz.",
        "It cannot be the World Seed Bank (WSB), nor St. Mary’s.",
    ]
    for parse in parse_sentences(texts):
        assert parse.names
        assert all(may_name(parse.text, key) for name in parse.names for key in (name_key(name), *acronyms(name)))


def test_parsing_only_what_a_claim_needs_changes_no_result():
    known = [f"Ships called at {port} on day {n}." for n in range(8) for port in ("Lisbon", "Oslo", "New York")]
    corpus = entails.Corpus.from_texts([*known, "Some ships were inspected by the World Health Organization."])
    claims = [
        "Ships called at Oslo and Lisbon.",
        "Ships called at Peru.",
        "The WHO called ships to Oslo.",
        "Ships call.",
    ]
    quick, whole = (corpus.check(claims, method="entities", explain=explain) for explain in (False, True))
    assert [(r.verdict, r.evidence, r.reasons) for r in quick] == [
        (r.verdict, r.evidence, r.reasons[:1]) for r in whole
    ]
    assert {result.verdict for result in quick} == {"supported", "unsupported"}
