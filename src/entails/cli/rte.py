"""`entails rte`: filter and export the pairs of the public RTE challenges."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.outputs import Output, PairFormat, emit_pairs, pair_format
from entails.cli.streams import note
from entails.saving import check_output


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
