"""The options that make a command a gate, and the exit status that they lead to."""

from typing import Annotated

import typer

from entails.cli.streams import note
from entails.errors import InputError
from entails.reports.gate import Conditions, Gate
from entails.reports.phrases import counted
from entails.reports.tally import Tally

MaxRate = Annotated[
    float | None, typer.Option(metavar="SHARE", help="With --fail-on: fail only above this share, such as 0.05.")
]


def fail_on_option(conditions: Conditions) -> object:
    """Declare `--fail-on` for a command."""
    choices = ", ".join(conditions)
    return typer.Option(metavar="CONDITION", help=f"Exit with 1 on any of: {choices}. Repeat it, or use commas.")


def build_gate(fail_on: list[str] | None, max_rate: float | None, conditions: Conditions) -> Gate:
    """Turn the two options into a gate. Without them, it passes everything."""
    if max_rate is not None and not fail_on:
        raise InputError("--max-rate needs --fail-on to say what counts as a failure")
    names = [name.strip() for value in fail_on or () for name in value.split(",")]
    return Gate(names, max_rate=max_rate or 0.0, conditions=conditions)


def conclude(tally: Tally, gate: Gate) -> None:
    """End a run whose results are all printed. A bad case outranks a failed gate."""
    failures = gate.failures(tally)
    for failure in failures:
        note(f"failed: {failure}")
    if (bad := tally.first_error) is not None:
        share = f"{tally.cases['error']:,} of {counted(tally.cases.total(), 'case')}"
        raise InputError(f"{share} could not be checked, starting with case {bad.case}: {bad.error}")
    if failures:
        raise typer.Exit(1)
