"""What the job that ends a milestone builds its tables from."""

from collections.abc import Sequence
from pathlib import Path

from ..data.checksums import file_of
from ..report.artifacts import artifacts, asked_for
from ..steps.interim import Interim
from .forecast.estimate import is_long
from .forecast.jobs import milestones_jobs
from .milestones import Milestone
from .rows import Row
from .work import Work


def worth_building(milestones: Sequence[Milestone]) -> int:
    """How many of the first milestones have a long wait after them. A crawl's host may always make one."""
    pending = milestones_jobs(milestones)
    for number in reversed(range(1, len(milestones))):
        later = [job for job in pending if job.milestone >= number]
        if is_long(later) or any(job.batch and job.batch.crawl for job in later):
            return number
    return 0


def rows_so_far(reached: Sequence[Milestone]) -> list[Row]:
    return [*reached[-1].work.published, *(row for milestone in reached for row in milestone.rows)]


def interim_file(work: Work, reached: Sequence[Milestone]) -> Path:
    then, known = reached[-1].work, artifacts(work.plan)
    interim = Interim(
        milestone=reached[-1].name,
        plan=then.plan_file,
        records={row.name: then.source(row) for row in rows_so_far(reached)},
        final={name: list(map(work.source, work.needed_by(known[name]))) for name in asked_for(work.plan)},
    )
    return file_of(interim.model_dump_json())
