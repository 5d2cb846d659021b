"""One iteration of AdaGrad on the GloVe objective: sum of f(X) (w.c + b + b~ - log X)^2 / 2.

A word's row is (b, 1, w) and a context's is (1, b~, c), so that one dot product gives w.c + b + b~ and one
update serves the biases too. The constant lanes have a rate of 0. A row's accumulators follow it in memory.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, int32, njit, uint64

from ..counts import RECORD
from ..hashing import draw
from ..machine.elementary import exp, log
from ..machine.intrinsics import (
    load_acquire,
    pread,
    prefetch_to_write,
    sched_yield,
    store_release,
)
from ..machine.kernel_cache import compiled
from ..machine.simd import (
    EIGHT,
    Lanes,
    add_product,
    broadcast,
    clip,
    lane_sum,
    load,
    store,
    subtract_over_root,
)
from .anchoring import Pull, pull_block
from .row_kernel import descend_by_rows
from .rows import RowAddresses, dot
from .schedule import FINISHED, WAIT, Schedule, claim, release
from .zeros import ZERO_TARGET, ZERO_WEIGHT, draw_zeros

CHUNK = 8192  # records read at a time
COST, BLANK_COST, SATURATED = range(3)  # the sums kept for each tile
_PREFETCH_BYTES = 4096
_PLAIN_GRADIENT = 1.0  # below this, no gradient reaches the clip unless a weight is past 100


class Objective(NamedTuple):
    x_max: np.float32
    alpha: np.float32
    log1p: bool
    floor: np.float32
    thresholds: np.ndarray  # of X, such that a cell reaches a share f(X) / floor of them
    key: np.uint64  # chooses the light cells that this iteration visits
    zeros: float
    zeros_key: np.uint64
    by_rows: bool
    row_rule: tuple[np.float32, np.float32, np.float32]  # eta, the damping and l2
    # For the first lanes of a word's row, of a context's row, and for all other lanes.
    rates: np.ndarray
    step_limits: np.ndarray


class Tiles(NamedTuple):
    descriptor: int
    offset: int
    starts: np.ndarray
    rows: int  # in a block


@compiled
def work(
    lanes: Lanes,
    tiles: Tiles,
    objective: Objective,
    pull: Pull,
    rows: RowAddresses,
    schedule: Schedule,
    stop: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Trains tiles until none is left or `stop` is set. It sets `stop` itself if it cannot read."""
    records = np.empty(CHUNK, RECORD)
    targets, weights = np.empty(CHUNK, np.float32), np.empty(CHUNK, np.float32)
    zeros = np.empty(int(np.ceil(CHUNK * objective.zeros)), RECORD)
    zero_targets, zero_weights = np.full(len(zeros), ZERO_TARGET), np.full(len(zeros), ZERO_WEIGHT)
    blocks, block_bytes = len(schedule.shifts), tiles.rows * rows.stride
    while not load_acquire(stop.ctypes.data):
        row_block, column_block = claim(schedule)
        if row_block == FINISHED:
            return
        if row_block == WAIT:
            sched_yield()
            continue
        tile = row_block * blocks + column_block
        words, contexts = rows.words + row_block * block_bytes, rows.contexts + column_block * block_bytes
        for start in range(tiles.starts[tile], tiles.starts[tile + 1], CHUNK):
            chunk = records[: min(CHUNK, tiles.starts[tile + 1] - start)]
            place = tiles.offset + start * records.itemsize
            if pread(tiles.descriptor, chunk.ctypes.data, chunk.nbytes, place) != chunk.nbytes:
                store_release(stop.ctypes.data, 1)
                return
            drawn = 0
            if objective.zeros:
                is_first, is_last = start == tiles.starts[tile], start + CHUNK >= tiles.starts[tile + 1]
                key = draw(objective.zeros_key, start)
                drawn = draw_zeros(chunk, is_first, is_last, objective.zeros, key, zeros)
            if objective.floor:
                chunk = chunk[: _choose(chunk, objective, start)]
            blank_cost, saturated = _weigh(chunk, objective, targets, weights)
            sums[BLANK_COST, tile] += blank_cost
            sums[SATURATED, tile] += saturated
            if objective.by_rows:
                own = RowAddresses(words, contexts, rows.stride, rows.size)
                cost = descend_by_rows(lanes, chunk, targets, weights, own, *objective.row_rule)
                descend_by_rows(lanes, zeros[:drawn], zero_targets, zero_weights, own, *objective.row_rule)
            elif len(chunk):
                cost = _descend(lanes, chunk, targets, weights, words, contexts, rows.stride, objective)
            else:
                cost = 0.0
            sums[COST, tile] += cost
        if len(pull.slots):
            pull_block(pull, 0, row_block * tiles.rows, tiles.rows)
            pull_block(pull, 1, column_block * tiles.rows, tiles.rows)
        release(schedule, row_block, column_block)


@compiled(error_model="numpy")
def counts_of_weights(weights: np.ndarray, x_max: np.float32, alpha: np.float32) -> np.ndarray:
    """The values of X at which f(X) is each of these weights."""
    counts = np.empty_like(weights)
    for index, weight in enumerate(weights):
        counts[index] = x_max * exp(log(weight) / alpha)
    return counts


@compiled
def _choose(records: np.ndarray, objective: Objective, first: int) -> int:
    """Moves the cells to visit to the front: those that reach their threshold, in a run of shuffled ones."""
    start = draw(objective.key, first) % uint64(len(objective.thresholds) - CHUNK)
    cells, values, thresholds = (
        records.view(np.uint64),
        records.view(np.float32),
        objective.thresholds[start:],
    )
    kept = uint64(0)
    for index in range(uint64(len(cells))):
        reached = values[uint64(2) * index + uint64(1)] >= thresholds[index]
        cells[kept] = cells[index]
        kept += uint64(reached)
    return int(np.intp(kept))


