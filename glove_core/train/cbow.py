"""CBOW: a window's words lie in many blocks, so their rows stand still for a short step of the text.

Each block of contexts gives the noise for one passage of the step, and a thread works on its own blocks and
their passages, so that few rows pass between cores. A step has four phases:

1. The windows of a passage are averaged, and the averages are pushed from its block's noise words.
2. The averages are pulled toward their centres, block by block. Each is replaced by its error.
3. The two errors of each window are added up for each token of a passage.
4. Each word's row takes its tokens' totals, up to a limit.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, njit, uint64

from ..hashing import draw
from ..machine.intrinsics import (
    add_atomically,
    compare_and_swap,
    load_acquire,
    prefetch,
    sched_yield,
)
from ..machine.kernel_cache import compiled
from ..machine.simd import Lanes, add_product, broadcast, load, store
from .negative_sampling import PAIR, Tile, train_tile
from .noise import Noise, groups_in
from .rows import GROUP, RowAddresses, dot, fetch_row, group_count

# How far one word may move the mean of a step's rows. Its errors all come from the same values, so a frequent
# word overshoots, as does an article's subject that comes a hundred times, and training then diverges.
MOST_SHIFT = 1 / 256
LINE = 16  # counters are this far apart, so that each has cache lines of its own
_PUSH, _PULL, _COLLECT, _UPDATE = range(4)
_PHASES = 4
_SPINS = 20_000  # looks at the counter, before a thread takes over the part of one that has not come
_AHEAD = 6  # rows


Span = tuple[int, int]


class Scratch(NamedTuple):
    """What the threads share during a step."""

    planes: np.ndarray  # of averages, of their pushes, and of totals
    pairs: np.ndarray  # each place and its slot, sorted by block
    starts: np.ndarray  # of each block's pairs
    last_places: np.ndarray  # by slot


class _Step(NamedTuple):
    text: np.ndarray  # all that its windows reach. Places count from its start
    centres: Span
    window: int
    rate: np.float32
    key: np.uint64
    averages: int  # the address of a row for each place, as are the next two
    pushes: int
    totals: int


@compiled(error_model="numpy")
def train_steps(
    lanes: Lanes,
    text: np.ndarray,
    length: int,
    window: int,
    rows: RowAddresses,
    noise: Noise,
    rates: tuple[float, float],
    key: np.uint64,
    scratch: Scratch,
    owned: np.ndarray,
    counters: np.ndarray,
    thread: int,
    stop: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Train on a stretch of text, as one of the threads. Part k has the blocks from `owned[k]` on."""
    # `counters` has a row for each part's phases begun, and a last one for the parts that have ended.
    parts, steps, begun = len(counters) - 1, -(-len(text) // length), np.intp(counters.ctypes.data)
    ended = begun + 8 * LINE * parts
    prefixes = np.empty((length + 2 * window + 1, rows.stride // 4), np.float32)
    waited = 0
    while not load_acquire(stop.ctypes.data):
        turn = load_acquire(ended) // parts
        if turn == _PHASES * steps:
            return
        part = thread if waited < _SPINS else waited % parts
        own = begun + 8 * LINE * part
        if load_acquire(own) != turn or not compare_and_swap(own, turn, turn + 1):
            waited += 1
            if waited > _SPINS + parts:
                sched_yield()
            continue
        number, phase = divmod(turn, _PHASES)
        step = _step(text, number, length, window, noise, rates, key, scratch.planes)
        if phase == _PUSH and part == parts - 1:
            _sort_by_block(step.text, scratch.pairs, scratch.starts)
        for block in range(owned[part], owned[part + 1]):
            if phase == _PUSH:
                for passage in _passages(step, noise, block):
                    _average(lanes, step, passage, rows, prefixes)
                    _push(lanes, step, passage, block, rows, noise, sums[block])
            elif phase == _PULL:
                _pull(lanes, step, _pairs_of(scratch, block), block, rows, noise, sums[block])
            elif phase == _COLLECT:
                for passage in _passages(step, noise, block):
                    _collect(lanes, step, passage, rows)
            else:
                _update(lanes, step, _pairs_of(scratch, block), rows, scratch.last_places)
        add_atomically(ended, 1)
        waited = 0


@njit(nogil=True, error_model="numpy")
def _step(
    text: np.ndarray,
    number: int,
    length: int,
    window: int,
    noise: Noise,
    rates: tuple[float, float],
    key: np.uint64,
    planes: np.ndarray,
) -> _Step:
    start, end = number * length, min((number + 1) * length, len(text))
    low, own_key = max(start - window, 0), draw(key, number)
    rate = float32(rates[0] + (rates[1] - rates[0]) * start / len(text))
    # The rows shift with the passages, so that a block finds them in its own core's cache again.
    shift = length - GROUP * groups_in(noise, 0, group_count(end - start), own_key)[0]
    first, plane = np.intp(planes.ctypes.data) + shift * planes.strides[1], planes.strides[0]
    reached, centres = text[low : end + window], (start - low, end - low)
    return _Step(reached, centres, window, rate, own_key, first, first + plane, first + 2 * plane)


@njit(nogil=True, error_model="numpy")
def _passages(step: _Step, noise: Noise, block: int) -> list[Span]:
    """The centres whose noise is in `block`. They may run past the step's end, and go on from its start."""
    start, end = step.centres
    groups = group_count(end - start)
    first, stop = groups_in(noise, block, groups, step.key)
    spans = [
        (max(start + GROUP * (first - lap), start), min(start + GROUP * (stop - lap), end))
        for lap in (0, groups)
    ]
    return [span for span in spans if span[0] < span[1]]


@njit(nogil=True)
def _pairs_of(scratch: Scratch, block: int) -> np.ndarray:
    return scratch.pairs[scratch.starts[block] : scratch.starts[block + 1]]


@njit(nogil=True)
def _sort_by_block(text: np.ndarray, pairs: np.ndarray, starts: np.ndarray) -> None:
    starts[:] = 0
    for token in text:
        starts[token.block] += 1
    for block in range(1, len(starts)):
        starts[block] += starts[block - 1]
    for place in range(len(text) - 1, -1, -1):
        token = text[place]
        starts[token.block] -= 1
        pair = pairs[starts[token.block]]
        pair.word, pair.context = place, token.slot


@njit(nogil=True, error_model="numpy")
def _average(lanes: Lanes, step: _Step, passage: Span, rows: RowAddresses, prefixes: np.ndarray) -> None:
    """Write the mean of each window's rows, and clear its pushes. Prefix sums make any width as cheap."""
    text, stride, width = step.text, rows.stride, 4 * len(lanes)
    low, high = max(passage[0] - step.window, 0), min(passage[1] + step.window, len(text))
    prefixes[0] = 0
    sums = np.intp(prefixes.ctypes.data) - low * stride  # for each place, of the rows before it
    for place in range(low, high):
        before, word = sums + place * stride, rows.words + text[uint64(place)].slot * stride
        coming = rows.words + text[uint64(min(place + _AHEAD, len(text) - 1))].slot * stride
        for at in range(0, rows.size, width):
            prefetch(coming + at)
            store(before + stride + at, load(lanes, before + at) + load(lanes, word + at))
    for centre in range(*passage):
        token, row = text[uint64(centre)], centre * stride
        first, last = sums + row - token.left * stride, sums + row + (token.right + 1) * stride
        word, share = rows.words + token.slot * stride, float32(1) / float32(token.left + token.right)
        fetch_row(step.averages + row + _AHEAD * stride, rows.size)
        for at in range(0, rows.size, width):
            others = load(lanes, last + at) - load(lanes, first + at) - load(lanes, word + at)
            store(step.averages + row + at, others * broadcast(lanes, share))
            store(step.pushes + row + at, broadcast(lanes, 0.0))


@njit(nogil=True)
def _push(
    lanes: Lanes, step: _Step, passage: Span, block: int, rows: RowAddresses, noise: Noise, sums: np.ndarray
) -> None:
    pairs = np.empty(passage[1] - passage[0], PAIR)
    for index, centre in enumerate(range(*passage)):
        pairs[index].word, pairs[index].context = centre, step.text[centre].slot
    tile = Tile(pairs, block, (0, 0), (0, group_count(len(pairs))), draw(step.key, passage[0]))
    _train(lanes, step, tile, rows, noise, sums)


@njit(nogil=True)
def _pull(
    lanes: Lanes,
    step: _Step,
    pairs: np.ndarray,
    block: int,
    rows: RowAddresses,
    noise: Noise,
    sums: np.ndarray,
) -> None:
    places, (start, end) = pairs["word"], step.centres
    centres = int(np.searchsorted(places, start)), int(np.searchsorted(places, end))
    _train(lanes, step, Tile(pairs, block, centres, (0, 0), step.key), rows, noise, sums)


@njit(nogil=True)
def _train(lanes: Lanes, step: _Step, tile: Tile, rows: RowAddresses, noise: Noise, sums: np.ndarray) -> None:
    averages = RowAddresses(step.averages, rows.contexts, rows.stride, rows.size)
    train_tile(lanes, tile, averages, float32(0), step.pushes - step.averages, noise, step.rate, sums)


@njit(nogil=True)
def _collect(lanes: Lanes, step: _Step, passage: Span, rows: RowAddresses) -> None:
    """Total the errors of the windows that each token is in, as a running sum of those that start and end."""
    (start, end), stride, width = step.centres, rows.stride, 4 * len(lanes)
    # The step's first and last passages also take the tokens that windows reach beyond it.
    low = 0 if passage[0] == start else passage[0]
    high = len(step.text) if passage[1] == end else passage[1]
    for total in range(step.totals + low * stride, step.totals + high * stride, stride):
        fetch_row(total + _AHEAD * stride, rows.size)
        for at in range(0, rows.size, width):
            store(total + at, broadcast(lanes, 0.0))
    for centre in range(max(low - step.window, start), min(high + step.window, end)):
        token, pull, push = (
            step.text[uint64(centre)],
            step.averages + centre * stride,
            step.pushes + centre * stride,
        )
        fetch_row(pull + _AHEAD * stride, rows.size)
        for side in (centre - token.left, centre), (centre + 1, centre + 1 + token.right):
            first, stop = max(side[0], low), min(side[1], high)
            if first >= stop:
                continue
            starting, ending = step.totals + first * stride, step.totals + stop * stride
            for at in range(0, rows.size, width):
                error = load(lanes, pull + at) + load(lanes, push + at)
                store(starting + at, load(lanes, starting + at) + error)
                if stop < high:
                    store(ending + at, load(lanes, ending + at) - error)
    for total in range(step.totals + (low + 1) * stride, step.totals + high * stride, stride):
        _add(lanes, total, total - stride, float32(1), rows.size)


@njit(nogil=True, error_model="numpy")
def _update(
    lanes: Lanes, step: _Step, pairs: np.ndarray, rows: RowAddresses, last_places: np.ndarray
) -> None:
    """Move each word of a block by its totals, which gather in the row of its last place."""
    for index, pair in enumerate(pairs):
        last_places[pair.context] = index
    occurrences = np.zeros(len(pairs), np.int32)
    for index, pair in enumerate(pairs):
        coming = pairs[min(index + _AHEAD, len(pairs) - 1)]
        fetch_row(step.totals + coming.word * rows.stride, rows.size)
        fetch_row(rows.words + coming.context * rows.stride, rows.size)
        total, last = step.totals + pair.word * rows.stride, last_places[pair.context]
        occurrences[last] += 1
        if index < last:
            _add(lanes, step.totals + pairs[last].word * rows.stride, total, float32(1), rows.size)
        else:
            limit = float32(MOST_SHIFT * len(step.text) / occurrences[last])
            share = limit / max(np.sqrt(dot(total, total, rows.size)), limit)
            _add(lanes, rows.words + pair.context * rows.stride, total, share, rows.size)


@njit(nogil=True, forceinline=True)
def _add(lanes: Lanes, row: int, other: int, share: np.float32, size: int) -> None:
    for at in range(0, size, 4 * len(lanes)):
        store(row + at, add_product(load(lanes, row + at), broadcast(lanes, share), load(lanes, other + at)))
