import json
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from entails import Corpus, Report, Result, Unbacked
from entails.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = "</script><script>alert(1)</script>"


@pytest.fixture
def report(page, tmp_path, capsys):
    def show(*arguments):
        main([*map(str, arguments), "--format", "html"])
        (tmp_path / "report.html").write_text(capsys.readouterr().out, encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())

    return show


def test_a_claim_is_chosen_filtered_and_printed_with_its_evidence(page, report):
    report("check", EXAMPLES / "ferry", "--answer", EXAMPLES / "answer.txt")
    page.get_by_role("button", name="500 passengers").click()
    expect(page.locator("mark.current")).to_have_text("The Marigold carries up to 300 passengers.")
    expect(page.locator(".excerpt")).to_contain_text("There is a new lift")
    page.keyboard.press("ArrowDown")
    first = page.locator("mark.current").inner_text()
    page.locator(".more").last.click()
    page.keyboard.press("ArrowRight")
    assert {"£4.2" in text for text in (first, page.locator("mark.current").inner_text())} == {True, False}
    expect(page.locator("mark.current")).to_be_in_viewport()
    page.locator(".chip[data-outcome=contradicted]").click()
    expect(page.locator(".claim:visible")).to_have_count(1)
    page.pdf()
    expect(page.locator(".printed")).to_contain_text("up to 300 passengers")


def test_a_batch_shows_each_case_in_its_own_sources_on_a_phone(page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    report("check", "--batch", EXAMPLES / "cases.jsonl")
    page.get_by_role("button", name="1902").click()
    expect(page.locator(".entry .excerpt")).to_contain_text("built in 1874. It is 31 metres tall.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_novelty_has_its_own_statuses(page, report):
    report("novel", EXAMPLES / "follow-up.txt", "--known", EXAMPLES / "ferry")
    page.locator(".chip[data-outcome=conflicting]").click()
    expect(page.locator("mark.current")).to_contain_text("35 minutes")


def test_markup_is_text_in_the_report_and_in_a_notebook(page):
    text = f"The ferry sign says {SCRIPT} in red."
    corpus = Corpus.from_texts([{"id": SCRIPT, "text": text}])
    results = corpus.check([text], method="cosine")
    page.set_content(results._repr_html_() + Report(results, corpus)._repr_html_())
    expect(page.locator("table mark")).to_have_text(text)
    for part in (".claim .text", "mark.current", ".sheet h3"):
        expect(page.frame_locator("iframe").locator(part)).to_contain_text(SCRIPT)


def test_a_large_report_holds_only_the_passages_near_its_evidence(page):
    lines = [f"Locker {n} is empty." for n in range(40)]
    corpus = Corpus.from_texts([" ".join([*lines[:20], "The ferry is blue.", *lines[20:]])])
    [result] = corpus.check(["The ferry is blue."], method="cosine")
    html = Report([replace(result, claim=f"Claim {n}.") for n in range(5000)], corpus).html
    assert [line for line in lines if line in html] == lines[17:23]
    page.set_content(html)
    page.keyboard.press("End")
    expect(page.locator(".claim[aria-current]")).to_contain_text("Claim 4999.")
    expect(page.locator(".claim[aria-current]")).to_be_in_viewport()


def test_unbacked_words_are_underlined_in_the_report_and_in_a_notebook(page):
    answer = f"🚢 It takes **500** people to {SCRIPT} now."
    spans = (Unbacked(11, 25, answer[11:25], "contradicted"), Unbacked(29, 29 + len(SCRIPT), SCRIPT, "unsupported"))
    claim = answer.replace("*", "")
    result = Result("0", claim, "contradicted", 0.1, start=0, end=len(answer), spans=spans, written=answer)
    page.set_content(result._repr_html_() + Report([result])._repr_html_())
    frame = page.frame_locator("iframe")
    for shown in (page.locator("table b"), frame.locator(".claim .text"), frame.locator(".statement")):
        expect(shown).to_contain_text(f" people to {SCRIPT} now.")
        expect(shown.locator("u")).to_have_text(["500 people", SCRIPT])
        expect(shown.locator("u").first).to_have_css("text-decoration-line", "underline")
        expect(shown.locator("u").last).to_have_css("text-decoration-style", "dashed")


def test_neighbouring_cases_with_one_id_keep_their_headings_and_sources(page, report, tmp_path):
    sources = [f"The ferry is blue. It leaves at {time}." for time in ("noon", "dusk")]
    cases = [{"id": "a", "sources": [text], "claims": [{"id": "q", "text": "The ferry is blue."}]} for text in sources]
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    report("check", "--batch", tmp_path / "cases.json", "--method", "cosine")
    expect(page.locator(".group")).to_have_text(["Case a", "Case a"])
    page.locator(".claim").last.click()
    expect(page.locator(".excerpt")).to_contain_text("dusk")


def test_a_checklist_shows_the_files_that_were_left_out(page, report, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "a.txt").write_text("The ferry is blue.")
    (folder / "b&amp;.pdf").write_bytes(b"\0 not a PDF")
    report("check", folder, "--claim", "The ferry is blue.", "--each", "--method", "bm25")
    expect(page.locator(".left-out li")).to_contain_text("b&amp;.pdf")
    expect(page.locator(".left-out li")).to_be_in_viewport()
    expect(page.locator(".entry[data-outcome=error]")).to_contain_text("b&amp;.pdf")
