"""The Checker with a stand-in scorer, so that each verdict follows from probabilities that the test chose."""

import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import entails
from entails import BadCase, Checker
from entails.errors import InputError
from entails.reports.gate import Gate
from entails.reports.tally import Tally
from entails.statements import from_answer
from entails.streaming import GrowingAnswer

BLUE, RED, OLD = "The ferry is blue.", "The ferry is red.", "The lighthouse is old."
YES, NO, UNKNOWN = (0.98, 0.01, 0.01), (0.01, 0.01, 0.98), (0.01, 0.98, 0.01)


def scorer(pairs):
    """A text entails what it says word for word, and red is not blue."""
    return [
        YES if claim in text else NO if claim in (BLUE, RED) and (BLUE in text or RED in text) else UNKNOWN
        for text, claim in pairs
    ]


CHECKER = Checker(scorer=scorer)


@pytest.mark.parametrize(
    ("sources", "verdict", "evidence"),
    [
        ([OLD, BLUE], "supported", {("1", "entailment")}),
        ([OLD, RED], "contradicted", {("1", "contradiction")}),
        ([RED, BLUE], "disputed", {("0", "contradiction"), ("1", "entailment")}),
        (["The ferry is late."], "unsupported", set()),
        ([], "unsupported", set()),
    ],
)
def test_the_verdict_follows_the_scorer(sources, verdict, evidence):
    [result] = CHECKER.check([BLUE], sources)
    assert (result.verdict, {(quote.document, quote.label) for quote in result.evidence}) == (verdict, evidence)
    assert all(sources[int(quote.document)][quote.start : quote.end] == quote.text for quote in result.evidence)


def test_the_scorer_outweighs_the_words():
    assert Checker(scorer=lambda pairs: [NO] * len(pairs)).check([BLUE], [BLUE])[0].verdict == "contradicted"


def test_the_threshold_divides_the_verdicts_and_leaves_the_probability():
    def check(threshold):
        return Checker(scorer=lambda pairs: [(0.7, 0.29, 0.01)] * len(pairs), threshold=threshold).check(BLUE, BLUE)[0]

    support = check(None).support
    lenient, strict = check(support - 0.001), check(support + 0.001)
    assert (lenient.verdict, strict.verdict) == ("supported", "unsupported")
    assert lenient.support == strict.support == support
    assert (lenient.is_uncertain, strict.is_uncertain, check(0.001).is_uncertain) == (True, True, False)


@pytest.mark.parametrize("reply", [[], [(1, 1, 1)], [(0.5, 0.5)], "yes", [(float("nan"), 0, 1)]])
def test_a_scorer_must_give_probabilities(reply):
    with pytest.raises(InputError, match="three probabilities"):
        Checker(scorer=lambda _: reply).check([BLUE], [BLUE])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"threshold": 2}, "from 0 to 1"),
        ({"treshold": 0.5}, "unknown option"),
        ({"scorer": scorer, "method": "bm25"}, "takes the place"),
        ({"retriever": [BLUE]}, "give a function"),
    ],
)
def test_settings_are_refused_at_once(settings, cause):
    with pytest.raises(InputError, match=cause):
        Checker(**settings)


def test_an_answer_has_its_worst_verdict():
    checked = CHECKER.check_answer(f"{OLD} {RED} The pier is long.", [OLD, BLUE])
    assert [result.verdict for result in checked.results] == ["supported", "contradicted", "unsupported"]
    assert (checked.verdict, checked.support < 0.5) == ("contradicted", True)
    assert (CHECKER.check_answer("", [OLD]).verdict, CHECKER.check_answer("", [OLD]).support) == ("skipped", None)


def test_cases_keep_their_order_and_their_own_sources():
    cases = [{"sources": [BLUE], "claims": [BLUE]}, {"claims": [BLUE]}, {"id": "x", "sources": [RED], "answer": BLUE}]
    found = [(c.case, "error" if isinstance(c, BadCase) else c.verdict) for c in CHECKER.per_case(cases)]
    assert found == [("0", "supported"), ("1", "error"), ("x", "contradicted")]


