"""Work on rows of weights, given by their addresses: eight dot products at once, and a pair's update."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..machine.intrinsics import prefetch
from ..machine.simd import Lanes, add_product, broadcast, lane_sums, load, store

GROUP = 8
Addresses = tuple[int, ...]  # of GROUP rows


class RowAddresses(NamedTuple):
    words: int  # the address of the first row
    contexts: int
    stride: int  # in bytes, as is `size`
    size: int  # of the weights, with their padding


@njit(nogil=True, forceinline=True)
def products(lanes: Lanes, left: Addresses, right: Addresses, size: int, coming: int) -> object:
    """The dot products of eight pairs of rows. Meanwhile it asks for the row at `coming`."""
    a = b = c = d = e = f = g = h = broadcast(lanes, 0.0)
    at = 0
    while at < size:
        prefetch(coming + at)
        a = add_product(a, load(lanes, left[0] + at), load(lanes, right[0] + at))
        b = add_product(b, load(lanes, left[1] + at), load(lanes, right[1] + at))
        c = add_product(c, load(lanes, left[2] + at), load(lanes, right[2] + at))
        d = add_product(d, load(lanes, left[3] + at), load(lanes, right[3] + at))
        e = add_product(e, load(lanes, left[4] + at), load(lanes, right[4] + at))
        f = add_product(f, load(lanes, left[5] + at), load(lanes, right[5] + at))
        g = add_product(g, load(lanes, left[6] + at), load(lanes, right[6] + at))
        h = add_product(h, load(lanes, left[7] + at), load(lanes, right[7] + at))
        at += 4 * len(lanes)
    return lane_sums((a, b, c, d, e, f, g, h))


@njit(nogil=True, forceinline=True)
def exchange(
    lanes: Lanes,
    pair: tuple[int, int],
    offset: int,
    size: int,
    shares: tuple[np.float32, np.float32],
    kept: tuple[np.float32, np.float32],
    coming: tuple[int, int],
) -> None:
    """Each of two rows becomes `kept` times itself plus its share of the other.

    The row `offset` bytes on takes the first one's update. Meanwhile it asks for the rows at `coming`.
    """
    word, context = pair
    to_word, to_context = broadcast(lanes, shares[0]), broadcast(lanes, shares[1])
    of_word, of_context = broadcast(lanes, kept[0]), broadcast(lanes, kept[1])
    prefetch(coming[0] + size)
    prefetch(coming[1] + size)
    at = 0
    while at < size:
        if not at & 32:
            prefetch(coming[0] + at)
            prefetch(coming[1] + at)
        w, c = load(lanes, word + at), load(lanes, context + at)
        store(word + offset + at, add_product(load(lanes, word + offset + at) * of_word, to_word, c))
        store(context + at, add_product(c * of_context, to_context, w))
        at += 4 * len(lanes)
