"""Ask a remote service for counts: cached on disk, spaced out in time, and tried again when it is busy."""

import hashlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from importlib import metadata
from typing import Any, NamedTuple

import httpx

from entails.errors import InputError, ResourceError
from entails.resources.cache import cache_root
from entails.resources.network import ATTEMPTS, LONGEST_WAIT_SECONDS, retry_after, socks_trouble

INTERVAL_SECONDS = 1.0
TIMEOUT_SECONDS = 60


class Count(NamedTuple):
    value: int
    is_sure: bool = True
    """One that is not is asked for again by a later run."""


Read = Callable[[Any], Count]


class BusyError(Exception):
    """The service's answer says to ask again later."""


class Service:
    """One address that answers with JSON. Threads may share it, and take turns."""

    def __init__(self, url: str, *, interval: float = INTERVAL_SECONDS, busy: tuple[int, ...] = (429,)) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError(f"{url!r} is not the address of a service; give one that starts with https://")
        contact = os.environ.get("ENTAILS_CONTACT", "").encode("ascii", "ignore").decode()
        agent = f"entails/{metadata.version('entails')}" + (f" ({' '.join(contact.split())})" if contact else "")
        self.url, self._interval, self._busy = url, interval, busy
        try:
            self._client = httpx.Client(headers={"User-Agent": agent}, timeout=TIMEOUT_SECONDS)
        except (ImportError, ValueError) as error:
            raise ResourceError(f"cannot reach {url}: {socks_trouble() or 'check the proxy settings'}") from error
        self._turn, self._free_at = threading.Lock(), 0.0

    def count(self, method: str, request: Mapping[str, object], read: Read) -> int:
        """Return what `read` finds in the answer to a GET or POST. The cache keeps a digest, not the user's words."""
        key = hashlib.sha256(json.dumps([self.url, request], sort_keys=True).encode()).digest()
        path = cache_root() / "remote-counts.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._turn, closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS counts (key BLOB PRIMARY KEY, count INTEGER) WITHOUT ROWID")
                if row := store.execute("SELECT count FROM counts WHERE key = ?", [key]).fetchone():
                    return int(row[0])
                count, is_sure = self._ask(method, request, read)
                if is_sure:
                    store.execute("INSERT OR REPLACE INTO counts VALUES (?, ?)", [key, count])
                return count
        except (OSError, sqlite3.Error) as error:
            raise ResourceError(f"cannot use {path} ({error}); delete it, or set ENTAILS_CACHE elsewhere") from error

    def _ask(self, method: str, request: Mapping[str, Any], read: Read) -> Count:
        body: dict[str, Any] = {"params" if method == "GET" else "json": request}
        for attempt in range(ATTEMPTS):
            time.sleep(max(0, self._free_at - time.monotonic()))
            wait = self._interval * 2**attempt
            try:
                response = self._client.request(method, self.url, **body)
                self._free_at = time.monotonic() + self._interval
                wait = max(wait, retry_after(response.headers))
                return self._read(response, read)
            except (httpx.TransportError, BusyError) as error:
                cause = str(error) or type(error).__name__
            if wait > LONGEST_WAIT_SECONDS:
                break
            self._free_at = time.monotonic() + wait
        raise ResourceError(f"{self.url} is not answering ({cause}); run this again later, as its counts are cached")

    def _read(self, response: httpx.Response, read: Read) -> Count:
        if response.status_code in self._busy or response.is_server_error:
            raise BusyError(f"status {response.status_code}")
        try:
            return read(response.json())
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ResourceError(
                f"{self.url} answered with status {response.status_code} and no count; check the API's address"
            ) from error