def test_a_retriever_finds_the_sources_of_a_call_that_has_none():
    asked = []

    def retriever(claim):
        asked.append(claim)
        return [{"text": BLUE if "ferry" in claim else OLD, "metadata": {"source": "guide"}}, "The pier is long."]

    checker = Checker(retriever=retriever, scorer=scorer)
    for results in (
        checker.check([RED, OLD]),
        checker.check_answer(f"{RED} {OLD} [7]").results,
        list(checker.stream([RED, " ", OLD])),
    ):
        found = [(result.verdict, result.evidence[0].document, result.citations) for result in results]
        assert found == [("contradicted", "guide", ()), ("supported", "guide", ())]
    assert checker.check([RED], [RED])[0].verdict == "supported"
    assert asked == [RED, OLD] * 3


def test_a_retriever_finds_the_sources_of_a_case_that_has_none():
    chat = [{"role": "tool", "content": RED}, {"role": "assistant", "content": RED}]
    cases = [
        {"id": "a", "answer": RED},
        {"id": "b", "claims": [BLUE], "sources": None},
        {"id": "c", "answer": BLUE, "sources": []},
        {"id": "d", "messages": chat},
    ]
    found = Checker(retriever=lambda _: [BLUE], scorer=scorer).per_case(cases)
    verdicts = {"a": "contradicted", "b": "supported", "c": "unsupported", "d": "supported"}
    assert {case.case: case.verdict for case in found} == verdicts
    assert isinstance(next(CHECKER.per_case(cases[:1])), BadCase)


def test_a_gate_on_citations_refuses_results_whose_citations_were_not_checked():
    checker, claims = Checker(retriever=lambda _: [BLUE], method="bm25"), [f"{BLUE} [7]"]
    assert Gate(["miscited"]).failures(Tally(checker.check(claims, [BLUE]))) == ["1 of 1 claim is miscited"]
    for tally in map(Tally, (checker.check(claims), checker.each(claims, [BLUE]))):
        assert Gate(["contradicted"]).failures(tally) == []
        with pytest.raises(InputError, match="citations are not checked"):
            Gate(["miscited"]).failures(tally)


@pytest.mark.parametrize("call", [CHECKER.check, CHECKER.check_answer, CHECKER.stream])
def test_without_a_retriever_a_call_needs_sources(call):
    with pytest.raises(InputError, match="there are no sources"):
        call(BLUE)


def test_threads_that_share_a_checker_get_their_own_results():
    cases = [([f"Locker {n} is full.", f"Locker {n} is blue."], [f"Locker {n} is full. {OLD}"]) for n in range(8)]
    checker = Checker()
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda case: checker.check(*case), cases))
    for results, case in zip(shared, cases, strict=True):
        expected = [(r.claim, r.verdict, pytest.approx(r.support, abs=0.02)) for r in checker.check(*case)]
        assert [(r.claim, r.verdict, r.support) for r in results] == expected


def test_the_awaitable_calls_give_the_same_results():
    async def pieces():
        for piece in (OLD, None, " The fer", "ry is red."):
            yield piece

    async def run():
        return (
            await CHECKER.acheck([OLD], [OLD]),
            await CHECKER.acheck_answer(RED, [BLUE]),
            [result async for result in CHECKER.astream(pieces(), [OLD, BLUE])],
        )

    streamed = list(CHECKER.stream([f"{OLD} {RED}"], [OLD, BLUE]))
    assert asyncio.run(run()) == (CHECKER.check([OLD], [OLD]), CHECKER.check_answer(RED, [BLUE]), streamed)
    assert [result.verdict for result in streamed] == ["supported", "contradicted"]


def test_a_sentence_comes_with_its_citation_before_the_answer_has_ended():
    words = iter(f"{word} " for word in f"{BLUE} [2] {OLD} The pier is long.".split())
    first = next(CHECKER.stream(words, [OLD, BLUE]))
    assert (first.claim, first.citations[0].verdict, "".join(words)) == (BLUE, "supported", "pier is long. ")


def test_a_chunk_must_be_text():
    with pytest.raises(InputError, match=r"chunk\.content"):
        list(CHECKER.stream([{"content": BLUE}], [BLUE]))


