"""The default method, through the real models. The cases are invented and model-labelled."""

import pytest

import entails
from entails.errors import InputError

CHORES = " ".join(
    f"The {room} was {done} in {month}."
    for room in ("canteen", "gym", "workshop", "lobby")
    for done in ("repainted", "inspected", "closed")
    for month in ("April", "June", "October")
)


def check(claim, *sources, **options):
    [result] = entails.check([claim], sources=sources, **options)
    return result


@pytest.mark.parametrize(
    ("claim", "source", "verdict"),
    [
        ("The quarry closed in 1988.", f"{CHORES} The quarry closed in 1998.", "contradicted"),
        ("The quarry flooded.", f"{CHORES} and the quarry flooded".replace(".", ","), "supported"),
        ("A lawyer sold his yacht.", f"{CHORES} An attorney found a buyer for his boat and sold it.", "supported"),
        ("The glitch is gone.", f"{CHORES} Programmers have eliminated a software defect.", "supported"),
        ("The reservoir holds 3.4 million litres.", "The reservoir holds 3,400,000 litres.", "supported"),
        ("The trail is 12 km long.", "The trail is 12,000 metres long.", "supported"),
        (
            "The mast was built in 1961.",
            f"The mast was built in 1961. {CHORES} The mast was built in 1975.",
            "disputed",
        ),
        ("The trail is 12 m long.", "The trail is 12 km long.", "contradicted"),
        ("Between 20 and 30% of pupils walk.", "24.5% of pupils walk.", "supported"),
        ("Over 25% of pupils walk.", "24.5% of pupils walk.", "contradicted"),
        ("Membership grew by 200.", "Membership rose from 700 to 900.", "supported"),
        ("Exports were $9 million in 2021.", "Exports were $7 million in 2020.", "unsupported"),
        ("The Osprey kayak costs £700.", "The Heron kayak costs £450.", "unsupported"),
        ("A girl is flying a kite.", "Two men unload a van. The kettle is boiling.", "unsupported"),
        ("The tunnel collapsed.", "It was said that the tunnel collapsed. That is untrue.", "contradicted"),
        ("Guests may smoke indoors.", "Guests must not\nsmoke in\nthe building.", "contradicted"),
        ("Parking costs £4 at Elm Court.", "# Oak House\nParking: £9\n# Elm Court\nParking: £4", "supported"),
        ("Drivers may not carry animals.", "Drivers must not:\n(a) smoke;\n(b) carry animals.", "supported"),
    ],
)
def test_verdicts(claim, source, verdict):
    result = check(claim, source)
    assert result.verdict == verdict
    assert bool(result.evidence) == (verdict != "unsupported")
    assert all(source[quote.start : quote.end] == quote.text for quote in result.evidence + result.near_misses)


def test_a_conflict_shows_both_values():
    result = check("The dose is 20 g.", "The dose is 20 mg. The box is blue.")
    assert [quote.text for quote in result.evidence] == ["The dose is 20 mg."]
    assert result.reasons == ("The claim says 20 g; the source says 20 mg.",)


def test_sources_that_disagree_are_both_quoted():
    result = check("The fair opens on Friday.", "The fair opens on Friday.", "The fair does not open until Sunday.")
    assert result.verdict == "disputed"
    assert {(quote.document, quote.label) for quote in result.evidence} == {("0", "entailment"), ("1", "contradiction")}


def test_documents_support_a_claim_together():
    result = check(
        "The Lark hotel has a pool and was built in 1930.",
        "The Lark hotel has a pool.",
        CHORES,
        "The Lark hotel was built in 1930.",
    )
    assert result.verdict == "supported"
    assert {quote.document for quote in result.evidence} == {"0", "2"}


def test_each_sentence_that_supports_alone_is_quoted():
    result = check("The bakery is shut.", "The bakery has closed.", CHORES, "The bakery is no longer open.")
    assert {quote.document for quote in result.evidence} == {"0", "2"}


def test_the_part_without_support_is_named():
    result = check("The Lark hotel has a pool and was built in 1930.", "The Lark hotel has a pool.")
    [span] = result.spans
    assert (result.verdict, span.label, result.claim[span.start : span.end]) == (
        "unsupported",
        "unsupported",
        span.text,
    )
    assert "built in 1930" in span.text and "pool" not in span.text
    assert result.near_misses[0].text == "The Lark hotel has a pool."


