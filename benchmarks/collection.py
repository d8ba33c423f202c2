"""Time a stored index: python -m benchmarks.collection FOLDER CLAIMS.txt WORK

FOLDER holds text files; if there is none, it is filled with about a million sentences of NLTK's corpora. A tenth of the
files, evenly spread, make the smaller index. WORK is a folder for the indexes and a copy of the files.
"""

import shutil
import statistics
import sys
import time
from pathlib import Path

from benchmarks.processes import ENTAILS, measure
from entails import Corpus
from entails.resources.packages import package_folder

CORPORA = ("abc", "gutenberg", "movie_reviews", "reuters", "state_union")
FILES, CHARACTERS = 6000, 20_000


def fill(folder: Path) -> None:
    paths = (path for name in CORPORA for path in sorted(package_folder(name).rglob("*")) if path.is_file())
    text = "\n\n".join(path.read_text("latin-1") for path in paths if path.name != "cats.txt")
    starts = range(0, len(text) - CHARACTERS, CHARACTERS)
    folder.mkdir(parents=True)
    for n in range(FILES):
        start = starts[n % len(starts)]
        (folder / f"{n}.txt").write_text(text[start : start + CHARACTERS], encoding="utf-8")


def build(index: Path, *sources: Path) -> None:
    shutil.rmtree(index, ignore_errors=True)
    run = measure(*ENTAILS, "index", index, *sources, "--format", "jsonl")
    sentences, seconds, peak = run.records[0]["sentences"], run.seconds, run.megabytes
    size = sum(file.stat().st_size for file in index.rglob("*")) / 2**20
    print(f"build: {sentences:,} sentences, {sentences / seconds:,.0f}/s, peak {peak:.0f} MB, {size:.0f} MB on disk")


def spread(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s of {len(seconds)}")


def main(folder: Path, claims_file: Path, work: Path) -> None:
    claims = claims_file.read_text(encoding="utf-8").splitlines()
    if not folder.exists():
        fill(folder)
    large, small = work / "large.index", work / "small.index"
    folder = shutil.copytree(folder, work / "sources", dirs_exist_ok=True)
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    build(large, folder)
    build(small, *files[::10])

    updates = []
    for file in files[:: len(files) // 6 + 1]:  # each in a full part of the index, which is the most work
        file.write_bytes(file.read_bytes() + b" It was changed.")
        updates.append(measure(*ENTAILS, "index", large, folder).seconds)
    spread(f"update of one file among {len(files):,}", updates)
    runs = (measure(*ENTAILS, "check", large, "--claim", claim) for claim in claims[:5])
    spread("one claim, whole process", [run.seconds for run in runs])

    corpora = {index: Corpus.open(index) for index in (small, large)}
    seconds = dict.fromkeys(corpora, 0.0)
    for n, claim in enumerate(claims):  # in turns, so that other work on the machine slows both alike
        for index, corpus in corpora.items():
            start = time.perf_counter()
            corpus.check([claim])
            seconds[index] += (time.perf_counter() - start) / (len(claims) - 1) * (n > 0)
    print(f"warm: {seconds[small]:.3f} s, then {seconds[large]:.3f} s a claim: {seconds[large] / seconds[small]:.2f}x")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
