"""The cause-effect database that is used unless another is named."""

from pathlib import Path

from entails.counts.causes import CauseDatabase
from entails.counts.causes_schema import VERSION
from entails.resources.cache import cached
from entails.resources.packages import PLAIN_CORPORA, plain_texts
from entails.saving import StrPath
from entails.text.words import analyzer_fingerprint

_FILE = "causes.sqlite"


def default_causes() -> Path:
    """Return the database of NLTK's plain-text corpora. It is built once per machine."""
    return cached(f"causes/nltk-{VERSION}-{analyzer_fingerprint()}", _build) / _FILE


def open_causes(path: StrPath | None = None) -> CauseDatabase:
    """Open a cause-effect database, or the default one."""
    return CauseDatabase(path or default_causes())


def _build(folder: Path) -> None:
    from entails.counts.causes_build import build_causes

    build_causes(folder / _FILE, ((name, (f"{text}\n\n" for text in plain_texts([name]))) for name in PLAIN_CORPORA))
