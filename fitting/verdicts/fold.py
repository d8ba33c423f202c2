"""The claims that are kept from a second pair of adapters, to measure the method on the judge's own sets.

They are those on sources that the reader was not trained on. SciFact has one corpus for all its claims, so there a
claim is kept only with every other whose evidence is in the same abstract, such as its negation.
"""

import json
from itertools import islice
from pathlib import Path

from claims import PUBLIC
from lessons import PASSES, marked_texts
from marked import Record, is_held_out, records


def split(data: Path, kept: Path, rest: Path) -> None:
    """Write each set's cases into the two folders."""
    for source in PUBLIC:
        parts = _parts(data, source, records(data / "check" / f"{source}.jsonl"))
        for folder, cases in zip((kept, rest), parts, strict=True):
            folder.mkdir(parents=True, exist_ok=True)
            lines = "".join(json.dumps(case) + "\n" for case in cases)
            (folder / f"{source}.jsonl").write_text(lines, encoding="utf-8")


def _parts(data: Path, source: str, cases: list[Record]) -> list[list[Record]]:
    """Return the cases that are kept, and the rest."""
    if source != "scifact":
        return [[case for case in cases if is_held_out(case["sources"]) == is_kept] for is_kept in (True, False)]
    [case] = cases
    unseen = _unseen_claims(data, case["claims"])
    parts = ([claim for claim in case["claims"] if (claim["id"] in unseen) == is_kept] for is_kept in (True, False))
    return [[case | {"claims": claims}] for claims in parts]


def _unseen_claims(data: Path, claims: list[Record]) -> set[str]:
    lessons = islice(marked_texts(data, "scifact"), sum(amounts["scifact"] for amounts, *_ in PASSES))
    taught = {marked.name.removeprefix("scifact/") for marked in lessons}
    groups: dict[str, list[Record]] = {}
    for claim in claims:
        joined = [name for name, group in groups.items() if _abstracts([claim]) & _abstracts(group)]
        groups[claim["id"]] = [claim, *(other for name in joined for other in groups.pop(name))]
    names = ({claim["id"] for claim in group} for group in groups.values())
    return set().union(*filter(taught.isdisjoint, names))


def _abstracts(claims: list[Record]) -> set[str]:
    return {span["document"] for claim in claims for span in claim["evidence"]}
