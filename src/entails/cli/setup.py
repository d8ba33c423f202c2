"""`entails setup`: download and compile everything now, so that every command works offline."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from entails.cli.display import open_display
from entails.cli.options import positional
from entails.cli.streams import note, write
from entails.errors import find_name
from entails.lazy import import_name


def _call(path: str) -> Callable[[], object]:
    return lambda: import_name(path)()


def _check() -> None:
    from entails.checker import check
    from entails.judges import judge

    check(["The ferry is back."], sources=["The ferry resumed service."])
    judge("The ferry resumed service.", "The ferry is back.")


def _senses() -> None:
    from entails.senses.disambiguation import disambiguate

    for method in ("simplified-lesk", "neural"):
        disambiguate("She sat on the bank.", method=method)


STEPS: dict[str, Callable[[], object]] = {
    "data": _call("entails.resources.packages:fetch_all"),
    "check": _check,
    "wordnet": _call("entails.wordnet.compiler:load_wordnet"),
    "senses": _senses,
    "counts": _call("entails.counts.local:open_counts"),
    "causes": _call("entails.counts.causes:default_causes"),
}
"""Each step makes what is missing, and is quick when nothing is."""


def setup(
    steps: Annotated[list[str] | None, positional("STEP")] = None,
    *,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FOLDER", help="Copy the data from an nltk_data folder, a conda environment or its zips."
        ),
    ] = None,
    conda_forge: Annotated[
        bool,
        typer.Option(
            "--conda-forge", help="If the publishers are out of reach, get the data from conda-forge (500 MB)."
        ),
    ] = False,
) -> None:
    from entails.resources.cache import cache_root
    from entails.resources.packages import UnreachableError, adopt_conda_forge, adopt_folder

    chosen = {name: find_name("step", name, STEPS) for name in steps or STEPS}
    with open_display():
        if source is not None:
            adopt_folder(source)
        for name, step in chosen.items():
            try:
                step()
            except UnreachableError:
                if not conda_forge:
                    raise
                note("the publishers are out of reach")
                adopt_conda_forge()
                step()
            write(f"{name}: ready\n")
    note(f"the cache is {cache_root()}")


setup.__doc__ = f"""Download and compile everything now, so that every command works offline.

Otherwise each command gets what it needs on first use. By default every STEP runs: {", ".join(STEPS)}.
"""
