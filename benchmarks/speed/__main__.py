"""Time each feature beside its peers, and print a Markdown table. It needs Linux.

Without --peers, only entails is timed. Without --data, the public sets are left out.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.processes import ENTAILS, measure
from benchmarks.speed import peak, samples, works
from benchmarks.speed.timing import Timing, Trial
from entails.resources.cores import allowed_cores
from entails.resources.packages import package_folder

GROUPS = ("start", "pair", "check", "answers", "novel", "senses", "similarity", "index", "papers", "peak")
HEADER = ("Work", "Results", "Command", "Python", "HTTP", "Peer", "Its process", "Its work", "Cold", "Warm")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.0995 else f"{seconds:,.{2 if seconds < 10 else 1}f} s"


def cell(timing: Timing | None, *, warm: bool = True) -> str:
    if timing is None:
        return ""
    times = (duration(seconds) for seconds in (timing.cold, warm and timing.warm) if seconds)
    return f"{' / '.join(times)}, {timing.megabytes:,.0f} MB"


def compare(trial: Trial, peers: str | None) -> float | None:
    """Print a row for each peer. Return the first one's time over the command's."""
    command, python, http = trial.command(), trial.python(), trial.http()
    if len({timing.count for timing in (command, python, http) if timing}) > 1 or not command.count:
        sys.exit(f"{trial.work.title}: the interfaces do not give the same number of results")
    ours = [trial.work.title, f"{command.count:,}", cell(command), cell(python), cell(http)]
    if not (peers and trial.work.peers):
        return row(*ours, *[""] * 5)
    first = None
    for name in trial.work.peers:
        peer = trial.peer(peers, name)
        if trial.work.task == "pair" and not trial.work.small:
            name += _agreement(peer, first) if first else ""
            ours[0] += "" if first else _agreement(python, peer)
        ratios = f"{peer.cold / command.cold:.1f}×", f"{peer.warm / python.warm:.1f}×"
        row(*ours, name, cell(peer, warm=False), duration(peer.warm), *ratios)
        first, ours = first or peer, [""] * len(ours)
    return first.cold / command.cold


def _agreement(timing: Timing, exact: Timing) -> str:
    same = sum(a == b for a, b in zip(timing.labels, exact.labels, strict=True))
    return f" ({same / exact.count:.1%} as in fp32)"


def trials(chosen: Iterator[works.Work], root: Path, numbers: Iterator[int]) -> Iterator[Trial]:
    for work in chosen:
        folders = [root / str(next(numbers)) for _ in range(2)]
        for write, folder in zip((work.write, work.warm_up), folders, strict=True):
            folder.mkdir()
            write(folder)
        yield Trial(work, *folders)


def prepare_peers(python: str | None, root: Path, groups: list[str]) -> None:
    """Give NLTK its data, and export the judge."""
    for name in ("wordnet", "wordnet_ic"):
        shutil.copytree(package_folder(name), root / "corpora" / name)
    os.environ["NLTK_DATA"] = str(root)
    if python and "pair" in groups:
        (exports := root / "exports").mkdir()
        samples.rte(exports, count=100, split="dev")
        measure(python, "-m", "benchmarks.peers.export", exports, exports / "pairs.jsonl")


def other_figures(groups: list[str]) -> None:
    if "start" in groups:
        starts = {"entails --help": [*ENTAILS, "--help"], "import entails": [sys.executable, "-c", "import entails"]}
        for name, command in starts.items():
            print(f"`{name}` takes {duration(median(measure(*command).seconds for _ in range(9)))}.")
    if "papers" in groups:
        for script in ("sagan_features", "causes_build"):
            print(measure(sys.executable, "-m", f"benchmarks.{script}").output.decode(), end="")
    if "peak" in groups:
        most, reached = peak.matrix_peak(), peak.engine_rate()
        print(f"The engine does {reached / 1e12:.2f} of {most / 1e12:.2f} int8 TOPS, or {reached / most:.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; by default, all")
    parser.add_argument("--peers", metavar="PYTHON", help="the Python that has benchmarks/peers/requirements.txt")
    parser.add_argument(
        "--data", type=Path, help=f"a folder with {', '.join(works.PUBLIC_SETS)} and ragtruth as NAME.jsonl"
    )
    parser.add_argument("--claims", type=int, default=100, help="about how many to take from each of those")
    arguments = parser.parse_args()
    groups = arguments.groups or list(GROUPS)
    if unknown := set(groups).difference(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    tables = {name: getattr(works, name) for name in groups if hasattr(works, name)}
    tables |= {
        name: partial(tables[name], arguments.data, arguments.claims) for name in {"check", "answers"} & {*groups}
    }

    with tempfile.TemporaryDirectory() as root:
        prepare_peers(arguments.peers, Path(root), groups)
        row(*HEADER)
        row(*["---"] * len(HEADER))
        every = trials((work for table in tables.values() for work in table()), Path(root), count())
        ratios = {trial.work.title: compare(trial, arguments.peers) for trial in every}
        print(f"\nOn {allowed_cores()} cores.")
        if batches := [ratio for title, ratio in ratios.items() if "check --batch" in title and ratio]:
            print(f"The geometric mean of `check --batch`, cold, is {geometric_mean(batches):.1f}×.")
        other_figures(groups)


if __name__ == "__main__":
    main()
