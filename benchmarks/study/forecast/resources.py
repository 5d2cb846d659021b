"""What a job asks of Snakemake or of a cluster, given its expected cost."""

from math import ceil
from typing import NamedTuple

from glove_baselines import Cost
from glove_core.machine.resources import total_memory, usable_threads

_USABLE = 0.9  # of a machine's memory
_USUAL_CORE_BYTES = 4 << 30
_PROCESS_BYTES = 1 << 30  # Python, its libraries and small buffers
_LEAST_BUFFER_BYTES = 1 << 30
_SECONDS_PER_THREAD = 8  # shorter jobs run side by side instead
_START_SECONDS = 1.5
_EFFICIENCY = 0.85  # of a job's threads, which share memory bandwidth and wait for each other
_SLOW_DISK = 50e6  # bytes a second that a job gets from a busy shared file system


class Node(NamedTuple):
    """What the jobs on one machine share."""

    cores: int
    memory: int

    @classmethod
    def of(cls, cores: int, memory: int | None = None) -> "Node":
        """With this machine's memory if it has so many cores, and else with the usual memory for each."""
        installed = memory or (total_memory() if cores <= usable_threads() else cores * _USUAL_CORE_BYTES)
        return cls(cores, usable(installed))


def usable(memory: int) -> int:
    return int(memory * _USABLE)


def threads(cost: Cost) -> int:
    return max(1, min(ceil(cost.seconds / _SECONDS_PER_THREAD), cost.max_threads))


def least_memory(cost: Cost) -> float:
    return _PROCESS_BYTES + cost.memory


def peak_memory(cost: Cost, threads: int, node: Node) -> float:
    """Its buffers may fill its threads' share of the node."""
    spare = node.memory * threads / node.cores - least_memory(cost)
    return least_memory(cost) + min(cost.buffers, max(spare, _LEAST_BUFFER_BYTES))


def seconds(cost: Cost, threads: int, slowness: float = 1) -> float:
    speedup = max(1, min(threads, cost.max_threads) * _EFFICIENCY)
    return _START_SECONDS + cost.seconds * slowness / speedup


def disk_megabytes(cost: Cost) -> int:
    return ceil((cost.disk + cost.scratch) / 2**20) + 100


# A cluster kills what overruns, and a rule cannot learn why. So each attempt asks for more time and memory.
def minutes(cost: Cost, threads: int, attempt: int) -> int:
    moved = cost.reading + cost.disk + 2 * cost.scratch
    return (10 + ceil((3 * seconds(cost, threads) + moved / _SLOW_DISK) / 60)) << (attempt - 1)


def megabytes(cost: Cost, threads: int, node: Node, attempt: int = 1) -> int:
    wanted = peak_memory(cost, threads, node) * min(1 + (attempt - 1) / 2, 2)
    return int(min(wanted, max(node.memory, least_memory(cost)))) >> 20
