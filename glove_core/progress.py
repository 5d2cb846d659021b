"""Progress: a bar on a terminal, occasional lines in a notebook, a pipe or a log, or else silence."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from .errors import GloveWarning

if TYPE_CHECKING:
    from rich.progress import Progress

_FIRST_LINE_SECONDS = 2
_LONGEST_WAIT_SECONDS = 20
_shown = False
_log: TextIO | None = None
_warnings: list[str] = []


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    global _shown
    before, _shown = _shown, shown
    try:
        yield
    finally:
        _shown = before


def log_to(path: Path) -> None:
    """Send messages to a file. From now on, only alerts reach standard error."""
    global _log
    path.parent.mkdir(parents=True, exist_ok=True)
    _log = path.open("w", encoding="utf-8", errors="backslashreplace")


def say(message: str) -> None:
    if _shown:
        print(message, file=_log or sys.stderr, flush=True)


def note(message: str) -> None:
    """Say a detail that only a log has room for."""
    if _log:
        say(message)


def announce(message: str) -> None:
    """Show a message on standard error and in any log, if progress is shown."""
    if _shown:
        alert(message)


def alert(message: str) -> None:
    if _log:
        print(message, file=_log, flush=True)
    print(f"{message} [{_log.name}]" if _log else message, file=sys.stderr, flush=True)


def show_warning(warning: Warning | str) -> None:
    alert(f"warning: {warning}")
    if isinstance(warning, GloveWarning) and str(warning) not in _warnings:
        _warnings.append(str(warning))


def warnings_shown() -> list[str]:
    """The text of each distinct GloveWarning that this command has shown so far, in order."""
    return list(_warnings)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the amount of work just done."""
    if _shown and not _log and sys.stderr.isatty():
        bars = _bars()
        task = bars.add_task(description, total=total)
        bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
        finally:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()
        return

    done, last_line, wait = 0.0, time.monotonic(), _FIRST_LINE_SECONDS

    def advance(amount: float) -> None:
        nonlocal done, last_line, wait
        done += amount
        if time.monotonic() - last_line > wait:
            last_line, wait = time.monotonic(), min(2 * wait, _LONGEST_WAIT_SECONDS)
            say(f"{description}: {done / total:.0%}" if total else f"{description}: {done:,.0f}")

    yield advance


@cache
def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
