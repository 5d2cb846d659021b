"""What a study will take on this machine: download, disk, peak memory and hours, by stage."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from timeit import timeit

from glove_baselines import Method, Size
from glove_core.machine.resources import format_size
from glove_core.progress import showing_progress
from glove_core.settings import CountSettings, Machine

from ...console_tables import plain_table
from ...tasks.analogy.task import SECONDS_PER_PRODUCT
from . import costs, resources
from .jobs import Job

# Threads share memory bandwidth and wait for each other, and a schedule has gaps.
_EFFICIENCY = 0.85
_TIMED = "Figure 4 timings"
_SAMPLE_WORDS, _SAMPLE_TOKENS, _SAMPLE_LINE = 30_000, 200_000, 100
_SAMPLES = 5
# Beyond the fastest and the slowest sample, for the drift of a machine that a few seconds cannot show.
_MARGIN = 1.25


@dataclass
class Totals:
    jobs: int = 0
    download: float = 0
    disk: float = 0
    memory: float = 0
    seconds: float = 0


def forecast(jobs: list[Job], cores: int, slowness: Mapping[str, float]) -> dict[str, Totals]:
    stages: dict[str, Totals] = defaultdict(Totals)
    longest: dict[str, float] = defaultdict(float)
    shards: dict[tuple[str, str], float] = defaultdict(float)
    scratch: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for job in jobs:
        label, cost = _TIMED if job.timing_threads else job.stage, job.cost
        threads = min(cores, job.timing_threads or resources.threads(cost))
        held = cores if job.timing_threads else threads
        seconds = resources.seconds(cost, threads, slowness.get(job.like, slowness["glove"]))
        if cores > 1:
            seconds /= _EFFICIENCY
        totals = stages[label]
        totals.jobs += 1
        totals.download += job.download
        totals.memory = max(totals.memory, resources.peak_memory(cost))
        totals.seconds += seconds * held / cores
        longest[label] = max(longest[label], seconds)
        scratch[label].append((cost.scratch, held))
        if job.shard_of:
            shards[label, job.shard_of] += cost.disk
        else:
            totals.disk += cost.disk
    for label, totals in stages.items():
        # Shards go once they are gathered, so only the largest set of them counts.
        totals.disk += max((size for (stage, _), size in shards.items() if stage == label), default=0)
        totals.disk += _most_at_once(scratch[label], cores)
    # Other jobs use the cores that a long one leaves, until the stages' longest jobs in a row take longer.
    alone = sum(totals.seconds for label, totals in stages.items() if label == _TIMED)
    shared = sum(totals.seconds for totals in stages.values()) - alone
    in_a_row = sum(seconds for label, seconds in longest.items() if label != _TIMED)
    return stages | {
        "total": Totals(
            sum(totals.jobs for totals in stages.values()),
            sum(totals.download for totals in stages.values()),
            sum(totals.disk for totals in stages.values()),
            max((totals.memory for totals in stages.values()), default=0),
            alone + max(shared, in_a_row),
        )
    }


def _most_at_once(jobs: list[tuple[float, int]], cores: int) -> float:
    """The scratch space of the hungriest jobs that can run together, from each one's bytes and threads."""
    total = 0.0
    for size, threads in sorted(jobs, reverse=True):
        if threads <= cores:
            total, cores = total + size, cores - threads
    return total


def forecast_text(jobs: list[Job], methods: Mapping[str, Method | None], cores: int, covers: str) -> str:
    samples, lines = measure_slowness(methods), []
    fastest, stages, slowest = (
        forecast(jobs, cores, {work: choose(found) for work, found in samples.items()})
        for choose in (min, median, max)
    )
    low, high = (each["total"].seconds / 3600 for each in (fastest, slowest))
    for label, totals in stages.items():
        sizes = [format_size(size) if size else "-" for size in (totals.download, totals.disk, totals.memory)]
        lines.append((label, str(totals.jobs), *sizes, f"{totals.seconds / 3600:,.2f}"))
    guessed = [name for name, method in methods.items() if name in stages and not method]
    return "\n".join(
        [
            f"Forecast for {covers} on {cores} {'cores' if cores > 1 else 'core'} like this machine's",
            plain_table(("stage", "jobs", "download", "disk", "memory", "hours"), lines),
            f"Expect {low / _MARGIN:,.2f} to {high * _MARGIN:,.2f} hours.",
            "An estimate. Memory is the largest job's. Disk and hours leave out the downloads.",
            *(
                f"{name} is priced as an SVD. Give its cost in baselines/{name}_method.py."
                for name in guessed
            ),
        ]
    )


def measure_slowness(methods: Mapping[str, Method | None]) -> dict[str, list[float]]:
    """This machine's time over the expected time, in several small samples of each kind of work."""
    import numpy as np
    from threadpoolctl import threadpool_limits

    from glove_core.count.counting import count
    from glove_core.encode.merging import merge_shards
    from glove_core.encode.shards import encode_shard
    from glove_core.text.tokenizer import tokenize_blocks
    from glove_core.tokens import Tokens

    def encode(text: bytes) -> Tokens:
        encode_shard(tokenize_blocks([text]), folder / "shard")
        return merge_shards([folder / "shard"], folder / "tokens", min_count=1)

    weights, letters = 1 / np.arange(1, _SAMPLE_WORDS + 1), str.maketrans("0123456789", "etaoinshrd")
    words = [f"w{id}".translate(letters) for id in range(_SAMPLE_WORDS)]
    drawn = np.random.default_rng(0).choice(words, _SAMPLE_TOKENS, p=weights / weights.sum())
    text = "".join(" ".join(line) + ".\n" for line in drawn.reshape(-1, _SAMPLE_LINE)).encode()
    matrix = np.ones((1500, 1500), np.float32)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1), showing_progress(False):
        folder = Path(scratch)
        tokens = encode(text)
        counts = count(tokens, folder / "counts", CountSettings(), Machine(threads=1))
        size = Size(tokens.total, len(tokens.vocabulary), counts.nonzeros)
        slowness = defaultdict(list)
        # In turns, so that a slow moment spoils one sample of each and not all of one.
        for _ in range(_SAMPLES):
            slowness["text"].append(_seconds(lambda: encode(text)) / (_SAMPLE_TOKENS * costs.ENCODE))
            slowness["products"].append(
                2 * _seconds(lambda: matrix @ matrix) / (1500**3 * SECONDS_PER_PRODUCT)
            )
            for name, method in methods.items():
                if not (method and method.calibrate):
                    continue
                for settings in method.calibrations:
                    cost, seconds = method.cost(size, settings), method.calibrate(tokens, counts, settings)
                    slowness[name + cost.engine].append(seconds / cost.seconds)
    return slowness


def _seconds(work: Callable[[], object]) -> float:
    # Processor time, so that whatever else runs just now does not enter the forecast.
    return timeit(work, timer=time.process_time, number=1)
