"""Which of the ready jobs start. A run and its forecast both go by this rule.

Snakemake's own schedulers start whatever fits. A job of many threads would then wait for as long as narrower
ones keep coming, and hours of a later milestone would take the cores just before the first needs them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from . import resources
from .jobs import Job

CORES, MEMORY = "_cores", "mem_mb"  # Snakemake's names
_LONG_SECONDS = 600


@dataclass(frozen=True)
class Place:
    """A job's place in the queue. The default is that of a small job, such as one that builds a table."""

    order: tuple[float, ...] = ()
    milestone: int = 0
    kind: str = "result"
    is_long: bool = False


class Request(NamedTuple):
    job: Any
    place: Place
    resources: Mapping[str, int]


def places(jobs: Sequence[Job], cores: int) -> dict[Path, Place]:
    """Downloads come first, and then each milestone's jobs by the length of what must follow them."""
    seconds = {job.output: resources.seconds(job.cost, job.threads(cores)) for job in jobs}
    needs = {job.output: [path for path in job.needs if path in seconds] for job in jobs}
    after: dict[Path, float] = defaultdict(float)
    for output in reversed(list(TopologicalSorter(needs).static_order())):
        for need in needs[output]:
            after[need] = max(after[need], seconds[output] + after[output])

    def order(job: Job) -> tuple[float, ...]:
        # Preparing the last milestone takes few cores for a long time, so it goes on beside the second.
        turn = min(job.milestone, 1) if job.kind == "preparation" else job.milestone
        return job.kind != "download", turn, job.is_alone, -seconds[job.output] - after[job.output]

    return {
        job.output: Place(order(job), job.milestone, job.kind, seconds[job.output] > _LONG_SECONDS)
        for job in jobs
    }


def choose(ready: Sequence[Request], running: Sequence[Place], free: Mapping[str, int]) -> list[Request]:
    """The jobs to start now, with these resources free."""
    under_way = [*running, *(request.place for request in ready)]
    downloading = min((each.milestone for each in under_way if each.kind == "download"), default=inf)
    preparing = min((each.milestone for each in under_way if each.kind != "result"), default=inf)
    chosen, left, is_reserved = [], dict(free), False
    for request in sorted(ready, key=lambda request: request.place.order):
        place = request.place
        if place.kind == "download" and place.milestone > downloading:
            continue
        if place.kind == "result" and place.is_long and (is_reserved or place.milestone > preparing):
            continue
        wanted = {name: request.resources.get(name, 0) for name in left}
        if lacking := {name for name in left if wanted[name] > left[name]}:
            is_reserved = is_reserved or bool(lacking & {CORES, MEMORY})
        else:
            chosen.append(request)
            left = {name: left[name] - wanted[name] for name in left}
    return chosen
