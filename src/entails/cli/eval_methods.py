"""`entails eval pairs` and `entails eval check`: score methods on labelled data, and compare them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, positional, read_input_once, with_method_options
from entails.cli.outputs import emit
from entails.corpus.methods import METHODS
from entails.judges import JUDGES, Options
from entails.judges.table import Method, find_method
from entails.saving import check_output

if TYPE_CHECKING:
    from entails.evaluation.summary import Evaluation

Against = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=MODEL]", help="Another method, with its defaults, for a paired test. Repeat it for more."
    ),
]
Chart = Annotated[str | None, typer.Option(metavar="FILE", help="Draw the accuracy by task, as .png, .svg or .pdf.")]


@with_method_options(JUDGES, without=["explain"])
def pairs(
    sources: Annotated[list[str], positional("PAIRS")],
    *,
    against: Against = None,
    chart: Chart = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Score a method on labelled pairs.

    PAIRS is RTE XML, JSONL or a table with text, hypothesis and label; or a name from rte1-dev to rte3-test.
    """
    runs = _prepare(sources, JUDGES, options, against, chart)

    from entails.evaluation.pairs import evaluate_pairs
    from entails.evaluation.rte import data_name, labelled_pairs

    with open_display():
        labelled = labelled_pairs(*sources)
    _report(lambda run: evaluate_pairs(labelled, data=data_name(sources), **run), runs, chart, output_format)


@with_method_options(METHODS, without=["explain"])
def check(
    sources: Annotated[list[str], positional("CASES")],
    *,
    against: Against = None,
    chart: Chart = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Score a method on cases whose claims have labels, and perhaps evidence.

    CASES is a file as for `entails check --batch`. With several files, each is a task.
    """
    runs = _prepare(sources, METHODS, options, against, chart)

    from entails.evaluation.claims import evaluate_cases
    from entails.readers import read_cases
    from entails.readers.files import name_of

    sets = {name_of(source): list(read_cases(source)) for source in sources}
    _report(lambda run: evaluate_cases(sets, **run), runs, chart, output_format)


def _prepare(
    sources: list[str], table: Mapping[str, Method], options: Options, against: list[str] | None, chart: str | None
) -> list[Options]:
    """Return each method's options, having refused whatever can be refused before the work."""
    from entails.reports.charts import chart_kind

    read_input_once(*sources)
    runs = [options]
    for method, _, model in (other.partition("=") for other in against or ()):
        runs.append({"method": method, "model": model or None})
        find_method(table, runs[-1])
    if chart is not None:
        chart_kind(chart)
        check_output(chart, sources)
    return runs


def _report(
    evaluate: Callable[[Options], "Evaluation"], runs: list[Options], chart: str | None, output_format: str
) -> None:
    from entails.reports.charts import save_chart
    from entails.reports.scores import score_lines

    with open_display():
        first, *others = evaluations = [evaluate(run) for run in runs]
    scores = [evaluation.scores for evaluation in evaluations]
    coverages = [evaluation.coverage for evaluation in evaluations if evaluation.coverage]
    emit(score_lines(scores, [*coverages, *map(first.compare, others)], output_format))
    if chart is not None:
        save_chart(chart, scores, "accuracy")
