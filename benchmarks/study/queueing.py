"""Snakemake's jobs in the study's queue. forecast/schedule.py has the rule by which they start."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from snakemake_interface_executor_plugins.jobs import JobExecutorInterface

from .. import paths
from .forecast.schedule import Place, Request, choose


class Queue:
    def __init__(self, plan: Callable[[], dict[Path, Place]]) -> None:
        self._plan, self._planned = plan, plan()
        self._known: dict[Any, Place] = {}

    def select(self, ready: Iterable[Any], running: Iterable[Any], free: Mapping[str, int]) -> list[Any]:
        requests = [Request(job, self._place(job), job.scheduler_resources) for job in ready]
        return [request.job for request in choose(requests, list(map(self._place, running)), free)]

    def _place(self, job: Any) -> Place:
        if job not in self._known:
            outputs = paths.with_folders(job.output)
            is_work = any(
                folder.match(paths.WORK.format(study="*")) for path in outputs for folder in path.parents
            )
            if is_work and self._planned.keys().isdisjoint(outputs):  # a checkpoint has added it
                self._planned |= self._plan()
            place = next((self._planned[path] for path in outputs if path in self._planned), Place())
            is_prioritised = job.priority == JobExecutorInterface.HIGHEST_PRIORITY  # by --prioritize
            self._known[job] = replace(place, order=(), milestone=0) if is_prioritised else place
        return self._known[job]
