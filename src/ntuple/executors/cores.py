"""How many cores this process may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Those that it may run on, or fewer under a CPU quota, such as a container's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In cores, of the process's control group and of each group above it. Only Linux has them."""
    for line in _read(_OWN_GROUPS).splitlines():
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for group in (_GROUPS / controllers / each for each in (own, *own.parents)):
            # Version 2 has the quota and its period in one file, and version 1 in two.
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            match " ".join(_read(group / name) for name in files).split():
                case [quota, period] if quota.isdecimal():
                    yield int(quota) / int(period)


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text()
    return ""
