"""Where a command's records go: standard output, or the file that `--output` names."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from entails.cli.streams import write
from entails.errors import InputError
from entails.readers.records import Pair
from entails.saving import INDEX_MANIFEST, StrPath, is_index, replacing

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
    from entails.reports.rows import record_blocks, record_lines

    emit([pairs_xml(pairs)] if kind == "xml" else record_lines(pairs, kind, record_blocks), output, inputs)
