"""A run on paper: when each job would start and end, and what the run would hold meanwhile."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import accumulate
from typing import NamedTuple

from . import resources
from .jobs import Job
from .resources import Node
from .schedule import CORES, MEMORY, Request, choose, places


@dataclass(frozen=True)
class Speeds:
    download_rate: float
    slowness: Mapping[str, float]  # a machine's time over the expected time, by the kind of work
    usual: float = 1  # for the other kinds

    def seconds(self, job: Job, cores: int) -> float:
        slowness = self.slowness.get(job.like, self.usual)
        return max(
            resources.seconds(job.cost, job.threads(cores), slowness), job.download / self.download_rate
        )


class Span(NamedTuple):
    job: Job
    start: float
    end: float


def simulate(jobs: Sequence[Job], node: Node, speeds: Speeds) -> list[Span]:
    """The jobs in the order in which they end. Downloads share one line, so here they take turns."""
    place_of = places(jobs, node.cores)
    requests = {job.output: Request(job, place_of[job.output], _resources(job, node)) for job in jobs}
    graph = TopologicalSorter({job.output: [path for path in job.needs if path in requests] for job in jobs})
    graph.prepare()
    free = {CORES: node.cores, MEMORY: node.memory >> 20, "downloads": 1}
    now, ready, running, ended = 0.0, set(), list[Span](), list[Span]()
    while graph.is_active():
        ready |= {*graph.get_ready()}
        waiting = [request for output, request in requests.items() if output in ready]
        for request in choose(waiting, [place_of[span.job.output] for span in running], free):
            ready.remove(request.job.output)
            running.append(Span(request.job, now, now + speeds.seconds(request.job, node.cores)))
            free = {name: amount - request.resources[name] for name, amount in free.items()}
        span = min(running, key=lambda span: span.end)
        running.remove(span)
        ended.append(span)
        graph.done(span.job.output)
        now = span.end
        free = {name: amount + requests[span.job.output].resources[name] for name, amount in free.items()}
    return ended


def _resources(job: Job, node: Node) -> dict[str, int]:
    cores = job.held_cores(node.cores)
    memory = min(resources.megabytes(job.cost, cores, node), node.memory >> 20)
    return {CORES: cores, MEMORY: memory, "downloads": int(job.kind == "download")}


def end(spans: Sequence[Span]) -> float:
    return max((span.end for span in spans), default=0)


def core_seconds(spans: Sequence[Span], cores: int) -> float:
    """The time of the threads that work. The cores that a timed job keeps empty are not counted."""
    working = [span for span in spans if span.job.kind != "download"]
    return sum((span.end - span.start) * span.job.threads(cores) for span in working)


def peak_disk(spans: Sequence[Span]) -> float:
    """The most that these jobs' outputs, shards and scratch files fill at once."""
    ends, changes = {span.job.output: span.end for span in spans}, []
    for job, start, stop in spans:
        changes += [(start, job.cost.disk + job.cost.scratch), (stop, -job.cost.scratch)]
        if job.shard_of in ends:
            changes.append((ends[job.shard_of], -job.cost.disk))
    return max(accumulate(change for _, change in sorted(changes)), default=0)
