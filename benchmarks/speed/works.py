"""What is timed: each feature's three interfaces and its peers, and the inputs that it gets."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from benchmarks.speed import samples
from benchmarks.speed.calls import NLTK_MEASURES
from benchmarks.stopwatch import read_lines

PUBLIC_SETS = {"scifact": "SciFact", "contractnli": "ContractNLI", "wice": "WiCE", "qags": "QAGS"}
EXPORTS = {
    "OpenVINO, int8 weights": "exported openvino-weights",
    "OpenVINO, int8 SmoothQuant": "exported openvino-static",
    "ONNX Runtime, dynamic int8": "exported onnx-dynamic",
    "ONNX Runtime, int8 blocks": "exported onnx-blocks",
}

Writer = Callable[[Path], None]


@dataclass(frozen=True)
class Work:
    """In `command` and `served`, @ stands for the input's folder."""

    title: str
    write: Writer
    warm_up: Writer
    """Writes another, small input, which a warm process has already seen."""
    task: str
    """Its name in `calls`."""
    command: str
    peers: dict[str, str] = field(default_factory=dict)
    """For each, its module in `peers` and its task."""
    route: str = ""
    requests: Callable[[Path], list[object]] | None = None
    served: str = ""
    small: bool = False
    """It is timed three times, and also cold through Python and HTTP."""
    sampled: bool = False
    """The peer gets a sample, and its time is scaled."""


def _each_line(name: str, **more: object) -> Callable[[Path], list[object]]:
    return lambda folder: [record | more for record in read_lines(folder / name)]


def _texts(method: str) -> Callable[[Path], list[object]]:
    return lambda folder: [{"text": text["text"], "method": method} for text in read_lines(folder / "texts.jsonl")]


def _new_documents(folder: Path) -> list[object]:
    return [{"new": [document]} for document in read_lines(folder / "new.jsonl")]


def _terms(folder: Path) -> list[object]:
    with (folder / "pairs.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def pair() -> Iterator[Work]:
    warm_up, recipe = partial(samples.rte, count=1, split="dev"), {"The recipe": "recipe pair"}
    command, requests = "pair --batch @/pairs.jsonl", _each_line("pairs.jsonl")
    large = Work("`pair`, 2,400 RTE test pairs", samples.rte, warm_up, "pair", command, recipe, "pair", requests)
    yield replace(large, title="`pair`, one pair", write=partial(samples.rte, count=1), small=True)
    yield replace(large, peers=recipe | EXPORTS)
    yield replace(
        large,
        title="`pair --method sagan`, the same pairs",
        task="sagan",
        command=f"{command} --method sagan",
        peers={},
        requests=_each_line("pairs.jsonl", method="sagan"),
    )


def check(data: Path | None, claims: int) -> Iterator[Work]:
    small = Work(
        "`check`, one claim against three files",
        samples.one_claim,
        partial(samples.one_claim, skip=1),
        "check",
        "check @/sources --claims @/claim.txt",
        {"The recipe": "recipe check"},
        "check",
        _each_line("cases.jsonl"),
    )
    yield replace(small, small=True)
    for name, title in PUBLIC_SETS.items() if data else ():
        write = partial(samples.public_set, path=public_file(data, name), claims=claims)
        yield replace(small, title=f"`check --batch`, {title}", write=write, command="check --batch @/cases.jsonl")


def answers(data: Path | None, count: int) -> Iterator[Work]:
    if data:
        write, warm_up = (partial(samples.answers, path=public_file(data, "ragtruth"), count=n) for n in (count, 1))
        command, peers = "check --batch @/cases.jsonl", {"A ModernBERT tagger": "tagger check"}
        yield Work(
            f"`check`, {count} whole answers",
            write,
            warm_up,
            "check",
            command,
            peers,
            "check",
            _each_line("cases.jsonl"),
        )


def public_file(data: Path, name: str) -> Path:
    return next(data.rglob(f"{name}.jsonl"), data / f"{name}.jsonl")


def novel() -> Iterator[Work]:
    small = Work(
        "`novel`, 10 sentences against 100",
        partial(samples.feed, known=100, new=10),
        partial(samples.feed, known=100, new=1, skip=50),
        "novel",
        "novel @/new.jsonl --known @/known.jsonl",
        {"The recipe": "recipe novel"},
        "novel",
        _new_documents,
        "@/known.jsonl",
    )
    yield replace(small, small=True)
    write = partial(samples.feed, known=20_000, new=2000)
    yield replace(small, title="`novel`, 2,000 sentences against 20,000", write=write, sampled=True)


def senses() -> Iterator[Work]:
    methods = (
        ("neural", "senses", {"transformers": "encoders senses"}),
        ("simplified-lesk", "lesk", {"NLTK": "lexical senses"}),
    )
    for method, task, peers in methods:
        title, command = f"`senses`, {method}", f"senses --method {method} --batch @/texts"
        write, warm_up = (partial(samples.running_text, sentences=1, skip=skip) for skip in (0, 500))
        raw = Work(f"{title}, one sentence", write, warm_up, task, f"{command}.jsonl", peers, "senses", _texts(method))
        yield replace(raw, small=True)
        yield replace(raw, title=f"{title}, 1,000 raw sentences", write=partial(samples.running_text, sentences=1000))
        write, warm_up = partial(samples.tagged_text, files=20), partial(samples.tagged_text, files=1, skip=20)
        yield Work(f"{title}, 20 tagged SemCor files", write, warm_up, task, f"{command}.xml", peers)


def similarity() -> Iterator[Work]:
    command = f"similarity --batch @/pairs.csv --ic ic-brown.dat --measure {','.join(NLTK_MEASURES)}"
    write, warm_up = (partial(samples.synsets, rows=1, columns=1, seed=seed) for seed in (1, 2))
    small = Work("`similarity`, one pair", write, warm_up, "similarity", command, {"NLTK": "lexical similarity"})
    yield replace(small, small=True, route="similarity", requests=_terms)
    write = partial(samples.synsets, rows=500, columns=1000)
    yield replace(small, title="`similarity`, 500 × 1,000 nouns", write=write, sampled=True)


def index() -> Iterator[Work]:
    write, warm_up = (partial(samples.collection, count=count) for count in (10, 1))
    command, peers = "index @/scratch/index @/documents.jsonl", {"bm25s": "search index"}
    small = Work("`index`, 10 documents", write, warm_up, "index", command, peers)
    yield replace(small, small=True)
    yield replace(small, title="`index`, 12,788 documents", write=samples.collection)
