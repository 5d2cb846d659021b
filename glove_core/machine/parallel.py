"""Threads for work that releases the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Self, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    """`map` on threads. At most `ahead` results are under way or waiting, which bounds memory."""
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


class Team:
    """Threads that run one kernel together. A kernel that waits for the others must watch `stop`."""

    def __init__(self, size: int) -> None:
        self.size, self.stop, self._pool = size, np.zeros(1, np.int64), ThreadPoolExecutor(size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop[0] = 1
        self._pool.shutdown()

    def run(self, work: Callable[[int], None], meanwhile: Callable[[], None] = lambda: None) -> None:
        """Call `work` on each thread, with its number. The caller stays free for signals and progress."""
        try:
            members = [self._pool.submit(work, number) for number in range(self.size)]
            while wait(members, timeout=0.25).not_done:
                meanwhile()
            for member in members:
                member.result()
        except BaseException:
            self.__exit__()  # the kernels hold bare addresses, so they must end before their arrays do
            raise