SENTENCES = [
    "The ferry is back.",
    "Dr. Roe paid £4.50 for it [1].",
    "It sails at 9 a.m. on most days. [2][3]",
    "It is late. (Passage 1, Passage 2, Passage 3)",
    "It is full. [Source: the long and winding notice]",
    "Yes.",
    "Is it naïve 😀?",
    "**It is red. It is also very old.**",
    'She said "Go home. Come back on Monday morning."',
    "It is new (see below. It was built last year).",
    "See [the notice. It is on the pier](https://example.org/a).",
    "Run `ferry --fast. Or do not run it` now.",
    f"You must (a) {'row the boat and ' * 9}rest, (b) {'bail it out and ' * 9}rest, and (c) {'moor it ' * 20}well.",
]
BLOCKS = [
    "## The timetable of the ferry",
    "It carries these:\n- cars and vans [1]\n- people on foot. They pay less.\n  1. dogs\n  2. cats",
    "| Is it big? It may be so | Seats |\n|---|---|\n| Rose. She is very old | 300 [2] |\n| Lily | 20 |",
    "```python\nx = 1. # It is one. It is not two.\n\nprint(x, y, z)\n```",
    "```text\nIt is prose. It is in a fence.\n```",
    "<think>It may be so. Let me look at it again. It is so.</think>",
    "> It is quoted. It is from the notice.",
]
ENDINGS = ["", "\n\nSources:\n- [The long notice on the pier](https://example.org/a)\n- guide.pdf\n", "\n\n[1][2]"]
JSON = '{"answer": "It is back. It sails on most days [1].",\n "notes": ["It is red. It is very old."]}'


def random_answer(generator):
    def block():
        sentences = generator.choices(SENTENCES, k=generator.randint(1, 4))
        return generator.choice(BLOCKS) if generator.random() < 0.5 else " ".join(sentences)

    return "\n\n".join(block() for _ in range(generator.randint(1, 4))) + generator.choice(ENDINGS)


def described(statements):
    return [(s.id, s.text, s.sentence.start, s.sentence.end, [mark[:3] for mark in s.marks]) for s in statements]


def streamed(text, cuts):
    answer = GrowingAnswer(None)
    pieces = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    return [*(statement for piece in pieces for statement in answer.add(piece)), *answer.finish()]


