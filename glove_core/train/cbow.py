"""CBOW: a window's words lie in many blocks, so their rows stand still for a short step of the text.

A step has four phases, each shared out among the threads. The windows are averaged. The averages train
against the contexts, block by block, as the words of a Skip-gram tile do. Their errors are added up for each
token of the text. Then each word's row takes its tokens' sums, up to a limit.
"""

import numpy as np
from numba import float32, njit, uint64

from ..hashing import draw
from ..machine.intrinsics import add_atomically, compare_and_swap, load_acquire, prefetch, sched_yield
from ..machine.kernel_cache import compiled
from ..machine.simd import Lanes, add_product, broadcast, lane_sum, load, store
from .negative_sampling import train_tile
from .noise import Noise
from .rows import RowAddresses

# How far one word may move the mean of a step's rows. Its errors all come from the same values, so a frequent
# word overshoots, as does an article's subject that comes a hundred times, and training then diverges.
MOST_SHIFT = 1 / 256
AVERAGES, PULLS, PUSHES = range(3)  # the planes of a step's scratch rows
_AVERAGE, _PREDICT, _COLLECT, _UPDATE = range(4)
_PHASES = 4
LINE = 16  # counters are this far apart, so that each has cache lines of its own
_SPINS = 20_000  # looks at the counter, before a thread takes over the part of one that has not come
_AHEAD = 12  # tokens


