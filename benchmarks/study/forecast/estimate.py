"""What a study will take: download, disk, memory and hours, by milestone and by stage."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median

from glove_core.machine.resources import format_size

from ...console_tables import plain_table
from ..milestones import Milestone
from . import resources
from .calibration import measure_slowness
from .jobs import Job
from .resources import Node
from .simulation import Span, Speeds, core_seconds, end, peak_disk, simulate

_LONG_RUN_SECONDS = 3600  # of one core
# Beyond the fastest and the slowest sample, for the drift of a machine that a few seconds cannot show.
_MARGIN = 1.25
_LARGEST_MEASURED_TOKENS = 1e9


def is_long(jobs: Iterable[Job]) -> bool:
    return sum(resources.seconds(job.cost, 1) for job in jobs) > _LONG_RUN_SECONDS


def forecast_text(
    covers: str,
    milestones: Sequence[Milestone],
    jobs: Sequence[Job],
    node: Node,
    download_rate: int,
    *,
    measuring: bool = True,
) -> str:
    """Without `measuring`, which takes some seconds, it is for the machine that the costs are from."""
    methods = milestones[0].work.table.methods if milestones else {}
    samples = measure_slowness(methods) if measuring else {}
    fastest, spans, slowest = (
        simulate(jobs, node, _speeds(samples, pick, download_rate)) for pick in (min, median, max)
    )
    low, high = end(fastest) / _MARGIN, end(slowest) * _MARGIN
    busy = core_seconds(spans, node.cores) / (end(spans) * node.cores) if spans else 0
    cores = f"{node.cores} {'cores' if node.cores > 1 else 'core'}"
    lines = [
        f"Forecast for {covers} on {cores} like {'this machine' if measuring else 'a recent server'}'s, with "
        f"{format_size(node.memory)} of memory and downloads at {format_size(download_rate)} a second",
        "",
        _by_stage(spans, node),
        "",
        _by_milestone(spans, milestones),
        "",
        f"Expect {_hours(low)} to {_hours(high)} hours. The cores are {busy:.0%} busy.",
        "Memory is the largest job's. Disk includes scratch files, and leaves out the downloads.",
    ]
    if node.cores > 2 or any(job.cost.disk > 4 * _LARGEST_MEASURED_TOKENS for job in jobs):
        lines.append("Times are extrapolated beyond two cores and a billion tokens, and assume a fast disk.")
    stages = {job.stage for job in jobs}
    for name in (name for name, method in methods.items() if name in stages and not method):
        lines.append(f"{name} is priced as an SVD. Give its cost in baselines/{name}_method.py.")
    return "\n".join(lines)


def _speeds(samples: Mapping[str, list[float]], pick: Callable[[list[float]], float], rate: int) -> Speeds:
    slowness = {work: pick(found) for work, found in samples.items()}
    return Speeds(rate, slowness, slowness.get("text", 1))


def _by_stage(spans: Sequence[Span], node: Node) -> str:
    rows = []
    for stage in dict.fromkeys(span.job.stage for span in sorted(spans, key=lambda span: span.start)):
        own = [span for span in spans if span.job.stage == stage]
        memory = max(resources.peak_memory(job.cost, job.threads(node.cores), node) for job, _, _ in own)
        hours = _hours(core_seconds(own, node.cores))
        rows.append((stage, str(len(own)), format_size(memory), hours))
    return plain_table(("stage", "jobs", "memory", "core hours"), rows)


def _by_milestone(spans: Sequence[Span], milestones: Sequence[Milestone]) -> str:
    rows = []
    for number, milestone in enumerate(milestones):
        so_far = [span for span in spans if span.job.milestone <= number]
        sizes = sum(span.job.download for span in so_far), peak_disk(so_far)
        rows.append((milestone.name, *(format_size(n) if n else "-" for n in sizes), _hours(end(so_far))))
    return plain_table(("by the end of", "download", "disk", "hours"), rows)


def _hours(seconds: float) -> str:
    return f"{seconds / 3600:,.2f}"
