"""What a piece of work took, and on which processor."""

import platform
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


class Meter:
    def __init__(self, threads: int = 1) -> None:
        self._threads, self._start, self._cpu_start = threads, time.perf_counter(), time.process_time()

    def read(self) -> dict[str, Any]:
        return {
            "seconds": time.perf_counter() - self._start,
            "cpu_seconds": time.process_time() - self._cpu_start,
            "peak_bytes": _peak_bytes(),
            "threads": self._threads,
        }


def _peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Linux starts a new program's ru_maxrss at the peak of the one that started it.
    return int(Path("/proc/self/status").read_bytes().split(b"VmHWM:")[1].split()[0]) * 1024


def processor_name() -> str:
    if sys.platform == "darwin":
        return subprocess.getoutput("sysctl -n machdep.cpu.brand_string")
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine()
    )