def test_a_resolution_that_a_verdict_rests_on_is_shown():
    result = check("Ivo Brandt retired in 2020.", "Ivo Brandt taught chemistry. He retired in 2020.")
    assert result.verdict == "supported"
    assert "In the source, “He” is read as “Ivo Brandt”." in result.reasons


def test_a_claim_in_an_answer_is_read_in_its_context():
    sources = ["Ivo Brandt taught chemistry.", "Leo Marsh resigned in May."]
    results = entails.check(answer="Hello! Ivo Brandt taught chemistry. He resigned in May.", sources=sources)
    assert [result.verdict == "supported" for result in results] == [False, True, False]


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Did the quarry close?", "Yes.", "supported"),
        ("Did the quarry close?", "No.", "contradicted"),
        ("Is swimming allowed?", "No.", "supported"),
        ("Is there a car park?", "No.", "unsupported"),
        ("When did the quarry close?", "In 1998.", "supported"),
        ("When did the quarry close?", "1989", "contradicted"),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, answer, verdict):
    [result] = entails.check(
        answer=answer, question=question, sources=["The quarry closed in 1998. Swimming is banned."]
    )
    assert result.verdict == verdict
    assert (result.support > 0.5) == (verdict == "supported")


@pytest.mark.parametrize("sources", [[], [""], ["---"]])
def test_without_sources_nothing_is_supported(sources):
    assert check("The quarry closed.", *sources).verdict == "unsupported"


def test_a_claim_longer_than_the_window_is_read_to_its_end():
    story = "The miller ground the corn, and his daughter carried the flour to the village bakery. " * 40
    assert check(f"{story} The mill later burned down.", story[:90]).verdict == "unsupported"


def test_results_do_not_depend_on_the_other_claims():
    claims = ["The gym was closed in June.", "The lobby was sold.", "The canteen was never inspected."]
    together = entails.check(claims, sources=[CHORES])
    assert [(r.support, r.evidence) for r in together] == [
        (r.support, r.evidence) for r in (check(c, CHORES) for c in claims)
    ]


def test_the_threshold_trades_precision_for_recall():
    assert check("A boat left.", "The ferry left.").verdict == "supported"
    assert check("A boat left.", "The ferry left.", threshold=0.9999).verdict == "unsupported"
    with pytest.raises(InputError, match="from 0 to 1"):
        check("A boat left.", "The ferry left.", threshold=2)


def test_another_model_runs_without_the_adapter():
    model = "cross-encoder/nli-MiniLM2-L6-H768"
    results = entails.check(["A boat left.", "Bees make honey."], sources=["The ferry left."], model=model)
    assert [result.verdict for result in results] == ["supported", "unsupported"]


@pytest.mark.parametrize("copies", [6, 100])
@pytest.mark.parametrize("dissent", ["The bridge toll is £5.", "There is no longer any bridge toll."])
@pytest.mark.parametrize("given_as", ["claims", "answer"])
def test_one_dissenting_sentence_among_copies_makes_a_dispute(copies, dissent, given_as):
    claim = "The bridge toll is £2."
    asked = {"claims": [claim]} if given_as == "claims" else {"answer": claim}
    [result] = entails.check(**asked, sources=[*[claim] * copies, dissent])
    assert result.verdict == "disputed"
    assert [quote.text for quote in result.evidence if quote.label == "contradiction"] == [dissent]


def test_a_quote_is_not_credited_with_its_neighbours_words():
    life = "Marie Curie was born in Warsaw in 1867. She moved to Paris in 1891."
    assert [quote.text for quote in check("Marie Curie was born in Warsaw.", life).evidence] == [life[:39]]
    result = check("Marie Curie died in 1950.", f"{life[:39]} She died in 1934.")
    assert [quote.text for quote in result.evidence] == ["She died in 1934."]
    assert [reason for reason in result.reasons if "says" in reason] == ["The claim says 1950; the source says 1934."]


def test_a_clauses_title_is_not_quoted_against_it():
    clause = "The Tenant may not sublet the flat."
    result = check("The Tenant is not allowed to sublet.", f"1. Rent. It is due monthly.\n\n2. Subletting. {clause}")
    assert (result.verdict, [quote.text for quote in result.evidence]) == ("supported", [clause])


STOCK = "| Part | Price | Bin |\n|---|---|---|\n" + "".join(
    f"| QX-{400 + n} | ${17 * n + 5} | East |\n" for n in range(9)
)
WIDE = "|".join(["Site", *(f"Gauge {n}" for n in range(200))]) + "\n" + "-|" * 200 + "-\n"
WIDE += "|".join(["Tarn", *(str(1000 + 7 * n) for n in range(200))])


