"""When to ask a host again, and when to give up."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import GloveError
from ..progress import announce, say
from .transfer import Busy, Interrupted, Unavailable, length

if TYPE_CHECKING:
    from tenacity import RetryCallState

Result = TypeVar("Result")

FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 300
_NOTABLE_PAUSE = 30
# Seconds without progress. Someone who waits at a terminal should soon hear that there is no network.
_LONG_RUN, _WHEN_BUSY, _WITHOUT_CONNECTION = 6 * 3600, 600, 20


def first_to_work(
    requests: Mapping[str, Callable[[], Result]],
    failures: dict[str, str],
    *,
    parts: Sequence[Path] = (),
    given_up: Path | None = None,
) -> Result | None:
    """Send each address its request in turn, and go round again while any of their faults may pass.

    `failures` gets each address's fault. `parts` are the files that grow when there is progress.
    With `given_up` it waits for hours, and then makes that file, which spares the other jobs the same wait.
    """
    from tenacity import Retrying, retry_if_result, wait_exponential

    left, faults = dict(requests), list[Interrupted]()
    backoff = wait_exponential(FIRST_PAUSE, _LONGEST_PAUSE)
    most_bytes, last_progress = sum(map(length, parts)), time.monotonic()

    def one_round() -> Result | None:
        faults.clear()
        for address in list(left):
            try:
                return left[address]()
            except Interrupted as fault:
                failures[address] = str(fault)
                faults.append(fault)
            except Unavailable as fault:
                failures[address] = str(fault)
                del left[address]
        return None

    def stalled_seconds() -> float:
        nonlocal most_bytes, last_progress
        if (size := sum(map(length, parts))) > most_bytes:
            most_bytes, last_progress = size, time.monotonic()
        return time.monotonic() - last_progress

    def pause(state: "RetryCallState") -> float:
        usual = min(backoff(state), FIRST_PAUSE + stalled_seconds())  # short again after progress
        return max(usual, *(fault.retry_after for fault in faults))

    def report(state: "RetryCallState") -> None:
        causes = "; ".join(f"{address}: {failures[address]}" for address in left)
        tell = announce if state.upcoming_sleep >= _NOTABLE_PAUSE else say
        tell(f"{causes}; trying again in {state.upcoming_sleep:.0f} s")

    def is_hopeless(state: "RetryCallState") -> bool:
        if given_up and given_up.exists():
            return True
        return stalled_seconds() + state.upcoming_sleep > _longest_stall(faults, long_run=bool(given_up))

    def give_up(_: "RetryCallState") -> None:
        if given_up:
            given_up.touch()

    return Retrying(
        retry=retry_if_result(lambda result: result is None and bool(left)),
        wait=pause,
        stop=is_hopeless,
        before_sleep=report,
        retry_error_callback=give_up,
    )(one_round)


def _longest_stall(faults: list[Interrupted], long_run: bool) -> float:
    if given := os.environ.get("GLOVE_PATIENCE", "").strip():
        try:
            return float(given)
        except ValueError:
            raise GloveError(f"GLOVE_PATIENCE is {given!r}", "Give a number of seconds.") from None
    if long_run:
        return _LONG_RUN
    return _WHEN_BUSY if any(isinstance(fault, Busy) for fault in faults) else _WITHOUT_CONNECTION
