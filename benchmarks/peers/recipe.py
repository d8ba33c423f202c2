"""The usual recipe: BM25's ten best sentences for a claim, each judged alone by sentence-transformers."""

from pathlib import Path

import torch
from sentence_transformers import CrossEncoder

from benchmarks import stopwatch
from benchmarks.peers import JUDGE
from benchmarks.peers.search import Search

Judged = list[tuple[float, str]]

model = CrossEncoder(JUDGE, model_kwargs={"dtype": torch.float32})


def judge(pairs: list[tuple[str, str]]) -> Judged:
    """Return the likeliest label of each pair, after its probability."""
    rows = model.predict(pairs, apply_softmax=True, show_progress_bar=False)
    return [(float(row.max()), model.model.config.id2label[int(row.argmax())]) for row in rows]


def decide(groups: list[list[tuple[str, str]]]) -> list[str]:
    """Of each claim's pairs, the surest that takes a side decides. All claims share the model's batches."""
    judged = iter(judge([pair for group in groups for pair in group]))
    sides = ([found for found in (next(judged) for _ in group) if found[1] != "neutral"] for group in groups)
    return [max(found, default=(0, "neutral"))[1] for found in sides]


def pair(folder: Path) -> stopwatch.Work:
    pairs = [(row["text"], row["hypothesis"]) for row in stopwatch.read_lines(folder / "pairs.jsonl")]
    return lambda: [label for _, label in judge(pairs)]


def check(folder: Path) -> stopwatch.Work:
    cases = stopwatch.read_lines(folder / "cases.jsonl")
    return lambda: decide([group for case in cases for group in Search(case["sources"]).pairs(case["claims"])])


def novel(folder: Path) -> stopwatch.Work:
    search = Search(stopwatch.read_lines(folder / "known.jsonl"))
    sample = stopwatch.read_lines(folder / "sample.jsonl")
    return lambda: decide(search.pairs(sample))


if __name__ == "__main__":
    stopwatch.main({"pair": pair, "check": check, "novel": novel})
