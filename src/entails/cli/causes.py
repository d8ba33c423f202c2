"""`entails causes`: build, query and export a database of cause-effect pairs."""

from typing import Annotated, Literal

import typer

from entails.cli.display import open_display
from entails.cli.options import Causes, Format, positional, read_input_once
from entails.cli.outputs import Output, emit, format_for, quoted_files
from entails.cli.streams import note
from entails.reports.phrases import counted
from entails.saving import check_output

causes = typer.Typer(help="Build and query a database of cause-effect pairs.", rich_markup_mode=None)


@causes.command()
def build(
    texts: Annotated[list[str], positional("TEXT")],
    *,
    database: Annotated[
        str, typer.Option("--causes", "--output", metavar="FILE", help="The database to create or add to.")
    ] = "causes.sqlite",
) -> None:
    """Store the cause and the effect of each "because" sentence.

    A TEXT is a file or a folder, of any size, or - for standard input. If the build stops early, the database is left
    as it was.
    """
    read_input_once(*texts)
    check_output(database, texts)

    from entails.counts.causes_build import build_causes
    from entails.readers.streamed import stream_texts

    with open_display() as display:
        pieces = stream_texts(texts, on_unreadable=display.leave_out, but=database)
        built = build_causes(database, pieces, files=quoted_files(texts))
    repeated = f", and passed over {built.repeated:,} that it had" if built.repeated else ""
    emit([f"Added {counted(built.added, 'pair')}{repeated}. The database has {built.total:,}.\n"])
    note(f"to use it, give --causes {database}")


@causes.command()
def query(
    word: Annotated[str, positional("WORD")],
    *,
    side: Annotated[Literal["cause", "effect"] | None, typer.Option(help="Only where WORD is on this side.")] = None,
    pairs: Annotated[bool, typer.Option("--pairs", help="Show the sentences' halves, not the counts.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10**9, help="The most to show for each side.")] = 10,
    causes: Causes = None,
    output_format: Format = "text",
) -> None:
    """Show what WORD most often causes, and what most often causes it."""
    from itertools import islice

    from entails.counts.causes import open_causes
    from entails.counts.causes_schema import SIDES
    from entails.reports.tables import record_blocks, record_lines, record_table

    with open_display():
        database = open_causes(causes)
    found: list[object] = []
    for own in [side] if side else SIDES:
        found += islice(database.pairs(word, side=own), limit) if pairs else database.word_pairs(word, own, limit=limit)
    if not found:
        note(f"no pair has {word!r}")
    emit(record_lines(dict.fromkeys(found), output_format, record_blocks if pairs else record_table))


@causes.command()
def export(
    *,
    causes: Causes = None,
    output: Output = None,
    output_format: Annotated[
        Literal["text", "jsonl", "csv"] | None,
        typer.Option("--format", help="By default, what the name of --output ends in, or else text."),
    ] = None,
) -> None:
    """Write every pair, with the file that it came from."""
    from entails.counts.causes import open_causes
    from entails.reports.tables import record_blocks, record_lines

    with open_display():
        database = open_causes(causes)
    check_output(output, [database.path])
    kind = format_for(output, output_format, default="text", choices=("text", "jsonl", "csv"))
    emit(record_lines(database.pairs(), kind, record_blocks), output, [causes])
