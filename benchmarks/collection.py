"""Time a stored index: python benchmarks/collection.py FOLDER CLAIMS.txt WORK

FOLDER holds text files. A tenth of them, evenly spread, make the smaller index. WORK is a folder for the indexes.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from entails import Corpus


def command(*arguments: object) -> tuple[float, float, bytes]:
    """Return the seconds, the peak MB and the output of a whole process."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "entails", *map(str, arguments)], stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def build(index: Path, *sources: Path) -> None:
    shutil.rmtree(index, ignore_errors=True)
    seconds, peak, output = command("index", index, *sources, "--format", "jsonl")
    sentences = json.loads(output)["sentences"]
    size = sum(file.stat().st_size for file in index.rglob("*")) / 2**20
    print(f"build: {sentences:,} sentences, {sentences / seconds:,.0f}/s, peak {peak:.0f} MB, {size:.0f} MB on disk")


def spread(name: str, seconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s of {len(seconds)}")


def main(folder: Path, claims_file: Path, work: Path) -> None:
    claims = claims_file.read_text(encoding="utf-8").splitlines()
    large, small, extra = work / "large.index", work / "small.index", work / "extra.txt"
    files = sorted(filter(Path.is_file, folder.rglob("*")))
    build(large, folder)
    build(small, *files[::10])

    updates = []
    for file in files[:6]:
        shutil.copyfile(file, extra)
        updates.append(command("index", large, folder, extra)[0])
    spread(f"update of one file among {len(files):,}", updates)
    spread("one claim, whole process", [command("check", large, "--claim", claim)[0] for claim in claims[:5]])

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
