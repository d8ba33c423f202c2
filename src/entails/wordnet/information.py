"""Information content: how specific each synset is. An array has one value for each synset."""

import re
from bisect import bisect
from pathlib import Path

import numpy as np

from entails.errors import InputError
from entails.resources.packages import package_folder
from entails.wordnet.lexicon import WordNet
from entails.wordnet.ragged import Floats

_COUNT = re.compile(r"(\d+)([nv])\s+(\d+(?:\.\d+)?(?:e[-+]?\d+)?)(\s+ROOT)?")
_PUBLISHED = re.compile(r"ic-[\w-]+\.dat")


def information_content(wordnet: WordNet, source: str) -> Floats:
    """Return the values from `counts`, from `intrinsic`, or from a file: a path, or a name such as `ic-brown.dat`."""
    if source in SOURCES:
        return SOURCES[source](wordnet)
    path = Path(source)
    if not path.is_file() and _PUBLISHED.fullmatch(source):
        path = package_folder("wordnet_ic") / source
    if not path.is_file():
        raise InputError(
            f"unknown information content {source!r}; choose {' or '.join(SOURCES)}, "
            "one of NLTK's files such as ic-brown.dat, or the path of a file like it"
        )
    return from_file(wordnet, path)


def from_counts(wordnet: WordNet) -> Floats:
    """Return -ln P(synset or a descendant), from WordNet's tag counts plus one for each synset (Resnik, 1995)."""
    arrays = wordnet.arrays
    own = np.bincount(arrays["sense_synsets"], arrays["sense_counts"], len(wordnet)).astype(np.float64) + 1
    return np.log(_totals(wordnet, own) / _with_descendants(wordnet, own))


def intrinsic(wordnet: WordNet) -> Floats:
    """Return 1 - ln(descendants + 1) / ln(synsets of the part of speech), from 0 to 1 (Seco et al., 2004)."""
    own = np.ones(len(wordnet))
    return 1 - np.log(_with_descendants(wordnet, own)) / np.log(np.maximum(_totals(wordnet, own), 2))


def from_file(wordnet: WordNet, path: Path) -> Floats:
    """Return the values of a WordNet::Similarity count file. They are infinite for a synset that it never saw."""
    rows: dict[str, dict[int, float]] = {"n": {}, "v": {}}
    totals = dict.fromkeys(rows, 0.0)
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if match := _COUNT.fullmatch(line.strip()):
            rows[match[2]][int(match[1])] = float(match[3])
            totals[match[2]] += float(match[3]) if match[4] else 0
        elif line.strip() and not line.startswith("wnver"):
            raise InputError(f"{path}, line {number}: not a count such as '1740n 128767'; give an ic-*.dat file")
    values = np.full(len(wordnet), np.inf)
    for pos, counts in rows.items():
        synsets = np.flatnonzero(wordnet.arrays["pos"] == pos.encode())
        offsets = sorted(counts)
        places = _align(offsets, wordnet.arrays["offsets"][synsets].tolist())
        if places is None or not totals[pos]:
            raise InputError(f"{path}: these are not counts of WordNet 3.0's nouns, verbs and roots; give such a file")
        with np.errstate(divide="ignore"):
            values[synsets[places]] = np.log(totals[pos] / np.array([counts[offset] for offset in offsets]))
    return values


def _align(theirs: list[int], ours: list[int]) -> list[int] | None:
    """Return the place of each of a file's offsets among ours, or None if they are another WordNet's.

    Debian's build corrects a few lines, and each correction shifts all the offsets after it by some bytes.
    """
    places = {offset: place for place, offset in enumerate(ours)}
    found, shift, shifts = [], 0, 0
    for offset in theirs:
        if offset + shift not in places:
            after = bisect(ours, offset + shift)
            shift = min(ours[max(after - 1, 0) : after + 1], key=lambda own: abs(own - offset - shift)) - offset
            shifts += 1
        found.append(places[offset + shift])
    return found if shifts <= len(theirs) // 100 + 1 and len(set(found)) == len(found) else None


def _with_descendants(wordnet: WordNet, own: Floats) -> Floats:
    weights = np.repeat(own, np.diff(wordnet.arrays["ancestor_bounds"]))
    return np.bincount(wordnet.arrays["ancestors"], weights, len(wordnet)).astype(np.float64)


def _totals(wordnet: WordNet, own: Floats) -> Floats:
    parts = wordnet.arrays["pos"].view(np.uint8)
    return np.bincount(parts, own)[parts].astype(np.float64)


SOURCES = {"counts": from_counts, "intrinsic": intrinsic}
