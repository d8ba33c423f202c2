"""Where a command's records go: standard output, or the file of `--output`, from which a batch can resume."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from entails.cli.streams import note, write
from entails.errors import InputError, find_name
from entails.options import Options
from entails.permissions import prepare
from entails.readers.records import Pair
from entails.saving import INDEX_MANIFEST, StrPath, check_output, is_index, replacing

Output = Annotated[str | None, typer.Option(metavar="FILE", help="Write to this file, not to standard output.")]
_PairFormats = Literal["text", "jsonl", "csv", "xml"]
PairFormat = Annotated[
    _PairFormats | None,
    typer.Option("--format", help="By default, what the name of --output ends in, or else jsonl."),
]


def format_for(output: str | None, given: str | None, *, default: str, choices: Sequence[str]) -> str:
    """Return the format that was given, or else the one that the output's name ends in."""
    if given is not None or output in (None, "-"):
        return given or default
    ending = Path(output).suffix.lower().removeprefix(".")
    ending = {"txt": "text", "xml": "junit" if "junit" in choices else "xml"}.get(ending, ending)
    if ending not in choices:
        raise InputError(f"cannot tell the format from the name {output}; give --format, one of {', '.join(choices)}")
    return ending


def quoted_files(inputs: Iterable[str | None]) -> Iterator[StrPath]:
    """Yield the files that an output may be no more readable than. An index's own modes speak for its sources."""
    from entails.readers import source_files

    for path in filter(None, inputs):
        if is_index(path):
            yield Path(path, INDEX_MANIFEST)
        else:
            yield from source_files("/dev/stdin" if path == "-" else path, on_unreadable=lambda _: None)


def emit(chunks: Iterable[str], output: str | None = None, inputs: Iterable[str | None] = ()) -> None:
    """Print text as it comes, or save it whole."""
    if output in (None, "-"):
        for chunk in chunks:
            write(chunk)
        return
    with (
        replacing(output, holding=quoted_files(inputs)) as partial,
        partial.open("w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(chunks)


def pair_format(output: str | None, given: str | None) -> str:
    return format_for(output, given, default="jsonl", choices=get_args(_PairFormats))


def emit_pairs(pairs: Iterable[Pair], kind: str, output: str | None, inputs: Iterable[str] = ()) -> None:
    """Write pairs. Every format but `text` can be read back."""
    from entails.evaluation.tac_files import pairs_xml
    from entails.reports.tables import record_blocks, record_lines

    emit([pairs_xml(pairs)] if kind == "xml" else record_lines(pairs, kind, record_blocks), output, inputs)


if TYPE_CHECKING:
    from entails.batch.jobs import Groups, Job

Ray = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run --batch on a Ray cluster; 'local' starts one here.")
]


def format_option(choices: Iterable[str]) -> object:
    """Declare a `--format` that can follow from `--output`."""
    text = f"One of: {', '.join(choices)}. By default, what the name of --output ends in, or else text."
    return typer.Option("--format", metavar="NAME", help=text)


def choose_format(output: str | None, given: str | None, choices: Sequence[str]) -> str:
    name = format_for(output, given, default="text", choices=choices)
    return find_name("format", name, {choice: choice for choice in choices})


def require_batch(ray: str | None, batch: str | None) -> None:
    if ray is not None and batch is None:
        raise InputError("--ray spreads a batch over a cluster; give --batch FILE too, or leave --ray out")


def protect_inputs(output: str | None, inputs: Iterable[str | None], options: Options) -> None:
    """Refuse an output that is an input, a file of a source folder or index, or a file that an option names."""
    if output is None or output == "-":
        return
    from entails.batch.journal import journal_path
    from entails.readers.own_reports import is_report

    given = ["/dev/stdin" if path == "-" else path for path in inputs if path]
    given += [value for name, value in options.items() if name != "method" and isinstance(value, str) and value]
    for path in (Path(output), journal_path(output)):
        check_output(path, _input_files(given, is_report(path)) if path.is_file() else ())


def _input_files(paths: Iterable[str], named_only: bool) -> Iterator[StrPath]:
    """With `named_only`, folders and indexes are passed over: an earlier report in one is no source."""
    from entails.index.stored import StoredIndex
    from entails.readers import source_files

    for path in paths:
        if named_only and Path(path).is_dir():
            continue
        if is_index(path):
            yield from (file.location for file in StoredIndex(Path(path)).files())
        else:
            yield from source_files(path, on_unreadable=lambda _: None)


@contextmanager
def printing_to(output: str | None, inputs: Iterable[str | None] = ()) -> Iterator[None]:
    """Save what the block prints, whole or not at all, for those who can read `inputs`."""
    if output is None or output == "-":
        yield
        return
    with replacing(output, holding=quoted_files(inputs)) as draft, _as_stdout(draft):
        yield


@contextmanager
def batch_results(
    job: "Job", items: Iterable[Any], options: Options, output: str | None, ray: str | None, batch: str
) -> Iterator[Iterator[Any]]:
    """Give the block a batch's results to print. A file gets them as they come, after any from a stopped run."""
    from entails.batch.journal import open_journal

    def run(items: Iterable[Any]) -> "Groups":
        if ray is None:
            return job.run(items, options)
        from entails.batch.cluster import run_on_ray

        return run_on_ray(job, items, options, ray)

    if output is None or output == "-" or (Path(output).exists() and not Path(output).is_file()):
        with printing_to(output), closing(run(items)) as groups:
            yield chain.from_iterable(groups)
        return
    held = list(quoted_files([batch]))
    with open_journal(output, options, held) as journal, closing(journal.resume(items, run)) as groups:
        first = list(islice(groups, 1))  # a run that cannot start leaves the file as it was
        prepare(Path(output), held)
        with _as_stdout(Path(output)):
            yield chain.from_iterable(chain(first, groups))
    if journal.reused:
        note(f"resumed after {journal.reused:,} of the {job.name}")


@contextmanager
def _as_stdout(path: Path) -> Iterator[None]:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file, redirect_stdout(file):
        yield
        if path.is_file():
            os.fsync(file.fileno())
