"""`entails senses` and `entails eval senses`: choose each word's sense in WordNet, and score the choices."""

import inspect
from collections.abc import Iterable
from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import Format, gathering, positional, read_input_once
from entails.cli.streams import write
from entails.errors import InputError, find_name
from entails.reports.formats import FORMATS
from entails.senses.settings import BACKOFFS, METHODS, QUERIES, WEIGHTINGS, SenseOptions, settle

SENSE_FORMATS = dict.fromkeys((*FORMATS, "keys"))


def _name(purpose: str, names: Iterable[str]) -> object:
    return typer.Option(metavar="NAME", help=f"{purpose}: {', '.join(names)}.")


def _sense_options(
    *,
    method: Annotated[str | None, _name("One of", METHODS)] = None,
    window: Annotated[
        int | None, typer.Option(metavar="N", help="Content words each side; 0 is the whole sentence.")
    ] = None,
    backoff: Annotated[str | None, _name("What chooses among senses that tie", BACKOFFS)] = None,
    weighting: Annotated[str | None, _name("How simplified-lesk and original-lesk weigh a word", WEIGHTINGS)] = None,
    query: Annotated[str | None, _name("The form of web-lesk's queries", QUERIES)] = None,
    counts: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="web-lesk's hit counts: local[:FOLDER], or a remote service, which is sent words of your text: "
            "infini-gram[:INDEX] or mediawiki[:URL].",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For random choices. By default, 0.")] = None,
) -> None: ...


def _checked(options: SenseOptions) -> SenseOptions:
    settle(options)
    return options


_with_sense_options = gathering(list(inspect.signature(_sense_options).parameters.values()), _checked)


@_with_sense_options
def senses(
    text: Annotated[str | None, positional("TEXT")] = None,
    *,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="A document, Raganato XML, Senseval XML or SemCor.")
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Rank this many senses of each word in JSON.")] = None,
    output_format: Annotated[
        str, typer.Option("--format", metavar="NAME", help=f"One of: {', '.join(SENSE_FORMATS)}.")
    ] = "text",
    options: SenseOptions,
) -> None:
    """Choose the WordNet sense of each word of a text.

    The default method is neural. A TEXT or FILE of - is standard input.
    """
    if (text is None) == (batch is None):
        raise InputError("give either a TEXT in quotes, or a file with --batch FILE")
    if text is not None and not text.strip():
        raise InputError("the text is empty; give some text")
    find_name("format", output_format, SENSE_FORMATS)
    options = _checked(options | {"top": top})

    from entails.readers import read_text, require_english
    from entails.senses.corpora import read_sense_input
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


@_with_sense_options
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
    output_format: Format = "text",
    options: SenseOptions,
) -> None:
    """Score word sense disambiguation, by part of speech.

    Each FILE is Raganato XML, Senseval lexical-sample XML or SemCor, which holds its own keys.
    """
    read_input_once(*files, gold, answers)

    from entails.evaluation.printing import sense_score_lines
    from entails.evaluation.senses import evaluate_senses

    with open_display():
        scores = evaluate_senses(files, gold=gold, answers=answers, **options)
    write("".join(sense_score_lines(scores, output_format)))
