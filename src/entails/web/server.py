"""Listen on a port, and serve until told to stop."""

import socket
from contextlib import suppress

import uvicorn

from entails.errors import InputError
from entails.web.app import create_app
from entails.web.service import Service
from entails.web.settings import Settings

SHUTDOWN_SECONDS = 5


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
