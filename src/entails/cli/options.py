"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

import typer

from entails.errors import InputError, find_name
from entails.reports.formats import FORMATS

Command = Callable[..., None]


def _known_format(name: str) -> str:
    find_name("format", name, FORMATS)
    return name


Format = Annotated[
    str,
    typer.Option("--format", metavar="NAME", help=f"One of: {', '.join(FORMATS)}.", callback=_known_format),
]


def with_method_options(methods: Iterable[str]) -> Callable[[Command], Command]:
    """Give a command the options of `entails.judges.Options`, gathered into its `options` parameter."""
    names = dict.fromkeys(methods)

    def shared(
        *,
        method: Annotated[str, typer.Option(metavar="NAME", help=f"One of: {', '.join(names)}.")] = "neural",
        model: Annotated[
            str | None, typer.Option(metavar="NAME", help="Another entailment model: a hub name or a folder.")
        ] = None,
        precision: Annotated[
            Literal["int8", "fp32"], typer.Option(help="fp32 is the exact model, and slower.")
        ] = "int8",
        threshold: Annotated[
            float | None, typer.Option(metavar="P", help="The score from which a claim counts as entailed.")
        ] = None,
        calibration: Annotated[
            str | None, typer.Option(metavar="FILE", help="A decision fitted by `entails calibrate`.")
        ] = None,
    ) -> None: ...

    added = inspect.signature(shared).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            options = {name: arguments.pop(name) for name in added}
            find_name("method", options["method"], names)  # before any source is read
            command(**arguments, options=options)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]
        run.__signature__ = inspect.Signature([*own, *added.values()])  # type: ignore[attr-defined]
        run.__annotations__ = command.__annotations__ | shared.__annotations__
        return run

    return decorate


def positional(name: str) -> object:
    """Declare an argument that the command's description explains: typer's own entry would show its Python type."""
    return typer.Argument(metavar=name, hidden=True)


def read_input_once(*paths: str | None) -> None:
    """Refuse a command line that names standard input more than once."""
    if paths.count("-") > 1:
        raise InputError("'-' is given more than once, but standard input can be read only once; use a file instead")
