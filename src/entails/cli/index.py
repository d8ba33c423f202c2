"""`entails index`: keep the sentences of a collection on disk, ready to search."""

from typing import Annotated, Literal

import typer

from entails.cli.display import open_display
from entails.cli.options import positional
from entails.cli.streams import write
from entails.reports.phrases import counted, printable


def index(
    folder: Annotated[str, positional("INDEX")],
    sources: Annotated[list[str], positional("SOURCE")],
    *,
    prune: Annotated[bool, typer.Option("--prune", help="Also drop the files that are not in any SOURCE.")] = False,
    output_format: Annotated[
        Literal["text", "jsonl", "csv"], typer.Option("--format", help="How the counts are printed.")
    ] = "text",
) -> None:
    """Make or update an index of files and folders.

    INDEX is a folder, which check and novel then take as a source. Run this again to add new files, replace changed
    ones and drop deleted ones. An update takes effect whole or not at all, and the index can be read meanwhile.
    """
    from entails.index.updating import update_index

    with open_display() as display:
        done = update_index(folder, sources, prune=prune, on_unreadable=display.leave_out)
    if output_format == "text":
        write(
            f"{printable(folder)}: {counted(done.sentences, 'sentence')} in {counted(done.documents, 'document')}. "
            f"Files: {done.added:,} added, {done.replaced:,} replaced, {done.dropped:,} dropped, "
            f"{done.unchanged:,} unchanged.\n"
        )
    else:
        from entails.reports.tables import record_lines

        write("".join(record_lines([done], output_format)))
