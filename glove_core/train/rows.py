"""Work on rows of weights, given by their addresses: dot products, and a pair's update."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..machine.intrinsics import prefetch_to_write
from ..machine.simd import (
    EIGHT,
    SIXTEEN,
    Lanes,
    add_product,
    broadcast,
    lane_sum,
    lane_sums,
    load,
    store,
    widened,
)

GROUP = 8
_SUMMED = 4 * len(SIXTEEN)  # bytes. Any processor sums a dot product in this many lanes
Addresses = tuple[int, ...]  # of GROUP rows


class RowAddresses(NamedTuple):
    words: int  # the address of the first row
    contexts: int
    stride: int  # in bytes, as is `size`
    size: int  # of the weights, with their padding


@njit(nogil=True, forceinline=True, error_model="numpy")
def group_count(members: int) -> int:
    return -(-members // GROUP)


@njit(nogil=True, forceinline=True)
def fetch_row(row: int, size: int) -> None:
    """Ask for a row that is soon to be changed."""
    for at in range(0, size, 64):
        prefetch_to_write(row + at)


@njit(nogil=True, forceinline=True)
def dot(left: int, right: int, size: int) -> np.float32:
    total, at = broadcast(SIXTEEN, 0.0), 0
    while at + _SUMMED <= size:
        total = add_product(total, load(SIXTEEN, left + at), load(SIXTEEN, right + at))
        at += _SUMMED
    if at < size:
        total = add_product(total, widened(load(EIGHT, left + at)), widened(load(EIGHT, right + at)))
    return lane_sum(total)


@njit(nogil=True, forceinline=True)
def products(lanes: Lanes, left: Addresses, right: Addresses, size: int, coming: int) -> object:
    """The dot products of eight pairs of rows. Meanwhile it asks for the row at `coming`."""
    a, b, c, d, e, f, g, h = _lane_products(lanes, left, right, 0, size, coming)
    if len(lanes) == len(SIXTEEN):
        return lane_sums((a, b, c, d, e, f, g, h))
    # Narrow registers cannot hold eight sums of 16 lanes, so the upper lanes get a pass of their own.
    s, t, u, v, w, x, y, z = _lane_products(lanes, left, right, _SUMMED // 2, size, 0)
    return lane_sums((a + s, b + t, c + u, d + v, e + w, f + x, g + y, h + z))


@njit(nogil=True, forceinline=True)
def _lane_products(lanes: Lanes, left: Addresses, right: Addresses, at: int, size: int, coming: int) -> tuple:
    a = b = c = d = e = f = g = h = broadcast(lanes, 0.0)
    while at < size:
        if coming:
            prefetch_to_write(coming + at)
        a = add_product(a, load(lanes, left[0] + at), load(lanes, right[0] + at))
        b = add_product(b, load(lanes, left[1] + at), load(lanes, right[1] + at))
        c = add_product(c, load(lanes, left[2] + at), load(lanes, right[2] + at))
        d = add_product(d, load(lanes, left[3] + at), load(lanes, right[3] + at))
        e = add_product(e, load(lanes, left[4] + at), load(lanes, right[4] + at))
        f = add_product(f, load(lanes, left[5] + at), load(lanes, right[5] + at))
        g = add_product(g, load(lanes, left[6] + at), load(lanes, right[6] + at))
        h = add_product(h, load(lanes, left[7] + at), load(lanes, right[7] + at))
        at += _SUMMED
    return a, b, c, d, e, f, g, h


@njit(nogil=True, forceinline=True)
def exchange(
    lanes: Lanes,
    pair: tuple[int, int],
    size: int,
    shares: tuple[np.float32, np.float32],
    kept: tuple[np.float32, np.float32],
    coming: tuple[int, int],
) -> None:
    """Each of two rows becomes `kept` times itself plus its share of the other.

    Meanwhile it asks for the rows at `coming`.
    """
    word, context = pair
    to_word, to_context = broadcast(lanes, shares[0]), broadcast(lanes, shares[1])
    of_word, of_context = broadcast(lanes, kept[0]), broadcast(lanes, kept[1])
    prefetch_to_write(coming[0] + size)
    prefetch_to_write(coming[1] + size)
    at = 0
    while at < size:
        if not at & 32:
            prefetch_to_write(coming[0] + at)
            prefetch_to_write(coming[1] + at)
        w, c = load(lanes, word + at), load(lanes, context + at)
        store(word + at, add_product(w * of_word, to_word, c))
        store(context + at, add_product(c * of_context, to_context, w))
        at += 4 * len(lanes)
