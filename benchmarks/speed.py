"""Time `pair` and `check` as whole processes beside a peer, one run after the other.

    python benchmarks/speed.py --peer "PYTHON PEER" [--pairs PAIRS.jsonl] [--cases CASES.jsonl]...

The peer is a program that takes `pairs FILE` or `check FILE`, and prints a JSON line for each pair or claim.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass

OURS = [sys.executable, "-m", "entails"]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    records: list[dict]

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def timed(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        records = [json.loads(line) for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command)} failed")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", required=True, type=shlex.split)
    parser.add_argument("--pairs", action="append", default=[])
    parser.add_argument("--cases", action="append", default=[])
    arguments = parser.parse_args()
    jobs = [("pair", "pairs", path) for path in arguments.pairs] + [
        ("check", "check", path) for path in arguments.cases
    ]
    for command, task, path in jobs:
        ours, theirs = (
            timed([*OURS, command, "--format", "jsonl", "--batch", path]),
            timed([*arguments.peer, task, path]),
        )
        print(f"{path}: entails {ours}; peer {theirs}; {theirs.seconds / ours.seconds:.1f} times as fast")
        if command == "pair":
            same = sum(a["label"] == b["label"] for a, b in zip(ours.records, theirs.records, strict=True))
            print(f"  the same label for {same:,} of {len(ours.records):,} pairs")


if __name__ == "__main__":
    main()
