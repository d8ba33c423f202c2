"""Time Sagan's features against a plain version with NLTK and SciPy, on RTE-3's development pairs.

    python -m benchmarks.sagan_features [PAIRS]

Both start from the same tagged words, and each then runs Lesk, the eight matrices and the assignments. Loading is
not timed. It needs `nltk`, with `wordnet` in NLTK_DATA, which `make bench` sees to.

The plain SemSim takes the common hypernym with the greatest depth. Where a synset has two parents, as "person" has,
that is not the least common subsumer, so the two versions differ a little there.
"""

import math
import sys
import time

import numpy as np
from nltk.corpus import wordnet as wn
from nltk.corpus.reader.wordnet import information_content
from nltk.wsd import lesk
from scipy.optimize import linear_sum_assignment

from entails.evaluation.rte import labelled_pairs
from entails.judges.sagan.features import FEATURES, NO_SYNSET
from entails.judges.sagan.judge import SaganAnalyser, read_together


class Plain:
    """One call to NLTK for each measure and each pair of words."""

    def __init__(self):
        self.counts = {"n": {0: 0.0}, "v": {0: 0.0}}
        self.descendants = {}
        for pos, counts in self.counts.items():
            for synset in wn.all_synsets(pos):
                tagged = 1 + sum(lemma.count() for lemma in synset.lemmas())
                counts[0] += tagged
                for above in {above for path in synset.hypernym_paths() for above in path}:
                    counts[above.offset()] = counts.get(above.offset(), 0) + tagged
                    self.descendants[above] = self.descendants.get(above, 0) + 1
        self.most_lch = {s.pos(): s.lch_similarity(s) for s in (wn.synset("dog.n.01"), wn.synset("run.v.01"))}
        self.most = math.log(self.counts["n"][0])

    def intrinsic(self, synset):
        return 1 - math.log(self.descendants[synset]) / math.log(len(self.counts[synset.pos()]) - 1)

    def similarities(self, first, second):
        (lemma_a, a), (lemma_b, b) = first, second
        if a is None or b is None or a.pos() != b.pos() or a.pos() not in "nv":
            return [float(lemma_a == lemma_b or (a is not None and a == b))] * len(FEATURES)
        shared = max(map(self.intrinsic, a.common_hypernyms(b)), default=0)
        depth = max((above.min_depth() + 1 for above in a.common_hypernyms(b)), default=0)
        return [
            a.res_similarity(b, self.counts) / self.most,
            a.lin_similarity(b, self.counts) if information_content(a, self.counts) else float(a == b),
            1 / (1 + 1 / a.jcn_similarity(b, self.counts)) if a.jcn_similarity(b, self.counts) else 0,
            1 if a == b else (3 * shared - self.intrinsic(a) - self.intrinsic(b) + 2) / 3,
            a.wup_similarity(b),
            a.path_similarity(b),
            a.lch_similarity(b) / self.most_lch[a.pos()],
            min(1, 2 * depth / (a.min_depth() + b.min_depth() + 2)),
        ]

    def row(self, text, hypothesis):
        if not text or not hypothesis:
            return [0] * len(FEATURES)
        matrices = np.array([[self.similarities(t, h) for h in hypothesis] for t in text]).transpose(2, 0, 1)
        sums = np.array([matrix[linear_sum_assignment(matrix, maximize=True)].sum() for matrix in matrices])
        return [*(sums[:-1] / max(len(text), len(hypothesis))), 2 * sums[-1] / (len(text) + len(hypothesis))]


def nltk_senses(sentences):
    found = []
    for sentence in sentences:
        words = [word for word in sentence.words if word.is_content]
        context = [word.lemma for word in words]
        found += [(word.lemma, lesk(context, word.lemma, word.pos) if word.pos else None) for word in words]
    return found


def timed(work):
    """The best of three runs, by which time NLTK has read and kept every synset that it needs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main(count=200):
    readings = read_together(labelled_pairs("rte3-dev")[:count])
    analyser, plain = SaganAnalyser(one_sense=False), Plain()
    ours = timed(lambda: analyser.rows(readings))
    theirs = timed(lambda: [plain.row(*map(nltk_senses, reading)) for reading in readings])
    print(f"entails {count / ours:,.0f} pairs/s; NLTK and SciPy {count / theirs:,.0f} pairs/s; {theirs / ours:.0f}x")

    def synset(row):
        return None if row == NO_SYNSET else wn.synset(analyser.wordnet.synset_at(row).name.replace(".s.", ".a."))

    def to_nltk(side):
        return [(concept.lemma, synset(concept.synset)) for concept in side]

    expected = np.array([plain.row(*map(to_nltk, sides)) for sides in analyser.concepts(readings)])
    differences = np.abs(analyser.rows(readings) - expected).max(axis=0)
    print(
        "Largest difference, given the same senses:",
        *(f"{n} {d:.2g}" for n, d in zip(FEATURES, differences, strict=True)),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
