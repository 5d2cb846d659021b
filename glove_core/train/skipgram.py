"""Skip-gram: a batch's pairs are sorted into tiles, which then train on GloVe's schedule."""

import numpy as np
from numba import float32, uint64

from ..hashing import draw
from ..machine.intrinsics import load_acquire, prefetch_to_write, sched_yield
from ..machine.kernel_cache import compiled
from ..machine.simd import Lanes
from .negative_sampling import Tile, train_tile
from .noise import Noise, groups_in
from .rows import RowAddresses, group_count
from .schedule import FINISHED, WAIT, Schedule, claim, release


@compiled
def tally_pairs(text: np.ndarray, start: int, stop: int, blocks: int, sizes: np.ndarray) -> None:
    """Count each tile's pairs. As in word2vec's code, each word in a window predicts its centre."""
    for centre in range(start, stop):
        token = text[uint64(centre)]
        for place in range(centre - token.left, centre + token.right):
            word = text[uint64(place + (place >= centre))]
            sizes[uint64(word.block * blocks + token.block)] += 1


@compiled
def place_pairs(
    text: np.ndarray, start: int, stop: int, blocks: int, cursors: np.ndarray, pairs: np.ndarray
) -> None:
    for centre in range(start, stop):
        token = text[uint64(centre)]
        slot, block = token.slot, token.block
        for place in range(centre - token.left, centre + token.right):
            word = text[uint64(place + (place >= centre))]
            tile = uint64(word.block * blocks + block)
            pair = pairs[uint64(cursors[tile])]
            pair.word, pair.context = word.slot, slot
            cursors[tile] += 1
            prefetch_to_write(np.intp(pairs.ctypes.data) + cursors[tile] * pairs.itemsize + 64)


@compiled
def train_tiles(
    lanes: Lanes,
    pairs: np.ndarray,
    starts: np.ndarray,
    rows: RowAddresses,
    noise: Noise,
    rate: np.float32,
    key: np.uint64,
    schedule: Schedule,
    stop: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Train tiles until none is left or `stop` is set. `sums` has a row for each block of contexts."""
    blocks = len(schedule.shifts)
    while not load_acquire(stop.ctypes.data):
        row_block, column_block = claim(schedule)
        if row_block == FINISHED:
            return
        if row_block == WAIT:
            sched_yield()
            continue
        first, tile = starts[row_block * blocks], row_block * blocks + column_block
        of_block = pairs[first : starts[(row_block + 1) * blocks]]
        span, own_key = (starts[tile] - first, starts[tile + 1] - first), draw(key, row_block)
        noisy = groups_in(noise, column_block, group_count(len(of_block)), own_key)
        own = Tile(of_block, column_block, span, noisy, own_key)
        train_tile(lanes, own, rows, float32(1), 0, noise, rate, sums[column_block])
        release(schedule, row_block, column_block)
