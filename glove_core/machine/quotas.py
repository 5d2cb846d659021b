"""The limits on cores and memory. A container or a batch job sees more than it may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def cores() -> Iterator[int]:
    """Each limit on cores: of control groups, version 2 or 1, and of Slurm, which need not enforce it."""
    for group in _groups("cpu"):
        version_1 = _words(group / "cpu.cfs_quota_us") + _words(group / "cpu.cfs_period_us")
        match _words(group / "cpu.max") or version_1:
            case [quota, period] if quota.isdecimal():
                yield -(-int(quota) // int(period))
    if granted := _slurm("CPUS_ON_NODE"):
        yield granted


def memory() -> Iterator[tuple[int, int]]:
    """Each limit in bytes, with what its processes hold now, apart from the file cache."""
    for group in _groups("memory"):
        match _words(group / "memory.max") or _words(group / "memory.limit_in_bytes"):
            case [limit] if limit.isdecimal():
                words = _words(group / "memory.stat")
                held = dict(zip(words[::2], words[1::2], strict=False))
                yield int(limit), int(held.get("anon", held.get("total_rss", 0)))
    if megabytes := _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE"):
        yield megabytes << 20, 0


def _groups(controller: str) -> Iterator[Path]:
    """The process's control group and those above it. In a container, only the top one may be there."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group, root = Path(path.lstrip("/")), _CGROUPS / (controller if controllers else "")
                yield from (root / each for each in (group, *group.parents))


def _words(path: Path) -> list[str]:
    with suppress(OSError):
        return path.read_text().split()
    return []


def _slurm(name: str) -> int:
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0
