"""Fill the cache without the publishers: from a folder, or from conda-forge."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from entails.errors import ResourceError
from entails.resources import progress
from entails.resources.cache import cache_root
from entails.resources.copies import copy_under
from entails.resources.manifest import PACKAGES, PIPELINE, Package
from entails.resources.packages import adopt, is_present

CONDA_CLIENTS = ("micromamba", "mamba", "conda")


def adopt_folder(root: Path, packages: Iterable[Package] = PACKAGES.values()) -> None:
    """Copy into the cache the packages that `root` holds."""
    copies = {package: copy for package in packages if (copy := copy_under(package, root))}
    if not copies:
        raise ResourceError(
            f"{root} holds none of the data; name an nltk_data folder, a conda environment or a folder of the zip files"
        )
    for package, copy in copies.items():
        adopt(package, copy)


def adopt_conda_forge() -> None:
    """Get from conda-forge the packages that this machine lacks. Its `nltk_data` is one 500 MB download."""
    missing = [package for package in PACKAGES.values() if not is_present(package)]
    if not missing:
        return
    client = next(filter(None, map(shutil.which, CONDA_CLIENTS)), None)
    if client is None:
        raise ResourceError(f"conda-forge needs one of {', '.join(CONDA_CLIENTS)} on the PATH; install one of them")
    wanted = sorted({f"spacy-model-{PIPELINE}=3.8" if item.name == PIPELINE else "nltk_data" for item in missing})
    cache_root().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_root()) as scratch:
        prefix = Path(scratch, "conda")
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        with progress.task(f"Downloading {' and '.join(wanted)} from conda-forge"):
            done = subprocess.run(
                [client, "create", "--prefix", prefix, *options, *wanted], capture_output=True, text=True, check=False
            )
        if done.returncode:
            cause = " ".join(done.stderr.split())[-300:]
            raise ResourceError(f"{client} could not fetch {' and '.join(wanted)} ({cause}); check the network")
        adopt_folder(prefix, missing)
