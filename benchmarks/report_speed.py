"""Time a report of 5,000 claims, each with its own evidence, in headless Chromium: python -m benchmarks.report_speed"""

import shutil
import time

from playwright.sync_api import sync_playwright

from entails import Corpus, Evidence, Report, Result

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

corpus = Corpus.from_texts([" ".join(f"Locker {n} on the upper deck holds a life jacket." for n in range(25_000))])
results = []
for n, passage in enumerate(corpus.index.passages[::5]):
    place = passage.sentence
    evidence = Evidence("0", place.start, place.end, place.line, None, passage.quote, "entailment", 0.9)
    results.append(Result(str(n), passage.quote, "supported" if n % 3 else "disputed", 0.9, (evidence,)))
html = Report(results, corpus).html
print(f"{len(results):,} claims, {len(html) / 1e6:.1f} MB")

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    steps = {
        "open": lambda: page.set_content(html),
        "choose the last claim": lambda: page.keyboard.press("End"),
        "filter": lambda: page.evaluate("document.querySelector('.chip[data-outcome=disputed]').click()"),
    }
    for name, step in steps.items():
        start = time.perf_counter()
        step()
        page.evaluate(PAINTED)
        print(f"{name}: {1000 * (time.perf_counter() - start):.0f} ms")