@pytest.mark.parametrize(
    "text",
    [JSON, f"```json\n{JSON}\n```\n", f"{BLOCKS[5]}{JSON}", *(random_answer(random.Random(n)) for n in range(60))],
    ids=range(63),
)
def test_a_stream_gives_the_sentences_of_the_whole_answer_however_it_is_cut(text):
    some = sorted(random.Random(0).choices(range(len(text)), k=len(text) // 6))
    whole, by_letter, at_random = (streamed(text, cuts) for cuts in ([], range(len(text)), some))
    assert described(whole) == described(by_letter) == described(at_random) == described(from_answer(text, None))
    assert [s.whole for s in whole] == [s.whole for s in by_letter] == [s.whole for s in at_random]


def test_a_long_stream_is_read_a_bounded_number_of_times_over(monkeypatch):
    read = []
    monkeypatch.setattr("entails.streaming.settled_part", lambda text: read.append(len(text)) or "")
    answer, sentence = GrowingAnswer(None), "The ferry sails to the island on most days of the week, if it is calm. "
    for _ in range(200_000 // len(sentence)):
        answer.add(sentence)
    assert 200_000 < sum(read) < 15 * 200_000


def cited(answer, sources, checker=CHECKER):
    results = checker.check_answer(answer, sources).results
    assert all(answer[c.start : c.end] == c.mark for result in results for c in result.citations)
    return [[(c.document, c.verdict, c.miscited) for c in result.citations] for result in results]


NAMED = [
    {"id": "history", "title": "A History", "text": OLD},
    {"id": "docs/guide.pdf", "text": BLUE},
    {"id": "https://example.org/pier", "text": "The pier is long."},
]
HISTORY, GUIDE = ("history", "unsupported", True), ("docs/guide.pdf", "supported", False)
PIER, NOTHING = ("https://example.org/pier", "unsupported", True), (None, "unsupported", True)


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        *((mark, [GUIDE]) for mark in ("[2]", "[^2]", "[[2]]", "[doc2]", "[S2]", "(Passage 2)", "<sup>2</sup>")),
        *((mark, [GUIDE]) for mark in ("[guide]", "[Guide.pdf, p. 3]", "(Source: guide)", "[cite: 2]", "【2†source】")),
        ("【4:0†guide.pdf】", [GUIDE]),
        ("\ue200cite\ue202guide\ue201", [GUIDE]),
        ("[1, 3]", [HISTORY, PIER]),
        ("[1][2]", [HISTORY, GUIDE]),
        ("[1-3]", [HISTORY, GUIDE, PIER]),
        ("[3-900]", [PIER, NOTHING]),
        ("(Passage 1, Passage 2)", [HISTORY, GUIDE]),
        ("[A History; guide]", [HISTORY, GUIDE]),
        ("[1](https://example.org/pier)", [PIER]),
        ("([the pier](https://example.org/pier))", [PIER]),
        *((mark, [NOTHING]) for mark in ("[4]", "[0]", "[other.pdf]", "[^note]")),
        ("[cite_start]", []),
    ],
)
def test_each_style_of_mark_names_its_sources(mark, expected):
    assert cited(f"The ferry is blue {mark}.", NAMED) == [expected]


def test_a_mark_goes_with_its_sentence():
    answer = f"{BLUE} [2] {OLD}[1]\n\n[2] {BLUE} {OLD}\n\n[1]\n\nIt is `x[1]` [sic]."
    right = ("history", "supported", False)
    assert cited(answer, NAMED) == [[GUIDE], [right], [GUIDE], [right], []]
    assert cited(f'{{"answer": "{OLD} [1] {BLUE} [2]"}}', NAMED) == [[right], [GUIDE]]


def test_a_number_is_an_id_that_the_user_gave_or_else_a_position_from_one():
    assert cited(f"{BLUE} [1]", [BLUE, OLD]) == [[("0", "supported", False)]]
    assert cited(f"{BLUE} [1]", [{"id": 0, "text": BLUE}, {"id": 1, "text": OLD}]) == [[("1", "unsupported", True)]]
    assert cited(f"{BLUE} [2]", ["", BLUE]) == [[("1", "supported", False)]]


@pytest.mark.parametrize("notes", ["Sources:\n[1] guide.pdf", "References\n1. [Guide](https://a.org/b)", "[^1]: guide"])
def test_an_answer_may_number_its_sources_itself(notes):
    first, *others = cited(f"{BLUE} [^1]\n\n{notes}\n", NAMED)
    assert (first, any(others)) == ([GUIDE], False)


def test_a_wrong_citation_leaves_the_verdict_and_names_the_right_source():
    [result] = CHECKER.check([f"{BLUE} [history]"], NAMED)
    assert (result.claim, result.verdict, result.miscited) == (f"{BLUE} [history]", "supported", True)
    assert result.citations == (entails.Citation("[history]", "history", "unsupported", 19, 28, True, GUIDE[:1]),)


def test_each_side_of_a_dispute_has_its_own_verdict():
    assert cited(f"{BLUE} [1, 2]", [RED, BLUE]) == [[("0", "contradicted", True), ("1", "supported", False)]]


def test_a_name_cites_all_the_chunks_of_a_document_and_a_number_one():
    chunks = [{"text": text, "metadata": {"source": "guide"}} for text in (OLD, BLUE)] + ["The pier is long."]
    right, wrong = ("guide", "supported", False), ("guide", "unsupported", True)
    assert cited(f"{BLUE} [guide][1][2]", chunks) == [[right, wrong, right]]
    assert [(r.case, r.verdict) for r in CHECKER.each([BLUE], chunks)] == [("guide", "supported"), ("2", "unsupported")]


def test_sources_may_back_a_sentence_together():
    both = "The ferry is blue and the ferry is fast"
    fast = "The ferry is fast."
    checker = Checker(scorer=lambda pairs: [YES if BLUE in t and fast in t else UNKNOWN for t, _ in pairs])
    parts = [("0", "unsupported", False), ("1", "unsupported", False)]
    assert cited(f"{both} [1][2].", [BLUE, fast, OLD], checker) == [parts]
    assert cited(f"{both} [1-3].", [BLUE, fast, OLD], checker) == [[*parts, ("2", "unsupported", True)]]
    assert cited(f"{both} [1].", [BLUE, fast, OLD], checker) == [[("0", "unsupported", True)]]


def test_a_right_citation_asks_the_scorer_nothing_more():
    def pairs_for(answer):
        asked = []
        Checker(scorer=lambda pairs: asked.extend(pairs) or scorer(pairs)).check_answer(answer, NAMED)
        return len(asked)

    assert pairs_for(BLUE) == pairs_for(f"{BLUE} [2]") < pairs_for(f"{BLUE} [1]")


def test_citations_through_the_real_models():
    sources = ["The lighthouse was built in 1874.", "The ferry carries 300 passengers."]
    answer = "The ferry carries 300 passengers [1]. The lighthouse was built in 1874 [1]."
    assert cited(answer, sources, Checker()) == [[("0", "unsupported", True)], [("0", "supported", False)]]
