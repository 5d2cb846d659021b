"""Where each word sits when X is cut into B x B tiles."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Tiling:
    """A word belongs to block `id % blocks`, so every block has its share of frequent words.

    Its slot is `block * rows + place`. Places are scrambled, to mix frequent words with rare in a tile.
    """

    words: int
    blocks: int

    @classmethod
    def for_vocabulary(cls, words: int) -> "Tiling":
        # More blocks keep more cores busy; fewer give each visit to a row more records to pay for it.
        blocks = 1
        while 20 * blocks * blocks < words:
            blocks *= 2
        return cls(words, blocks)

    @property
    def rows(self) -> int:
        return -(-self.words // self.blocks)

    @property
    def slots(self) -> int:
        return self.blocks * self.rows

    @cached_property
    def slot_of_word(self) -> np.ndarray:
        stride = self.rows * 618 // 1000 + 1
        while math.gcd(stride, self.rows) != 1:
            stride += 1
        rank, block = np.divmod(np.arange(self.words), self.blocks)
        return (block * self.rows + (rank * stride + block * 7919) % self.rows).astype(np.uint32)

    @cached_property
    def word_of_slot(self) -> np.ndarray:
        """The id of the word in each slot, or -1 for the few that no word fills."""
        words = np.full(self.slots, -1, np.int32)
        words[self.slot_of_word] = np.arange(self.words)
        return words
