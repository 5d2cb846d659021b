"""One process at a time may change a study's folder. Unlike Snakemake's, this lock ends with it."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from glove_core.errors import GloveError
from glove_core.files.output import write_text

from .. import paths


@contextmanager
def locked(study: str) -> Iterator[None]:
    work, host = Path(paths.WORK.format(study=study)), socket.gethostname()
    work.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work / "lock").acquire(blocking=False)
    except Timeout:
        raise GloveError(
            f"the study {study} is running", "Wait for it, or stop it.", path=work.parent
        ) from None
    with lock:
        # Some clusters' file systems keep a lock within one node, so the holder also leaves its node's name.
        holder = work / "running-on"
        if holder.exists() and (other := holder.read_text("utf-8")) != host:
            remedy = "If that run has ended, delete this file."
            raise GloveError(
                f"the study {study} was started on {other}, and may be running", remedy, path=holder
            )
        if holder.exists() and (job := _surviving_job(study)):
            raise GloveError(f"process {job} is still running a job of {study}", "Wait for it, or stop it.")
        write_text(holder, host)
        try:
            yield
        finally:
            holder.unlink(missing_ok=True)


def _surviving_job(study: str) -> int | None:
    """A job outlives a Snakemake that was killed alone."""
    import psutil

    logs = paths.LOGS.format(study=study) + "/"
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            words = process.cmdline()
            is_job = "--log" in words and any(word.startswith(logs) for word in words)
            if is_job and Path(process.cwd()) == Path.cwd():
                return process.pid
    return None
