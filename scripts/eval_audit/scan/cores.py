"""How many processes can run at once."""

import math
import os
from contextlib import suppress

# The time that a container may use in each period: control groups version 2, and version 1.
_QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores(groups: str = "/sys/fs/cgroup") -> int:
    cores = os.process_cpu_count() or 1
    for names in _QUOTAS:
        with suppress(OSError, ValueError, ZeroDivisionError):  # no such file, or "max"
            quota, period = (int(word) for name in names for word in _words_in(os.path.join(groups, name)))
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def _words_in(path: str) -> list[bytes]:
    with open(path, "rb") as file:
        return file.read().split()
