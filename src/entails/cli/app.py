"""The table of commands, and the one place where an outcome becomes an exit status."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from entails.cli import (
    causes,
    check,
    evaluate,
    index,
    novel,
    pair,
    senses,
    serve,
    setup,
    similarity,
    train,
)
from entails.cli.options import ListingCommand
from entails.cli.streams import OutputClosed, flush, note, use_utf8, write
from entails.errors import EntailsError

BAD_INPUT = 2
# What a shell reports for a process that SIGPIPE ended, so that a cut-off run never reads as a pass or a fail.
OUTPUT_CLOSED = 141

app = typer.Typer(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich's help pages take longer to import than all the rest
)
app.command()(check.check)
app.command(cls=ListingCommand)(novel.novel)
app.command()(index.index)
app.command()(pair.pair)
app.command()(train.calibrate)
app.command()(senses.senses)
app.command()(similarity.similarity)
app.add_typer(causes.causes, name="causes")
app.command()(train.train)
app.command()(train.augment)
app.command()(train.rte)
app.add_typer(evaluate.app, name="eval")
app.command()(serve.serve)
app.command()(serve.mcp)
app.command()(setup.setup)


@app.callback(invoke_without_command=True)
def entails(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Do these documents back up this claim, contradict it, or is it new? Offline, on a CPU."""
    if version:
        from importlib import metadata

        write(f"entails {metadata.version('entails')}\n")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(BAD_INPUT)


def run() -> NoReturn:
    """Be the whole process. It ends without freeing the models piece by piece, which takes a fifth of a second."""

    def leave() -> None:
        if status is not None:
            flush()
            os._exit(status)

    status = None
    atexit.register(leave)  # first, so that it runs after whatever the command leaves to be cleaned up
    gc.set_threshold(20_000)  # most of what a run makes, it keeps
    sys.exit(status := main())


def main(args: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    use_utf8()
    try:
        return int(app(args, prog_name="entails", standalone_mode=False) or 0)
    except OutputClosed:
        return OUTPUT_CLOSED
    except Exception as error:
        if os.environ.get("ENTAILS_DEBUG"):
            raise
        note(f"error: {_explain(error)}")
        return BAD_INPUT


def _explain(error: Exception) -> str:
    match error:
        case EntailsError():
            return str(error)
        case typer.TyperException():
            return f"{error.format_message()} See --help."
        case MemoryError():
            return "out of memory; close other programs, or check fewer sources at a time"
        case OSError(strerror=str(cause)):
            return f"{error.filename}: {cause}" if error.filename else cause
        case _:
            return f"unexpected {type(error).__name__}: {error}; this is a bug, and ENTAILS_DEBUG=1 shows where"
