"""How many cores this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path

from entails.errors import InputError

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def allowed_cores() -> int:
    """Return `$ENTAILS_THREADS`, or else the cores that the affinity mask and a container's quota allow."""
    if setting := os.environ.get("ENTAILS_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"ENTAILS_THREADS is {setting!r}; set it to a whole number from 1, or unset it")
        return int(setting)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no cgroup, or a quota of "max"
        quota, period = map(int, CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores
