"""Thinning out frequent words, as word2vec does before it looks at a window."""

import numpy as np
from numba import uint64

from .hashing import draw
from .machine.kernel_cache import compiled

_ALWAYS = 1 << 32


def keep_chances(counts: np.ndarray, sample: float) -> np.ndarray:
    """Each word's chance to be kept, by the formula of word2vec's code, which is not its paper's."""
    ratio = sample * counts.sum() / counts.clip(min=1)
    return np.minimum(np.sqrt(ratio) + ratio, 1) if sample else np.ones(len(counts))


def keep_limits(counts: np.ndarray, sample: float) -> np.ndarray:
    """The chances as `thin` takes them, and last that of a line's end."""
    return np.rint(np.append(keep_chances(counts, sample), 1) * _ALWAYS).astype(np.uint64)


@compiled
def thin(ids: np.ndarray, first: int, limits: np.ndarray, key: np.uint64) -> np.ndarray:
    """What is left of `ids`, which start at position `first` of the corpus. It overwrites them."""
    kept, line_end = uint64(0), uint64(len(limits) - 1)
    for position in range(len(ids)):
        ids[kept] = word = ids[position]
        kept += uint64(draw(key, first + position) >> uint64(32) < limits[min(uint64(word), line_end)])
    return ids[:kept]
