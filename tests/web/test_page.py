from pathlib import Path

from playwright.sync_api import expect

FERRY = Path(__file__).parents[2] / "examples/ferry"
SCRIPT = "The sign says <script>alert(1)</script> in red."


def test_files_are_uploaded_and_a_chosen_claim_is_highlighted(page, api):
    page.goto(str(api.base_url))
    page.set_input_files("[data-name=sources] input", [FERRY / "announcement.md"])
    page.fill("#sources", SCRIPT)
    page.fill("#answer", f"The Marigold can carry 500 passengers.\n\n`{SCRIPT}`")
    page.get_by_role("button", name="Check", exact=True).click()
    page.locator(".claim", has_text="<script>alert(1)</script>").click()
    expect(page.locator("mark.current")).to_have_text(SCRIPT)
    page.locator(".claim", has_text="500").click()
    expect(page.locator("mark.current")).to_have_text("The Marigold carries up to 300 passengers.")
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_the_other_tabs_run_their_examples(page, api):
    for tab, part, text in (
        ("novel", ".chip[data-outcome=conflicting]", "1 conflicting"),
        ("pair", ".alignment", "physician"),
        ("pair", ".card h2 .aside", "of 12 say"),
        ("senses", ".sense.best", "bass"),
    ):
        page.goto(f"{api.base_url}#{tab}")
        if not page.locator(f"[data-tab={tab}] .results > *").count():
            page.click(f"[data-tab={tab}] .sample")
        expect(page.locator(f"[data-tab={tab}] {part}").first).to_contain_text(text)


def test_the_page_asks_for_the_token_and_names_a_bad_file(page, strict):
    page.goto(str(strict.base_url))
    page.fill("#token", strict.headers["Authorization"].split()[1])
    page.keyboard.press("Enter")
    expect(page.locator("#sense-method option").first).to_be_attached()
    page.set_input_files("[data-name=sources] input", {"name": "a.pdf", "mimeType": "text/plain", "buffer": b"%PDF-1"})
    page.fill("#answer", "The ferry is back.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".failure")).to_contain_text("a.pdf")
