"""Fetch a model's files from the Hugging Face Hub."""

import logging
import os
import time
from pathlib import Path
from typing import Any

from entails.errors import ResourceError
from entails.resources import progress
from entails.resources.network import ATTEMPTS, LONGEST_WAIT_SECONDS, retry_after, socks_setting, socks_trouble

MODEL_FILES = ("config.json", "tokenizer.json", "model.safetensors")
BUSY = (408, 429, 500, 502, 503, 504)


def fetch_file(model: str, filename: str) -> Path:
    """Return the local copy of a file of `model`, which is `owner/name` or `owner/name@revision`.

    A copy that the hub's cache already holds is used without touching the network.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, try_to_load_from_cache

    name, _, revision = model.partition("@")
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)  # it logs every retry, and the error below says it once
    try:
        if isinstance(local := try_to_load_from_cache(name, filename, revision=revision or None), str):
            return Path(local)
        return _download_patiently(name, filename, revision or None)
    except Exception as error:  # the hub's HTTP client and its storage client each have their own error types
        if isinstance(error, errors.RemoteEntryNotFoundError):
            raise ResourceError(
                f"model {model!r} was not found with a {filename}; check the name, "
                f"and choose a model that has {', '.join(MODEL_FILES)}"
            ) from error
        raise ResourceError(_explain(model, error)) from error
    finally:
        logger.setLevel(level)


def _download_patiently(name: str, filename: str, revision: str | None) -> Path:
    """The hub's client tries again after some of a busy server's answers, but not after all."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    attempt = 0
    while True:
        try:
            # Asked first because it fails at once without a network, where the download would retry for half a minute.
            size = get_hf_file_metadata(hf_hub_url(name, filename, revision=revision)).size
            with progress.task(f"Downloading {name} ({filename})", size, "bytes") as advance:
                return Path(hf_hub_download(name, filename, revision=revision, tqdm_class=_progress_bar(advance)))
        except Exception as error:
            if _status(error) not in BUSY:
                raise
            wait, attempt = max(2**attempt, retry_after(_response(error).headers)), attempt + 1
            if attempt == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                raise
        with progress.task(f"Downloading {name} in {wait:.0f} s, since the hub is busy"):
            time.sleep(wait)


def _response(error: Exception) -> Any:
    responses = (getattr(link, "response", None) for link in (error, error.__cause__))
    return next((response for response in responses if response is not None), None)


def _status(error: Exception) -> int | None:
    return getattr(_response(error), "status_code", None)


def _explain(model: str, error: Exception) -> str:
    from huggingface_hub import constants, errors

    status, failed = _status(error), f"cannot download model {model!r} from {constants.ENDPOINT}"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return f"{failed}, since HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set; unset it for the first run"
    if status in BUSY:
        return f"{failed}, which keeps answering with status {status}; run this again later, or set HF_TOKEN"
    if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError) or status in (401, 403, 404):
        return (
            f"unknown model {model!r}: it is not a folder, and the Hugging Face Hub does not offer it; "
            "check the name, or set HF_TOKEN if the model is private"
        )
    if isinstance(error, ImportError | ValueError) and (trouble := socks_trouble()):
        return f"{failed}: {trouble}"
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return (
            f"cannot store model {model!r} in {constants.HF_HUB_CACHE}: {error.strerror}; "
            "free some space, or set HF_HOME to another folder"
        )
    remedy = f"check the SOCKS proxy in {setting}" if (setting := socks_setting()) else "connect"
    return f"{failed} ({type(error).__name__}); the first run needs the network, so {remedy} and run this again"


def _progress_bar(advance: progress.Advance) -> Any:
    """Return a stand-in for the hub's tqdm class that reports to `advance`."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *_: Any, total: int | None = None, **__: Any) -> None:
            super().__init__(total=total, disable=True)
            bars.append(self)

        def update(self, n: float = 1) -> None:
            if self is bars[0]:  # some transfers open a second bar for the same bytes
                advance(int(n))

    bars: list[Bar] = []
    return Bar