@compiled(error_model="numpy")
def train_steps(
    lanes: Lanes,
    text: np.ndarray,
    step: int,
    window: int,
    rows: RowAddresses,
    noise: Noise,
    rates: tuple[float, float],
    key: np.uint64,
    scratch: np.ndarray,
    pairs: np.ndarray,
    starts: np.ndarray,
    last_places: np.ndarray,
    counters: np.ndarray,
    thread: int,
    stop: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Train on a stretch of text, as one of the threads."""
    # `counters` has a row for each thread's phases begun, and a last one for the parts that have ended.
    parts, blocks, steps = len(counters) - 1, len(starts) - 1, -(-len(text) // step)
    begun, plane = np.intp(counters.ctypes.data), scratch.strides[0]
    ended, averages = begun + 8 * LINE * parts, int(np.intp(scratch.ctypes.data))
    hidden = RowAddresses(averages, rows.contexts, rows.stride, rows.size)
    addresses = np.empty(4 * window + 1, np.intp)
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
        start, end = number * step, min((number + 1) * step, len(text))
        low, high = max(start - window, 0), min(end + window, len(text))  # what the windows reach
        if phase == _AVERAGE:
            if part == parts - 1:
                _sort_by_block(text[start:end], pairs, starts)
            for centre in range(*_share(start, end, part, parts)):
                _fetch(
                    rows.words + text[uint64(min(centre + _AHEAD, high - 1))].slot * rows.stride, rows.size
                )
                _average(
                    lanes, text, centre, rows, averages + (centre - start) * rows.stride, plane, addresses
                )
        elif phase == _PREDICT:
            rate = float32(rates[0] + (rates[1] - rates[0]) * start / len(text))
            offsets, own_key = (PULLS * plane, PUSHES * plane), draw(key, number)
            for block in range(part, blocks, parts):
                span = starts[block], starts[block + 1]
                train_tile(
                    lanes,
                    pairs[: end - start],
                    span,
                    block,
                    hidden,
                    offsets,
                    noise,
                    rate,
                    own_key,
                    sums[block],
                )
        elif phase == _COLLECT:
            # The averages have done their work, so their rows now take each token's sum.
            for place in range(*_share(low, high, part, parts)):
                count = 0
                for centre in range(max(place - window, start), min(place + window + 1, end)):
                    token, row = text[uint64(centre)], averages + (centre - start) * rows.stride
                    addresses[uint64(count)] = row + PULLS * plane
                    addresses[uint64(count + 1)] = row + PUSHES * plane
                    within = (centre - token.left <= place) & (place <= centre + token.right)
                    count += 2 * (within & (place != centre))
                _add_up(
                    lanes, addresses, count, float32(1), averages + (place - low) * rows.stride, rows.size
                )
        else:
            _update(lanes, text[low:high], part, parts, rows, averages, last_places)
        add_atomically(ended, 1)
        waited = 0


@njit(nogil=True, error_model="numpy")
def _share(start: int, stop: int, part: int, parts: int) -> tuple[int, int]:
    return start + (stop - start) * part // parts, start + (stop - start) * (part + 1) // parts


@njit(nogil=True, error_model="numpy")
def _update(
    lanes: Lanes,
    text: np.ndarray,
    part: int,
    parts: int,
    rows: RowAddresses,
    totals: int,
    last_places: np.ndarray,
) -> None:
    """Move each word by its totals, which gather in the row of its last place."""
    for place, token in enumerate(text):
        if token.block % parts == part:
            last_places[token.slot] = place
    occurrences = np.zeros(len(text), np.int32)
    for place, token in enumerate(text):
        if token.block % parts != part:
            continue
        total, last = totals + place * rows.stride, last_places[token.slot]
        occurrences[last] += 1
        if place < last:
            _add(lanes, totals + last * rows.stride, total, float32(1), rows.size)
        else:
            limit = float32(MOST_SHIFT * len(text) / occurrences[last])
            share = limit / max(_length(lanes, total, rows.size), limit)
            _add(lanes, rows.words + token.slot * rows.stride, total, share, rows.size)


@njit(nogil=True, forceinline=True)
def _add(lanes: Lanes, row: int, other: int, share: np.float32, size: int) -> None:
    for at in range(0, size, 4 * len(lanes)):
        store(row + at, add_product(load(lanes, row + at), broadcast(lanes, share), load(lanes, other + at)))


@njit(nogil=True, forceinline=True)
def _length(lanes: Lanes, row: int, size: int) -> np.float32:
    squares = broadcast(lanes, 0.0)
    for at in range(0, size, 4 * len(lanes)):
        squares = add_product(squares, load(lanes, row + at), load(lanes, row + at))
    return np.sqrt(lane_sum(squares))


@njit(nogil=True)
def _sort_by_block(text: np.ndarray, pairs: np.ndarray, starts: np.ndarray) -> None:
    starts[:] = 0
    for token in text:
        starts[token.block] += 1
    for block in range(1, len(starts)):
        starts[block] += starts[block - 1]
    for centre in range(len(text) - 1, -1, -1):
        token = text[centre]
        starts[token.block] -= 1
        pair = pairs[starts[token.block]]
        pair.word, pair.context = centre, token.slot


@njit(nogil=True, forceinline=True, error_model="numpy")
def _average(
    lanes: Lanes,
    text: np.ndarray,
    centre: int,
    rows: RowAddresses,
    average: int,
    plane: int,
    addresses: np.ndarray,
) -> None:
    """Write the mean of a window's rows at `average`, and clear the window's errors."""
    token = text[uint64(centre)]
    count = np.intp(token.left) + token.right
    for member in range(count):
        place = centre - token.left + member
        addresses[uint64(member)] = rows.words + text[uint64(place + (place >= centre))].slot * rows.stride
    _add_up(lanes, addresses, count, float32(1) / float32(count), average, rows.size)
    for at in range(0, rows.size, 4 * len(lanes)):
        store(average + PULLS * plane + at, broadcast(lanes, 0.0))
        store(average + PUSHES * plane + at, broadcast(lanes, 0.0))


@njit(nogil=True, forceinline=True)
def _add_up(
    lanes: Lanes, addresses: np.ndarray, count: int, scale: np.float32, output: int, size: int
) -> None:
    width, factor, at = 4 * len(lanes), broadcast(lanes, scale), 0
    while at + 4 * width <= size:
        a = b = c = d = broadcast(lanes, 0.0)
        for member in range(uint64(count)):
            row = addresses[member] + at
            a, b = a + load(lanes, row), b + load(lanes, row + width)
            c, d = c + load(lanes, row + 2 * width), d + load(lanes, row + 3 * width)
        store(output + at, a * factor)
        store(output + at + width, b * factor)
        store(output + at + 2 * width, c * factor)
        store(output + at + 3 * width, d * factor)
        at += 4 * width
    while at < size:
        a = broadcast(lanes, 0.0)
        for member in range(uint64(count)):
            a = a + load(lanes, addresses[member] + at)
        store(output + at, a * factor)
        at += width


@njit(nogil=True, forceinline=True)
def _fetch(row: int, size: int) -> None:
    for at in range(0, size, 64):
        prefetch(row + at)
