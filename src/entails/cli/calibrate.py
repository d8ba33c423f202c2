"""`entails calibrate`: fit the default method's decision to labelled cases."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional, with_method_options
from entails.cli.outputs import emit
from entails.judges.table import METHODS
from entails.options import Options
from entails.saving import check_output


@with_method_options({"neural": METHODS["neural"]}, without=("calibration", "explain"))
def calibrate(
    cases: Annotated[str, positional("CASES")],
    *,
    output: Annotated[str, typer.Option(metavar="FILE", help="The file to write.")] = "calibration.json",
    options: Options,
) -> None:
    """Fit the verdicts to your own labels, and write a file for --calibration.

    CASES is as for check --batch, with a label on each claim: a verdict, or not_supported.
    """
    check_output(output, [cases])

    from entails.readers import read_cases
    from entails.reports.phrases import counted
    from entails.training.calibrate import calibrate as fit

    with open_display():
        fitted = fit(read_cases(cases), name=cases, **options)
    emit([fitted.decision.to_json()], output)
    gain = 100 * (fitted.after - fitted.before)
    advice = f"Use it with --calibration {output}" if gain > 0 else "It gains nothing, so keep the default"
    emit(
        [
            f"Right verdicts on {counted(fitted.claims, 'claim')}: {fitted.before:.1%} by default, "
            f"{fitted.after:.1%} calibrated (cross-validated), {gain:+.1f} points.\nWrote {output}. {advice}.\n"
        ]
    )
