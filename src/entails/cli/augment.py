"""`entails augment`: more pairs by translation to another language and back."""

from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional
from entails.cli.outputs import Output, PairFormat, emit_pairs, pair_format
from entails.saving import check_output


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
