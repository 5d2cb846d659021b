"""What a job asks of Snakemake or of a cluster, given its expected cost."""

from math import ceil

from glove_baselines import Cost

MOST_BUFFER_BYTES = 6 << 30
_PROCESS_BYTES = 1 << 30  # Python, its libraries and small buffers
_SECONDS_PER_THREAD = 8  # shorter jobs run side by side instead
_START_SECONDS = 1.5
_SLOW_DISK = 50e6  # bytes a second that a job gets from a busy shared file system


def threads(cost: Cost) -> int:
    return max(1, min(ceil(cost.seconds / _SECONDS_PER_THREAD), cost.max_threads))


def least_memory(cost: Cost) -> float:
    return _PROCESS_BYTES + cost.memory


def peak_memory(cost: Cost) -> float:
    return least_memory(cost) + min(cost.buffers, MOST_BUFFER_BYTES)


def seconds(cost: Cost, threads: int, slowness: float = 1) -> float:
    return _START_SECONDS + cost.seconds * slowness / min(threads, cost.max_threads)


def disk_megabytes(cost: Cost) -> int:
    return ceil((cost.disk + cost.scratch) / 2**20) + 100


# A cluster kills what overruns, and a rule cannot learn why. So each attempt asks for more time and memory.
def minutes(cost: Cost, threads: int, attempt: int) -> int:
    moved = cost.reading + cost.disk + 2 * cost.scratch
    return (10 + ceil((3 * seconds(cost, threads) + moved / _SLOW_DISK) / 60)) << (attempt - 1)


def megabytes(cost: Cost, attempt: int) -> int:
    return ceil(peak_memory(cost) * min(1 + (attempt - 1) / 2, 2) / 2**20)
