"""Compare the similarity measures with NLTK's, and with human ratings.

Usage: python -m benchmarks.similarity agreement | ratings FILE...
NLTK needs its own `wordnet`, `omw-1.4` and `wordnet_ic` data. A file of ratings has two words and a number a line.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from nltk.corpus import wordnet as theirs
from nltk.corpus import wordnet_ic
from scipy.stats import pearsonr, spearmanr

from entails.wordnet import Comparer, load_wordnet, similarity_matrix

IC = "ic-brown.dat"
SHARED = ("path", "lch", "wup", "res", "lin", "jcn")


def random_names(pos: bytes, count: int) -> list[list[str]]:
    arrays = load_wordnet().arrays
    return np.random.default_rng(0).choice(arrays["names"][arrays["pos"] == pos], (2, count)).astype(str).tolist()


def nltk_scores(measure: str, pairs: list, ic: dict) -> list[float]:
    method, extra = getattr(type(pairs[0][0]), f"{measure}_similarity"), [ic] * (measure in ("res", "lin", "jcn"))
    return [method(a, b, *extra) for a, b in pairs]


def cause(measure: str, a, b, their: float) -> str:
    """Name the known difference that a disagreement falls under."""
    if their > 1e200 or (measure == "lin" and their == 1):
        return "NLTK takes the content of an unseen synset as 1e300"
    if a == b:
        return "NLTK scores a synset with itself below the maximum"
    if a.pos() == "v" and measure == "wup" and a.common_hypernyms(b):
        return "NLTK prefers its fake root to a real top verb"
    if a.pos() == "v" and len(a.hypernym_paths() + b.hypernym_paths()) > 2:
        return "NLTK reaches its fake root by the longer path"
    if measure == "wup":
        lowest = a.lowest_common_hypernyms(b, use_min_depth=True)
        if len(lowest) > 1 and {a, b} & set(lowest):
            return "NLTK depends on the order of the two"
    return "UNEXPLAINED"


def agreement() -> None:
    ic, comparer = wordnet_ic.ic(IC), Comparer(ic=IC)
    for pos in (b"n", b"v"):
        a, b = random_names(pos, 10_000)
        pairs, ours = list(zip(map(theirs.synset, a), map(theirs.synset, b), strict=True)), comparer.pairs(a, b)
        for measure in SHARED:
            expected = nltk_scores(measure, pairs, ic)
            differ = np.flatnonzero(~np.isclose(ours[measure], expected, rtol=1e-9, atol=1e-9))
            causes = Counter(cause(measure, *pairs[n], expected[n]) for n in differ)
            print(pos.decode(), measure, f"{len(pairs) - len(differ)} of {len(pairs)} agree", dict(causes))


def ratings(*paths: str) -> None:
    for path in paths:
        a, b, rated = zip(*map(str.split, Path(path).read_text().splitlines()), strict=True)
        for measure in (*SHARED, "pirro-seco"):
            scores, human = (
                similarity_matrix(a, b, measure=measure, pos="n", scaled=True).diagonal(),
                np.array(rated, float),
            )
            print(Path(path).name, measure, f"r {pearsonr(scores, human)[0]:.3f} rho {spearmanr(scores, human)[0]:.3f}")


if __name__ == "__main__":
    {"agreement": agreement, "ratings": ratings}[sys.argv[1]](*sys.argv[2:])
