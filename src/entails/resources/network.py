"""What the HTTP clients share: how long to wait for a busy server, and what to say of a SOCKS proxy."""

import os
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 300


def retry_after(headers: Mapping[str, str]) -> float:
    """Return the seconds that a response asks for. The header holds seconds or a date."""
    value = headers.get("Retry-After", "0")
    try:
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0


def socks_setting() -> str | None:
    """Return the variable that names a SOCKS proxy. Its value may hold a password, so it is never shown."""
    names = (name for name in os.environ if name.lower() in ("all_proxy", "https_proxy", "http_proxy"))
    return next((name for name in names if os.environ[name].lower().startswith("socks")), None)


def socks_trouble() -> str | None:
    """Return the likely cause and the remedy when an HTTP client cannot even be made."""
    setting = socks_setting()
    return setting and (
        f"{setting} names a SOCKS proxy; run `pip install socksio` and write it as socks5://HOST:PORT, or unset it"
    )
