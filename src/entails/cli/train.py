"""`entails train`: fit one of the papers' judges to labelled pairs."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import emit
from entails.judges import Options
from entails.saving import check_output
from entails.training.train import TRAINABLE


@with_method_options(TRAINABLE, default="sagan")
def train(
    sources: Annotated[list[str], positional("PAIRS")],
    *,
    output: Annotated[str, typer.Option(metavar="FILE", help="The model to write, for --model.")],
    judges: Annotated[
        str | None, typer.Option(metavar="A,B", help="For meta: the two judges to choose between.")
    ] = None,
    options: Options,
) -> None:
    """Fit Sagan's SVM, a meta-classifier or a threshold to labelled pairs.

    PAIRS is RTE XML, JSONL or a table with text, hypothesis and label; or one of rte1-dev, rte2-dev and rte3-dev.
    """
    read_input_once(*sources)
    check_output(output, [*sources, options.get("causes")])

    from entails.evaluation.rte import data_name, labelled_pairs
    from entails.reports.training import training_lines
    from entails.training.train import train as fit

    names = None if judges is None else [name.strip() for name in judges.split(",")]
    with open_display():
        fitted = fit(labelled_pairs(*sources), judges=names, data=data_name(sources), **options)
    fitted.save(output)
    emit(training_lines(fitted, output))
