"""The served page, in Chromium. Where the model adds nothing, the server's method is bm25."""

import json
import os
import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from entails.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPT = "The sign says <script>alert(1)</script> in red."
FACT = "The ferry carries 300 passengers."
TIMETABLE = "The first boat leaves at seven."
LONG_ANSWER = " ".join(f"The ferry made {n} crossings in May." for n in range(100, 160))
MIB = 2**20
LAPTOP, PHONE = {"width": 1366, "height": 657}, {"width": 320, "height": 568}

# The server's real reply to a check, held after 16 verdicts until the test calls valve.open() or valve.cut().
VALVE = """
const realFetch = fetch;
window.fetch = async (path, options) => {
  const response = await realFetch(path, options);
  if (path !== "page/check") return response;
  const lines = (await response.text()).split(/(?<=\\n)/);
  const held = lines.splice(lines.findIndex((line) => "outcome" in JSON.parse(line)) + 16);
  const start = (stream) => {
    const pass = (some) => stream.enqueue(new TextEncoder().encode(some.join("")));
    options.signal.addEventListener("abort", () => stream.error(options.signal.reason));
    window.valve = { open: () => (pass(held), stream.close()), cut: () => stream.close() };
    pass(lines);
  };
  return new Response(new ReadableStream({ start }));
};
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory, start_server):
    folder = tmp_path_factory.mktemp("served")
    (folder / "timetable.txt").write_text(TIMETABLE)
    with start_server(str(folder), "--method", "bm25") as client:
        yield folder, str(client.base_url)


@pytest.fixture
def folder(served):
    """The served folder, with one document."""
    for file in served[0].iterdir():
        file.unlink()
    (served[0] / "timetable.txt").write_text(TIMETABLE)
    return served[0]


@pytest.fixture
def tab(page, served, folder):
    """The Check tab of the server of `folder`, in a laptop's window."""
    page.set_viewport_size(LAPTOP)
    page.goto(served[1])
    expect(page.locator("[data-tab=check] .served")).to_contain_text("1 document")
    return page.locator("[data-tab=check]")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def sparse(path, size):
    os.truncate(write(path, FACT), size)
    return path


def drop(page, selector, *paths):
    """Drag files or folders from the desktop, as Playwright itself cannot."""
    page.locator(selector).scroll_into_view_if_needed()
    box, session = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})


def check(tab, answer=None, *, until="done"):
    if answer is not None:
        tab.locator("#answer").fill(answer)
    tab.locator(".primary").click()
    expect(tab).to_have_attribute("data-state", until)


def saved(tab, name):
    with tab.page.expect_download() as download:
        tab.get_by_role("button", name=f"Save as {name.upper()}").click()
    assert download.value.suggested_filename.endswith(f".{name}")
    return download.value.path().read_bytes()


def quoted(tab):
    """The texts of all the evidence of a finished check."""
    return {found["text"] for line in saved(tab, "jsonl").splitlines() for found in json.loads(line)["evidence"]}


def expect_to_fit(page):
    beyond = """[...document.querySelectorAll("a, button, input, textarea, select, summary, li, h1, h3, dd, .badge")]
      .filter((node) => node.checkVisibility())
      .filter((node) => { const box = node.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth; })
      .map((node) => node.outerHTML.slice(0, 80))"""
    assert page.evaluate(beyond) == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def unlock(page, strict):
    page.fill("#token", strict.headers["Authorization"].split()[1])
    page.keyboard.press("Enter")
    expect(page.locator("#sense-method option").first).to_be_attached()
    return page.locator("[data-tab=check]")


def test_files_are_uploaded_and_a_chosen_claim_is_highlighted(page, api):
    page.goto(str(api.base_url))
    page.get_by_role("radio", name="Mine").check()
    page.set_input_files("[data-name=sources] input[multiple]", [EXAMPLES / "ferry/announcement.md"])
    page.fill("#sources", SCRIPT)
    check(page.locator("[data-tab=check]"), f"The Marigold can carry 500 passengers.\n\n`{SCRIPT}`")
    page.locator(".claim", has_text="<script>alert(1)</script>").click()
    expect(page.locator("mark.current")).to_have_text(SCRIPT)
    page.locator(".claim", has_text="500").click()
    expect(page.locator("mark.current")).to_have_text("The Marigold carries up to 300 passengers.")
    expect(page.locator("mark.current")).to_be_in_viewport()


