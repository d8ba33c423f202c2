"""What a request must pass before any work is done for it, and errors as HTTP responses."""

import asyncio
import re
from collections.abc import Mapping
from hmac import compare_digest
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from entails.errors import EntailsError, InputError, LimitError
from entails.readers.limits import MIB
from entails.reports.jsonl import json_text
from entails.web.settings import Settings

HANDLED = (EntailsError, RequestValidationError, HTTPException)


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_text({"error": message}), status, headers, "application/json")


async def explain(request: Request, error: Exception) -> Response:
    """Answer one of the `HANDLED` errors."""
    match error:
        case LimitError():
            return failure(413, str(error))
        case InputError():
            return failure(422, str(error))
        case RequestValidationError():
            problem = error.errors()[0]
            if problem["type"] == "json_invalid" or isinstance(error.body, bytes):
                return failure(422, "the body is not JSON; send an object, with Content-Type: application/json")
            where = ".".join(map(str, problem["loc"][1:])) or "the body"
            return failure(413 if "too_long" in problem["type"] else 422, f"{where}: {problem['msg']}; see /docs")
        case HTTPException(status_code=400):
            return failure(422, "the body cannot be read; send JSON in UTF-8, without deep nesting")
        case HTTPException():
            return failure(error.status_code, f"{error.detail}; see /docs", error.headers)
        case _:
            return failure(503, str(error))


OPEN = re.compile(r"/(health|docs|openapi\.json|(assets|static)/.*)?")
"""The paths that are the same on every server. Any other may take users' text or give the sources'."""
SILENCE_SECONDS = 30

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Checks the Host, the Origin and the token, and bounds the size and the number of requests."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        is_protected = not OPEN.fullmatch(scope["path"].removeprefix(scope.get("root_path", "")))
        if refusal := self._foreign(headers) or (self._unwelcome(headers) if is_protected else None):
            return await refusal(scope, receive, send_with_headers)
        return await (self._admit if is_protected else self._app)(scope, receive, send_with_headers)

    def _foreign(self, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not self._settings.answers_to(_name(host)):
            return failure(403, "the Host header names another server; use its own address, or start with --allow-host")
        if (origin := headers.get("origin")) is not None:
            place = origin.partition("://")[2].lower()
            if place != host.lower() and _name(place) not in map(str.lower, self._settings.allowed_hosts):
                return failure(403, "the request comes from another site's page; call the API from a program")
        return None

    def _unwelcome(self, headers: Headers) -> Response | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token = self._settings.token
        if token and not (scheme.lower() == "bearer" and compare_digest(given.encode(), token.encode())):
            message = "the token is missing or wrong; send it as Authorization: Bearer TOKEN"
            return failure(401, message, {"WWW-Authenticate": "Bearer"})
        if self._admitted >= self._settings.max_requests:
            message = f"the server is at its limit of {self._settings.max_requests} requests; try again shortly"
            return failure(429, message, {"Retry-After": "1"})
        return self._oversize(int(headers.get("content-length", 0)))

    def _oversize(self, size: int) -> Response | None:
        if size <= self._settings.max_body_mib * MIB:
            return None
        limit = f"the limit of {self._settings.max_body_mib} MiB"
        return failure(413, f"the request is over {limit}; send less at a time, or start with a larger --max-body")

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._admitted += 1
        try:
            body = await self._body(receive)
            if isinstance(body, Response):
                return await body(scope, receive, send)

            async def replay() -> Message:
                return body.pop() if body else await receive()

            return await self._app(scope, replay, send)
        finally:
            self._admitted -= 1

    async def _body(self, receive: Receive) -> list[Message] | Response:
        """Count the bytes as they come, since a chunked request states no length."""
        body = bytearray()
        while True:
            try:
                message = await asyncio.wait_for(receive(), SILENCE_SECONDS)
            except TimeoutError:
                return failure(408, f"the request was silent for {SILENCE_SECONDS} seconds; send it again")
            body += message.get("body", b"")
            if refusal := self._oversize(len(body)):
                return refusal
            if not message.get("more_body"):
                return [{**message, "body": bytes(body)}]


def _name(authority: str) -> str:
    try:
        return "" if set(authority) & set("@/?#") else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""
