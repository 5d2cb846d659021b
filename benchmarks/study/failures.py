"""A trial whose training fails is a bad trial, and its search goes on."""

import shutil
import signal
from pathlib import Path
from subprocess import CalledProcessError

from .. import paths
from ..records import RunRecord
from .rows import Training
from .work import Work

# These come from outside: from the user, a scheduler, or a system that has run out of memory.
_STOPS = signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGXCPU


def excuse(work: Work, training: Training, error: Exception, logs: list[str]) -> bool:
    """Notes why a job failed, if only trials need its model and it was not stopped. True if it did."""
    status = error.returncode if isinstance(error, CalledProcessError) else None
    if any(status in (-stop, 128 + stop) for stop in _STOPS) or _is_in_a_table(work, training):
        return False
    lines = [
        line
        for log in map(Path, logs)
        if log.is_file()
        for line in log.read_text(errors="replace").splitlines()
    ]
    last = next((line for line in reversed(lines) if line.strip()), "")
    cause = f"exit status {status}" if status else f"{type(error).__name__}: {error}"
    training.folder.mkdir(parents=True, exist_ok=True)
    (training.folder / paths.FAILURE).write_text(f"{last} ({cause})" if last else cause, "utf-8")
    return True


def _is_in_a_table(work: Work, training: Training) -> bool:
    rows = (row for rows in work.table.experiments.values() for row in rows)
    decided = (work.completed(row) for row in rows if not row.search or work.selected(row.search) is not None)
    return any(row.training and row.training.key == training.key for row in decided)


def forget_hopeless_trials(work: Work) -> None:
    """Lets a search's trials on one corpus run again if all failed. Their settings were hardly the cause."""
    for search in work.table.searches.values():
        for trials in search.trials[: search.first_deciding], search.trials[search.first_deciding :]:
            records = [work.source(trial) for trial in trials if trial not in work.published]
            if len(records) == len(trials) and all(
                path.exists() and RunRecord.load(path).failure for path in records
            ):
                for trial, path in zip(trials, records, strict=True):
                    if training := work.completed(trial).training:
                        shutil.rmtree(training.folder, ignore_errors=True)
                    path.unlink()
