"""word2vec's objective on one tile: a pair pulls its two rows together, and noise pushes its word away.

A tile may touch one block of contexts, so a pair gets all its noise words from one block. That block is drawn
by its share of the noise, whatever the pair's own context is. Every word therefore meets every noise word
with exactly word2vec's expected weight. GROUP pairs share their noise words, which makes the work a matrix
product. They are taken from far apart, since a word that comes in a burst would overshoot.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import float32, njit, uint64

from ..hashing import draw
from ..machine.intrinsics import load_float, prefetch, prefetch_to_write
from ..machine.kernel_cache import compiled
from ..machine.simd import EIGHT, Lanes, add_product, broadcast, clip, load, store
from .noise import Noise, noise_slots
from .rows import GROUP, Addresses, RowAddresses, exchange, fetch_row, group_count, products

PAIR = np.dtype([("word", "<u4"), ("context", "<u4")])  # two slots
PULL, PUSH, PULLED, PUSHED = range(4)  # the sums of the two parts of the loss, and the pairs in each
PACE = 4  # bytes after a row's weights lies the share of the learning rate that it takes
LOT = 10  # noise words at a time. Among more, a block's first word comes so often that it overshoots.
_COSTED_EVERY = 32  # groups, since a logarithm for every pair would slow training by half
_PAIRS_AHEAD = 12
_EXP_SERIES = tuple(np.float32(1 / factorial) for factorial in (24, 6, 2, 1, 1))


class Tile(NamedTuple):
    pairs: np.ndarray
    block: int  # of contexts
    pulled: tuple[int, int]  # the range of the pairs whose contexts are in it
    pushed: tuple[int, int]  # the range of the groups of all pairs whose noise is, modulo their number
    key: np.uint64


@compiled(error_model="numpy")
def train_tile(
    lanes: Lanes,
    tile: Tile,
    rows: RowAddresses,
    kept: np.float32,
    push_offset: int,
    noise: Noise,
    rate: np.float32,
    sums: np.ndarray,
) -> None:
    """Pull and push a tile's pairs.

    A word's row becomes `kept` times itself plus its pull. Its pushes are added `push_offset` bytes on.
    """
    pairs, block, span, (first, stop), key = tile
    groups, negatives, last = group_count(len(pairs)), noise.negatives, len(pairs) - 1
    pulls, pushes = group_count(span[1] - span[0]), stop - first
    steps = np.empty(GROUP * LOT, np.float32)
    drawn = noise_slots(noise, block, first, stop + 1, key)  # and one more group, to fetch ahead
    for index in range(len(drawn)):
        drawn[index] = _context(rows, drawn[index])
    if pushes:
        for row in drawn[:negatives]:
            fetch_row(row, rows.size)
    # So early that even a small tile has a group of each kind in the loss.
    costed_within = min(pulls or _COSTED_EVERY, pushes or _COSTED_EVERY, _COSTED_EVERY)
    costed = np.intp(draw(key, -2 - block) % uint64(costed_within))
    pulled, pushed, following = 0, 0, first % max(groups, 1)
    while pulled < pulls or pushed < pushes:
        # The two kinds are spread evenly through the tile.
        if pulled * pushes <= pushed * pulls and pulled < pulls:
            start = span[0] + pulled
            count = _members(start, pulls, span[1])
            words, contexts = _rows(pairs, start, pulls, count, rows)
            dots = products(lanes, words, contexts, rows.size, words[0])
            store(steps.ctypes.data, _share(dots, rate, float32(1)))
            if pulled % _COSTED_EVERY == costed:
                sums[PULL] += _loss(steps[:count], rate)
                sums[PULLED] += count
            for member in range(count):
                place = start + member * pulls
                prefetch(pairs.ctypes.data + (place + _PAIRS_AHEAD) * pairs.itemsize)
                pair, coming = pairs[uint64(place)], pairs[uint64(min(place + 1, last))]
                own, step, whole = _pair(pair, rows), steps[uint64(member)], float32(1)
                shares = step * _pace(own[0], rows.size), step * _pace(own[1], rows.size)
                exchange(lanes, own, rows.size, shares, (kept, whole), _pair(coming, rows))
            pulled += 1
            continue

        start, following = following, following + 1 if following + 1 < groups else 0
        count = _members(start, groups, len(pairs))
        words, contexts = _rows(pairs, start, groups, count, rows)
        for member in range(GROUP):
            prefetch(pairs.ctypes.data + (start + member * groups + _PAIRS_AHEAD) * pairs.itemsize)
        ahead = _rows(pairs, following, groups, _members(following, groups, len(pairs)), rows)[0]
        is_costed, done = pushed % _COSTED_EVERY == costed, 0
        while done < negatives:
            lot, size = uint64(pushed * negatives + done), min(LOT, negatives - done)
            for number in range(uint64(size)):
                row, step_at = drawn[lot + number], uint64(GROUP) * number
                coming_row = drawn[lot + number + uint64(size)]
                dots = products(lanes, words, (row, row, row, row, row, row, row, row), rows.size, coming_row)
                store(steps.ctypes.data + 4 * step_at, dots)
            # A loop of its own, so that the processor overlaps the exponentials.
            for number in range(uint64(size)):
                row, step_at = drawn[lot + number], uint64(GROUP) * number
                address = steps.ctypes.data + 4 * step_at
                store(address, _share(load(EIGHT, address), -rate, float32(-1)))
                if count < GROUP or row in contexts:
                    for member in range(GROUP):
                        if member >= count or contexts[member] == row:  # no word is its own noise
                            steps[step_at + uint64(member)] = 0
            if is_costed:
                sums[PUSH] += _loss(steps[: GROUP * size], -rate)
            _push(lanes, words[:4], push_offset, rows.size, drawn, lot, size, steps, 0, ahead[:4])
            _push(lanes, words[4:], push_offset, rows.size, drawn, lot, size, steps, 4, ahead[4:])
            done += size
        sums[PUSHED] += count * is_costed
        pushed += 1


@njit(nogil=True, forceinline=True)
def _push(
    lanes: Lanes,
    words: Addresses,
    offset: int,
    size: int,
    drawn: np.ndarray,
    first: np.uint64,
    negatives: int,
    steps: np.ndarray,
    member: int,
    coming: Addresses,
) -> None:
    """Push four words from the noise words. They and their updates stay in registers meanwhile."""
    for soon in coming:
        prefetch_to_write(soon + size)
    at = 0
    while at < size:
        if not at & 32:
            for soon in coming:
                prefetch_to_write(soon + at)
        a, b = load(lanes, words[0] + at), load(lanes, words[1] + at)
        c, d = load(lanes, words[2] + at), load(lanes, words[3] + at)
        to_a = to_b = to_c = to_d = broadcast(lanes, 0.0)
        for number in range(uint64(negatives)):
            place, address = uint64(GROUP) * number + uint64(member), drawn[first + number] + at
            row = load(lanes, address)
            step = broadcast(lanes, steps[place])
            to_a, moved = add_product(to_a, step, row), step * a
            step = broadcast(lanes, steps[place + uint64(1)])
            to_b, moved = add_product(to_b, step, row), add_product(moved, step, b)
            step = broadcast(lanes, steps[place + uint64(2)])
            to_c, moved = add_product(to_c, step, row), add_product(moved, step, c)
            step = broadcast(lanes, steps[place + uint64(3)])
            to_d, moved = add_product(to_d, step, row), add_product(moved, step, d)
            store(address, add_product(row, moved, broadcast(lanes, _pace(drawn[first + number], size))))
        # Each is read again, since a word may be here twice.
        there = offset + at
        _add(lanes, words[0] + there, to_a, _pace(words[0], size))
        _add(lanes, words[1] + there, to_b, _pace(words[1], size))
        _add(lanes, words[2] + there, to_c, _pace(words[2], size))
        _add(lanes, words[3] + there, to_d, _pace(words[3], size))
        at += 4 * len(lanes)


@njit(nogil=True, forceinline=True)
def _add(lanes: Lanes, address: int, update: object, pace: np.float32) -> None:
    store(address, add_product(load(lanes, address), update, broadcast(lanes, pace)))


@njit(nogil=True, forceinline=True)
def _pace(row: int, size: int) -> np.float32:
    return load_float(row + size + PACE)


@njit(nogil=True, forceinline=True)
def _share(dots: object, rate: np.float32, sign: np.float32) -> object:
    """rate / (1 + exp(sign * dots)). The exponential is a short series, raised to the 16th power."""
    root = clip(dots, broadcast(EIGHT, 12.0)) * broadcast(EIGHT, sign / 16)
    power = broadcast(EIGHT, 0.0)
    for coefficient in _EXP_SERIES:
        power = add_product(broadcast(EIGHT, coefficient), power, root)
    for _ in range(4):
        power = power * power
    return broadcast(EIGHT, rate) / (power + broadcast(EIGHT, 1.0))


@njit(nogil=True, error_model="numpy")
def _loss(steps: np.ndarray, rate: np.float32) -> float:
    """The loss behind these steps, each of which is the rate times the probability of a wrong answer."""
    total = 0.0
    for step in steps:
        total -= math.log(float32(1) - step / rate)
    return total


@njit(nogil=True, forceinline=True)
def _context(rows: RowAddresses, slot: int) -> int:
    return rows.contexts + slot * rows.stride


@njit(nogil=True, forceinline=True)
def _pair(pair: np.record, rows: RowAddresses) -> tuple[int, int]:
    return rows.words + pair.word * rows.stride, _context(rows, pair.context)


@njit(nogil=True, forceinline=True, error_model="numpy")
def _members(start: int, apart: int, stop: int) -> int:
    return GROUP if start + (GROUP - 1) * apart < stop else (stop - 1 - start) // apart + 1


@njit(nogil=True, forceinline=True)
def _rows(
    pairs: np.ndarray, start: int, apart: int, count: int, rows: RowAddresses
) -> tuple[Addresses, Addresses]:
    """A group's words and its contexts. A short group repeats its last member."""

    def member(number: int) -> tuple[int, int]:
        return _pair(pairs[uint64(start + min(number, count - 1) * apart)], rows)

    a, b, c, d, e, f, g, h = (
        member(0),
        member(1),
        member(2),
        member(3),
        member(4),
        member(5),
        member(6),
        member(7),
    )
    return (a[0], b[0], c[0], d[0], e[0], f[0], g[0], h[0]), (a[1], b[1], c[1], d[1], e[1], f[1], g[1], h[1])
