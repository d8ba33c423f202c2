"""The seven similarity measures. Each gives a raw score, or one scaled to 0..1, for each pair of synsets.

Every measure is symmetric, and no synset is more like another than it is like itself. One rule covers the pairs that
share no hierarchy, which are mixed parts of speech and two different adjectives or adverbs: their score is NaN.
"""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from entails.errors import find_name
from entails.options import MEASURE_NAMES
from entails.wordnet.ragged import Floats, Ints
from entails.wordnet.taxonomy import Meetings, Taxonomy

JCN_MAXIMUM = 1e6
PAIRS_AT_ONCE = 8192  # the arrays of one step stay in the processor's cache


def path(pairs: Meetings, scaled: bool) -> Floats:
    """Return 1 / (nodes on the shortest path), from 0 to 1."""
    return 1 / (pairs.links + 1)


def lch(pairs: Meetings, scaled: bool) -> Floats:
    """Return -ln(nodes on the shortest path / 2D), where D is the hierarchy's depth (Leacock and Chodorow, 1998).

    Scaled, it is divided by its maximum, ln 2D.
    """
    longest = 2 * pairs.taxonomy.heights[pairs.a]
    raw: Floats = np.maximum(np.log(longest / (pairs.links + 1)), 0)
    return raw / np.log(longest) if scaled else raw


def wup(pairs: Meetings, scaled: bool) -> Floats:
    """Return 2·depth(subsumer) / (links from both to it + 2·depth(subsumer)), from 0 to 1 (Wu and Palmer, 1994)."""
    depth, links = pairs.wu_palmer_subsumer()
    return np.where(pairs.same, 1.0, 2 * depth / (links + 2 * depth))


def res(pairs: Meetings, scaled: bool) -> Floats:
    """Return IC(subsumer) (Resnik, 1995). Scaled, it is divided by the greatest IC of any synset."""
    return pairs.subsumer_content / (pairs.taxonomy.content.greatest if scaled else 1)


def lin(pairs: Meetings, scaled: bool) -> Floats:
    """Return 2·IC(subsumer) / (IC(a) + IC(b)), from 0 to 1 (Lin, 1998)."""
    total = pairs.summed_content
    return np.divide(2 * pairs.subsumer_content, total, out=np.ones(len(total)), where=~pairs.same & (total > 0))


def jcn(pairs: Meetings, scaled: bool) -> Floats:
    """Return 1 / d, at most a million, where d = IC(a) + IC(b) - 2·IC(subsumer) (Jiang and Conrath, 1997).

    Scaled, it is 1 / (1 + d), since dividing by the maximum would leave every other pair at 0.
    """
    distance = np.where(pairs.same, 0.0, np.maximum(pairs.summed_content - 2 * pairs.subsumer_content, 0))
    return 1 / (1 + distance) if scaled else 1 / np.maximum(distance, 1 / JCN_MAXIMUM)


def pirro_seco(pairs: Meetings, scaled: bool) -> Floats:
    """Return 3·IC(subsumer) - IC(a) - IC(b), or 1 for one synset, from -2 to 1 (Pirró and Seco, 2008).

    Its IC is always the intrinsic one. Scaled, it is (score + 2) / 3.
    """
    content = pairs.taxonomy.intrinsic
    raw = np.where(
        pairs.same, 1.0, 3 * pairs.shared(content) - content.of_synsets[pairs.a] - content.of_synsets[pairs.b]
    )
    return (raw + 2) / 3 if scaled else raw


MEASURES: Mapping[str, Callable[[Meetings, bool], Floats]] = dict(
    zip(MEASURE_NAMES, (path, lch, wup, res, lin, jcn, pirro_seco), strict=True)
)


def synset_scores(
    taxonomy: Taxonomy, a: Ints, b: Ints, *, measures: Iterable[str] = MEASURES, scaled: bool = False
) -> dict[str, Floats]:
    """Return each measure's scores for the synsets whose ids are `a[n]` and `b[n]`."""
    chosen = {name: find_name("measure", name, MEASURES) for name in measures}
    scores = {name: np.empty(len(a)) for name in chosen}
    for start in range(0, len(a), PAIRS_AT_ONCE):
        part = slice(start, start + PAIRS_AT_ONCE)
        pairs = Meetings(taxonomy, a[part], b[part])
        for name, measure in chosen.items():
            scores[name][part] = np.where(pairs.connected, measure(pairs, scaled), np.nan)
    return scores
