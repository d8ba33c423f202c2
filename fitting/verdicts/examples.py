"""Turn labelled claims into what the ranker and the judge are shown, built by the code that runs in `check`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from claims import WITHOUT_EVIDENCE, Item

from entails.text.comparison import compare
from entails.text.words import stems
from entails.verify.context import Excerpt, gloss, premise, read, with_needs
from entails.verify.retrieval import Ranker, Ranking, candidates, choose_together, with_meaning

# Which of entailment, neutral and contradiction a label allows.
STANCES = {
    "supported": (1, 0, 0),
    "unsupported": (0, 1, 0),
    "contradicted": (0, 0, 1),
    "not_supported": (0, 1, 1),
    "not_contradicted": (1, 1, 0),
    "any": (1, 1, 1),
}
TOGETHER = {"scifact": 3, "contractnli": 2, "wice": 4, "qags": 3, "written": 2, "invented": 1, "rte": 0}
ALONE = {"scifact": 4, "contractnli": 3, "wice": 2, "qags": 1, "written": 3, "invented": 1, "rte": 0}


@dataclass(frozen=True)
class Example:
    source: str
    first: str
    second: str
    stances: tuple[int, int, int] = STANCES["any"]
    evidence: bool | None = None
    weight: float = 1.0


def make_examples(items: Sequence[Item]) -> dict[str, list[Example]]:
    """Return the examples for the ranker and for the judge."""
    queries = [item.query for item in items]
    shortlists = with_meaning(queries, list(map(candidates, queries)))
    pools = [sorted({*found, *item.gold}) for found, item in zip(shortlists, items, strict=True)]
    rankings = Ranker().rank(queries, pools)
    rng = Random(0)
    made: dict[str, list[Example]] = {"ranker": [], "judge": []}
    for item, ranking in zip(items, rankings, strict=True):
        if ranking:
            known = _evidence(item, ranking)
            made["ranker"] += [
                Example(
                    item.source, item.query.claim, gloss(item.query.index, n, item.query.claim), evidence=is_evidence
                )
                for n, is_evidence in known.items()
            ]
            made["judge"] += dict.fromkeys([*_alone(item, ranking, known, rng), *_together(item, ranking, rng)])
    made["judge"] = _balance_recurring(made["judge"])
    return made


def _evidence(item: Item, ranking: Ranking) -> dict[int, bool]:
    """Which sentences are evidence. Without labels, only the clear cases: by the claim's words that they supply."""
    if item.source not in (*WITHOUT_EVIDENCE, "rte"):
        return {number: number in item.gold for number, _ in ranking}
    missing = set(stems(item.query.claim))
    shared = {n: missing.intersection(stems(item.query.index.passages[n].sentence.text)) for n, _ in ranking}
    known = {number: False for number, words in shared.items() if len(words) < 2 and item.source != "rte"}
    while len(shared[best := max(shared, key=lambda number: len(shared[number] & missing))] & missing) >= 2:
        known[best] = True
        missing -= shared[best]
    return known


def _example(item: Item, readings: list[Excerpt], label: str) -> Example:
    text = premise(item.query.index, with_needs(item.query.index, readings), set(stems(item.query.claim)))
    return Example(item.source, compare(item.query.claim, text).harmonised, item.query.claim, STANCES[label])


def _alone(item: Item, ranking: Ranking, known: dict[int, bool], rng: Random) -> Iterator[Example]:
    label, claim = item.claim.label or "", item.query.claim
    leading = [number for number, _ in ranking[: ALONE[item.source] + 2]]
    chosen = {*rng.sample(leading, min(len(leading), ALONE[item.source])), *sorted(item.gold)[:3]}
    for number in sorted(chosen):
        reading = read(item.query.index, number, claim)
        settles = bool(item.gold) and item.gold <= {number, *reading.needs}
        if (
            label == "unsupported"
            or settles
            or (label == "contradicted" and number in item.gold and len(item.gold) < 3)
        ):
            stance = label
        elif item.source in WITHOUT_EVIDENCE or number in item.gold or item.gold & reading.needs:
            stance = "not_contradicted" if label == "supported" else "not_supported"
        elif item.source == "scifact" and item.query.index.passages[number].document == item.claim.evidence[0].document:
            stance = "not_contradicted" if label == "supported" else "not_supported"  # its lists leave sentences out
        else:
            stance = "unsupported"
        yield replace(_example(item, [reading], stance), evidence=known.get(number), weight=0.6)


def _together(item: Item, ranking: Ranking, rng: Random) -> Iterator[Example]:
    """Selections as a better or worse ranker would make them. One without its evidence no longer settles the claim."""
    index, label, claim = item.query.index, item.claim.label or "", item.query.claim
    if item.source == "rte":
        yield _example(item, [read(index, number, claim) for number in range(len(index.passages))], label)
    for n in range(TOGETHER[item.source]):
        noise = 0.7 * n if item.source in WITHOUT_EVIDENCE else 1.5
        order = sorted(ranking, key=lambda hit: -(hit[1] + rng.gauss(0, noise) + 20 * (hit[0] in item.gold)))
        leaders = max(min(len(item.gold), 4), rng.randint(3 if item.source == "wice" else 1, 4))
        yield _example(item, choose_together(index, [number for number, _ in order], leaders, claim), label)
    if item.gold and item.source in ("scifact", "contractnli") and rng.random() < 0.7:
        barred = index.documents[item.claim.evidence[0].document] if item.source == "scifact" else item.gold
        rest = [n for n, _ in ranking if n not in barred and not item.gold & read(index, n, claim).needs]
        if rest:
            yield _example(item, choose_together(index, rest, rng.randint(1, 4), claim), "unsupported")


def _balance_recurring(examples: list[Example]) -> list[Example]:
    """Give a recurring claim's stances equal weight, so that its wording says nothing of its label."""
    sure = [e for e in examples if sum(e.stances) == 1 and e.source == "contractnli"]
    counts = Counter((e.second, e.evidence is None, e.stances) for e in sure)

    def factor(example: Example) -> float:
        key = (example.second, example.evidence is None)
        own, seen = counts[*key, example.stances], [counts[*key, s] for s in STANCES.values() if counts[*key, s] >= 5]
        return min(4, sum(seen) / len(seen) / own) if own >= 5 else 1

    return [replace(example, weight=example.weight * factor(example)) for example in examples]
