"""A run's record of its jobs, for `glove-bench status`, and the few lines that `glove-bench run` shows."""

import logging
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from pydantic import BaseModel, Field
from snakemake_interface_logger_plugins.common import LogEvent

from glove_core.errors import GloveError
from glove_core.files.output import write_text

from .file.schema import RunOptions
from .starting import say

_SECONDS_BETWEEN_LINES = 5
_NOTICES = "Nothing to be done", "Will exit after", "Terminating processes"  # of Snakemake's, that are shown


class Entry(BaseModel):
    rule: str
    key: str
    outputs: list[str]
    log: str | None
    threads: int
    started: float
    ended: float | None = None
    has_failed: bool = False

    def failure(self) -> str:
        """A line that names the job, with the end of its log."""
        if not (self.log and Path(self.log).is_file()):
            return f"failed: {self.rule} {self.key}"
        last = Path(self.log).read_text(errors="replace").strip().rpartition("\n")[2]
        return f"failed: {self.rule}: {last} [{self.log}]"


class Journal(BaseModel):
    study_file: Path
    options: RunOptions
    asked: list[str]  # the keys of the rows that its targets need
    cores: int
    memory: int
    download_rate: int
    host: str = Field(default_factory=socket.gethostname)
    process: tuple[int, float] = Field(default_factory=lambda: (os.getpid(), psutil.Process().create_time()))
    jobs: dict[int, Entry] = {}

    def is_running(self) -> bool:
        """On this machine."""
        number, started = self.process
        try:
            return abs(psutil.Process(number).create_time() - started) < 2
        except psutil.Error:
            return False


class Recorder(logging.Handler):
    """Follows the events that Snakemake logs, and keeps the journal in these files."""

    def __init__(self, journals: dict[Path, Journal], *, shows_progress: bool) -> None:
        super().__init__()
        self.jobs: dict[int, Entry] = {}
        self._journals, self._shows_progress, self._shown = journals, shows_progress, time.monotonic()
        self._save()

    def emit(self, record: logging.LogRecord) -> None:
        event = vars(record)
        match event.get("event"):
            case LogEvent.JOB_INFO:
                self.jobs[event["jobid"]] = _entry(event)
            case LogEvent.JOB_FINISHED if event["job_id"] in self.jobs:
                self.jobs[event["job_id"]].ended = time.time()
            case LogEvent.JOB_ERROR if (job := self.jobs.get(event["jobid"])) and not job.ended:
                job.ended, job.has_failed = time.time(), True
                if self._shows_progress:
                    say(job.failure())
            case LogEvent.PROGRESS:
                self._show_progress(event["done"], event["total"])
                return
            case _:
                return
        self._save()

    def _show_progress(self, done: int, total: int) -> None:
        if self._shows_progress and time.monotonic() - self._shown > _SECONDS_BETWEEN_LINES:
            self._shown = time.monotonic()
            last = max(self.jobs.values(), key=lambda job: job.ended or 0)
            say(f"{done} of {total} jobs are done, the last {last.rule} {last.key}".rstrip())

    def _save(self) -> None:
        for path, journal in self._journals.items():
            journal.jobs = self.jobs
            with suppress(GloveError, OSError):  # on a full disk, the jobs say so
                write_text(path, journal.model_dump_json())


def show_only_problems(logger: logging.Logger) -> None:
    """Keeps the listings of jobs and of failed commands off standard error. Snakemake's log has them."""

    def is_problem(record: logging.LogRecord) -> bool:
        message = record.getMessage()
        is_listing = getattr(record, "event", None) == LogEvent.JOB_ERROR or "CalledProcessError" in message
        return (record.levelno >= logging.ERROR and not is_listing) or message.startswith(_NOTICES)

    for handler in logger.handlers:
        if isinstance(handler, logging.StreamHandler) and handler.stream is sys.stderr:
            handler.addFilter(is_problem)


class WhenPlanned(logging.Handler):
    """Acts once Snakemake has counted its jobs. A dry run has no `onstart`."""

    def __init__(self, action: Callable[[], None]) -> None:
        super().__init__()
        self._actions = [action]

    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "event", None) == LogEvent.RUN_INFO and self._actions:
            self._actions.pop()()


def _entry(event: dict) -> Entry:
    wildcards = [value for name, value in event["wildcards"].items() if name != "study"]
    return Entry(
        rule=event["rule_name"],
        key="-".join(wildcards),
        outputs=event["output"],
        log=next(iter(event["log"]), None),
        threads=event["threads"],
        started=time.time(),
    )
