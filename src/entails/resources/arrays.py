"""Cache entries that hold arrays, which are memory-mapped and read-only."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entails.errors import ResourceError
from entails.resources.cache import cached

Arrays = Mapping[str, NDArray[Any]]


def cached_arrays(name: str, build: Callable[[], Arrays]) -> Arrays:
    """Return the arrays of the cache entry `name`, calling `build` if there is no such entry."""

    def save(empty: Path) -> None:
        for key, array in build().items():
            np.save(empty / f"{key}.npy", array, allow_pickle=False)

    folder = cached(name, save)
    try:
        return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
    except (OSError, ValueError, EOFError) as error:
        raise ResourceError(f"the arrays in {folder} are damaged; delete that folder and it is made again") from error
