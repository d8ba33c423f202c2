"""`entails novel`: which sentences of new documents are already known."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from entails.cli.display import open_display
from entails.cli.gating import MaxRate, build_gate, conclude, fail_on_option
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.outputs import Output, choose_format, format_option, printing_to, protect_inputs, quoted_files
from entails.cli.streams import OutputClosed, note, own_files
from entails.errors import InputError
from entails.judges.table import METHODS
from entails.options import Options, threshold_of
from entails.reports.formats import REPORT_FORMATS, Kind
from entails.reports.gate import NOVEL_CONDITIONS
from entails.reports.phrases import counted
from entails.reports.tally import Tally
from entails.saving import is_index

if TYPE_CHECKING:
    from entails.corpus import Corpus
    from entails.results import Novelty
    from entails.text.document import Document


@with_method_options(METHODS)
def novel(
    new: Annotated[list[str], positional("NEW")],
    *,
    known: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE...", help="The files, folders or index already known.")
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Check NEW against itself too, then add it to the index of --known.")
    ] = False,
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
    else in the order given. With --add, it is checked against both, and then joins the index, which is made if need be.
    """
    read_input_once(*new, *known or ())
    gate = build_gate(fail_on, max_rate, NOVEL_CONDITIONS)
    output_format = choose_format(output, output_format, REPORT_FORMATS)
    inputs = [*new, *(known or ())]
    protect_inputs(output, new if add and _is_first_run(known) else inputs, options)

    from entails import novelty
    from entails.corpus import Corpus
    from entails.index.exclusion import Exclusion
    from entails.readers import read_sources
    from entails.reports.html_entries import Asked

    tally = Tally()
    with ExitStack() as addition:
        with open_display() as display:
            outputs = Exclusion(own_files(), display.leave_out)
            documents = list(read_sources(new, on_unreadable=display.leave_out, skip=outputs.skips))
            if not documents:
                raise InputError("NEW has nothing but reports of entails; name the documents to check")
            unread = list(display.left_out)
            corpus: Corpus | None = None
            if add and known:
                found, corpus = addition.enter_context(_adding(documents, new, known[0], options))
            elif known:
                corpus = Corpus.from_paths(known, on_unreadable=display.leave_out, exclude=own_files(*new))
                found = corpus.iter_novel(documents, **options)
            else:
                found = novelty.iter_novel(documents, **options)
            sentences = tally.watch(found)
            kind: Kind = "digest" if digest and output_format == "text" else "novelty"
            asked = Asked(threshold=threshold_of(options))
            with printing_to(output, inputs):
                shown = novelty.digest(sentences, documents, **options) if digest else sentences
                display.report(kind, shown, output_format, [corpus.index] if corpus else documents, asked)
        try:
            conclude(tally, gate, corpus, unread=unread)
        except typer.Exit:
            addition.close()  # a failed gate is a finding, not an error, and tomorrow's items are checked against these
            raise


def _is_first_run(known: list[str] | None) -> bool:
    """Say whether the index of `--add` is yet to be built. Refuse a `--known` that cannot be one."""
    from entails.index.folder import current_generation, require_index_or_empty

    if not known or len(known) > 1 or known[0] in ("", "-"):
        raise InputError("--add needs one index to add to, as in: entails novel today/ --known news.index --add")
    require_index_or_empty(Path(known[0]))
    return not (is_index(known[0]) and current_generation(Path(known[0])))


@contextmanager
def _adding(
    documents: Sequence["Document"], new: list[str], index: str, options: Options
) -> Iterator[tuple[Iterator["Novelty"], "Corpus"]]:
    from entails.checker import Checker
    from entails.corpus import Corpus
    from entails.feed import checking_and_adding

    with checking_and_adding(Checker(**options), documents, index, list(quoted_files(new))) as (sentences, addition):
        try:
            yield sentences, Corpus(addition.index, addition.index.files())
        except OutputClosed as error:
            raise InputError(f"the output was closed, so nothing was added to {index}; run this again") from error
    if addition.first_run:
        note(f"{index}: these documents were added at {addition.first_run} UTC, and are reported as they were then")
    else:
        note(f"{index}: added {counted(addition.added, 'document')}; it now has {len(addition.index.documents):,}")
