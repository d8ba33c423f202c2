"""Lesk and the six similarity measures, in NLTK. It reads WordNet from NLTK_DATA."""

import csv
from collections.abc import Iterator
from pathlib import Path

from nltk.corpus import wordnet, wordnet_ic
from nltk.wsd import lesk

from benchmarks import stopwatch

wordnet.ensure_loaded()


def senses(folder: Path) -> stopwatch.Work:
    targets = stopwatch.read_lines(folder / "targets.jsonl")
    return lambda: [lesk(*target) for target in targets]


def similarity(folder: Path) -> stopwatch.Work:
    content = wordnet_ic.ic("ic-brown.dat")
    with (folder / "sample.csv").open(encoding="utf-8") as file:
        pairs = [(wordnet.synset(row["a"]), wordnet.synset(row["b"])) for row in csv.DictReader(file)]
    pairs[0][0].lch_similarity(pairs[0][1])  # the first call walks the whole hierarchy for its depth

    def work() -> Iterator[list[float]]:
        for a, b in pairs:
            by_content = (measure(b, content) for measure in (a.res_similarity, a.lin_similarity, a.jcn_similarity))
            yield [a.path_similarity(b), a.lch_similarity(b), a.wup_similarity(b), *by_content]

    return work


if __name__ == "__main__":
    stopwatch.main({"senses": senses, "similarity": similarity})
