"""How many cores this process may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from entails.errors import InputError

GROUPS = Path("/sys/fs/cgroup")
OWN_GROUPS = Path("/proc/self/cgroup")


def allowed_cores() -> int:
    """Return `$ENTAILS_THREADS`, or else the cores that the affinity mask and the cgroups' quotas allow."""
    if setting := os.environ.get("ENTAILS_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"ENTAILS_THREADS is {setting!r}; set it to a whole number from 1, or unset it")
        return int(setting)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas()])


def _quotas() -> Iterator[int]:
    """Yield the limit of each cgroup that holds this process, v1 or v2. A container sees its own as the root."""
    with suppress(OSError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            for group in (own := Path(name.lstrip("/")), *own.parents):
                with suppress(OSError, ValueError):  # not mounted here, or a quota of "max"
                    texts = (Path(GROUPS, controllers, group, file).read_text() for file in files)
                    quota, period = map(int, " ".join(texts).split())
                    yield from [math.ceil(quota / period)] * (quota > 0)
