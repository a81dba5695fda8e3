"""How many cores this process may really use."""

import math
import os
from contextlib import suppress
from pathlib import Path

# A container's CPU quota and its period, under cgroups 2 and 1.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """Those that it is allowed to run on, and no more than its container's quota."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or a quota of "max"
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores
