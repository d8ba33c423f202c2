"""Kill updates and batches at random moments: python -m benchmarks.kills update|batch WORK [KILLS]

WORK is a new folder. A run that ends before its kill does not count. The exit status is 0 if nothing was lost.
"""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.processes import ENTAILS, measure
from entails import Corpus

RANDOM = random.Random(0)


def killed(arguments: list[object], has_begun: Callable[[], bool], longest: float) -> bool:
    """Run the command, and kill it up to `longest` seconds after it begins to write."""
    command = [*ENTAILS, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None and not has_begun():
            time.sleep(0.001)
        try:
            child.wait(RANDOM.uniform(0, longest))
        except subprocess.TimeoutExpired:
            child.kill()
    return child.returncode < 0


def finish(arguments: list[object]) -> int:
    return measure(*ENTAILS, *arguments, check=False).status


def state(corpus: Corpus) -> tuple[list[tuple[str, str]], list[int]]:
    """Every sentence, and every hit for a word that all of them have."""
    hits = sorted(number for number, _ in corpus.index.search("buoy", 10**5))
    return [(passage.document, passage.quote) for passage in corpus.index.passages], hits


def updates(work: Path, kills: int) -> None:
    docs, index = work / "docs", work / "index"
    docs.mkdir()

    def write(name: int) -> None:
        (docs / f"{name}.txt").write_text(" ".join(f"Buoy {RANDOM.getrandbits(30)} is red." for _ in range(200)))

    for name in range(30):
        write(name)
    finish(["index", index, docs])
    outcomes: Counter[str] = Counter()
    while outcomes.total() < kills:
        before = state(Corpus.open(index))
        RANDOM.choice(sorted(docs.iterdir())).unlink()
        for name in RANDOM.sample(range(40), 3):
            write(name)
        started = index.stat().st_mtime_ns
        was_killed = killed(["index", index, docs], lambda started=started: index.stat().st_mtime_ns != started, 0.2)
        after, wanted = state(Corpus.open(index)), state(Corpus.from_paths([docs]))
        assert after == wanted or (was_killed and after == before)
        outcomes["the new state" if after == wanted else "the old state"] += was_killed
    assert finish(["index", index, docs]) == 0 and state(Corpus.open(index)) == wanted
    print(f"{kills} kills of an update left {dict(outcomes)}")


def batches(work: Path, kills: int) -> None:
    cases, whole, output = work / "cases.jsonl", work / "whole.jsonl", work / "output.jsonl"
    records = (
        {"sources": [f"Buoy {n} is red."], "claims": ["It is a buoy.", f"Pier {n}."] if n % 97 else 7}
        for n in range(1500)
    )
    cases.write_text("".join(json.dumps(record) + "\n" for record in records))
    command: list[object] = ["check", "--batch", cases, "--method", "bm25", "--output"]
    assert finish([*command, whole]) == 2
    done = finished = 0
    while done < kills:
        output.unlink(missing_ok=True)
        if killed([*command, output], output.exists, 0.4):
            done += 1
        else:
            finished += 1
            assert output.read_bytes() == whole.read_bytes()
    assert finish([*command, output]) == 2 and output.read_bytes() == whole.read_bytes()
    print(f"{kills} kills over {finished + 1} batches: each ended with the bytes of an unbroken run")


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir()
    {"update": updates, "batch": batches}[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 50)
