"""Each feature through Python: python -m benchmarks.speed.calls TASK FOLDER..."""

import csv
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import entails
from benchmarks import stopwatch

NLTK_MEASURES = ("path", "lch", "wup", "res", "lin", "jcn")


def pair(folder: Path, method: str = "neural") -> stopwatch.Work:
    pairs = [(row["text"], row["hypothesis"]) for row in stopwatch.read_lines(folder / "pairs.jsonl")]
    return lambda: [judgement.label for judgement in entails.judge_pairs(pairs, method=method)]


def check(folder: Path) -> stopwatch.Work:
    return partial(entails.check_cases, stopwatch.read_lines(folder / "cases.jsonl"))


def novel(folder: Path) -> stopwatch.Work:
    known = entails.Corpus.from_paths([folder / "known.jsonl"])
    return partial(known.iter_novel, stopwatch.read_lines(folder / "new.jsonl"))


def senses(folder: Path, method: str = "neural") -> stopwatch.Work:
    from entails.senses.corpora import read_sense_input

    [file] = folder.glob("texts.*")
    texts = read_sense_input(file, on_unreadable=print)
    return lambda: chain.from_iterable(entails.disambiguate_texts(texts, method=method))


def similarity(folder: Path) -> stopwatch.Work:
    from entails.wordnet import load_comparer

    with (folder / "pairs.csv").open(encoding="utf-8") as file:
        a, b = zip(*list(csv.reader(file))[1:], strict=True)
    comparer = load_comparer("ic-brown.dat")
    return lambda: comparer.pairs(a, b, measures=NLTK_MEASURES)["path"]


def index(folder: Path) -> stopwatch.Work:
    def work() -> Iterator[object]:
        with tempfile.TemporaryDirectory() as empty:
            yield entails.update_index(empty, folder / "documents.jsonl")

    return work


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (pair, check, novel, senses, similarity, index)}
    stopwatch.main(tasks | {"sagan": partial(pair, method="sagan"), "lesk": partial(senses, method="simplified-lesk")})
