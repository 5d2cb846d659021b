"""Chance as a function of place, so that no result depends on which thread draws what."""

import numpy as np
from numba import njit, uint64


def stream(*identity: int) -> np.uint64:
    """The key of one series of draws, such as those of a seed, a purpose and an iteration."""
    return np.uint64(np.random.SeedSequence(identity).generate_state(1, np.uint64)[0])


@njit(nogil=True)
def draw(key: np.uint64, place: int) -> np.uint64:
    """64 random bits, by Steele, Lea and Flood's SplitMix."""
    bits = key + uint64(place) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> uint64(27)) * uint64(0x94D049BB133111EB)
    return bits ^ bits >> uint64(31)


@njit(nogil=True)
def fraction(bits: np.uint64) -> float:
    """Random bits as a number from 0 to just under 1."""
    return np.int64(bits >> uint64(11)) * 2.0**-53
