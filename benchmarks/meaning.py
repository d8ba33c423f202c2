"""Measure search by meaning.

    python -m benchmarks.meaning paraphrases tuning|reported
    python -m benchmarks.meaning recall CASES.jsonl [CLAIMS]

The first hides each sentence of paraphrases.tsv in a story among 45,000 sentences of Reuters, and checks its claim,
with which it shares no stem. The pairs are model-written, and nothing is tuned on the reported ones. The second counts
the labelled evidence among the candidates, with no ranker and no judge, for every second claim that has evidence.
"""

import csv
import json
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from entails import Corpus
from entails.index.passages import to_passages
from entails.resources.packages import package_folder
from entails.statements import Query
from entails.text.document import Document
from entails.text.words import stems
from entails.verify.method import WEIGHTS
from entails.verify.retrieval import Ranker, candidates, shortlist, with_meaning

SENTENCES = 45_000


def paraphrases(which: str) -> None:
    with Path(__file__).with_name("paraphrases.tsv").open(encoding="utf-8") as file:
        pairs = [pair for pair in csv.DictReader(file, delimiter="\t") if pair["set"] == which]
    assert not any(set(stems(pair["sentence"])) & set(stems(pair["claim"])) for pair in pairs)
    stories, size = [], 0
    for path in sorted(package_folder("reuters").glob("t*/*")):
        if size < SENTENCES:
            stories.append(path.read_text("latin-1"))
            size += len(to_passages(Document("", stories[-1])))
    claims = [pair["claim"] for pair in pairs]
    verdicts = Counter(result.verdict for result in Corpus.from_texts(stories).check(claims))
    for n, pair in enumerate(pairs):
        stories[n * len(stories) // len(pairs)] += f"\n\n{pair['sentence']}\n"
    corpus = Corpus.from_texts([Document(str(n), story) for n, story in enumerate(stories)])
    index = corpus.index
    rankings = shortlist([Query(claim, index) for claim in claims], Ranker(WEIGHTS / "ranker.safetensors"))
    counts = dict.fromkeys(["in the candidates", "among the first two", "quoted as evidence", "supported by it"], 0)
    for pair, (ranking, _), result in zip(pairs, rankings, corpus.check(claims), strict=True):
        texts = [index.passages[number].quote for number, _ in ranking]
        is_quoted = any(found.text == pair["sentence"] for found in result.evidence)
        found = (pair["sentence"] in texts, pair["sentence"] in texts[:2], is_quoted)
        for name, is_so in zip(counts, (*found, is_quoted and result.verdict == "supported"), strict=True):
            counts[name] += is_so
        if not is_quoted:
            print(f"missed ({result.verdict}, {'a' if found[0] else 'no'} candidate): {pair['claim']}")
    print(f"{len(pairs)} claims among {len(index.passages):,} sentences: {counts}")
    print(f"With nothing hidden, when Reuters may still bear on some: {dict(verdicts)}")


def recall(path: str, most: str = "1000") -> None:
    queries, wanted = [], []
    for case in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()):
        if len(queries) < 2 * int(most):
            index = Corpus.from_texts(case["sources"]).index
            for claim in filter(lambda claim: claim.get("evidence"), case["claims"]):
                places = ((n, span) for span in claim["evidence"] for n in index.documents[span["document"]])
                sentences = ((n, index.passages[n].sentence, span) for n, span in places)
                wanted.append({n for n, own, span in sentences if span["start"] < own.end and own.start < span["end"]})
                queries.append(Query(claim["text"], index))
    queries, wanted = (list(islice(items, 1, 2 * int(most), 2)) for items in (queries, wanted))
    by_words = list(map(candidates, queries))
    for name, found in (("words", by_words), ("and meaning", with_meaning(queries, by_words))):
        hits = [len(gold.intersection(own)) for gold, own in zip(wanted, found, strict=True)]
        shares = sum(hits) / sum(map(len, wanted)), sum(map(bool, hits)) / len(hits)
        size = sum(map(len, found)) / len(found)
        print(f"{name}: {shares[0]:.1%} of the evidence, some for {shares[1]:.1%} of {len(hits)} claims, in {size:.1f}")


if __name__ == "__main__":
    {"paraphrases": paraphrases, "recall": recall}[sys.argv[1]](*sys.argv[2:])
