"""The order in which word2vec reads a text. It learns most from what it reads last, so sources must be mixed.

A text is read in stretches that fit in memory. Of n stretches, each takes every nth piece of the text, and
then shuffles its lines.
"""

import numpy as np

from .machine.kernel_cache import compiled
from .tokens import LINE_END, Tokens

STRETCH = 1 << 20  # tokens
PIECE = 1 << 13
_LONGEST_WHOLE_LINE = 1 << 11


def stretch_count(tokens: Tokens) -> int:
    return -(-tokens.length // STRETCH)


def read_stretch(tokens: Tokens, number: int, key: np.uint64) -> np.ndarray:
    """The ids of one stretch, with its lines in the order that `key` draws. Verify the store first."""
    starts = range(number * PIECE, tokens.length, stretch_count(tokens) * PIECE)
    ids = np.concatenate([_piece(tokens, start) for start in starts])
    ends = np.flatnonzero(ids == LINE_END) + 1
    order = np.random.default_rng(key).permutation(len(ends))
    return _in_order(ids, np.append(0, ends), order)


@compiled
def _in_order(ids: np.ndarray, edges: np.ndarray, order: np.ndarray) -> np.ndarray:
    mixed, filled = np.empty_like(ids), 0
    for line in order:
        for position in range(edges[line], edges[line + 1]):
            mixed[filled] = ids[position]
            filled += 1
    return mixed


def _piece(tokens: Tokens, start: int) -> np.ndarray:
    """The lines that begin in the PIECE tokens from `start`. A very long line is cut at their edge."""
    ids = tokens.store.read_rows("ids", start, min(start + PIECE + _LONGEST_WHOLE_LINE, tokens.length))
    first = _next_line(ids) if start else 0
    piece = ids[first : PIECE + _next_line(ids[PIECE:])]
    if len(piece) and piece[-1] != LINE_END:
        return np.append(piece, np.uint32(LINE_END))
    return piece


def _next_line(ids: np.ndarray) -> int:
    """Where the next line begins, or 0 if that is far away."""
    ends = np.flatnonzero(ids[:_LONGEST_WHOLE_LINE] == LINE_END)
    return int(ends[0]) + 1 if len(ends) else 0
