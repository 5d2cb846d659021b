"""Which tile a thread trains next.

In each round, every block of the rows meets another block of the columns, so the tiles of a round share no
row and no column. A tile may start as soon as the two tiles before it, in its rows and in its columns, have
ended. Every parameter therefore sees the same updates in the same order on any number of threads, with no
lock on any parameter and no barrier between rounds. B, the number of blocks, is a power of two.
"""

import heapq
from typing import NamedTuple

import numpy as np

from ..machine.intrinsics import compare_and_swap, load_acquire, store_release
from ..machine.kernel_cache import compiled

WAIT, FINISHED = -1, -2
_CACHED_BYTES = 4 << 20  # of each side's rows


class Schedule(NamedTuple):
    shifts: np.ndarray
    # In round r, block a meets a ^ shifts[r] if this is set, and (a + shifts[r]) % B otherwise.
    nested: bool
    square: int  # tiles are preferred in squares of this side. That changes no result
    # Finished rounds: for blocks of rows (doubled, plus 1 while in use), then for blocks of columns.
    progress: np.ndarray

    @classmethod
    def shuffled(cls, blocks: int, seed: int, iteration: int) -> "Schedule":
        shifts = np.random.default_rng([seed, 1, iteration]).permutation(blocks)
        return cls(shifts, False, blocks, np.zeros((2, blocks), np.int64))

    @classmethod
    def in_squares(cls, blocks: int, key: np.uint64, block_bytes: int, threads: int) -> "Schedule":
        """A schedule whose rounds fall into squares of any size, each of which stays in the cache."""
        square = 1 << (max(2 * threads, _CACHED_BYTES // block_bytes) - 1).bit_length()
        return cls(np.arange(blocks) ^ int(key) % blocks, True, square, np.zeros((2, blocks), np.int64))


@compiled
def claim(schedule: Schedule) -> tuple[int, int]:
    """The row and column block of the first tile that is ready; or WAIT or FINISHED."""
    shifts, blocks, corner = schedule.shifts, len(schedule.shifts), -schedule.square
    rows = np.intp(schedule.progress.ctypes.data)
    columns = rows + 8 * blocks
    chosen, partner, first, finished = WAIT, 0, blocks**3, True
    for block in range(blocks):
        state = load_acquire(rows + 8 * block)
        done = state >> 1
        finished &= state >= 2 * blocks - 1
        turn = ((done & corner) * blocks + (block & corner)) * blocks + done
        if not state & 1 and done < blocks and turn < first:
            column = block ^ shifts[done] if schedule.nested else (block + shifts[done]) & (blocks - 1)
            if load_acquire(columns + 8 * column) == done:
                chosen, partner, first = block, column, turn
    idle = 2 * (first & (blocks - 1))
    if chosen != WAIT and compare_and_swap(rows + 8 * chosen, idle, idle + 1):
        return chosen, partner
    return FINISHED if finished else WAIT, 0


@compiled
def release(schedule: Schedule, row_block: int, column_block: int) -> None:
    progress = schedule.progress
    done = progress[0, row_block] // 2 + 1
    store_release(np.intp(progress[1].ctypes.data) + 8 * column_block, done)
    store_release(np.intp(progress[0].ctypes.data) + 8 * row_block, 2 * done)


def simulated_efficiency(tile_sizes: np.ndarray, workers: int) -> float:
    """The share of time that `workers` would be busy, if each tile took as long as it is large."""
    schedule = Schedule.shuffled(len(tile_sizes), 0, 0)
    running: list[tuple[int, int, int]] = []
    now = 0
    while True:
        while len(running) < workers and (tile := claim(schedule))[0] >= 0:
            heapq.heappush(running, (now + int(tile_sizes[tile]), tile[0], tile[1]))
        if not running:
            return float(tile_sizes.sum() / (workers * now))
        now, row_block, column_block = heapq.heappop(running)
        release(schedule, row_block, column_block)
