"""Cores and memory: what this process may use, and what it does use."""

import ctypes
import os
import re
import resource

import psutil

from ..errors import GloveError
from ..limits import check_range
from . import quotas

_THREAD_BYTES = 80 << 20
_UNITS = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}


def usable_threads(requested: int | None = None) -> int:
    """`requested`, clamped to the cores that this process may run on; all of those for None."""
    if requested is not None and check_range("threads", requested, 1) == 1:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = min([cores, *quotas.cores()])
    return min(requested or cores, cores)


def parse_size(size: str | int) -> int:
    """Bytes in "512M", "2G" or "1.5GiB". G is 2^30."""
    match = re.fullmatch(r"(\d{1,20}(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", str(size).strip().upper())
    if not match:
        raise GloveError(f"{size!r} is not a size", "Write it like 512M or 2G.")
    return int(float(match[1]) * _UNITS[match[2]])


def parse_memory(size: str | int) -> int:
    """Bytes in a memory budget. A small bare number is refused, since other tools take it for G or M."""
    number = str(size).strip().removesuffix(".0")
    if re.fullmatch(r"\d{1,6}(\.\d+)?", number):
        unit = "G" if float(number) <= 1024 else "M"
        raise GloveError(f"a memory of {size} would be {number} bytes", f"Give a unit, as in {number}{unit}.")
    return parse_size(size)


def format_size(size: float) -> str:
    for unit in "TGMK":
        if size >= _UNITS[unit]:
            return f"{size / _UNITS[unit]:.1f}{unit}"
    return f"{size:.0f} bytes"


def total_memory() -> int:
    return min([psutil.virtual_memory().total, *(limit for limit, _ in quotas.memory())])


def free_memory() -> int:
    used = psutil.Process().memory_info()
    left = [limit - max(taken, used.rss) for limit, taken in quotas.memory()]
    # `ulimit -v` and `-d` count what is reserved, and each thread reserves a stack and a heap.
    for kind in resource.RLIMIT_AS, resource.RLIMIT_DATA:
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            reserved = used.vms if kind == resource.RLIMIT_AS else getattr(used, "data", used.rss)
            left.append(limit - reserved - _THREAD_BYTES * (2 + usable_threads()))
    return max(0, int(min([psutil.virtual_memory().available, *left])))


def spare_memory(budget: int | None, least: int, purpose: str) -> int:
    """The bytes that a stage may allocate: what is left of `budget`, or most of the free memory.

    Refuses, with the numbers, if that is under `least`.
    """
    if least > (free := free_memory()):
        raise GloveError(
            f"{purpose} needs {format_size(least)} of memory, and {format_size(free)} is free",
            "Use a smaller vocabulary or dimension, or a larger machine or limit (see ulimit -a).",
        )
    if budget is None:
        return max(least, free // 2)
    _return_freed_memory()
    used = psutil.Process().memory_info().rss
    if used + least > budget:
        raise GloveError(
            f"{purpose} needs {format_size(used + least)} ({format_size(least)} beside the "
            f"{format_size(used)} in use), and the memory budget is {format_size(budget)}",
            "Raise --memory, or use a smaller vocabulary or dimension.",
        )
    return min(budget - used, free)


def _return_freed_memory() -> None:
    # glibc keeps freed pages resident, where they would count against the budget of the next stage.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
