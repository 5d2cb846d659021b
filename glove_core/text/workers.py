"""Tokenising in several processes, since the rules hold Python's lock.

loky's workers do not import the caller's script again, as those of the standard library would.
"""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from functools import cache

from loky import BrokenProcessPool, ProcessPoolExecutor

from ..errors import GloveError
from .splitter import Splitter

_splitter = cache(Splitter)


def tokenize_in_parallel(blocks: Iterable[bytes], keep_case: bool, count: int) -> Iterator[bytes]:
    pending: deque[Future[bytes]] = deque()
    with ProcessPoolExecutor(count, initializer=_follow_parent, env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
        try:
            for block in blocks:
                pending.append(pool.submit(_tokenize, block, keep_case))
                if len(pending) > 2 * count:
                    yield pending.popleft().result()
            yield from (tokens.result() for tokens in pending)
        except BrokenProcessPool:
            remedy = "It may have run out of memory: use fewer threads."
            raise GloveError("a tokeniser process ended early", remedy) from None


def _tokenize(block: bytes, keep_case: bool) -> bytes:
    return _splitter(keep_case).tokenize(block)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end this worker with it, even after `kill -9`."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        signal.raise_signal(signal.SIGKILL)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()
