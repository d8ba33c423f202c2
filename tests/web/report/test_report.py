"""The report in two browsers. Most results are made by hand, since the view needs no model."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect

from entails import Citation, Corpus, Evidence, Novelty, Report, Result, Unbacked
from entails.cli import main
from entails.errors import InputError
from entails.readers import BadCase, Case, to_documents
from entails.reports.html import html_cases
from entails.reports.html_entries import Asked, entries
from entails.statements import from_answer
from entails.text.document import Document

EXAMPLES = Path(__file__).parents[3] / "examples"
CHOSEN = ".claim[aria-current] .text"
SCRIPT = "</script><script>alert(1)</script>"
SOURCES = [
    {
        "id": "harbour/2024/notes.md",
        "text": "The Marigold now has electric motors. It carries up to 300 passengers. There is a new lift.\n\n"
        "The refit cost £4.2 million. An adult pays £6.",
    },
    {"id": "harbour/2025/notes.md", "text": "The refit cost £5.1 million. The crossing takes 35 minutes."},
]
CORPUS = Corpus.from_texts(SOURCES)
QUESTION = "What has changed on the ferry?"
ANSWER = """## 🚢 The Marigold

The ferry now runs on **electric motors** [1]. It carries **500** passengers. [2] Its refit cost £4.2 million.

1. The crossing takes about half an hour.
2. There is *free Wi-Fi* on `deck 2`.

| Ticket | Price |
|---|---|
| Adult | £6 |

I hope that this helps!

