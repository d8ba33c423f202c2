"""Compare a server that gets one item a request with a batch of the same items in Python. Both are warm.

    python -m benchmarks.serve_load                # 800 RTE test pairs, from 4, 16 and 64 clients
    python -m benchmarks.serve_load CASES.jsonl    # these cases instead

Each run has a fresh server and sends each item once, since a server remembers its models' answers. Every response must
equal the batch's result. The clients share the server's cores. It reads /proc, so it needs Linux.
"""

import argparse
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import entails
from benchmarks.processes import Server, serving
from benchmarks.stopwatch import read_lines
from entails.evaluation.rte import rte_pairs
from entails.reports.jsonl import to_json

WARM_UP = {
    "pair": {"text": "The ferry is back.", "hypothesis": "A boat has returned."},
    "check": {"sources": ["The ferry is back."], "claims": ["A boat has returned."]},
}


class Timing(NamedTuple):
    seconds: float
    cpu: float
    results: list[Any]


def timed(work: Callable[[], list[Any]]) -> Timing:
    start, cpu = time.perf_counter(), time.process_time()
    results = work()
    return Timing(time.perf_counter() - start, time.process_time() - cpu, results)


def in_batch(route: str, bodies: list[dict]) -> list[Any]:
    if route == "check":
        return [to_json(case.results) for case in entails.Checker().per_case(bodies)]
    judged = entails.judge_pairs((body["text"], body["hypothesis"]) for body in bodies)
    return [[to_json(replace(judgement, id="0"))] for judgement in judged]


def cpu_seconds(server: Server) -> float:
    user, system = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def load(server: Server, route: str, bodies: list[dict], clients: int, batch: Timing) -> bool:
    """Print a row of the table, and say whether every response was the batch's."""
    own, waits = threading.local(), []

    def ask(path: str, body: dict | None = None) -> Any:
        own.http = getattr(own, "http", None) or HTTPConnection(server.url.removeprefix("http://"))
        sent = json.dumps(body).encode() if body else None
        own.http.request("POST" if body else "GET", path, sent, {"Content-Type": "application/json"})
        return json.load(own.http.getresponse()).get("results")

    def ask_all() -> list[Any]:
        with ThreadPoolExecutor(clients) as pool:
            answers = [pool.submit(ask, f"/v1/{route}", body) for body in bodies]
            while wait(answers[-1:], 0.2).not_done:
                waits.append(1000 * timed(lambda: ask("/health")).seconds)
        return [answer.result() for answer in answers]

    ask(f"/v1/{route}", WARM_UP[route])
    before, http = cpu_seconds(server), timed(ask_all)
    cpu = [1000 * seconds / len(bodies) for seconds in (cpu_seconds(server) - before, http.cpu)]
    differing = sum(got != expected for got, expected in zip(http.results, batch.results, strict=True))
    print(
        f"| HTTP, {clients} clients | {http.seconds:.1f} s | {http.seconds / batch.seconds:.2f} "
        f"| {cpu[0]:.1f} ms, and {cpu[1]:.1f} in the clients | {differing} "
        f"| {median(waits or [0]):.1f} / {max(waits, default=0):.1f} ms | {server.megabytes():.0f} MiB |",
        flush=True,
    )
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="?", type=Path)
    parser.add_argument("--pairs", type=int, default=800)
    parser.add_argument("--clients", type=int, nargs="+", default=[4, 16, 64])
    arguments = parser.parse_args()
    if arguments.cases:
        route, bodies = "check", [{"id": str(n)} | case for n, case in enumerate(read_lines(arguments.cases))]
    else:
        pairs = [{"text": pair.text, "hypothesis": pair.hypothesis} for pair in rte_pairs(splits=["test"])]
        route, bodies = "pair", pairs[:: max(1, len(pairs) // arguments.pairs)][: arguments.pairs]

    in_batch(route, [WARM_UP[route]])
    batch = timed(lambda: in_batch(route, bodies))
    print(f"| {len(bodies):,} items | Time | Ratio | CPU for each | Differ | `/health`, median / worst | Peak |")
    print("|---" * 7 + "|")
    print(f"| Batch | {batch.seconds:.1f} s | 1 | {1000 * batch.cpu / len(bodies):.1f} ms | | | |", flush=True)
    agreed = []
    for clients in arguments.clients:
        with serving() as server:
            agreed.append(load(server, route, bodies, clients, batch))
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
