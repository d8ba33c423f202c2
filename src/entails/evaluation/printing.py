"""The outcome of `eval`, in each output format, and as a bar chart like the thesis's figures 4.3 to 4.20."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from entails.errors import InputError, ResourceError
from entails.reports.jsonl import json_lines, to_json
from entails.reports.phrases import counted, printable
from entails.reports.tables import aligned, csv_line, percent, record_lines
from entails.saving import StrPath, replacing

if TYPE_CHECKING:
    from entails.evaluation.summary import Comparison, Scores

_COVERAGE = ("both", "only_first", "only_second", "neither")


def score_lines(
    scores: Sequence[Sequence["Scores"]], comparisons: Sequence["Comparison"], output_format: str
) -> Iterator[str]:
    """Yield each method's scores, overall and by task, and then the comparisons."""
    if output_format == "text":
        for own in scores:
            yield from _method_text(own)
        yield from (coverage_text(asdict(comparison)) for comparison in comparisons)
    elif output_format == "csv":
        yield from _csv([task for own in scores for task in own], comparisons)
    else:
        yield from json_lines([*(task for own in scores for task in own), *comparisons])


def _method_text(scores: Sequence["Scores"]) -> Iterator[str]:
    overall, *tasks = scores
    yield f"{printable(overall.method)} on {counted(overall.count, 'item')}\n\n"
    golds = next(iter(overall.matrix.values()))
    yield from aligned([["said \\ gold", *golds], *([said, *row.values()] for said, row in overall.matrix.items())])
    yield "\n"
    rows = [["%", "all", "95% interval", *(task.task for task in tasks)]]
    for name, (low, high) in overall.intervals.items():
        by_task = (percent(task.measures[name]) for task in tasks)
        rows.append([name, percent(overall.measures[name]), f"{percent(low)} to {percent(high)}", *by_task])
    yield from aligned([*rows, ["(items)", overall.count, "", *(task.count for task in tasks)]])
    yield f"\n{printable(overall.signature)}\n\n"


def coverage_text(comparison: Mapping[str, Any]) -> str:
    """Say which of two methods get the items right, given the fields of a `Comparison`."""
    counts = [comparison[name] for name in _COVERAGE]
    who = ("both", f"only {comparison['first']}", f"only {comparison['second']}", "neither")
    shares = ", ".join(f"{name} {percent(count / sum(counts))}%" for name, count in zip(who, counts, strict=True))
    return printable(f"Right: {shares}. McNemar's p = {comparison['p_value']:.3g}") + "\n"


def _csv(scores: Sequence["Scores"], comparisons: Sequence["Comparison"]) -> Iterator[str]:
    yield csv_line(["method", "task", "count", "measure", "value", "low", "high", "signature"])
    for task in scores:
        cells = {f"said {said}, gold {gold}": n for said, row in task.matrix.items() for gold, n in row.items()}
        for name, value in {**task.measures, **cells}.items():
            figures = to_json([value, *task.intervals.get(name, (None, None))])
            yield csv_line([task.method, task.task, task.count, name, *figures, task.signature])
    for pair in comparisons:
        for name in (*_COVERAGE, "p_value"):
            methods = f"{pair.first} against {pair.second}"
            yield csv_line([methods, "all", scores[0].count, name, getattr(pair, name), None, None, None])


if TYPE_CHECKING:
    from entails.evaluation.senses import SenseScores

_RATES = ("precision", "recall", "f1", "coverage", "tied")


def sense_score_lines(scores: Sequence["SenseScores"], output_format: str) -> Iterator[str]:
    """Yield a line for all the instances, and one for each part of speech."""
    return record_lines(scores, output_format, _table)


def _table(scores: Iterable["SenseScores"]) -> Iterator[str]:
    lines = list(scores)
    rows = [(line.pos, f"{line.instances:,}", *(percent(getattr(line, rate)) for rate in _RATES)) for line in lines]
    yield from aligned([("pos", "instances", *_RATES), *rows])
    yield f"\n{printable(lines[0].signature)}\n"


if TYPE_CHECKING:
    from entails.evaluation.summary import Scores

KINDS = ("png", "svg", "pdf")


def chart_kind(path: StrPath) -> str:
    """Return the format that `path` asks for. Call it before the work, to learn that no chart can be drawn."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise InputError(f"{path}: cannot tell the chart's format; end its name in .png, .svg or .pdf")
    if find_spec("matplotlib") is None:
        raise ResourceError("a chart needs matplotlib; install it with: pip install 'entails[charts]'")
    return kind


def save_chart(path: StrPath, scores: Sequence[Sequence["Scores"]], measure: str) -> None:
    """Draw a bar, with its 95% interval, for each method's scores on each task."""
    kind = chart_kind(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    tasks, width = [printable(task.task) for task in scores[0]], 0.8 / len(scores)
    with rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=(min(24, max(6, 0.35 * len(tasks) * (len(scores) + 1))), 4), layout="constrained")
        axes = figure.subplots()
        for n, own in enumerate(scores):
            places = [place + (n + 0.5) * width - 0.4 for place in range(len(tasks))]
            axes.bar(places, [task.measures[measure] or 0 for task in own], width, label=printable(own[0].method))
            lows, highs = zip(*(task.intervals.get(measure, (0, 0)) for task in own), strict=True)
            axes.vlines(places, lows, highs, color="black", linewidth=1)
        axes.set_xticks(range(len(tasks)), tasks)
        axes.set(ylim=(0, 1), xlabel="task", ylabel=measure)
        figure.legend(loc="outside upper center", ncols=min(4, len(scores)), frameon=False)
        with replacing(path) as partial:
            figure.savefig(partial, format=kind, dpi=150)
