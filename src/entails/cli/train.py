"""`entails train`, `augment` and `rte`: get labelled pairs, make more, and fit one of the papers' judges to them."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import Output, PairFormat, emit, emit_pairs, pair_format
from entails.cli.streams import note
from entails.options import Options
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
    from entails.training.printing import training_lines
    from entails.training.train import train as fit

    names = None if judges is None else [name.strip() for name in judges.split(",")]
    with open_display():
        fitted = fit(labelled_pairs(*sources), judges=names, data=data_name(sources), **options)
    fitted.save(output)
    emit(training_lines(fitted, output))


def augment(
    source: Annotated[str, positional("PAIRS")],
    *,
    via: Annotated[str, typer.Option(metavar="LANGUAGE", help="The other language, as Apertium names it.")] = "spa",
    output: Output = None,
    output_format: PairFormat = None,
) -> None:
    """Make up to four pairs of each, by round-trip translation.

    Each pair is followed by those with its text, its hypothesis and both translated and back, less duplicates. PAIRS
    is a file, or a name such as rte3-dev. This needs Apertium: apt-get install apertium apertium-eng-spa
    """
    check_output(output, [source])
    kind = pair_format(output, output_format)

    from entails.evaluation.rte import find_pairs
    from entails.training.augment import augment as augmented

    with open_display() as display:
        pairs = list(display.track(augmented(find_pairs(source), via=via), "Translating pairs"))
    emit_pairs(pairs, kind, output, [source])


def rte(
    *,
    challenge: Annotated[list[int] | None, typer.Option(metavar="N", help="1, 2 or 3.")] = None,
    split: Annotated[list[str] | None, typer.Option(metavar="NAME", help="dev or test.")] = None,
    task: Annotated[list[str] | None, typer.Option(metavar="NAME", help="CD, IE, IR, MT, PP, QA, RC or SUM.")] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="NAME", help="entailment or no_entailment.")] = None,
    output: Output = None,
    output_format: PairFormat = None,
) -> None:
    """Filter and export the pairs of RTE-1 to RTE-3.

    A filter that is left out passes everything. Repeat one to pass more.
    """
    check_output(output)
    kind = pair_format(output, output_format)

    from entails.evaluation.rte import rte_pairs

    tasks = [name.upper() for name in task or ()]
    with open_display():
        pairs = list(rte_pairs(challenges=challenge or (), splits=split or (), tasks=tasks, labels=label or ()))
    if not pairs:
        note("no pair passes these filters")
    emit_pairs(pairs, kind, output)
