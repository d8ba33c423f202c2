"""Put the routes, the page's files and the guard together, and serve them on a port."""

import socket
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from entails.errors import InputError
from entails.reports.html import ASSETS
from entails.web import api, guard, page
from entails.web.guard import Guard
from entails.web.schemas import Health, allow_omitted
from entails.web.service import Service
from entails.web.settings import Settings

STATIC = Path(__file__).with_name("static")
SHUTDOWN_SECONDS = 5

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class _OwnFiles(StaticFiles):
    """The system's table of types is wrong on some Windows machines, and a browser then refuses the scripts."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Content-Type"] = f"{_TYPES.get(Path(path).suffix, 'text/plain')}; charset=utf-8"
        return response


def create_app(service: Service, settings: Settings) -> FastAPI:
    """Return the ASGI application. FastAPI's own docs pages are off, because they load from a CDN."""
    app = FastAPI(
        title="entails",
        version=metadata.version("entails"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service, app.state.settings = service, settings
    app.add_middleware(Guard, settings=settings)
    for error in guard.HANDLED:
        app.add_exception_handler(error, guard.explain)
    app.include_router(api.router)
    app.include_router(page.router)
    app.mount("/assets", _OwnFiles(directory=ASSETS))
    app.mount("/static", _OwnFiles(directory=STATIC))

    @app.get("/health")
    async def health() -> Health:
        """Say that the server is up, with its models loaded. It needs no token."""
        return Health(status="ok", version=app.version)

    @app.get("/", include_in_schema=False)
    @app.get("/docs", include_in_schema=False)
    async def home() -> FileResponse:
        return FileResponse(STATIC / "index.html", media_type=_TYPES[".html"])

    specification = _amend(app.openapi(), has_token=settings.token is not None)
    app.openapi = lambda: specification  # type: ignore[method-assign]
    return app


def _amend(specification: dict[str, Any], *, has_token: bool) -> dict[str, Any]:
    """Add what the types do not say: a field that does not apply is left out, and the guard may want a token."""
    components = specification["components"]
    allow_omitted(components["schemas"].values())
    if has_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        for path, operations in specification["paths"].items():
            for operation in () if guard.OPEN.fullmatch(path) else operations.values():
                operation["security"] = [{"token": []}]
    return specification


def listen(settings: Settings) -> socket.socket:
    """Take the port before the models load, so that a busy one is reported at once."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        place = f"{settings.host}, port {settings.port}"
        raise InputError(f"cannot listen on {place}: {cause}; choose another --port or --host") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits for an ACK
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(listener: socket.socket, service: Service, settings: Settings) -> None:
    """Serve until Ctrl+C or SIGTERM. Nothing about a request is logged."""
    config = uvicorn.Config(
        create_app(service, settings),
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
