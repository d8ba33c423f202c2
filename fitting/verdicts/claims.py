"""The labelled claims that the adapters of the judge and the ranker are fitted to."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from invented import Record, claim, invent

from entails.index.sentences import SentenceIndex
from entails.readers import BadCase, Case, Claim, Span, read_cases, read_pairs, to_documents
from entails.resources.packages import package_folder
from entails.statements import Query

PUBLIC = ("scifact", "contractnli", "wice", "qags")
WITHOUT_EVIDENCE = ("wice", "qags")
WRITTEN = Path(__file__).parents[1] / "cases"


@dataclass(frozen=True)
class Item:
    source: str
    claim: Claim
    query: Query
    gold: frozenset[int]
    """The numbers of the sentences that are evidence."""


def written_records() -> dict[str, list[Record]]:
    """The model-labelled cases, the generated ones, and the development pairs of RTE-1 to RTE-3."""
    rte = package_folder("rte")
    pairs = [pair for path in sorted(rte.glob("rte?_dev*.xml")) for pair in read_pairs(path)]
    pairs = list({(pair.text, pair.hypothesis): pair for pair in pairs}.values())
    entailed = [pair for pair in pairs if (pair.label or "").upper() in ("TRUE", "YES")]
    return {
        "written": [
            json.loads(line) for path in sorted(WRITTEN.glob("*.jsonl")) for line in path.open(encoding="utf-8")
        ],
        "invented": invent(pairs, entailed),
        "rte": [
            {"sources": [p.text], "claims": [claim(p.hypothesis, "supported" if p in entailed else "not_supported")]}
            for p in pairs
        ],
    }


def load_items(folder: Path) -> list[Item]:
    records = written_records()
    cases = {name: read_cases(folder / f"{name}.jsonl") for name in PUBLIC}
    cases |= {name: (_to_case(str(n), record) for n, record in enumerate(made)) for name, made in records.items()}
    return [item for name, found in cases.items() for case in found for item in _items(name, case)]


def _to_case(name: str, record: Record) -> Case:
    documents = to_documents(record["sources"])
    claims = []
    for n, made in enumerate(record["claims"]):
        places = [(d.id, d.text.find(quote), len(quote)) for quote in made["quotes"] for d in documents]
        spans = tuple(Span(document, start, start + length) for document, start, length in places if start >= 0)
        claims.append(Claim(str(n), made["text"], made["label"], spans))
    return Case(name, documents, tuple(claims))


def _items(source: str, case: Case | BadCase) -> Iterator[Item]:
    if isinstance(case, BadCase):
        raise SystemExit(case.error)
    index = SentenceIndex.from_documents(case.sources)
    for one in case.claims:
        gold = frozenset(n for span in one.evidence or () for n in _sentences(index, span))
        yield Item(source, one, Query(" ".join(one.text.split()), index), gold)


def _sentences(index: SentenceIndex, span: Span) -> Iterator[int]:
    """Yield the sentences that share half of themselves, or of the span, with it."""
    for number in index.documents[span.document]:
        sentence = index.passages[number].sentence
        shared = min(sentence.end, span.end) - max(sentence.start, span.start)
        if shared > 5 and 2 * shared >= min(sentence.end - sentence.start, span.end - span.start):
            yield number
