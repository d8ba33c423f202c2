"""`entails novel`: which sentences of new documents are already known."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from entails.cli.delivery import choose_format, format_option, printing_to, protect_inputs
from entails.cli.display import open_display
from entails.cli.gating import MaxRate, build_gate, conclude, fail_on_option
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import Output
from entails.cli.streams import own_files
from entails.errors import InputError
from entails.judges.table import METHODS
from entails.options import Options
from entails.reports.formats import REPORT_FORMATS, Kind
from entails.reports.gate import NOVEL_CONDITIONS
from entails.reports.tally import Tally


class KnownCommand(TyperCommand):
    """Lets `--known` take every path up to the next option, as a shell's `old/*.txt` needs."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, repeat_option("--known", args))


def repeat_option(option: str, args: list[str]) -> list[str]:
    """Give each value that follows `option` a copy of it, since the parser takes one value for each.

    >>> repeat_option("--known", ["new", "--known", "a", "b", "--format", "csv"])
    ['new', '--known', 'a', '--known', 'b', '--format', 'csv']
    """
    spelled: list[str] = []
    collecting = False
    for position, arg in enumerate(args):
        if arg == "--":
            return spelled + args[position:]
        if arg.startswith("-") and arg != "-":
            collecting = arg.partition("=")[0] == option
        elif collecting and spelled[-1] != option:
            spelled.append(option)
        spelled.append(arg)
    return spelled


@with_method_options(METHODS)
def novel(
    new: Annotated[list[str], positional("NEW")],
    *,
    known: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE...", help="The files, folders or index already known.")
    ] = None,
    digest: Annotated[
        bool, typer.Option("--digest", help="Print only the news and the corrections, without the repeats.")
    ] = False,
    fail_on: Annotated[list[str] | None, fail_on_option(NOVEL_CONDITIONS)] = None,
    max_rate: MaxRate = None,
    output_format: Annotated[str | None, format_option(REPORT_FORMATS)] = None,
    output: Output = None,
    options: Options,
) -> None:
    """Find what is new in documents.

    Each sentence of NEW is repeated from the known sources, conflicting with them, or new. Name NEW, which is files or
    folders, before --known. Without --known, each document is checked against all those before it: by their dates, or
    else in the order given.
    """
    read_input_once(*new, *known or ())
    gate = build_gate(fail_on, max_rate, NOVEL_CONDITIONS)
    output_format = choose_format(output, output_format, REPORT_FORMATS)
    inputs = [*new, *(known or ())]
    protect_inputs(output, inputs, options)

    from entails import novelty
    from entails.corpus import Corpus
    from entails.index.exclusion import Exclusion
    from entails.readers import read_sources
    from entails.reports.html_entries import Asked

    tally = Tally()
    with open_display() as display:
        outputs = Exclusion(own_files(), display.leave_out)
        documents = list(read_sources(new, on_unreadable=display.leave_out, skip=outputs.skips))
        if not documents:
            raise InputError("NEW has nothing but reports of entails; name the documents to check")
        unread = list(display.left_out)
        corpus = Corpus.from_paths(known, on_unreadable=display.leave_out, exclude=own_files(*new)) if known else None
        find = corpus.iter_novel if corpus else novelty.iter_novel
        sentences = tally.watch(find(documents, **options))
        kind: Kind = "digest" if digest and output_format == "text" else "novelty"
        asked = Asked(threshold=options.get("threshold"))
        with printing_to(output, inputs):
            shown = novelty.digest(sentences, documents, **options) if digest else sentences
            display.report(kind, shown, output_format, [corpus.index] if corpus else documents, asked)
    conclude(tally, gate, corpus, unread=unread)
