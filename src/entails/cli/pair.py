"""`entails pair`: whether a text entails a hypothesis."""

from typing import Annotated

import typer

from entails.cli.delivery import (
    Ray,
    batch_results,
    choose_format,
    format_option,
    printing_to,
    protect_inputs,
    require_batch,
)
from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import Output
from entails.errors import InputError
from entails.judges import JUDGES, Options, judge
from entails.reports.formats import FORMATS


@with_method_options(JUDGES)
def pair(
    text: Annotated[str | None, positional("TEXT")] = None,
    hypothesis: Annotated[str | None, positional("HYPOTHESIS")] = None,
    *,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="Pairs as JSONL, a table with text and hypothesis, or RTE XML.")
    ] = None,
    output_format: Annotated[str | None, format_option(FORMATS)] = None,
    output: Output = None,
    ray: Ray = None,
    options: Options,
) -> None:
    """Judge whether a text entails a hypothesis.

    Taking TEXT to be true, HYPOTHESIS follows (entailment), is false (contradiction) or is left open (neutral).
    Methods other than neural say only entailment or no_entailment. A TEXT, HYPOTHESIS or FILE of - is standard
    input.
    """
    if batch is not None and text is not None:
        raise InputError("--batch cannot be used with TEXT and HYPOTHESIS; give one or the other")
    read_input_once(text, hypothesis)
    require_batch(ray, batch)
    output_format = choose_format(output, output_format, list(FORMATS))
    protect_inputs(output, [batch, "-" if "-" in (text, hypothesis) else None], options)

    from entails.corpus.jobs import PAIRS
    from entails.readers import read_pairs, read_text

    with open_display() as display:
        if batch is not None:
            with batch_results(PAIRS, read_pairs(batch), options, output, ray) as judgements:
                display.report("pairs", display.track(judgements, "Judging pairs"), output_format)
        elif text is not None and hypothesis is not None:
            text, hypothesis = (read_text(side) if side == "-" else side for side in (text, hypothesis))
            with printing_to(output):
                display.report("pair", [judge(text, hypothesis, **options)], output_format)
        else:
            raise InputError("give both TEXT and HYPOTHESIS, each in quotes, or a file of pairs with --batch FILE")
