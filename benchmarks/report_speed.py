"""Time reports of 5,000 claims, each with its own evidence, in headless Chromium: python -m benchmarks.report_speed"""

import shutil
import time
from dataclasses import replace

from playwright.sync_api import sync_playwright

from entails import Corpus, Evidence, Report, Result

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
FILTER = "document.querySelector('.chip[data-outcome=disputed]').click()"

lockers = [f"Locker {n} on the upper deck holds a life jacket." for n in range(25_000)]
corpus = Corpus.from_texts([" ".join(lockers[n : n + 250]) for n in range(0, len(lockers), 250)])
results, answer = [], ""
for n, passage in enumerate(corpus.index.passages[::5]):
    place = passage.sentence
    evidence = Evidence(passage.document, place.start, place.end, place.line, None, passage.quote, "entailment", 0.9)
    where = {"start": len(answer), "end": len(answer) + len(passage.quote)}
    results.append(Result(str(n), passage.quote, "supported" if n % 3 else "disputed", 0.9, (evidence,), **where))
    answer += passage.quote + (" " if n % 5 < 4 else "\n\n")
reports = {
    "a list": Report(results, corpus),
    "an answer": Report(results, corpus, answer=answer),
    "100 documents by 50 claims": Report([replace(r, case=r.evidence[0].document) for r in results], corpus),
    "5,000 cases": Report([replace(r, case=f"case {r.id}") for r in results], corpus),
}

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for name, report in reports.items():
        print(f"{name}, {len(report.html) / 1e6:.1f} MB")
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        steps = {"open": (page.set_content, report.html), "go to the last": (page.keyboard.press, "End")}
        busy = 0.0
        for action, (step, argument) in (steps | {"filter": (page.evaluate, FILTER)}).items():
            start, before = time.perf_counter(), busy
            step(argument)
            page.evaluate(PAINTED)
            wall = time.perf_counter() - start
            busy = next(
                m["value"] for m in session.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
            )
            print(f"  {action}: {1000 * wall:.0f} ms, with {1000 * (busy - before):.0f} ms of CPU on the page's thread")
        page.close()
