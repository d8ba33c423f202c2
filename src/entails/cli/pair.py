"""`entails pair`: whether a text entails a hypothesis."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import (
    Output,
    Ray,
    batch_results,
    choose_format,
    format_option,
    printing_to,
    protect_inputs,
    require_batch,
)
from entails.errors import InputError
from entails.judges import JUDGES, judge
from entails.options import Options
from entails.readers.records import BadCase
from entails.reports.formats import FORMATS
from entails.reports.phrases import counted
from entails.results import Judgement


class _BadPairs:
    """Counts the pairs of a batch that could not be read, which make the exit status 2 once the rest are printed."""

    def __init__(self) -> None:
        self._count = 0
        self._first: BadCase | None = None

    def watch(self, results: Iterable[Judgement | BadCase]) -> Iterator[Judgement | BadCase]:
        for result in results:
            if isinstance(result, BadCase):
                self._count += 1
                self._first = self._first or result
            yield result

    def conclude(self) -> None:
        if self._first:
            raise InputError(f"{counted(self._count, 'pair')} could not be judged, starting with {self._first.error}")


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
    inputs = [batch, "-" if "-" in (text, hypothesis) else None]
    protect_inputs(output, inputs, options)

    from entails.batch.jobs import PAIRS
    from entails.readers import read_text
    from entails.readers.pairs import read_pair_batch

    with open_display() as display:
        if batch is not None:
            errors = _BadPairs()
            with batch_results(PAIRS, read_pair_batch(batch), options, output, ray, batch) as judgements:
                display.report("pairs", display.track(errors.watch(judgements), "Judging pairs"), output_format)
            errors.conclude()
        elif text is not None and hypothesis is not None:
            text, hypothesis = (read_text(side) if side == "-" else side for side in (text, hypothesis))
            with printing_to(output, inputs):
                display.report("pair", [judge(text, hypothesis, **options)], output_format)
        else:
            raise InputError("give both TEXT and HYPOTHESIS, each in quotes, or a file of pairs with --batch FILE")
