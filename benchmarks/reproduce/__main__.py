"""Write docs/papers.md: `python -m benchmarks.reproduce [FOLDER]`.

FOLDER keeps the judgements between runs. Without it, everything is computed afresh. It needs Apertium.
"""

import sys
import tempfile
from pathlib import Path
from string import Template

from benchmarks.reproduce import published
from benchmarks.reproduce.runs import Runs, pairs
from entails.counts.causes import open_causes
from entails.reports.tables import percent

CHALLENGES = (1, 2, 3)
SIDE_BY_SIDE = [f"RTE-{challenge}: {who}" for challenge in CHALLENGES for who in ("thesis", "ours")]
FOUR = ("accuracy", "precision", "recall", "f1")
PAGE = Path(__file__).parents[2] / "docs/papers.md"


def table(header, rows):
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def side_by_side(theirs, ours):
    """Interleave the thesis's cell and ours for each challenge."""
    return [cell for their, challenge in zip(theirs, CHALLENGES, strict=True) for cell in (their, ours(challenge))]


def with_interval(evaluation):
    low, high = evaluation.overall.intervals["accuracy"]
    return f"**{percent(evaluation.overall.measures['accuracy'])}** ({100 * low:.0f}–{100 * high:.0f})"


def joined(figures):
    return ", ".join(map(str, figures))


def accuracy(runs):
    def row(method, theirs, where):
        cells = side_by_side([figure or "–" for figure in theirs], lambda n: with_interval(runs.evaluate(method, n)))
        return [f"`{method}`", *cells, where]

    rows = [row(method, *entry) for method, entry in published.ACCURACY.items()]
    return table(["Method", *SIDE_BY_SIDE, "Thesis's tables"], rows)


def corley_rule(runs):
    def score(n):
        judged = zip(pairs(f"rte{n}-test"), runs.judgements("corley", f"rte{n}-test", f"rte{n}-dev"), strict=True)
        right = [
            (found.scores["of_text"] < found.scores["corley"]) == (pair.label == "entailment") for pair, found in judged
        ]
        return percent(sum(right) / len(right))

    return "{}, {} and {}".format(*map(score, CHALLENGES))


def matrices(runs):
    def row(method, theirs):
        def ours(n):
            labels, matrix = ("entailment", "no_entailment"), runs.evaluate(method, n).overall.matrix
            return joined(matrix.get(said, {}).get(gold, 0) for said in labels for gold in labels)

        return [f"`{method}`", *side_by_side(map(joined, theirs), ours)]

    return table(["Method", *SIDE_BY_SIDE], [row(*entry) for entry in published.MATRICES.items()])


def thresholds(runs):
    def row(threshold, theirs):
        def ours(n):
            measures = runs.evaluate("causal-threshold", n, threshold=threshold).overall.measures
            return joined(round(100 * measures[name]) for name in FOUR)

        return [threshold, *side_by_side(map(joined, theirs), ours)]

    return table(["Threshold", *SIDE_BY_SIDE], [row(*entry) for entry in published.THRESHOLDS.items()])


def coverage(runs):
    def row(method, n):
        evaluation = runs.evaluate(method, n)
        counts = [getattr(evaluation.coverage, name) for name in ("both", "only_first", "only_second", "neither")]
        p_value = evaluation.compare(runs.evaluate("cosine", n)).p_value
        return [f"`{method}`", f"RTE-{n}", *(percent(count / sum(counts)) for count in counts), f"{p_value:.2f}"]

    rows = [row(method, n) for method in ("meta", "meta-threshold") for n in CHALLENGES]
    return table(["Method", "Pairs", "Both", "Only the causal measure", "Only `cosine`", "Neither", "p"], rows)


def tasks(runs):
    def one(n):
        scores = {method: runs.evaluate(method, n).scores[1:] for method in published.ACCURACY}
        rows = [
            [f"`{method}`", *(percent(task.measures["accuracy"]) for task in own)] for method, own in scores.items()
        ]
        return table([f"RTE-{n}", *(task.task for task in scores["cosine"])], rows)

    return "\n\n".join(map(one, CHALLENGES))


def sagan(runs):
    first = runs.evaluate("sagan", 3)
    variants = [
        ("RTE-3 (run 1)", published.SAGAN_F1["rte3-dev"], first),
        ("RTE3-4C (run 2)", published.SAGAN_F1["rte3-4c"], runs.evaluate("sagan", 3, "rte3-4c")),
        ("RTE-3, `--one-sense`", "–", runs.evaluate("sagan", 3, one_sense=True)),
    ]
    rows = [
        [
            name,
            theirs,
            with_interval(ours),
            percent(ours.overall.measures["f1"]),
            "" if ours is first else f"{first.compare(ours).p_value:.2f}",
        ]
        for name, theirs, ours in variants
    ]
    return table(["Trained on", "Paper: F1 on RTE-6", "Ours: accuracy on RTE-3", "Ours: F1 on RTE-3", "p"], rows)


def main(folder):
    runs = Runs(Path(folder))
    parts = {
        part.__name__: part(runs) for part in (accuracy, corley_rule, matrices, thresholds, coverage, tasks, sagan)
    }
    sizes = {"causes": f"{len(open_causes()):,}", "augmented": f"{len(pairs('rte3-4c')):,}"}
    template = Template(Path(__file__).with_name("page.md").read_text(encoding="utf-8"))
    PAGE.write_text(template.substitute(parts | sizes), encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as fresh:
        main(sys.argv[1] if len(sys.argv) > 1 else fresh)
