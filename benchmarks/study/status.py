"""How far a study has come, from its journal and the files that are there."""

import socket
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from glove_core.errors import GloveError

from .. import paths
from ..console_tables import plain_table
from ..report.results import read_plan
from .file.loading import load_study
from .forecast import resources
from .forecast.jobs import Job, milestones_jobs
from .forecast.resources import Node
from .forecast.simulation import Speeds, end, simulate
from .journal import Entry, Journal
from .milestones import Milestone, milestones, narrowed
from .work import Work

_FAILURES_SHOWN = 10
_TELLING_SECONDS = 30  # of finished jobs, from which their kind's pace can be told
_TRUSTED_SECONDS = 600  # the forecast's weight against them, for the kinds that have not run
_LEAST_LEFT = 0.1  # of a job that has overrun


def status_text(study: str) -> str:
    path = Path(paths.JOURNAL.format(study=study))
    if not path.exists():
        raise GloveError(f"no run of {study} has started in this folder", "`glove-bench run` starts one.")
    journal = Journal.model_validate_json(path.read_bytes())
    work = Work.of(load_study(journal.study_file, journal.options))
    if (work.root / "plan.json").exists():
        work = work.without(read_plan(work.root).unreachable)
    whole = milestones(work)
    asked = narrowed(whole, {row for each in whole for row in each.rows if row.key in journal.asked})

    is_here = journal.host == socket.gethostname()
    is_running = journal.is_running() if is_here else (work.root / "work/running-on").exists()
    entries = list(journal.jobs.values())
    # Under --quiet, Snakemake does not say that a job has ended.
    unended = [entry for entry in entries if not entry.ended and not _has_outputs(entry)]
    running, failed = unended if is_running else [], [entry for entry in entries if entry.has_failed]
    finished, pending = len(entries) - len(unended) - len(failed), milestones_jobs(asked)
    state = "is running" if is_running else "has stopped" if pending else "has finished"
    lines = [
        f"{study} {state}{'' if is_here else f' on {journal.host}'}. {finished} of its run's jobs are done."
    ]
    if asked:
        speeds = _pace(journal, milestones_jobs(asked, done_too=True))
        lines += ["", _milestones_table(asked, _less_what_has_run(pending, running, speeds), journal, speeds)]
    if running:
        rows = [(each.rule, each.key, _duration(time.time() - each.started)) for each in running]
        lines += ["", plain_table(("running", "", "for"), rows, left=2)]
    if failed:
        lines += ["", *map(Entry.failure, failed[:_FAILURES_SHOWN])]
    if len(failed) > _FAILURES_SHOWN:
        lines.append(f"and {len(failed) - _FAILURES_SHOWN} more")
    return "\n".join(lines)


def _has_outputs(entry: Entry) -> bool:
    return all(Path(file).exists() for file in entry.outputs)


def _job_of(entry: Entry, by_output: dict[Path, Job]) -> Job | None:
    return next((by_output[path] for path in paths.with_folders(entry.outputs) if path in by_output), None)


def _pace(journal: Journal, jobs: list[Job]) -> Speeds:
    """How much longer than expected the run's own jobs have taken."""
    by_output = {job.output: job for job in jobs}
    taken, expected = defaultdict[str, float](float), defaultdict[str, float](float)
    for entry in journal.jobs.values():
        job = _job_of(entry, by_output)
        if job and job.kind != "download" and entry.ended and not entry.has_failed:
            taken[job.like] += entry.ended - entry.started
            expected[job.like] += resources.seconds(job.cost, entry.threads)
    slowness = {like: taken[like] / expected[like] for like in taken if taken[like] > _TELLING_SECONDS}
    usual = (sum(taken.values()) + _TRUSTED_SECONDS) / (sum(expected.values()) + _TRUSTED_SECONDS)
    return Speeds(journal.download_rate, slowness, usual)


def _less_what_has_run(pending: list[Job], running: list[Entry], speeds: Speeds) -> list[Job]:
    by_output = {job.output: job for job in pending}
    for entry in running:
        if job := _job_of(entry, by_output):
            done = (time.time() - entry.started) / speeds.seconds(job, max(entry.threads, 1))
            cost = replace(job.cost, seconds=job.cost.seconds * max(1 - done, _LEAST_LEFT))
            by_output[job.output] = replace(job, cost=cost)
    return list(by_output.values())


def _milestones_table(asked: list[Milestone], pending: list[Job], journal: Journal, speeds: Speeds) -> str:
    spans, rows = simulate(pending, Node(journal.cores, journal.memory), speeds), []
    for number, milestone in enumerate(asked):
        made = sum(milestone.work.source(row).exists() for row in milestone.rows)
        left = end([span for span in spans if span.job.milestone <= number])
        time_left = "done" if made == len(milestone.rows) else f"about {_duration(left)}"
        rows.append((milestone.name, f"{made} of {len(milestone.rows)}", time_left))
    return plain_table(("milestone", "records", "time left"), rows)


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
