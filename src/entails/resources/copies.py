"""Copies of data packages that are already on this machine."""

import os
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from entails.resources.manifest import PIPELINE, Package

SYSTEM_FOLDERS = ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib")
DEBIAN_WORDNET = Path("/usr/share/wordnet")
_PIPELINE_FOLDER = f"{PIPELINE}/{PIPELINE}-3.8.*"


def installed_copy(package: Package) -> Path | None:
    """Return a folder or zip of the package from where NLTK, spaCy, conda or Debian put it."""
    return _first_copy(package, _usual_places(package))


def copy_under(package: Package, root: Path) -> Path | None:
    """Return a folder or zip of the package from an NLTK data folder, a conda environment or a folder of downloads."""
    return _first_copy(package, _places_under(package, root))


def _usual_places(package: Package) -> Iterator[Path]:
    if package.name == PIPELINE and (spec := find_spec(PIPELINE)) and spec.origin:
        yield from Path(spec.origin).parent.parent.glob(_PIPELINE_FOLDER)
    roots = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), os.environ.get("CONDA_PREFIX"), sys.prefix]
    for root in filter(None, roots):
        yield from _places_under(package, Path(root).expanduser())
    for root in filter(None, ("~", os.environ.get("APPDATA"), *SYSTEM_FOLDERS)):
        yield from _places_under(package, Path(root, "nltk_data").expanduser())
    if package.name == "wordnet":
        yield DEBIAN_WORDNET


def _places_under(package: Package, root: Path) -> Iterator[Path]:
    if package.name == PIPELINE:
        for site in ("", "site-packages/", "Lib/site-packages/", "lib/python*/site-packages/"):
            yield from root.glob(site + _PIPELINE_FOLDER)
        yield root / package.url.rpartition("/")[2]
        return
    for folder in ("corpora", "nltk_data/corpora", "lib/nltk_data/corpora", "share/nltk_data/corpora", ""):
        yield root / folder / package.name
        yield root / folder / f"{package.name}.zip"


def _first_copy(package: Package, places: Iterator[Path]) -> Path | None:
    return next((place for place in places if _is_copy(package, place)), None)


def _is_copy(package: Package, place: Path) -> bool:
    try:
        if place.suffix in (".zip", ".whl"):
            return place.is_file()
        with (place / package.marker).open("rb") as marker:
            # People put other versions in NLTK's `wordnet` folder, and their sense keys differ.
            return package.name != "wordnet" or any(b"WordNet 3.0" in line for line in islice(marker, 30))
    except OSError:
        return False
