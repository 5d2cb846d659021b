"""word2vec's noise words, drawn by their count to the power 0.75: first a block, then a word in it."""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from ..hashing import draw, fraction
from ..machine.kernel_cache import compiled
from ..tiling import Tiling

# Walker's alias method: a place in the block is drawn evenly, and gives way to its alias beyond its limit.
_LIMIT, _OWN, _ALIAS = range(3)


class Noise(NamedTuple):
    negatives: int
    edges: np.ndarray  # the share of the noise before each block, and then 1
    aliases: np.ndarray  # for each block and place: the limit, its own place, and the alias

    @classmethod
    def of(cls, counts: np.ndarray, tiling: Tiling, negatives: int) -> "Noise":
        weights = np.zeros((tiling.blocks, tiling.rows))
        aliases = np.empty((*weights.shape, 3), np.uint32)
        # Roots are rounded alike on every processor, and powers are not.
        weights.flat[tiling.slot_of_word] = np.sqrt(counts * np.sqrt(counts))
        edges = np.append(0, weights.sum(axis=1).cumsum())
        for block in np.flatnonzero(weights.any(axis=1)):
            _fill_aliases(weights[block] / weights[block].mean(), aliases[block])
        return cls(negatives, edges / edges[-1], aliases)


@compiled
def groups_in(noise: Noise, block: int, groups: int, key: np.uint64) -> tuple[int, int]:
    """The range of groups, modulo `groups`, whose noise is in `block`. The blocks share out a circle."""
    # Its start is coarse enough that the last block's range ends exactly where the first one's begins.
    turn = math.floor(fraction(draw(key, -1)) * groups * 2**16) / 2**16
    return int(turn + noise.edges[block] * groups), int(turn + noise.edges[block + 1] * groups)


@compiled
def noise_slots(noise: Noise, block: int, first: int, stop: int, key: np.uint64) -> np.ndarray:
    """The noise words of the groups from `first` to `stop`, group after group."""
    aliases, slots = noise.aliases[block], np.empty((stop - first) * noise.negatives, np.intp)
    for index in range(len(slots)):
        bits = draw(key, first * noise.negatives + index)
        place = (bits >> uint64(32)) * uint64(len(aliases)) >> uint64(32)
        # An index, since a branch here would be the toss of a coin.
        chosen = uint64(_OWN) + uint64(np.uint32(bits) >= aliases[place, _LIMIT])
        slots[index] = block * len(aliases) + aliases[place, chosen]
    return slots


@compiled
def _fill_aliases(shares: np.ndarray, aliases: np.ndarray) -> None:
    """Make a block's alias table."""
    # `shares` have a mean of 1. A light place is filled from a heavy one, which may then be light.
    light, heavy = list(np.flatnonzero(shares < 1)), list(np.flatnonzero(shares >= 1))
    for own in range(len(shares)):
        aliases[own] = 0, own, own
    while light and heavy:
        place, giver = light.pop(), heavy[-1]
        aliases[place, _LIMIT], aliases[place, _ALIAS] = int(shares[place] * 2**32), giver
        shares[giver] -= 1 - shares[place]
        if shares[giver] < 1:
            light.append(heavy.pop())
