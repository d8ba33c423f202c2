"""A bar chart of one measure, by task and method, like the thesis's figures 4.3 to 4.20."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from entails.errors import InputError, ResourceError
from entails.reports.phrases import printable
from entails.saving import StrPath, replacing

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
