"""A stretch of text as word2vec sees it: thinned out, and with a window of random reach round each token."""

import numpy as np
from numba import uint64

from ..hashing import draw
from ..machine.kernel_cache import compiled
from ..tokens import LINE_END

# A word's slot and block, and how many tokens its window takes on each side.
TOKEN = np.dtype([("slot", "<u4"), ("block", "<u4"), ("left", "<u2"), ("right", "<u2")])


@compiled
def frame(ids: np.ndarray, slot_of_word: np.ndarray, blocks: int, window: int, key: np.uint64) -> np.ndarray:
    """Give each token its slot and its window."""
    # No window crosses a line's end or the stretch's. A word that is alone on its line is left out.
    text, filled, start = np.empty(len(ids), TOKEN), uint64(0), 0
    for stop in range(len(ids) + 1):
        if stop < len(ids) and ids[stop] != LINE_END:
            continue
        for position in range(start, stop if stop - start > 1 else start):
            reach = 1 + np.int64((draw(key, position) >> uint64(32)) * uint64(window) >> uint64(32))
            word, token = ids[uint64(position)], text[filled]
            token.slot, token.block = slot_of_word[word], word & (blocks - 1)
            token.left, token.right = min(reach, position - start), min(reach, stop - 1 - position)
            filled += uint64(1)
        start = stop + 1
    return text[:filled]