@compiled
def _descend(
    lanes: Lanes,
    records: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    words: int,
    contexts: int,
    row_bytes: int,
    objective: Objective,
) -> float:
    width, half = 4 * len(lanes), row_bytes // 2
    rates, limits = objective.rates, objective.step_limits
    word_rate, context_rate = load(lanes, rates[0].ctypes.data), load(lanes, rates[1].ctypes.data)
    word_limit, context_limit = load(lanes, limits[0].ctypes.data), load(lanes, limits[1].ctypes.data)
    rate, limit = load(lanes, rates[2].ctypes.data), load(lanes, limits[2].ctypes.data)
    count, ahead = len(records), 2 + _PREFETCH_BYTES // row_bytes
    word, context = _rows(records[0], words, contexts, row_bytes)
    error = dot(word, context, half) - targets[0]
    cost = 0.0
    for visit in range(count):
        gradient = weights[_interleaved(visit, count)] * error
        cost += gradient * error
        following, coming = _interleaved(visit + 1, count), _interleaved(visit + ahead, count)
        next_word, next_context = _rows(records[following], words, contexts, row_bytes)
        coming_word, coming_context = _rows(records[coming], words, contexts, row_bytes)

        spread = broadcast(lanes, gradient)
        scale = spread * rate
        w, c = load(lanes, word), load(lanes, context)
        _fetch(lanes, coming_word, coming_context, 0)
        is_plain = abs(gradient) < _PLAIN_GRADIENT
        if is_plain:
            # The next record's dot product is summed along the way, so that its latency is hidden.
            total, other = load(lanes, next_word) * load(lanes, next_context), broadcast(lanes, 0.0)
            _step(lanes, word, half, w, spread * word_rate * c)
            _step(lanes, context, half, c, spread * context_rate * w)
            at = width
            while at < half:
                _fetch(lanes, coming_word, coming_context, at)
                if len(lanes) == len(EIGHT):  # two take turns, as the halves of 16 lanes
                    total, other = other, total
                total = add_product(total, load(lanes, next_word + at), load(lanes, next_context + at))
                w, c = load(lanes, word + at), load(lanes, context + at)
                _step(lanes, word + at, half, w, scale * c)
                _step(lanes, context + at, half, c, scale * w)
                at += width
            error = lane_sum(total + other) - targets[following]
        else:
            _step(lanes, word, half, w, clip(spread * word_rate * c, word_limit))
            _step(lanes, context, half, c, clip(spread * context_rate * w, context_limit))
            at = width
            while at < half:
                _fetch(lanes, coming_word, coming_context, at)
                w, c = load(lanes, word + at), load(lanes, context + at)
                _step(lanes, word + at, half, w, clip(scale * c, limit))
                _step(lanes, context + at, half, c, clip(scale * w, limit))
                at += width

        if not is_plain or next_word == word or next_context == context:
            error = dot(next_word, next_context, half) - targets[following]
        word, context = next_word, next_context
    return cost / 2


@njit(nogil=True)
def _rows(record: np.record, words: int, contexts: int, row_bytes: int) -> tuple[int, int]:
    return words + record.row * row_bytes, contexts + record.column * row_bytes


@njit(nogil=True)
def _interleaved(visit: int, count: int) -> np.uint64:
    """The record for a visit, from each half in turn. Neighbours share a row, and would have to wait."""
    visit = min(visit, count - 1)
    return uint64((visit >> 1) + (visit & 1) * ((count + 1) >> 1))


@njit(nogil=True)
def _step(lanes: Lanes, address: int, half: int, value: object, step: object) -> None:
    squares = load(lanes, address + half)
    store(address, subtract_over_root(value, step, squares))
    store(address + half, add_product(squares, step, step))


@njit(nogil=True)
def _fetch(lanes: Lanes, word: int, context: int, at: int) -> None:
    """Prefetch, for one pass of the update, its share of two rows that are soon needed."""
    for line in range(0, 8 * len(lanes), 64):
        prefetch_to_write(word + 2 * at + line)
        prefetch_to_write(context + 2 * at + line)


@compiled(error_model="numpy")
def _weigh(
    records: np.ndarray, objective: Objective, targets: np.ndarray, weights: np.ndarray
) -> tuple[float, int]:
    """Fills in log X and f(X). Returns the cost of a model of zeros, and the number of cells above x_max."""
    values = records.view(np.float32)
    log_x_max, saturated = log(objective.x_max), int32(0)
    for index in range(len(records)):
        x = values[2 * index + 1]
        targets[index] = log(x)
        weight = exp(min(objective.alpha * (targets[index] - log_x_max), float32(0)))
        weights[index] = max(weight, objective.floor)
        saturated = int32(saturated + int32(x > objective.x_max))
    if objective.log1p:
        for index in range(len(records)):
            targets[index] = log(values[2 * index + 1] + float32(1))
    return _blank_cost(targets[: len(records)], weights), saturated


@njit(nogil=True, fastmath={"reassoc"})
def _blank_cost(targets: np.ndarray, weights: np.ndarray) -> float:
    """It only tells when training has diverged, so its order of summing may differ between processors."""
    total = float32(0)
    for index in range(len(targets)):
        total += weights[index] * targets[index] * targets[index]
    return total / 2
