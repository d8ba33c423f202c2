"""`entails pair`: whether a text entails a hypothesis."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, positional, read_input_once, with_method_options
from entails.errors import InputError
from entails.judges import JUDGES, Options, judge, judge_pairs


@with_method_options(JUDGES)
def pair(
    text: Annotated[str | None, positional("TEXT")] = None,
    hypothesis: Annotated[str | None, positional("HYPOTHESIS")] = None,
    *,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="Pairs as JSONL, a table with text and hypothesis, or RTE XML.")
    ] = None,
    output_format: Format = "text",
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

    from entails.readers import read_pairs, read_text

    with open_display() as display:
        if batch is not None:
            judgements = display.track(judge_pairs(read_pairs(batch), **options), "Judging pairs")
            display.report("pairs", judgements, output_format)
        elif text is not None and hypothesis is not None:
            text, hypothesis = (read_text(side) if side == "-" else side for side in (text, hypothesis))
            display.report("pair", [judge(text, hypothesis, **options)], output_format)
        else:
            raise InputError("give both TEXT and HYPOTHESIS, each in quotes, or a file of pairs with --batch FILE")
