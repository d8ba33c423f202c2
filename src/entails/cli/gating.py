"""The options that make a command a gate, and the exit status that they lead to."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from entails.cli.streams import note
from entails.errors import InputError
from entails.readers.records import Excluded, Unreadable
from entails.reports.gate import Conditions, Gate
from entails.reports.tally import Tally

if TYPE_CHECKING:
    from entails.corpus import Corpus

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


def conclude(
    tally: Tally, gate: Gate, corpus: "Corpus | None" = None, *, each: bool = False, unread: Iterable[Unreadable] = ()
) -> None:
    """End a run whose results are all printed. What could not be checked outranks a failed gate.

    `unread` is what was left out of the text to be checked. With `each`, a verdict rests on its whole document.
    """
    failures = gate.conditions_met(tally)
    for failure in failures:
        note(f"failed: {failure}")
    if unchecked := tally.unchecked():
        raise InputError(unchecked)
    if gate.has_conditions:
        if missed := next((file for file in unread if not isinstance(file, Excluded)), None):
            raise InputError(f"the gate cannot pass what was not read: {missed}")
        if corpus is not None:
            corpus.require_current(corpus.document_ids if each else tally.changed)
    if failures:
        raise typer.Exit(1)
