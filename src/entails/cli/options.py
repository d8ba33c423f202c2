"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Container, Mapping, Sequence
from typing import Annotated, Any, Literal, cast

import typer
from typer.core import TyperCommand

from entails.errors import InputError, find_name
from entails.options import MethodEntry, Options, find_method, given_options
from entails.reports.formats import FORMATS

Command = Callable[..., None]


def _known_format(name: str) -> str:
    find_name("format", name, FORMATS)
    return name


Format = Annotated[
    str,
    typer.Option("--format", metavar="NAME", help=f"One of: {', '.join(FORMATS)}.", callback=_known_format),
]


Causes = Annotated[
    str | None, typer.Option(metavar="FILE", help="A database from `entails causes build`, in place of the default.")
]


def _method_options(
    *,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="For neural, a hub name or a folder. For other methods, a file from `entails train`."
        ),
    ] = None,
    precision: Annotated[
        Literal["int8", "fp32"] | None, typer.Option(help="For neural: fp32 is the exact model, and slower than int8.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="X", help="The score that divides entailed from not, on the method's scale.")
    ] = None,
    calibration: Annotated[
        str | None, typer.Option(metavar="FILE", help="For neural: a decision fitted by `entails calibrate`.")
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the working: features, aligned words, causal pairs.")
    ] = False,
    top: Annotated[
        int | None,
        typer.Option(metavar="K", help="Take BM25's K best sentences: 5 for bm25, else 100. Not for neural."),
    ] = None,
    causes: Causes = None,
    counts: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="For glickman and corley: hit counts, as for `entails senses`.")
    ] = None,
    one_sense: Annotated[
        bool, typer.Option("--one-sense", help="For sagan: one sense for each word across text and hypothesis.")
    ] = False,
) -> None: ...


def with_method_options(
    methods: Mapping[str, MethodEntry], *, default: str = "neural", without: Container[str] = ()
) -> Callable[[Command], Command]:
    """Give a command the `entails.judges.Options` that its methods use, gathered into its `options` parameter."""
    choice = Annotated[str, typer.Option(metavar="NAME", help=f"One of: {', '.join(methods)}.")]
    used = {option for method in methods.values() for option in method.options if option not in without}
    added = [
        inspect.Parameter("method", inspect.Parameter.KEYWORD_ONLY, default=default, annotation=choice),
        *(parameter for name, parameter in inspect.signature(_method_options).parameters.items() if name in used),
    ]

    def settle(chosen: dict[str, Any]) -> dict[str, Any]:
        find_method(methods, cast(Options, chosen))
        return {"method": chosen["method"], **given_options(cast(Options, chosen))}

    return gathering(added, settle)


def gathering(added: Sequence[inspect.Parameter], settle: Callable[[Any], object]) -> Callable[[Command], Command]:
    """Give a command further options. `settle` checks them, before any input is read, and makes them its `options`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            options = settle({parameter.name: arguments.pop(parameter.name) for parameter in added})
            command(**arguments, options=options)

        own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "options"]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = command.__annotations__ | {parameter.name: parameter.annotation for parameter in added}
        return run

    return decorate


class ListingCommand(TyperCommand):
    """Lets `--known` and `--sources` take every path up to the next option, as a shell's `old/*.txt` needs."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, repeat_option("--known", repeat_option("--sources", args)))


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


def positional(name: str) -> object:
    """Declare an argument that the command's description explains: typer's own entry would show its Python type."""
    return typer.Argument(metavar=name, hidden=True)


def read_input_once(*paths: str | None) -> None:
    """Refuse a command line that names standard input more than once."""
    if paths.count("-") > 1:
        raise InputError("'-' is given more than once, but standard input can be read only once; use a file instead")