def test_the_other_tabs_run_their_examples_on_a_narrow_phone(page, api):
    page.set_viewport_size(PHONE)
    for tab, part, text in (
        ("novel", ".chip[data-outcome=conflicting]", "1 conflicting"),
        ("pair", ".alignment", "physician"),
        ("pair", ".status", "Finished: 12 methods"),
        ("senses", ".sense.best", "bass"),
    ):
        page.goto(f"{api.base_url}#{tab}")
        if not page.locator(f"[data-tab={tab}] .results > *").count():
            page.click(f"[data-tab={tab}] .sample")
        expect(page.locator(f"[data-tab={tab}] {part}").first).to_contain_text(text)
        expect_to_fit(page)


@pytest.fixture
def halfway(page, tab, tmp_path):
    """A check of 60 sentences, with a warning, that has given 16 verdicts."""
    page.evaluate(f"() => {{ {VALVE} }}")
    drop(page, "#sources", write(tmp_path / "scan.pdf", "%PDF-1"))
    expect(tab.locator(".attachment")).to_have_count(1)
    check(tab, LONG_ANSWER, until="running")
    expect(tab.locator(".status")).to_contain_text("16 of 60")
    return tab


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_progress_stop_and_warnings_stay_in_view(page, halfway, size):
    page.set_viewport_size(size)
    for top in (0, 100_000):
        page.evaluate("top => scrollTo(0, top)", top)
        for part in (".status", ".stop", "progress", ".warning"):
            expect(halfway.locator(f".run {part}")).to_be_in_viewport(ratio=0.99)
    expect(halfway.locator(".saves button")).to_have_count(0)
    page.evaluate("valve.open()")
    expect(halfway.locator(".status")).to_have_text("Finished: 60 sentences.")
    expect(halfway.locator(".stop")).to_be_hidden()
    expect(halfway).to_have_attribute("data-results", "whole")


@pytest.mark.parametrize("ending", ["Stopped", "Failed"])
def test_an_unfinished_check_says_so(page, halfway, ending):
    halfway.locator(".stop").click() if ending == "Stopped" else page.evaluate("valve.cut()")
    status = halfway.locator(".status")
    expect(status).to_have_text(f"{ending} at 16 of 60 sentences. The results are incomplete.")
    expect(status).to_be_in_viewport(ratio=1)
    expect(halfway.locator(".failure")).to_have_count(int(ending == "Failed"))
    expect(halfway.locator(".saves button")).to_have_count(0)
    expect(halfway.locator(".view .incomplete")).to_be_visible()
    page.emulate_media(media="print")
    expect(status).to_be_visible()


@pytest.mark.parametrize("job", ["check", "novel"])
def test_what_is_saved_is_what_the_command_writes(page, tab, tmp_path, monkeypatch, job):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "docs/ferry.md", f"# Ferry\n\n{FACT} It’s {SCRIPT}\n")
    write(tmp_path / "docs/scan.pdf", "%PDF-1")
    text = write(tmp_path / "text.txt", f"{FACT}\n\n=Tickets cost €5 at the café.\n")
    page.get_by_role("link", name="Check" if job == "check" else "What’s new").click()
    tab, requests = page.locator(f"[data-tab={job}]"), []
    page.on("request", lambda request: request.url.endswith(f"/page/{job}") and requests.append(request))
    tab.get_by_role("radio", name="Mine").check()
    drop(page, f"[data-tab={job}] .field:first-child textarea", tmp_path / "docs")
    drop(page, f"[data-tab={job}] .field:last-child textarea", text)
    expect(tab.locator(".field").last).to_contain_text("text.txt")
    check(tab)
    command = ["check", "docs", "--answer", "text.txt"] if job == "check" else ["novel", "text.txt", "--known", "docs"]
    for name in ("html", "csv", "jsonl"):
        assert main([*command, "--method", "bm25", "--output", f"out.{name}"]) == 0
        assert saved(tab, name) == Path(f"out.{name}").read_bytes()
    assert len(requests) == 1


