"""Read the files of WordNet's database, as `wndb(5WN)` describes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
RELATIONS = {
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "member_holonym",
    "#s": "substance_holonym",
    "#p": "part_holonym",
    "%m": "member_meronym",
    "%s": "substance_meronym",
    "%p": "part_meronym",
    "!": "antonym",
    "=": "attribute",
    "+": "derivation",
    "*": "entailment",
    ">": "cause",
    "^": "also_see",
    "$": "verb_group",
    "&": "similar_to",
    "<": "participle",
    "\\": "pertainym",
    ";c": "topic_domain",
    ";r": "region_domain",
    ";u": "usage_domain",
    "-c": "topic_member",
    "-r": "region_member",
    "-u": "usage_member",
}

Address = tuple[str, int]
"""A part of speech and an offset into its file."""

_MARKER = re.compile(r"\((?:a|p|ip)\)")  # where an adjective may stand


@dataclass(frozen=True, slots=True)
class Record:
    """A line of a data file."""

    address: Address
    kind: str
    """The part of speech, or `s` for a satellite adjective."""
    lexfile: int
    words: list[tuple[str, int]]
    """Each with the number that tells its senses in one lexicographer's file apart."""
    pointers: list[tuple[str, Address]]
    gloss: str


def read_records(folder: Path) -> Iterator[Record]:
    """Yield the synsets: nouns, verbs, adjectives and adverbs, each in the order of their file."""
    for pos, name in FILES.items():
        for line in _lines(folder / f"data.{name}"):
            head, _, gloss = line.partition("|")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            words = [(_MARKER.sub("", fields[n]), int(fields[n + 1], 16)) for n in range(4, end, 2)]
            pointers = [
                (RELATIONS[fields[n]], (fields[n + 2].replace("s", "a"), int(fields[n + 1])))
                for n in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            ]
            yield Record((pos, int(fields[0])), fields[2], int(fields[1]), words, pointers, gloss.strip())


def read_entries(folder: Path) -> Iterator[tuple[str, str, list[Address]]]:
    """Yield each lemma with a part of speech and its synsets, most frequent first."""
    for pos, name in FILES.items():
        for fields in map(str.split, _lines(folder / f"index.{name}")):
            yield fields[0], pos, [(pos, int(offset)) for offset in fields[-int(fields[2]) :]]


def read_exceptions(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each irregular form with a part of speech and a base form."""
    for pos, name in FILES.items():
        for form, *bases in map(str.split, _lines(folder / f"{name}.exc")):
            yield from ((form, pos, base) for base in bases)


def read_tag_counts(folder: Path) -> dict[str, int]:
    """Return how often each sense key was tagged in the semantic concordances."""
    return {_MARKER.sub("", key): int(count) for key, _, count in map(str.split, _lines(folder / "cntlist.rev"))}


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith(" ")]
