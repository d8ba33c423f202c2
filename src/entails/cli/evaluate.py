"""`entails eval`: score methods on labelled pairs, cases and TAC's topics."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from entails.cli import senses
from entails.cli.display import open_display
from entails.cli.options import Format, ListingCommand, positional, read_input_once, with_method_options
from entails.cli.outputs import emit
from entails.cli.streams import note
from entails.errors import InputError
from entails.judges import JUDGES
from entails.judges.table import METHODS
from entails.options import MethodEntry, Options, find_method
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
    known: Annotated[
        list[str] | None,
        typer.Option("--sources", metavar="SOURCE...", help="For labels saved from the report: what was checked."),
    ] = None,
    against: Against = None,
    chart: Chart = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Score a method on cases whose claims have labels, or whose answers have spans or expect.

    CASES is a file as for `entails check --batch`. With several files, each is a task.
    """
    runs = _prepare([*sources, *(known or ())], METHODS, options, against, chart)

    from entails.evaluation.cases import read_labelled
    from entails.evaluation.claims import evaluate_cases
    from entails.readers.files import name_of

    with open_display() as display:
        sets = {name_of(path): read_labelled(path, known or (), on_unreadable=display.leave_out) for path in sources}
    _report(lambda run: evaluate_cases(sets, **run), runs, chart, output_format)


def _prepare(
    sources: list[str], table: Mapping[str, MethodEntry], options: Options, against: list[str] | None, chart: str | None
) -> list[Options]:
    """Return each method's options, having refused whatever can be refused before the work."""
    from entails.evaluation.printing import chart_kind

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
    from entails.evaluation.printing import save_chart, score_lines

    with open_display():
        first, *others = evaluations = [evaluate(run) for run in runs]
    scores = [evaluation.scores for evaluation in evaluations]
    coverages = [evaluation.coverage for evaluation in evaluations if evaluation.coverage]
    emit(score_lines(scores, [*coverages, *map(first.compare, others)], output_format))
    if chart is not None:
        save_chart(chart, scores, "accuracy" if "accuracy" in first.overall.measures else "exact")


@with_method_options(METHODS, without=["explain"])
def tac(
    source: Annotated[str, positional("TOPICS")],
    *,
    task: Annotated[Literal["main", "novelty"], typer.Option(help="Which hypotheses to answer.")] = "main",
    gold: Annotated[str | None, typer.Option(metavar="FILE", help="The gold standard, if it is not in TOPICS.")] = None,
    output: Annotated[str | None, typer.Option(metavar="FILE", help="Write the submission to this file.")] = None,
    output_format: Format = "text",
    options: Options,
) -> None:
    """Answer RTE-6 or RTE-7 topics, and score the answers.

    TOPICS is a topic folder, the folder that holds several, or a submission that is only to be scored against --gold.
    With no gold standard and no --output, the submission is printed.
    """
    from entails.evaluation.summary import signature
    from entails.evaluation.tac import answer_topics, check_coverage, score_answers
    from entails.evaluation.tac_files import find_gold, read_answers, read_topics, submission_xml
    from entails.reports.tables import record_lines

    if not Path(source).is_dir():
        answers = read_answers(source)
        if gold is None or output is not None or options != {"method": "neural"}:
            raise InputError(f"{source} is a submission, which is only scored; give --gold, and no method or --output")
        emit(record_lines(score_answers(answers, read_answers(gold), task), output_format))
        return

    topics, gold_file = read_topics(source, task), gold or find_gold(source, task)
    inputs = [path for topic in topics for path in topic.files]
    check_output(output, [gold_file, options.get("model"), options.get("causes"), options.get("calibration"), *inputs])
    expected = read_answers(gold_file) if gold_file else None
    if expected is not None:
        if (Path(source) / "Corpus").is_dir():  # one topic is scored against the file for all
            expected = {topic.id: expected.get(topic.id, {}) for topic in topics}
        check_coverage({topic.id: [hypothesis.id for hypothesis in topic.hypotheses] for topic in topics}, expected)
    with open_display():
        answers = answer_topics(topics, **options)
    if output is not None or expected is None:
        emit([submission_xml(answers)], output)
    if expected is not None:
        emit(record_lines(score_answers(answers, expected, task), output_format))
        note(signature(source, options, f"task:{task}"))


app = typer.Typer(help="Score a method on labelled data.", rich_markup_mode=None)
app.command()(pairs)
app.command(cls=ListingCommand)(check)
app.command()(tac)
app.command("senses")(senses.evaluate)
