"""`entails calibrate`: fit the default method's decision to labelled cases."""

from typing import Annotated

import typer

from entails.cli.delivery import protect_inputs
from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import emit
from entails.judges.table import METHODS
from entails.options import Options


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
    from entails.reports.rows import aligned, percent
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
