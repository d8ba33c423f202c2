"""How a server is set up, and its limits. `docs/server.md` states them."""

import re
from dataclasses import dataclass
from ipaddress import ip_address

from entails.errors import InputError

MOST_CLAIMS = 1000
MOST_PROSE = 200_000
"""Characters of an answer, of the new documents together, or of a text whose senses are wanted."""
MOST_PAIR = 10_000
"""Characters of each side of a pair."""
MOST_JOINED = 100_000
"""Served sentences that may be indexed again with a request's own sources."""

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    """Further names by which clients reach the server."""
    max_body_mib: int = 32
    max_requests: int = 64
    """Requests that may be running or waiting at once."""

    def __post_init__(self) -> None:
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise InputError("the token is too weak or has odd characters; use 16 or more letters and digits")
        if self.token is None and not is_loopback(self.host):
            raise InputError(f"other machines could reach {self.host!r}; set ENTAILS_TOKEN, or leave out --host")
        if self.token is None and self.allowed_hosts:
            raise InputError("--allow-host is for clients on other machines, which need a token; set ENTAILS_TOKEN")

    def answers_to(self, name: str) -> bool:
        """Say whether a Host header may have this name. An address is safe where a name could be rebound by DNS."""
        if is_loopback(name) or name in map(str.lower, (self.host, *self.allowed_hosts)):
            return True
        return not is_loopback(self.host) and _is_address(name)


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
