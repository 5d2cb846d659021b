"""Progress on standard error: a bar on a terminal, occasional lines in a log, and silence in a library."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_INTERVAL_SECONDS = 20
_shown = False


def show_progress() -> None:
    global _shown
    _shown = True


def say(message: str) -> None:
    if _shown:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the amount of work just done."""
    if _shown and sys.stderr.isatty():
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

    done, last_line = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line > _LOG_INTERVAL_SECONDS:
            last_line = time.monotonic()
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