def test_a_reload_asks_first_if_input_would_be_lost(browser, served, tmp_path):
    page, asked = browser.new_page(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.goto(served[1])
    page.click("[data-tab=check] .sample")
    page.reload()
    assert asked == []
    page.locator("#answer").click()
    page.keyboard.type("It is back.")
    page.reload()
    page.locator("#sources").click()
    drop(page, "#sources", write(tmp_path / "a.txt", FACT))
    expect(page.locator(".attachment")).to_have_count(1)
    page.reload()
    assert asked == ["beforeunload"] * 2
    page.close()


def test_the_answer_is_shown_as_written_and_labels_are_not_lost_unasked(browser, served, folder):
    page, answer, asked = browser.new_page(), f"# Boats\n\n- {TIMETABLE}\n- {FACT}", []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.goto(served[1])
    check(tab := page.locator("[data-tab=check]"), answer)
    expect(tab.locator(".answer .heading")).to_contain_text("Boats")
    tab.locator(".answer .claim", has_text="300").click()
    page.keyboard.press("c")
    check(tab)
    assert len(asked) == 1
    with page.expect_download() as download:
        tab.get_by_role("button", name="Save labels").click()
    labels = json.loads(download.value.path().read_text())
    [claim] = labels["claims_in_answer"]
    assert (labels["answer"][claim["start"] : claim["end"]], claim["label"]) == (FACT, "contradicted")
    check(tab)
    assert len(asked) == 1
    page.close()


def test_typing_goes_on_after_ctrl_enter_and_outdates_the_results(page, tab):
    tab.locator("#answer").fill(TIMETABLE)
    page.keyboard.press("Control+Enter")
    expect(tab).to_have_attribute("data-state", "done")
    expect(tab.locator(".outdated")).to_be_empty()
    page.keyboard.type(" k")
    expect(tab.locator("#answer")).to_have_value(f"{TIMETABLE} k")
    expect(tab.locator(".outdated")).to_contain_text("Out of date")
    expect(tab.locator(".outdated")).to_be_in_viewport(ratio=1)
    tab.locator("#answer").fill(TIMETABLE)
    expect(tab.locator(".outdated")).to_be_empty()


def test_any_change_of_the_input_outdates_the_results(page, tab, tmp_path):
    check(tab, FACT)
    for change in (
        lambda: tab.locator("#question").fill("How many?"),
        lambda: tab.locator("#sources").fill(FACT),
        lambda: drop(page, "#sources", write(tmp_path / "a.txt", FACT)),
        lambda: tab.get_by_role("button", name="Remove a.txt").click(),
        lambda: tab.get_by_role("radio", name="Mine").check(),
    ):
        change()
        expect(tab.locator(".outdated")).to_contain_text("Out of date")
        check(tab)
        expect(tab.locator(".outdated")).to_be_empty()


def test_a_large_file_is_refused_by_name_before_it_is_read(page, tab, tmp_path):
    page.evaluate("""() => {
      const real = FileReader.prototype.readAsDataURL;
      window.read = [];
      FileReader.prototype.readAsDataURL = function (file) { read.push(file.name); real.call(this, file); };
    }""")
    files = [sparse(tmp_path / f"{size}.txt", size * MIB) for size in (25, 400)]
    drop(page, "#sources", *files, write(tmp_path / "small.txt", FACT))
    refusals = [re.compile(rf"{size}.txt {size} MiB is over the limit of 23.9 MiB") for size in (25, 400)]
    expect(tab.locator(".attachment.bad")).to_have_text(refusals)
    drop(page, "#answer", files[1])
    expect(tab.locator("[data-name=answer] .note")).to_contain_text("400.txt: 400 MiB is over the limit of 23.9 MiB")
    check(tab, FACT)
    assert quoted(tab) == {FACT}
    assert b"400.txt: 400 MiB is over" in saved(tab, "csv")
    drop(page, "#sources", *(sparse(tmp_path / name, 13 * MIB) for name in ("a.txt", "b.txt")))
    expect(tab.locator(".attachment")).to_have_count(5)
    check(tab, until="failed")
    expect(tab.locator(".failure")).to_contain_text("26.1 MiB, over the limit of 23.9 MiB")
    assert page.evaluate("read") == ["small.txt"]


def test_a_file_at_the_stated_limit_is_taken(page, strict, tmp_path):
    page.goto(str(strict.base_url))
    tab = unlock(page, strict)
    drop(page, "#sources", write(tmp_path / "over.txt", FACT.ljust(768 * 1024)))
    expect(tab.locator(".bad")).to_contain_text("over the limit of 767 KiB")
    drop(page, "#sources", write(tmp_path / "over.txt", FACT.ljust(767 * 1024 - 200)))
    expect(tab.locator(".bad")).to_have_count(0)
    check(tab, FACT)


def test_bad_files_are_each_marked_and_the_rest_are_checked(page, tab, tmp_path):
    bad = {"a.pdf": "%PDF-1", "b <img src=x>.txt": "", "c.docx": b"PK\x03\x04", "d.txt": "It will be gone."}
    files = [write(tmp_path / name, content) for name, content in (bad | {"e.txt": FACT}).items()]
    tab.get_by_role("radio", name="Mine").check()
    drop(page, "#sources", *files)
    expect(tab.locator(".attachment")).to_have_count(5)
    files[3].unlink()
    check(tab, FACT)
    expect(tab.locator(".attachment.bad bdi")).to_have_text(list(bad))
    expect(tab.locator(".warning li")).to_contain_text(list(bad))
    assert quoted(tab) == {FACT}
    tab.get_by_role("button", name="Remove e.txt").click()
    check(tab, until="failed")
    expect(tab.locator(".failure")).to_contain_text("none of the sources can be read")
    expect(tab.locator(".status")).to_contain_text("The earlier results are below")
    expect(tab.locator(".outdated")).to_contain_text("Out of date")
    expect(tab.locator("mark.current")).to_have_text(FACT)


def test_a_bad_or_replaced_file_keeps_its_number_for_citations(page, tab, tmp_path):
    files = [write(tmp_path / name, text) for name, text in (("a.pdf", "%PDF-1"), ("b.txt", "Old."), ("c.txt", "No."))]
    drop(page, "#sources", *files)
    expect(tab.locator(".attachment")).to_have_count(3)
    drop(page, "#sources", write(files[1], FACT))
    expect(tab.locator(".note").first).to_contain_text("Replaced")
    check(tab, "The ferry carries 300 passengers [2].")
    assert [cited["document"] for cited in json.loads(saved(tab, "jsonl"))["citations"]] == ["b.txt"]


def test_what_is_new_goes_on_past_a_bad_file(page, tab, tmp_path):
    page.get_by_role("link", name="What’s new").click()
    tab = page.locator("[data-tab=novel]")
    drop(page, "#new", write(tmp_path / "a.pdf", "%PDF-1"))
    expect(tab.locator(".attachment")).to_have_count(1)
    check(tab, until="failed")
    expect(tab.locator(".attachment.bad")).to_contain_text("a.pdf")
    tab.locator("#new").fill(TIMETABLE)
    check(tab)
    expect(tab.locator(".status")).to_have_text("Finished: 1 sentence.")


def test_neither_the_answer_nor_a_saved_report_is_its_own_source(page, tab, tmp_path):
    check(tab, FACT)
    write(tmp_path / "docs/report.csv", saved(tab, "csv"))
    drop(page, "#answer", write(tmp_path / "docs/answer.txt", FACT))
    drop(page, "#sources", tmp_path / "docs")
    expect(tab.locator("[data-name=answer] .note")).to_contain_text("answer.txt")
    expect(tab.locator(".attachment")).to_contain_text("2 files")
    check(tab)
    expect(tab.locator(".attachment.bad")).to_contain_text(["is being checked", "a report of entails"])
    assert FACT not in quoted(tab)


def test_a_served_folder_is_current_and_its_unreadable_files_are_named(page, tab, folder):
    check(tab, TIMETABLE)
    assert quoted(tab) == {TIMETABLE}
    write(folder / "timetable.txt", later := "The first boat leaves at nine.")
    write(folder / "scan.pdf", "%PDF-1")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.locator(".outdated")).to_contain_text("Out of date")
    tab.get_by_text("1 file left out").click()
    expect(tab.locator(".served li.problem")).to_contain_text("scan.pdf")
    check(tab)
    assert quoted(tab) == {later}
    expect(tab.locator(".warning")).to_contain_text("scan.pdf")
    expect(tab.locator(".outdated")).to_be_empty()
    (folder / "timetable.txt").unlink()
    check(tab, until="failed")
    expect(tab.locator(".failure")).to_contain_text("none of the served sources can be read")