@pytest.mark.parametrize(
    ("claim", "source", "is_supported"),
    [
        ("Part QX-403 costs $56.", STOCK, True),
        ("Part QX-9403 costs $56.", STOCK, False),
        ("Part QX-405 costs $56.", STOCK, False),
        ("Gauge 197 at Tarn read 2379.", WIDE, True),
        ("Gauge 197 at Tarn read 1014.", WIDE, False),
        ("The inn has a sauna.", '{"name": "The inn", "sauna": true}', True),
        ("The inn has no sauna.", '{"name": "The inn", "sauna": null}', False),
        ("The roof has been inspected.", "☒ The drains have been cleared\n☐ The roof has been inspected", False),
        ("The landlord has a cat.", "Landlord: Any pets?\nTenant: Yes. I have a cat.", False),
        ("The tenant has a cat.", "Landlord: Any pets?\nTenant: Yes. I have a cat.", True),
        (
            "The trust gave $50 million in all.",
            "The trust gave $4.4 million to schools and $0.6 million to parks.",
            False,
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_sources_are_read_as_a_person_sees_them(claim, source, is_supported):
    assert (check(claim, source).verdict == "supported") == is_supported


def test_arithmetic_is_shown():
    result = check("The farms have 19 workers in total.", "| Farm | Workers |\n|---|---|\n| Ash | 12 |\n| Elm | 7 |")
    assert (result.verdict, len(result.evidence)) == ("supported", 2)
    assert any("12 + 7 = 19" in reason for reason in result.reasons)


@pytest.mark.parametrize("given_as", ["claims", "answer"])
@pytest.mark.parametrize(("year", "is_supported"), [(2030, True), (2031, False)])
def test_a_figure_belongs_to_its_column(year, is_supported, given_as):
    table = "| Clinic | 2030 Beds | 2030 Nurses | 2031 Beds | 2031 Nurses |\n|---|---|---|---|---|\n"
    table += "| Moor | 120 | 34 | 135 | 41 |\n| Vale | 60 | 18 | 55 | 15 |"
    claim = f"Moor clinic had 34 nurses in {year}."
    [result] = entails.check(**{given_as: [claim] if given_as == "claims" else claim}, sources=[table])
    assert (result.verdict == "supported") == is_supported


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Lorbamine lowers blood pressure in older adults.", "supported"),
        ("Lorbamine does not lower blood pressure in older adults.", "contradicted"),
    ],
)
def test_a_title_that_says_the_claim_does_not_make_evidence_of_every_sentence(claim, verdict):
    finding = "In the older adults who took lorbamine, blood pressure fell by 12 mmHg."
    text = f"Blood pressure is a common worry. We enrolled older adults at four clinics. {finding} Visits were monthly."
    [result] = entails.check(
        [claim], sources=[{"title": "Lorbamine lowers blood pressure in older adults", "text": text}]
    )
    assert (result.verdict, [quote.text for quote in result.evidence]) == (verdict, [finding])


@pytest.mark.parametrize(
    ("title", "is_supported"), [("Acme to close Ohio plant", True), ("Acme will not close Ohio plant", False)]
)
def test_other_stories_do_not_hide_a_headline(title, is_supported):
    stories = {
        "Corvo buys plant": "The company paid $9m for a plant in Ohio.",
        "Acme hires chief": "She starts in May.",
    }
    stories[title] = "Some 300 workers were told on Monday."
    sources = [{"title": name, "text": text} for name, text in stories.items()]
    [result] = entails.check(["Acme is closing its Ohio plant."], sources=sources)
    assert (result.verdict == "supported") == is_supported


@pytest.mark.parametrize(
    ("claim", "stories"),
    [
        ("Acme profit rose 10%.", {"Acme profit rises": "Profit rose 10%.", "Acme profit up": "Profit rose 12%."}),
        (
            "Acme is closing its Ohio plant.",
            {"Acme to close Ohio plant": "Workers were told on Monday.", "": "Acme is not closing its Ohio plant."},
        ),
    ],
)
def test_stories_that_take_their_subject_from_their_titles_can_dispute_a_claim(claim, stories):
    [result] = entails.check([claim], sources=[{"title": name, "text": text} for name, text in stories.items()])
    assert result.verdict == "disputed"
