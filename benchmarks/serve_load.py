"""Load a fresh server on loopback with 16 clients, and compare it with `check --batch` on the same cases.

    python benchmarks/serve_load.py CASES.jsonl [SECONDS]

The clients go round the cases, and every answer must equal the batch's. It reads memory from /proc, so it needs Linux.
"""

import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median

import httpx

CLIENTS = 16
ENTAILS = [sys.executable, "-m", "entails"]


def run_batch(path: str) -> tuple[dict[str, list[dict]], float]:
    """Return each case's results, and the claims a second with the time to start taken off."""

    def timed(*arguments: str) -> tuple[str, float]:
        start = time.perf_counter()
        output = subprocess.run([*ENTAILS, "check", *arguments], capture_output=True, text=True, check=True).stdout
        return output, time.perf_counter() - start

    _, starting = timed("examples/answer.txt", "--claim", "It is a ferry.")
    output, seconds = timed("--batch", path, "--format", "jsonl")
    expected = defaultdict(list)
    for result in map(json.loads, output.splitlines()):
        expected[result["case"]].append(result)
    return expected, sum(map(len, expected.values())) / (seconds - starting)


def load(url: str, pid: int, cases: list[dict], expected: dict[str, list[dict]], seconds: float) -> float:
    turns, start = cycle(cases), time.perf_counter()
    http = httpx.Client(base_url=url, timeout=120, trust_env=False)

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
            memory.append(int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024)
            time.sleep(0.2)
        answers = [answer for future in clients for answer in future.result()]
    print(f"{len(answers)} answers, of which {sum(not right for _, right in answers)} differ from the batch's")
    print(f"/health, {len(waits)} calls: median {median(waits):.1f} ms, worst {max(waits):.1f} ms")
    print("MiB at each sixth of the run:", [memory[n * (len(memory) - 1) // 6] for n in range(7)])
    return sum(claims for claims, _ in answers) / (time.perf_counter() - start)


def main(path: str, seconds: str = "60") -> None:
    cases = [json.loads(line) for line in Path(path).read_bytes().splitlines()]
    expected, batch_rate = run_batch(path)
    with subprocess.Popen([*ENTAILS, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            rate = load(url, server.pid, cases, expected, float(seconds))
        finally:
            server.terminate()
    print(f"claims a second: server {rate:.2f}, batch {batch_rate:.2f} ({rate / batch_rate:.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
