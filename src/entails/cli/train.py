"""`entails train`, `calibrate`, `augment` and `rte`: fit a method to labelled data, and make or find such data."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import Output, PairFormat, emit, emit_pairs, pair_format, protect_inputs
from entails.cli.streams import note
from entails.judges.table import METHODS, TRAINABLE
from entails.options import Options
from entails.saving import check_output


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
    from entails.training.train import train as fit
    from entails.training.train import training_lines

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


@with_method_options({"neural": METHODS["neural"]}, without=("calibration", "explain"))
def calibrate(
    cases: Annotated[str, positional("CASES")],
    sources: Annotated[list[str] | None, positional("SOURCE")] = None,
    *,
    output: Annotated[str, typer.Option(metavar="FILE", help="The file to write.")] = "calibration.json",
    options: Options,
) -> None:
    """Fit the verdicts to your own labels, and write a file for --calibration.

    CASES is as for check --batch, with a label on each claim, or spans or expect on each answer. Or it is the labels
    that the report saved; then name each SOURCE that was checked, or the file of the batch.
    """
    read_input_once(cases, *sources or ())
    protect_inputs(output, [cases, *(sources or ())], options)

    from entails.evaluation.cases import read_labelled
    from entails.reports.phrases import counted
    from entails.reports.tables import aligned, percent
    from entails.training.calibrate import calibrate as fit

    with open_display() as display:
        fitted = fit(read_labelled(cases, sources or (), on_unreadable=display.leave_out), name=cases, **options)
    emit([fitted.decision.to_json()], output)
    gain = 100 * (fitted.after - fitted.before)
    advice = f"Use it with --calibration {output}" if gain > 0 else "It gains nothing, so keep the default"
    items = " and ".join(counted(n, noun) for n, noun in ((fitted.claims, "claim"), (fitted.answers, "answer")) if n)
    rows = [[name, *map(percent, pair)] for name, pair in fitted.answer_measures.items()]
    emit(
        [
            f"Right verdicts on {items}: {fitted.before:.1%} by default, "
            f"{fitted.after:.1%} calibrated (cross-validated), {gain:+.1f} points.\n",
            *(aligned([["% of answers", "default", "calibrated"], *rows]) if rows else ()),
            f"Wrote {output}. {advice}.\n",
        ]
    )
