"""Fit one of the papers' judges to labelled pairs, and say how well it fits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from entails.errors import InputError, find_name
from entails.evaluation.labels import with_standard_labels
from entails.evaluation.measures import Flags, Numbers
from entails.evaluation.printing import coverage_text
from entails.judges.fitted import Fitted
from entails.judges.measures import MeasureJudge
from entails.judges.table import JUDGES, TRAINABLE, load_judge
from entails.options import Options, find_method
from entails.readers.records import Pair
from entails.reports.phrases import counted, printable
from entails.reports.tables import percent


def best_cut(scores: Numbers, gold: Flags) -> tuple[float, float]:
    """Return the cut for which "score > cut" is most often right, the lowest on a tie, and how often that is.

    >>> best_cut(np.array([1.0, 2.0, 4.0, 5.0]), np.array([False, False, True, True]))
    (3.0, 1.0)
    """
    values, group = np.unique(scores, return_inverse=True)
    gains = np.bincount(group, np.where(gold, -1, 1))
    right = gold.sum() + np.concatenate([[0], np.cumsum(gains)])
    cuts = np.concatenate([[values[0] - 1], (values[1:] + values[:-1]) / 2, [values[-1] + 1]])
    return float(cuts[right.argmax()]), float(right.max() / len(gold))


def fit_threshold(pairs: Sequence[Pair], gold: Flags, options: Options) -> Fitted:
    """Return the threshold with the best accuracy on `pairs`."""
    judge = load_judge({**options, "threshold": 0.0})
    assert isinstance(judge, MeasureJudge)
    cut, accuracy = best_cut(np.array([judgement.margin for judgement in judge.judge(pairs)]), gold)
    return Fitted(options["method"], {"threshold": -cut if judge.lower_entails else cut}, {"accuracy": accuracy})


def train(
    pairs: Iterable[Pair], *, judges: Sequence[str] | None = None, data: str = "pairs", **options: Unpack[Options]
) -> Fitted:
    """Fit `method`, by default `sagan`, to entailment against every other label. Save the result to use it.

    `judges` names the two that a meta-classifier chooses between. `data` names the pairs in messages.
    """
    options.setdefault("method", "sagan")
    find_method(TRAINABLE, options)
    labelled = with_standard_labels(pairs, data)
    gold = np.array([pair.label == "entailment" for pair in labelled])
    if gold.all() or not gold.any():
        cause = "every pair is an entailment" if gold.all() else "no pair is an entailment"
        raise InputError(f"{data}: {cause}, so there is only one class; add pairs of the other")
    fitted = _fit(labelled, gold, options, judges)
    return replace(fitted, summary={"pairs": len(gold), "entailing": int(gold.sum()), **fitted.summary})


def _fit(pairs: Sequence[Pair], gold: Flags, options: Options, judges: Sequence[str] | None = None) -> Fitted:
    from entails.judges.meta import BASES, base_options

    method = options["method"]
    if method in BASES:
        from entails.training.learners import fit_meta

        names = BASES[method] if judges is None else judges
        if len(names) != 2 or names[0] == names[1]:
            raise InputError("a meta-classifier takes two different judges, as in: --judges corley,cosine")
        for name in names:
            find_name("judge", name, {other: judge for other, judge in JUDGES.items() if other not in BASES})
        each = base_options(names, options)
        bases = [(own, _fit(pairs, gold, own) if own["method"] in TRAINABLE else None) for own in each]
        return fit_meta(method, pairs, gold, bases)
    if judges is not None:
        raise InputError(f"the method {method} does not use --judges; leave it out, or choose from {', '.join(BASES)}")
    if method == "sagan":
        from entails.training.learners import fit_sagan

        return fit_sagan(pairs, gold, options)

    return fit_threshold(pairs, gold, options)


def training_lines(fitted: Fitted, path: str) -> Iterator[str]:
    summary = fitted.summary
    yield f"Fitted {fitted.method} to {counted(summary['pairs'], 'pair')}, {summary['entailing']:,} entailing.\n"
    if "threshold" in fitted.parameters:
        yield f"Threshold: {fitted.parameters['threshold']:.4g}\n"
    for name, title in (("accuracy", "Accuracy on these pairs"), ("cross_validated", "Cross-validated accuracy")):
        if summary.get(name) is not None:
            yield f"{title}: {percent(summary[name])}%\n"
    if "coverage" in summary:
        yield coverage_text(summary["coverage"])
    yield printable(f"To use it: --method {fitted.method} --model {path}") + "\n"
