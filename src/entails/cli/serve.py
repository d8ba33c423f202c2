"""`entails serve`, the page and the HTTP API, and `entails mcp`."""

import os
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from entails.cli.display import Display, open_display
from entails.cli.options import positional, read_input_once, with_method_options
from entails.cli.streams import note
from entails.errors import InputError, ResourceError
from entails.judges.table import METHODS
from entails.options import Options
from entails.web.settings import Settings

if TYPE_CHECKING:
    from entails.web.service import Service

_USUAL = Settings()


@with_method_options(METHODS)
def serve(
    sources: Annotated[list[str] | None, positional("SOURCE")] = None,
    *,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = _USUAL.port,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs ENTAILS_TOKEN.")
    ] = _USUAL.host,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name by which clients reach it. Repeat it for more.")
    ] = None,
    max_body: Annotated[int, typer.Option(metavar="MIB", min=1, help="The largest request.")] = _USUAL.max_body_mib,
    max_requests: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most requests that run or wait at once.")
    ] = _USUAL.max_requests,
    options: Options,
) -> None:
    """Serve a web page and an HTTP API on this machine.

    A SOURCE is a file, a folder or an index, for the requests that bring no sources of their own. If ENTAILS_TOKEN is
    set, requests must carry it. Without it, any user of this machine can read the sources through the server.
    """
    settings = Settings(
        host, port, os.environ.get("ENTAILS_TOKEN") or None, tuple(allow_host or ()), max_body, max_requests
    )
    read_input_once(*sources or ())
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise ResourceError("serve needs FastAPI and uvicorn; install the extra: pip install 'entails[serve]'")

    from entails.web import app

    with app.listen(settings) as listener:
        with open_display() as display:
            (service := _service(sources, options, display)).warm()
        note(f"serving at {app.address(listener)}; press Ctrl+C to stop")
        app.run(listener, service, settings)


@with_method_options(METHODS)
def mcp(sources: Annotated[list[str] | None, positional("SOURCE")] = None, *, options: Options) -> None:
    """Let an agent check its drafts, by the Model Context Protocol on standard input and output.

    A SOURCE is a file, a folder or an index, for the calls that bring no sources of their own.
    """
    import asyncio
    from importlib import metadata

    if "-" in (sources or ()):
        raise InputError("standard input carries the protocol, so it cannot be a source; name a file or a folder")
    if not (find_spec("mcp") and metadata.version("mcp").startswith("2.")):
        raise ResourceError("mcp needs version 2 of the MCP SDK; install the extra: pip install 'entails[mcp]'")

    from entails.mcp import run

    with open_display() as display, suppress(KeyboardInterrupt):
        asyncio.run(run(_service(sources, options, display)))


def _service(sources: list[str] | None, options: Options, display: Display) -> "Service":
    from entails.web.served import ServedSources
    from entails.web.service import Service

    return Service(ServedSources(sources, display.warn) if sources else None, options)
