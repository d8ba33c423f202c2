"""Load a fresh server on loopback with 16 clients, and compare it with `check --batch` on the same cases.

    python -m benchmarks.serve_load CASES.jsonl [SECONDS]

The clients go round the cases, and every answer must equal the batch's. It reads memory from /proc, so it needs Linux.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median

import httpx

from benchmarks.processes import ENTAILS, Server, measure, serving
from benchmarks.stopwatch import read_lines

CLIENTS = 16


def run_batch(path: str) -> tuple[dict[str, list[dict]], float]:
    """Return each case's results, and the claims a second with the time to start taken off."""
    starting = measure(*ENTAILS, "check", "examples/answer.txt", "--claim", "It is a ferry.").seconds
    batch = measure(*ENTAILS, "check", "--batch", path, "--format", "jsonl")
    expected = defaultdict(list)
    for result in batch.records:
        expected[result["case"]].append(result)
    return expected, len(batch.records) / (batch.seconds - starting)


def load(server: Server, cases: list[dict], expected: dict[str, list[dict]], seconds: float) -> float:
    turns, start = cycle(cases), time.perf_counter()
    http = httpx.Client(base_url=server.url, timeout=120, trust_env=False)

    def client() -> list[tuple[int, bool]]:
        answers = []
        while time.perf_counter() - start < seconds:
            case = next(turns)
            results = http.post("/v1/check", json=case).json().get("results", [])
            answers.append((len(results), results == expected[str(case["id"])]))
        return answers

    waits, memory = [], []
    with http, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client) for _ in range(CLIENTS)]
        while not all(future.done() for future in clients):
            asked = time.perf_counter()
            http.get("/health").raise_for_status()
            waits.append(1000 * (time.perf_counter() - asked))
            memory.append(round(server.megabytes("VmRSS")))
            time.sleep(0.2)
        answers = [answer for future in clients for answer in future.result()]
    print(f"{len(answers)} answers, of which {sum(not right for _, right in answers)} differ from the batch's")
    print(f"/health, {len(waits)} calls: median {median(waits):.1f} ms, worst {max(waits):.1f} ms")
    print("MiB at each sixth of the run:", [memory[n * (len(memory) - 1) // 6] for n in range(7)])
    return sum(claims for claims, _ in answers) / (time.perf_counter() - start)


def main(path: str, seconds: str = "60") -> None:
    cases = read_lines(Path(path))
    expected, batch_rate = run_batch(path)
    with serving() as server:
        rate = load(server, cases, expected, float(seconds))
    print(f"claims a second: server {rate:.2f}, batch {batch_rate:.2f} ({rate / batch_rate:.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