def test_the_sources_are_the_servers_or_mine_or_both(tab):
    expect(tab.get_by_role("radio", name="The server’s")).to_be_checked()
    tab.locator("#sources").fill(FACT)
    expect(tab.get_by_role("radio", name="Both")).to_be_checked()
    for choice, texts in (("Both", {FACT, TIMETABLE}), ("Mine", {FACT}), ("The server’s", {TIMETABLE})):
        tab.get_by_role("radio", name=choice).check()
        check(tab, f"{FACT} {TIMETABLE}")
        assert quoted(tab) == texts


@pytest.mark.parametrize("is_dropped", [True, False])
def test_a_folder_is_taken_without_its_hidden_files(page, tab, tmp_path, is_dropped):
    for name in ("2024/notes.md", "2025/notes.md", ".git/config", "~$notes.docx"):
        write(tmp_path / "docs" / name, FACT)
    if is_dropped:
        drop(page, "#sources", tmp_path / "docs")
    else:
        tab.locator("[webkitdirectory]").set_input_files(tmp_path / "docs")
    expect(tab.locator(".attachment")).to_have_text("docs/ 2 files×")
    check(tab, FACT)
    documents = {found["document"] for found in json.loads(saved(tab, "jsonl"))["evidence"]}
    assert documents == {"docs/2024/notes.md", "docs/2025/notes.md"}


