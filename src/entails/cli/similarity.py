"""`entails similarity`: how alike two words or senses are in WordNet."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, positional
from entails.cli.streams import note
from entails.errors import InputError, UnknownNameError, find_name
from entails.options import MEASURE_NAMES
from entails.readers.fields import located

if TYPE_CHECKING:
    from entails.wordnet.comparison import Comparer, SimilarityColumns
    from entails.wordnet.term_pairs import TermPairs


def similarity(
    a: Annotated[str | None, positional("A")] = None,
    b: Annotated[str | None, positional("B")] = None,
    *,
    batch: Annotated[str | None, typer.Option(metavar="FILE", help="A table with the columns a and b.")] = None,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"Any of: {', '.join(MEASURE_NAMES)}. By default, all.")
    ] = None,
    scaled: Annotated[bool, typer.Option("--scaled", help="Scale every score to 0..1.")] = False,
    ic: Annotated[
        str, typer.Option(metavar="SOURCE", help="Information content: counts, intrinsic, or an ic-*.dat file.")
    ] = "counts",
    pos: Annotated[Literal["n", "v", "a", "r"] | None, typer.Option(help="Read words as this part of speech.")] = None,
    output_format: Format = "text",
) -> None:
    """Measure how alike two words or senses are in WordNet.

    A and B are words, synset names (bank.n.01) or sense keys (bank%1:14:00::). Two words score as their most similar
    senses. There is no score for mixed parts of speech, two different adjectives or adverbs, or an unknown word.
    """
    if (batch is None) == (a is None) or (a is None) != (b is None):
        raise InputError("give either both A and B, or a file of pairs with --batch FILE")
    measures = list(dict.fromkeys(name.strip() for names in measure or MEASURE_NAMES for name in names.split(",")))
    for name in measures:
        find_name("measure", name, dict.fromkeys(MEASURE_NAMES))

    from entails.wordnet.comparison import SimilarityColumns, load_comparer
    from entails.wordnet.term_pairs import read_term_pairs

    with open_display() as display:
        if batch is not None:
            pairs = read_term_pairs(batch)
            display.report("similarities", _blocks(load_comparer(ic, pos), pairs, measures, scaled), output_format)
        elif a is not None and b is not None:
            comparer = load_comparer(ic, pos)
            scores = comparer.pairs([a], [b], measures=measures, scaled=scaled)
            for word in dict.fromkeys(word for word in (a, b) if not comparer.synset_ids(word)):
                note(f"WordNet has no word {word!r}" + (f" with --pos {pos}" if pos else ""))
            display.report("similarity", [SimilarityColumns([a], [b], scores)], output_format)


def _blocks(comparer: "Comparer", pairs: "TermPairs", names: list[str], scaled: bool) -> Iterator["SimilarityColumns"]:
    from entails.wordnet.comparison import TERMS_AT_ONCE, SimilarityColumns

    for start in range(0, len(pairs.a), TERMS_AT_ONCE):
        a, b = pairs.a[start : start + TERMS_AT_ONCE], pairs.b[start : start + TERMS_AT_ONCE]
        try:
            yield SimilarityColumns(a, b, comparer.pairs(a, b, measures=names, scaled=scaled))
        except UnknownNameError:
            for number, terms in enumerate(zip(a, b, strict=True), start):  # find the line to name
                with located(pairs.where(number)):
                    comparer.resolve(terms)
            raise
