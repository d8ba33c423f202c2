"""`entails senses` and `entails eval senses`: choose each word's sense in WordNet, and score the choices."""

from collections.abc import Iterable
from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, positional, read_input_once
from entails.cli.streams import write
from entails.errors import InputError, find_name
from entails.reports.formats import FORMATS
from entails.senses.settings import BACKOFFS, METHODS, QUERIES, WEIGHTINGS, SenseOptions, settle

SENSE_FORMATS = dict.fromkeys((*FORMATS, "keys"))


def _name(purpose: str, names: Iterable[str]) -> object:
    return typer.Option(metavar="NAME", help=f"{purpose}: {', '.join(names)}.")


Method = Annotated[str | None, _name("One of", METHODS)]
Backoff = Annotated[str | None, _name("What chooses among senses that tie", BACKOFFS)]
Weighting = Annotated[str | None, _name("How simplified-lesk and original-lesk weigh a word", WEIGHTINGS)]
Query = Annotated[str | None, _name("The form of web-lesk's queries", QUERIES)]
Window = Annotated[int | None, typer.Option(metavar="N", help="Content words each side; 0 is the whole sentence.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="For random choices. By default, 0.")]
Counts = Annotated[
    str | None,
    typer.Option(
        metavar="SOURCE",
        help="web-lesk's hit counts: local[:FOLDER], or a remote service, which is sent words of your text: "
        "infini-gram[:INDEX] or mediawiki[:URL].",
    ),
]


def senses(
    text: Annotated[str | None, positional("TEXT")] = None,
    *,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="A document, Raganato XML, Senseval XML or SemCor.")
    ] = None,
    method: Method = None,
    window: Window = None,
    backoff: Backoff = None,
    weighting: Weighting = None,
    query: Query = None,
    counts: Counts = None,
    seed: Seed = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Rank this many senses of each word in JSON.")] = None,
    output_format: Annotated[
        str, typer.Option("--format", metavar="NAME", help=f"One of: {', '.join(SENSE_FORMATS)}.")
    ] = "text",
) -> None:
    """Choose the WordNet sense of each word of a text.

    The default method is neural. A TEXT or FILE of - is standard input.
    """
    if (text is None) == (batch is None):
        raise InputError("give either a TEXT in quotes, or a file with --batch FILE")
    if text is not None and not text.strip():
        raise InputError("the text is empty; give some text")
    find_name("format", output_format, SENSE_FORMATS)
    options = SenseOptions(
        method=method,
        window=window,
        backoff=backoff,
        weighting=weighting,
        query=query,
        counts=counts,
        seed=seed,
        top=top,
    )
    settle(options)

    from entails.readers import read_text, require_english
    from entails.readers.sense_corpora import read_sense_input
    from entails.senses.disambiguation import Text, disambiguate_texts

    with open_display() as display:
        texts: list[Text]
        if batch is not None:
            texts = [*read_sense_input(batch, on_unreadable=display.leave_out)]
        else:
            texts = [raw := read_text("-") if text == "-" else str(text)]
            require_english(raw, "the text")
        results = display.track(disambiguate_texts(texts, **options), "Choosing senses", len(texts))
        if output_format == "keys":
            display.report("sense_keys", results, "text")
        else:
            display.report("senses", results, output_format)


def evaluate(
    files: Annotated[list[str], positional("FILE")],
    *,
    gold: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="The right keys. By default, NAME.gold.key.txt for NAME.data.xml."),
    ] = None,
    answers: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score these keys, from any system, and run no method.")
    ] = None,
    method: Method = None,
    window: Window = None,
    backoff: Backoff = None,
    weighting: Weighting = None,
    query: Query = None,
    counts: Counts = None,
    seed: Seed = None,
    output_format: Format = "text",
) -> None:
    """Score word sense disambiguation, by part of speech.

    Each FILE is Raganato XML, Senseval lexical-sample XML or SemCor, which holds its own keys.
    """
    read_input_once(*files, gold, answers)
    options = SenseOptions(
        method=method, window=window, backoff=backoff, weighting=weighting, query=query, counts=counts, seed=seed
    )

    from entails.evaluation.senses import evaluate_senses
    from entails.reports.sense_scores import sense_score_lines

    with open_display():
        scores = evaluate_senses(files, gold=gold, answers=answers, **options)
    write("".join(sense_score_lines(scores, output_format)))