def test_an_edited_file_replaces_itself_unless_both_are_kept(page, tab, tmp_path):
    edited = "The ferry carries 300 passengers and 40 cars."
    drop(page, "#sources", write(tmp_path / "ferry.txt", FACT))
    expect(tab.locator(".attachment")).to_have_count(1)
    drop(page, "#sources", write(tmp_path / "ferry.txt", edited))
    expect(tab.locator(".note").first).to_contain_text("Replaced the earlier ferry.txt")
    check(tab, FACT)
    assert quoted(tab) == {edited}
    drop(page, "#sources", write(tmp_path / "other/ferry.txt", FACT))
    expect(tab.locator(".outdated")).to_contain_text("Out of date")
    tab.get_by_role("button", name="Keep both").click()
    check(tab)
    assert quoted(tab) == {edited, FACT}


def test_a_file_on_answer_gives_its_text(page, tab, tmp_path):
    tab.locator("#answer").fill("A draft.")
    drop(page, "#answer", write(tmp_path / "a.html", f"<h1>Ferry</h1><p>{FACT}</p>"))
    expect(tab.locator("#answer")).to_have_value(f"# Ferry\n\n{FACT}")
    tab.get_by_role("button", name="Undo").click()
    drop(page, "#answer", write(tmp_path / "scan.pdf", "%PDF-1"))
    expect(tab.locator("[data-name=answer] .problem")).to_contain_text("scan.pdf")
    expect(tab.locator("#answer")).to_have_value("A draft.")


