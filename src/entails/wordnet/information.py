"""Information content: how specific each synset is. An array has one value for each synset."""

import re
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
        # Builds of WordNet 3.0 differ in their offsets, but not in the order of their synsets.
        synsets = wordnet.arrays["pos"] == pos.encode()
        if len(counts) != synsets.sum() or not totals[pos]:
            raise InputError(f"{path}: the counts do not cover WordNet 3.0's nouns, verbs and roots; give a whole file")
        with np.errstate(divide="ignore"):
            values[synsets] = np.log(totals[pos] / np.array([counts[offset] for offset in sorted(counts)]))
    return values


def _with_descendants(wordnet: WordNet, own: Floats) -> Floats:
    weights = np.repeat(own, np.diff(wordnet.arrays["ancestor_bounds"]))
    return np.bincount(wordnet.arrays["ancestors"], weights, len(wordnet)).astype(np.float64)


def _totals(wordnet: WordNet, own: Floats) -> Floats:
    parts = wordnet.arrays["pos"].view(np.uint8)
    return np.bincount(parts, own)[parts].astype(np.float64)


SOURCES = {"counts": from_counts, "intrinsic": intrinsic}
