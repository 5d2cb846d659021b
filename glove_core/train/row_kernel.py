"""GloVe with one AdaGrad accumulator for a whole row, which halves a row's size and needs one square root.

A row's bias and accumulator follow its weights.
"""

import numpy as np
from numba import float32, njit, uint64

from ..machine.intrinsics import load_float, store_float
from ..machine.kernel_cache import compiled
from ..machine.simd import Lanes, store
from .rows import GROUP, RowAddresses, exchange, group_count, products

BIAS, ACCUMULATOR = 0, 4  # bytes after the weights
_CLIP = np.float32(2)  # one word may take several steps in a group, all from the same error


@compiled(error_model="numpy")
def descend_by_rows(
    lanes: Lanes,
    records: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    rows: RowAddresses,
    eta: np.float32,
    damping: np.float32,
    l2: np.float32,
) -> float:
    """Train on the records, and return their cost."""
    # Neighbours share a word, so a group takes a record from each of GROUP stretches.
    length, last, cost = group_count(len(records)), len(records) - 1, 0.0
    dots, factors = np.empty(GROUP, np.float32), np.empty((GROUP, 4), np.float32)

    def pair(visit: int, member: int) -> tuple[int, int]:
        record = records[uint64(min(visit + member * length, last))]
        return rows.words + record.row * rows.stride, rows.contexts + record.column * rows.stride

    for visit in range(length):
        a, b, c, d = pair(visit, 0), pair(visit, 1), pair(visit, 2), pair(visit, 3)
        e, f, g, h = pair(visit, 4), pair(visit, 5), pair(visit, 6), pair(visit, 7)
        words = a[0], b[0], c[0], d[0], e[0], f[0], g[0], h[0]
        contexts = a[1], b[1], c[1], d[1], e[1], f[1], g[1], h[1]
        store(dots.ctypes.data, products(lanes, words, contexts, rows.size, a[0]))
        members = min(GROUP, (last - visit) // length + 1)
        for member in range(members):
            index, (word, context) = uint64(visit + member * length), pair(visit, member)
            biases = load_float(word + rows.size + BIAS) + load_float(context + rows.size + BIAS)
            error = dots[member] + biases - targets[index]
            gradient, decay = weights[index] * error, weights[index] * l2
            cost += gradient * error
            step = min(max(gradient, -_CLIP), _CLIP)
            for side, row in enumerate((word, context)):
                rate = _rate(row + rows.size, gradient, step, eta, damping)
                factors[member, side], factors[member, 2 + side] = -rate * step, float32(1) - rate * decay
        for member in range(members):
            shares, kept = (factors[member, 0], factors[member, 1]), (factors[member, 2], factors[member, 3])
            exchange(lanes, pair(visit, member), rows.size, shares, kept, pair(visit + 2, member))
    return cost / 2


@njit(nogil=True, forceinline=True, error_model="numpy")
def _rate(
    tail: int, gradient: np.float32, step: np.float32, eta: np.float32, damping: np.float32
) -> np.float32:
    """Update a row's accumulator and bias, and return its learning rate."""
    squares = load_float(tail + ACCUMULATOR) + damping * gradient * gradient
    rate = eta / np.sqrt(squares)
    store_float(tail + ACCUMULATOR, squares)
    store_float(tail + BIAS, load_float(tail + BIAS) - rate * step)
    return rate