def test_the_api_tab_shows_the_reply_to_the_latest_request(page, tab):
    page.evaluate("""() => {
      const real = fetch;
      window.fetch = async (path, options) => {
        window.fetch = real;
        const response = await real(path, { ...options, signal: null });
        const body = await response.json();
        await new Promise((resolve) => (window.release = resolve));
        return Object.assign(response, { json: async () => body });
      };
    }""")
    page.get_by_role("link", name="API", exact=True).click()
    operation = page.locator(".operation", has=page.locator("summary", has_text="/v1/check"))
    operation.locator("summary").click()
    for claim in ("It is slow.", "It is quick."):
        operation.locator("textarea").fill(json.dumps({"claims": [claim]}))
        operation.get_by_role("button", name="Send").click()
    expect(operation.locator("pre")).to_contain_text("It is quick.")
    page.evaluate("async () => { while (!window.release) await new Promise(requestAnimationFrame); release(); }")
    assert "It is quick." in operation.locator("pre").inner_text()


def test_the_token_is_asked_for_again_with_the_cause(page, strict):
    page.goto(str(strict.base_url))
    expect(page.locator("#token")).to_be_focused()
    expect(page.locator("#refused")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator("#trouble")).to_contain_text("needs its token")
    page.get_by_role("button", name="Try again").click()
    page.fill("#token", "a-wrong-token")
    page.keyboard.press("Enter")
    expect(page.locator("#refused")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    page.fill("#sources", FACT)
    check(page.locator("[data-tab=check]"), FACT, until="running")
    tab = unlock(page, strict)
    expect(tab).to_have_attribute("data-state", "done")
    expect(page.locator("#trouble")).to_be_empty()
    expect(tab.get_by_role("radiogroup")).to_be_hidden()


def test_a_busy_server_says_so_and_is_tried_again(page, strict):
    page.goto(str(strict.base_url))
    tab = unlock(page, strict)
    page.fill("#sources", FACT)
    head = f"POST /v1/check HTTP/1.1\r\nHost: localhost\r\nAuthorization: {strict.headers['Authorization']}\r\n"
    with socket.create_connection((strict.base_url.host, strict.base_url.port)) as slow:
        slow.sendall(f"{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100" in slow.recv(100)  # it holds the server's one place
        check(tab, FACT, until="failed")
        expect(tab.locator(".failure")).to_contain_text("try again shortly")
        slow.sendall(b"{}")
        slow.recv(1000)
    check(tab)
    expect(tab.locator(".failure")).to_have_count(0)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ({"status": 408, "json": {"error": "the request was silent; send it again"}}, "send it again"),
        ({"status": 503, "json": {"error": "a model is missing; run entails setup"}}, "run entails setup"),
        ({"status": 503, "content_type": "text/html", "body": "<h1>A proxy’s page</h1>"}, "status 503"),
        (None, "does not answer"),
    ],
)
def test_a_refused_request_gives_its_cause_and_loses_nothing(page, tab, reply, message):
    check(tab, TIMETABLE)
    page.route("**/page/check", lambda route: route.fulfill(**reply) if reply else route.abort(), times=1)
    check(tab, until="failed")
    expect(tab.locator(".failure")).to_contain_text(message)
    expect(tab.locator(".failure")).to_be_in_viewport(ratio=1)
    expect(tab.locator("mark.current")).to_have_text(TIMETABLE)
    check(tab)


def test_everything_is_within_a_narrow_phones_width(page, tab, tmp_path):
    page.set_viewport_size(PHONE)
    name = "a_very_long_name_" * 8
    drop(page, "#sources", write(tmp_path / f"{name}.txt", FACT), write(tmp_path / f"{name}.pdf", "%PDF-1"))
    expect(tab.locator(".attachment")).to_have_count(2)
    tab.locator(".served summary").click()
    check(tab, FACT)
    expect_to_fit(page)
    page.get_by_role("link", name="API", exact=True).click()
    page.locator(".operation summary").first.click()
    expect_to_fit(page)
    page.get_by_role("link", name="Senses").click()
    page.fill("#words", "The bass swam close to the bank of the river. " * 8)
    page.select_option("#sense-method", "first-sense")
    check(page.locator("[data-tab=senses]"))
    page.locator(".term", has_text="bank").first.click()
    expect(page.locator(".sense.best")).to_contain_text("bank.n.01")
    expect(page.locator(".sense.best")).to_be_in_viewport(ratio=1)
    expect(page.locator(".term[aria-pressed=true]")).to_be_in_viewport(ratio=1)
    expect_to_fit(page)