Sources:
[1] https://example.org/2024
"""


def quote(words, label="entailment", corpus=CORPUS):
    passage = next(passage for passage in corpus.index.passages if words in passage.quote)
    place = passage.sentence
    return Evidence(passage.document, place.start, place.end, place.line, place.page, passage.quote, label, 0.9)


def sentences(answer, findings):
    """Give each sentence of an answer its verdict, support, evidence and unbacked words."""
    for statement, (verdict, support, evidence, words) in zip(from_answer(answer, None), findings, strict=True):
        start, end = statement.sentence.start, statement.sentence.end
        at = answer.index(words, start)
        spans = (Unbacked(at, at + len(words), words, verdict),) if words else ()
        place = {"start": start, "end": end, "written": answer[start:end], "opens_case": statement.id == "0"}
        yield Result(statement.id, statement.text, verdict, support, tuple(evidence), spans=spans, **place)


def answer_results():
    findings = [
        ("skipped", None, [], ""),
        ("supported", 0.99, [quote("electric")], ""),
        ("contradicted", 0.01, [quote("300", "contradiction")], "500** passengers"),
        ("disputed", 0.5, [quote("£4.2"), quote("£5.1", "contradiction")], ""),
        ("supported", 0.51, [quote("35 minutes")], ""),
        ("unsupported", 0.05, [], "free Wi-Fi"),
        ("supported", 0.97, [quote("£6")], ""),
        ("skipped", None, [], ""),
    ]
    results = list(sentences(ANSWER, findings))
    first, second = (source["id"] for source in SOURCES)
    for n, mark, document, verdict in ((1, "[1]", first, "supported"), (2, "[2]", second, "unsupported")):
        at = ANSWER.index(mark)
        citation = Citation(mark, document, verdict, at, at + 3, miscited=verdict != "supported")
        results[n] = replace(results[n], citations=(citation,))
    return results


@cache
def answer_report(**options):
    return Report(answer_results(), CORPUS, answer=ANSWER, question=QUESTION, **options).html


@cache
def claims_report():
    lockers = [Result(f"L-{n}", f"Locker {n} is empty.", "unsupported", 0.1) for n in range(23)]
    first = Result("REQ-7", "The Customer’s ticket costs £6.", "supported", 0.9, (quote("£6"),))
    second = Result("REQ-8", "A customer's café boat carries 500.", "contradicted", 0, (quote("300", "contradiction"),))
    return Report([first, *lockers, second], CORPUS).html


@cache
def checklist_report(long_name="contracts/" + "Harbour_Board_Master_Agreement_" * 3 + ".txt"):
    claims = [
        "The ferry carries 300 passengers.",
        "Dogs may come aboard.",
        "Tickets can be refunded up to a day before.",
    ]
    texts = {
        "contracts/2024/terms.txt": "It carries 300 people. Dogs are welcome. Tickets are refunded until the eve.",
        "contracts/2025/terms.txt": "It carries 250 people. Dogs must stay ashore.",
        long_name: "There are 300 seats.",
    }
    corpus = Corpus.from_texts([{"id": name, "text": text} for name, text in texts.items()])
    rows = [
        [("supported", 0.99, "300 people"), ("supported", 0.95, "welcome"), ("supported", 0.55, "refunded")],
        [("contradicted", 0.01, "250"), ("contradicted", 0.02, "ashore"), ("unsupported", 0.02, None)],
        [("supported", 0.9, "seats"), ("unsupported", 0.02, None), ("unsupported", 0.02, None)],
    ]
    results = []
    for name, row in zip(texts, rows, strict=True):
        for n, (claim, (verdict, support, words)) in enumerate(zip(claims, row, strict=True)):
            label = "entailment" if verdict == "supported" else "contradiction"
            evidence = (quote(words, label, corpus),) if words else ()
            results.append(Result(str(n), claim, verdict, support, evidence, case=name))
    return Report([*results, BadCase("contracts/scan.pdf", "scan.pdf has no text; run it through OCR")], corpus).html


@cache
def batch_report():
    documents = tuple(to_documents(SOURCES))
    short = "It takes 35 minutes."
    cases = [
        (
            Case("good", documents, answer=short, question="How long is the crossing?"),
            sentences(short, [("supported", 0.98, [quote("35")], "")]),
        ),
        (Case("vague", documents, question="Is there a bar?"), [Result("bar", "There is a bar.", "unsupported", 0.4)]),
        (Case("wrong", documents, answer=ANSWER, question=QUESTION), answer_results()),
        (Case("last", documents), [Result("0", "Adults pay £6.", "supported", 0.9, (quote("£6"),))]),
    ]
    results = [replace(result, case=case.id) for case, own in cases for result in own]
    return "".join(html_cases(results, [case for case, _ in cases]))


@pytest.fixture
def written(capsys):
    def run(*arguments):
        main([*map(str, arguments), "--format", "html"])
        return capsys.readouterr().out

    return run


# An answer as it was written


def test_an_answer_keeps_its_structure_with_its_unbacked_words_and_citations_marked(tab):
    tab.open(answer_report())
    assert tab.text(".question") == QUESTION
    assert tab.text(".answer .heading") == "🚢 The Marigold"
    paragraph = "The ferry now runs on electric motors [1]. It carries 500 passengers. [2] Its refit cost £4.2 million."
    assert tab.texts(".answer .paragraph") == [paragraph, "I hope that this helps!"]
    assert tab.each(".answer .item", "node.dataset.marker") == ["1.", "2."]
    assert tab.texts(".answer .cell") == ["Ticket", "Price", "Adult", "£6"]
    assert tab.texts(".answer .aside") == ["Sources:", "[1] https://example.org/2024"]
    assert tab.texts(".is-strong, .is-code") == ["electric motors", "500", "deck 2"]
    assert tab.texts(".answer u") == ["500 passengers", "free Wi-Fi"]  # after a character of two UTF-16 units
    assert tab.styles(".answer u", "textDecorationStyle") == ["solid", "dashed"]
    assert tab.each(".answer .citation", "node.lastChild.ariaLabel") == ["cited rightly", "miscited"]
    tab.click(".claim", "500")
    assert tab.text(".reasons") == "[2] harbour/2025/notes.md does not back it."
    assert tab.text("mark.current") == "It carries up to 300 passengers."
    assert "There is a new lift" in tab.text(".excerpt")
    tab.press("ArrowDown", "ArrowRight")
    assert tab.text("mark.current") == "The refit cost £5.1 million."
    assert tab.is_in_sight("mark.current")


def test_a_verdict_near_the_threshold_looks_uncertain(tab):
    tab.open(answer_report())
    symbols = ".entry[data-outcome=supported] > .claim > .icon"
    assert tab.each(symbols, "node.ariaLabel") == ["supported", "supported, uncertain", "supported"]
    assert tab.styles(symbols, "borderStyle") == ["none", "dashed", "none"]
    tab.click(".chip", "uncertain")
    assert (tab.text(CHOSEN), tab.text(".finding .badge")) == (
        "The crossing takes about half an hour.",
        "supported, uncertain",
    )
    tab.open(answer_report(threshold=0.96))
    assert tab.each(".entry[data-uncertain] .cell", "node.textContent.trim()") == ["Adult", "£6"]


def test_markup_from_a_user_stays_text(tab):
    answer = f"The sign says `{SCRIPT}` and <img src=x onerror=alert(1)> [here](javascript:alert(1))."
    corpus = Corpus.from_texts([{"id": SCRIPT, "text": f"The sign says {SCRIPT} in red."}])
    results = sentences(answer, [("unsupported", 0.1, [quote("sign", corpus=corpus)], SCRIPT)])
    tab.open(Report(results, corpus, answer=answer, question=SCRIPT).html)
    assert tab.text(".answer") == answer.replace("`", "")
    assert tab.texts(".answer u, .question, .sheet h3") == [SCRIPT] * 3
    assert tab.evaluate("document.querySelectorAll('img, a, .view script').length") == 0


def test_the_command_gives_the_report_its_answer_and_question(page, written):
    page.set_content(written("check", EXAMPLES / "ferry", "--answer", EXAMPLES / "answer.txt", "--question", "News?"))
    expect(page.locator(".question")).to_have_text("News?")
    expect(page.locator(".answer")).to_have_text((EXAMPLES / "answer.txt").read_text(encoding="utf-8"))
    page.get_by_role("button", name="500 passengers").click()
    expect(page.locator("mark.current")).to_have_text("The Marigold carries up to 300 passengers.")


def test_a_report_refuses_another_answer():
    with pytest.raises(InputError, match="not those of this answer"):
        Report(answer_results(), answer=ANSWER.replace("500", "300"))


# Searching and printing


def test_a_claim_is_found_by_any_of_its_words_or_by_its_id(tab):
    tab.open(claims_report())
    for words, ids in {
        "Customer's": ["REQ-7", "REQ-8"],
        "500 cafe": ["REQ-8"],
        "req-7": ["REQ-7"],
        "whale": [],
    }.items():
        tab.find(words)
        assert tab.texts(".claim .file") == ids
    assert tab.text(".view > .nothing") == "No claim matches."


def test_what_was_searched_for_is_printed_with_its_own_counts_and_evidence(tab):
    tab.open(claims_report())
    tab.find("customer's")
    paper = tab.printed()
    assert "2 of 25 claims" in paper
    assert "Search: “customer's”" in paper
    assert "0 unsupported" in paper
    assert "An adult pays £6. harbour/2024/notes.md:3" in paper
    assert "Locker" not in paper
    tab.click(".chip", "contradicted")
    paper = tab.printed()
    assert ("1 of 25 claims" in paper, "Only: contradicted" in paper, "£6" in paper) == (True, True, False)


def test_a_batch_and_a_checklist_are_printed_whole_from_any_place(tab):
    tab.open(batch_report())
    tab.click(".case", "crossing")
    paper = tab.printed()
    places = [paper.index(words) for words in ("3 of 6 supported", "Case wrong", "Ticket Price", "Case good")]
    assert places == sorted(places)
    tab.open(checklist_report())
    paper = tab.printed()
    assert paper.index("2. Dogs may come aboard.") < paper.index("Dogs must stay ashore.")


# Where evidence is


def test_files_of_one_name_are_told_apart(tab):
    tab.open(answer_report())
    tab.click(".claim", "refit")
    assert tab.texts(".link span") == ["2024/notes.md:3", "2025/notes.md:1"]


def test_a_pdf_is_named_by_its_file_and_page(tab):
    text = "The ferry is blue.\n\nThe pier is long."
    corpus = Corpus.from_texts([Document("docs/plan.pdf", text, title="Microsoft Word - draft3", pages=(0, 20))])
    tab.open(Report([Result("0", "It is long.", "supported", 0.9, (quote("pier", corpus=corpus),))], corpus).html)
    assert (tab.text(".link span"), tab.text(".sheet h3")) == ("plan.pdf, page 2", "docs/plan.pdf")
    assert tab.each(".excerpt [data-number]", "node.dataset.number") == ["p. 1", "p. 2"]


def test_quotes_without_their_sources_are_not_mixed_up(tab):
    quotes = [Evidence("0", 0, 11, 1, None, f"It is {colour}.", "entailment", 0.9) for colour in ("blue", "pink")]
    tab.open(Report([Result("0", one.text, "supported", 0.9, (one,)) for one in quotes]).html)
    tab.press("End")
    assert tab.text("mark.current") == "It is pink."


def test_a_large_report_holds_only_the_passages_near_its_evidence(tab):
    lines = [f"Locker {n} is empty." for n in range(40)]
    corpus = Corpus.from_texts([" ".join([*lines[:20], "The ferry is blue.", *lines[20:]])])
    evidence = (quote("blue", corpus=corpus),)
    html = Report([Result(str(n), f"Claim {n}.", "supported", 0.9, evidence) for n in range(1000)], corpus).html
    assert [line for line in lines if line in html] == lines[17:23]
    tab.open(html)
    tab.press("End")
    assert tab.text(CHOSEN) == "Claim 999."
    assert tab.is_in_sight(CHOSEN)


# Overviews


def test_a_checklist_opens_on_its_matrix_and_a_cell_leads_to_its_evidence(tab):
    tab.open(checklist_report())
    assert tab.texts(".line .name")[:3] == ["Document", "2024/terms.txt", "2025/terms.txt"]
    assert tab.texts(".square")[2:6] == ["supported, uncertain", "contradicted", "contradicted", "unsupported"]
    assert "OCR" in tab.texts(".square")[-1]
    tab.click("[aria-label='2025/terms.txt, claim 2: contradicted']")
    assert (tab.text(CHOSEN), tab.text("mark.current")) == ("Dogs may come aboard.", "Dogs must stay ashore.")
    tab.press("Escape", "ArrowUp", "ArrowLeft", "Enter")
    assert tab.text("mark.current") == "It carries 300 people."


@pytest.mark.parametrize("width", [320, 1200])
def test_a_wide_matrix_scrolls_under_its_names(tab, width):
    corpus = Corpus.from_texts([{"id": f"{n}.txt", "text": "It is blue."} for n in range(120)])
    cells = [
        Result(str(n), f"Claim {n}.", "unsupported", 0, case=name) for name in corpus.document_ids for n in range(30)
    ]
    tab.resize(width)
    tab.open(Report(cells, corpus).html)
    tab.press("End")
    assert tab.each(":focus", "node.ariaLabel") == ["119.txt, claim 30: unsupported"]
    assert tab.is_in_sight(".square:focus")
    assert tab.is_in_sight(".line:focus-within .name")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_a_batch_opens_on_its_cases_worst_first_and_a_row_leads_to_its_evidence(tab):
    tab.open(batch_report())
    assert tab.texts(".case .file") == ["wrong", "vague", "last", "good"]
    assert tab.texts(".case b") == [QUESTION, "Is there a bar?", "How long is the crossing?"]
    tab.click(".case", "wrong")
    assert tab.text("mark.current") == "It carries up to 300 passengers."
    tab.press(*"jjjjjj")
    assert (tab.text(".group"), tab.text(CHOSEN)) == ("Case vague", "There is a bar.")
    tab.click(".back")
    tab.find("how long")
    assert (tab.texts(".case .file"), tab.text(".total")) == (["good"], "1 of 4 cases · 1 of 9 claims")


@pytest.mark.parametrize("torn", [0, 25])
def test_a_killed_batch_shows_its_results_as_incomplete(tab, torn):
    whole = batch_report().encode()
    tab.open(whole[: whole.index(b'{"id": "2", "outcome"') + torn])
    assert tab.text(".incomplete").startswith("Incomplete.")
    assert tab.texts(".share") == ["0 of 1 supported", "1 of 1 supported", "1 of 1 supported · may be incomplete"]
    assert "Incomplete." in tab.printed()
    tab.open(whole)
    assert tab.texts(".incomplete") == []


def test_neighbouring_cases_with_one_id_keep_their_own_sources(page, written, tmp_path):
    sources = [f"The ferry is blue. It leaves at {time}." for time in ("noon", "dusk")]
    cases = [{"id": "a", "sources": [text], "claims": [{"id": "q", "text": "The ferry is blue."}]} for text in sources]
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    page.set_content(written("check", "--batch", tmp_path / "cases.json", "--method", "bm25"))
    expect(page.locator(".case .file")).to_have_text(["a", "a"])
    page.locator(".case").last.click()
    expect(page.locator(".excerpt")).to_contain_text("dusk")


def test_a_checklist_shows_the_files_that_were_left_out(page, written, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.txt").write_text("The ferry is blue.")
    (folder / "b&amp;.pdf").write_bytes(b"\0 not a PDF")
    page.set_content(written("check", folder, "--claim", "The ferry is blue.", "--each", "--method", "bm25"))
    expect(page.locator(".left-out li")).to_contain_text("b&amp;.pdf")
    expect(page.locator(".left-out li")).to_be_in_viewport()
    expect(page.locator(".square[data-outcome=error]")).to_contain_text("b&amp;.pdf")


def test_novelty_has_its_own_statuses_and_no_labels(tab):
    text, span = "The crossing takes 50 minutes.", Unbacked(119, 121, "50", "contradicted")
    conflict = Novelty(
        "b.txt", 100, 130, 2, None, text, "conflicting", 0, (quote("35", "contradiction"),), spans=(span,)
    )
    tab.open(Report([Novelty("a.txt", 0, 9, 1, None, "It snowed.", "new", 0), conflict], CORPUS).html)
    assert tab.texts(".group") == ["a.txt", "b.txt"]
    tab.click(".chip", "conflicting")
    tab.press("a")
    assert (tab.text(".claim u"), tab.text("mark.current")) == ("50", "The crossing takes 35 minutes.")
    assert tab.texts(".group, .review, .labels, .yours") == ["b.txt"]


def test_everything_fits_a_phone_320_pixels_wide(tab):
    tab.resize(320)
    parts = ".summary *, .case *, .claims *, .footer *, .line .name, .legend li"
    sticks_out = "node.getBoundingClientRect().right > innerWidth || node.getBoundingClientRect().left < 0"
    for html, way in (
        (answer_report(), ".row .claim"),
        (checklist_report(), "[aria-label^=Harbour]"),
        (batch_report(), ".case"),
    ):
        tab.open(html)
        assert not any(tab.each(parts, sticks_out))
        tab.click(way)
        assert tab.texts(".entry mark.current")
        assert not any(tab.each(parts, sticks_out))
        assert tab.evaluate("document.documentElement.scrollWidth") <= 320
        tab.click(".label", "Accept")
        assert tab.is_in_sight(".save-labels")
        assert tab.save_labels()


# Review


def asks_before_leaving(tab):
    return tab.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_an_answer_is_reviewed_with_one_key_a_sentence(tab):
    tab.open(answer_report())
    assert not asks_before_leaving(tab)
    tab.press(*"aac", "j", "s", "k", "x")
    assert tab.texts(".yours") == ["accepted", "accepted", "corrected to contradicted"]
    assert tab.text(".reviewed") == "3 of 8 reviewed · not saved"
    assert asks_before_leaving(tab)
    saved = json.loads(tab.save_labels())
    labels = [(ANSWER[one["start"] : one["end"]], one["label"]) for one in saved.pop("claims_in_answer")]
    assert saved == {"id": "0", "question": QUESTION, "answer": ANSWER}
    assert labels[1:] == [
        ("It carries **500** passengers.", "contradicted"),
        ("Its refit cost £4.2 million.", "contradicted"),
    ]
    assert not asks_before_leaving(tab)


def test_the_labels_of_a_checklist_name_their_documents(tab):
    tab.open(checklist_report())
    tab.click(".square", "uncertain")
    tab.press(*"ua")
    first, second = map(json.loads, tab.save_labels().splitlines())
    claim = {"id": "2", "text": "Tickets can be refunded up to a day before.", "label": "unsupported"}
    assert first == {"id": "contracts/2024/terms.txt", "document": "contracts/2024/terms.txt", "claims": [claim]}
    assert (second["document"], second["claims"][0]["label"]) == ("contracts/2025/terms.txt", "contradicted")


def test_a_review_goes_on_from_its_saved_labels(tab):
    tab.open(batch_report())
    tab.click(".case", "vague")
    tab.press(*"saa")
    saved = tab.save_labels()
    assert [json.loads(line)["id"] for line in saved.splitlines()] == ["good", "vague", "last"]
    tab.open(batch_report())
    assert "is not a file of labels" in tab.open_labels("id,label")
    assert (
        tab.open_labels(saved.replace("Adults", "Children"))
        == "2 of 11 reviewed · 1 label of earlier.jsonl fit nothing here"
    )
    assert tab.open_labels(saved) == "3 of 11 reviewed"
    assert tab.save_labels() == saved


def review(page, html, keys, path):
    page.set_content(html)
    page.locator(".case, .square, .claim").first.click()
    page.keyboard.type(keys)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save labels").click()
    download.value.save_as(path)
    return str(path)


@pytest.mark.parametrize("way", ["answer", "each", "batch"])
def test_eval_check_reads_the_saved_labels_beside_the_sources(page, written, tmp_path, capsys, way):
    (answer := tmp_path / "answer.md").write_text(
        "🚢 The **Marigold** has electric motors. Her refit cost a lot.", encoding="utf-8"
    )
    sources = EXAMPLES / ("cases.jsonl" if way == "batch" else "ferry")
    arguments = ["--batch", sources] if way == "batch" else [sources, "--answer", answer, *["--each"] * (way == "each")]
    labels = review(page, written("check", *arguments, "--method", "bm25"), "ad", tmp_path / "labels.jsonl")
    main(["eval", "check", labels, "--sources", str(sources), "--method", "bm25", "--format", "jsonl"])
    score = json.loads(capsys.readouterr().out.splitlines()[0])
    assert (score["count"], score["measures"]["exact"]) == (2, 0.5)  # one accepted, and one corrected


def test_calibrate_reads_the_saved_labels_beside_the_sources(page, tmp_path, capsys):
    (source := tmp_path / "ferry.txt").write_text("The ferry is blue. It has 7 decks.")
    claims = [*(f"Deck {n} is on a blue ferry." for n in range(1, 8)), *(f"It has {n} decks." for n in range(8, 21))]
    html = Report([Result(str(n), claim, "supported", 0.9) for n, claim in enumerate(claims)]).html
    labels = review(page, html, "a" * 7 + "c" * 13, tmp_path / "labels.jsonl")
    main(["calibrate", labels, str(source), "--output", str(tmp_path / "calibration.json")])
    assert "Right verdicts on 20 claims" in capsys.readouterr().out


def test_typing_a_search_labels_nothing(tab):
    tab.open(claims_report())
    tab.press("/", *"locker is")
    assert (tab.text(".total"), tab.texts(".yours")) == ("23 of 25 claims", [])


def test_the_browser_asks_before_unsaved_labels_are_lost(browser, tmp_path):
    (path := tmp_path / "report.html").write_text(claims_report(), encoding="utf-8")
    with browser.new_page() as page:
        page.goto(path.as_uri())
        page.get_by_role("button", name="Accept").click()
        with page.expect_event("dialog") as asked:
            page.evaluate("setTimeout(() => location.reload())")
        assert asked.value.type == "beforeunload"
        asked.value.dismiss()
        expect(page.locator(".yours")).to_have_text("accepted")


# What a page that holds the view calls


def test_a_view_that_grows_leaves_the_focus_in_a_field(tab):
    found = json.dumps(list(entries(answer_results(), [CORPUS.index], Asked(ANSWER))))
    tab.open(Report([]).html)
    tab.evaluate("document.querySelector('main').replaceWith(el('textarea'), el('main'))")
    tab.evaluate("void (window.grown = new EvidenceView(document.querySelector('main'), 'claims'))")
    tab.click("textarea")
    tab.evaluate(f"grown.add({found}.slice(0, 2)), grown.reveal()")
    tab.press(*"as")
    assert (tab.each("textarea", "node.value"), tab.texts(".yours")) == (["as"], [])
    assert "It carries 500 passengers." in tab.texts(".unchecked")[1]
    tab.evaluate(
        f"document.activeElement.blur(), grown.add({found}.slice(2, 5)), grown.reveal(), grown.markIncomplete()"
    )
    tab.press(*"ju")
    assert (len(tab.texts(".claim")), tab.text(".yours")) == (5, "corrected to unsupported")
    assert tab.texts(".incomplete")
    tab.evaluate("grown.close()")
    assert not asks_before_leaving(tab)


def test_a_notebook_shows_a_table_and_the_view(page):
    corpus = Corpus.from_texts([f"The sign says {SCRIPT} in red."])
    claim = f"🚢 It takes 500 people to {SCRIPT} now."
    spans = (Unbacked(11, 21, "500 people", "contradicted"), Unbacked(25, 25 + len(SCRIPT), SCRIPT, "unsupported"))
    result = Result("0", claim, "contradicted", 0.1, (quote("sign", corpus=corpus),), spans=spans)
    page.set_content(result._repr_html_() + Report([result], corpus)._repr_html_())
    frame = page.frame_locator("iframe")
    for shown in (page.locator("table b"), frame.locator(".claim .text"), frame.locator(".statement")):
        expect(shown).to_have_text(claim)
        expect(shown.locator("u")).to_have_text(["500 people", SCRIPT])
    expect(page.locator("table mark")).to_contain_text(SCRIPT)
    frame.get_by_role("button", name="Accept").click()
    with page.expect_download():
        frame.get_by_role("button", name="Save labels").click()
