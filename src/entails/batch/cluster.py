"""Run a batch on Ray Data. Each worker process loads the engine once, and runs what one machine runs."""

import logging
import os
import socket
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from entails.batch.jobs import Groups, Job, decode, encode
from entails.batching import chunks
from entails.errors import EntailsError, ResourceError
from entails.options import Options
from entails.resources.cores import allowed_cores

BLOCKS_PER_WORKER = 64
MOST_BLOCKS = 16_384
"""With `BLOCKS_PER_WORKER`, bounds the window of the input that is in the cluster at once."""


def run_on_ray(job: Job, items: Iterable[Any], options: Options, address: str) -> Groups:
    """Yield the results of each item, in order. Ray runs a block again if its worker dies."""
    with connected(address) as ray:
        blocks = map(encode, chunks(items, first=job.block, largest=job.block))
        while part := list(islice(blocks, _window(ray))):
            dataset = ray.data.from_items([{"items": block} for block in part], override_num_blocks=len(part))
            try:
                for row in dataset.map(partial(_run_block, job=job, options=options), num_cpus=1).iter_rows():
                    if row["error"]:
                        raise ResourceError(f"on a Ray worker: {row['error']}")
                    yield from decode(row["results"])
            except ray.exceptions.RayError as error:
                raise ResourceError(
                    f"the Ray cluster failed ({str(error).strip().splitlines()[-1]}); check that every node has this "
                    "version of entails and enough memory"
                ) from error


def _window(ray: Any) -> int:
    """The cores are counted for each window, since a cluster grows when it is given work."""
    return min(BLOCKS_PER_WORKER * max(1, int(ray.cluster_resources().get("CPU", 1))), MOST_BLOCKS)


def _run_block(row: dict[str, Any], *, job: Job, options: Options) -> dict[str, Any]:
    os.environ["ENTAILS_THREADS"] = "1"  # Ray starts a worker for each core
    try:
        return {"results": encode(list(job.run(decode(row["items"]), options))), "error": ""}
    except EntailsError as error:
        return {"results": "", "error": str(error)}


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """Give the block the `ray` module, connected to a cluster. `local` starts one that only this machine can reach."""
    if not (find_spec("ray") and find_spec("pyarrow")):
        raise ResourceError("--ray needs Ray Data; install it with: pip install 'entails[ray]'")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address == "local":
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this keeps Ray on the loopback address
    import ray
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    if ray.is_initialized():
        yield ray
        return
    # Ray would print the news of a dead worker on standard output, in the middle of the results.
    with _replacing("ray._private.worker.print_to_stdstream", _warn):
        try:
            _start(ray, address)
            yield ray
        finally:
            ray.shutdown()


def _replacing(name: str, stand_in: object) -> AbstractContextManager[object]:
    """Ray has no setting for these. Without the stand-in, it must not start."""
    try:
        resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise ResourceError(
            f"this version of Ray has no {name}, which entails must switch off; "
            "install a tested version with: pip install 'entails[ray]'"
        ) from error
    return patch(name, stand_in)


def _warn(message: dict[str, Any], *_: object, **__: object) -> None:
    warnings.warn(f"Ray: {' '.join(message['lines'])}", RuntimeWarning, stacklevel=1)


def _start(ray: Any, address: str) -> None:
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address != "local":
            place = urlsplit(address if "://" in address else f"//{address}")
            if place.port:  # Ray itself would keep trying for many minutes
                socket.create_connection((place.hostname, place.port), timeout=10).close()
            ray.init(address, **quiet)
            return
        with (
            # Even with the dashboard and usage statistics off, this server asks the clouds' metadata addresses.
            _replacing("ray._private.node.Node.start_api_server", lambda *_, **__: None),
            # Ray read its setting when it was imported, which may have been before `connected` made it.
            _replacing("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        ):
            ray.init("local", num_cpus=allowed_cores(), num_gpus=0, include_dashboard=False, **quiet)
    except (OSError, ValueError, RuntimeError) as error:
        raise ResourceError(f"cannot reach Ray at {address!r} ({error}); give HOST:PORT, auto or local") from error
