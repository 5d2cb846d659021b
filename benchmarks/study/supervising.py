"""What goes on beside a run's jobs: its forecast, its queue, its journal, and its end after a failure."""

import atexit
import logging
import sys
from pathlib import Path

from .. import paths
from . import starting, workarounds
from .forecast.estimate import forecast_text, is_long
from .forecast.jobs import milestones_jobs
from .forecast.schedule import Place, places
from .journal import Journal, Recorder, WhenPlanned, show_only_problems
from .milestones import narrowed
from .queueing import Queue
from .studies import Studies


class Supervisor:
    """With `brief`, the console gets progress and problems, and only Snakemake's log lists the jobs."""

    def __init__(self, studies: Studies, logger: logging.Logger, *, brief: bool) -> None:
        self._studies, self._logger, self._is_brief = studies, logger, brief and not studies.is_job
        self._recorder = Recorder({}, shows_progress=False)
        logger.addHandler(WhenPlanned(self._forecast))
        if self._is_brief:
            show_only_problems(logger)

    def on_start(self, logs: list[str]) -> None:
        studies = self._studies
        workarounds.schedule_with(studies.workflow, Queue(self._places).select)
        if studies.is_job:
            return
        journals = {Path(paths.JOURNAL.format(study=name)): self._journal(name) for name in studies.planned}
        self._recorder = Recorder(journals, shows_progress=self._is_brief)
        self._logger.addHandler(self._recorder)
        if self._is_brief:
            starting.say(f"The jobs are listed in {', '.join(map(str, logs))}")

    def on_error(self) -> None:
        """Ends well without the sources whose hosts refused, if nothing else failed."""
        studies = self._studies
        failed = [file for job in self._recorder.jobs.values() if job.has_failed for file in job.outputs]
        for name, work in [] if studies.is_job else list(studies.planned.items()):
            lost = starting.lost_sources(work, failed)
            if lost and len(studies.planned) == 1 and studies.finish_without(name, lost):
                names = " and ".join(subject.replace("/", " ") for subject in lost)
                starting.say(
                    f"warning: {name} has finished without the {names}. The same command tries again."
                )
                sys.exit(0)
            starting.build_unfinished(studies[name])

    def _forecast(self) -> None:
        """A dry run shows it last, under its listing. A real run shows it if it is long."""
        studies, is_dry_run = self._studies, workarounds.is_dry_run(self._studies.workflow)
        for name in [] if studies.is_job else studies.planned:
            asked = narrowed(studies.milestones(name), studies.asked_rows)
            pending = milestones_jobs(asked)
            if is_long(pending) or (pending and is_dry_run):
                covers, rate = f"what this run has to do for {name}", studies.site.download_rate
                text = forecast_text(covers, asked, pending, studies.node, rate, measuring=is_long(pending))
                if is_dry_run:
                    atexit.register(starting.say, f"\n{text}")
                else:
                    starting.say(text)

    def _places(self) -> dict[Path, Place]:
        studies, found = self._studies, dict[Path, Place]()
        for name in studies.planned:
            found |= places(milestones_jobs(studies.milestones(name), done_too=True), studies.node.cores)
        return found

    def _journal(self, name: str) -> Journal:
        studies = self._studies
        return Journal(
            study_file=studies.files[name],
            options=studies[name].loaded.options,
            asked=sorted(row.key for row in studies.asked_rows),
            cores=studies.node.cores,
            memory=studies.node.memory,
            download_rate=studies.site.download_rate,
        )
