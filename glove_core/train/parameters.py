"""The weights, biases and accumulators of words and contexts, laid out for a kernel."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..tiling import Tiling
from .rows import RowAddresses

WORD, CONTEXT = 0, 1  # the two sides
VALUES, ACCUMULATORS = 0, 1  # the two parts of a row
_BATCH_BYTES = 2 << 20
_HUGE_PAGE = 2 << 20
_LINE = 16  # floats in a cache line


@dataclass(frozen=True)
class RowLayout:
    """Where a row keeps its numbers, in floats. kernel.py and row_kernel.py each say why."""

    dim: int
    lanes: int  # of the kernel's vectors
    per_weight: bool  # each weight has an accumulator; otherwise the row has one

    @property
    def size(self) -> int:
        """The floats that a dot product runs over."""
        return _round_up(self.dim + 2 if self.per_weight else self.dim, self.lanes)

    @property
    def width(self) -> int:
        return 2 * self.size if self.per_weight else _round_up(self.size + 2, _LINE)

    def weights(self, part: int) -> slice:
        if self.per_weight:
            return slice(part * self.size + 2, part * self.size + 2 + self.dim)
        return slice(0, self.dim if part == VALUES else 0)

    def bias(self, side: int, part: int) -> int:
        """The place of the bias or of its accumulator, which may be that of the whole row."""
        return part * self.size + side if self.per_weight else self.size + part

    def model_bytes(self, words: int) -> int:
        """The memory of both sides, and of the vectors that are made from them."""
        return 4 * words * (2 * self.width + self.dim)


class Parameters:
    """`array` has a row for each side and slot. Values start uniform in ±0.5 / dim, and accumulators at 1."""

    def __init__(self, tiling: Tiling, layout: RowLayout, seed: int) -> None:
        self.tiling, self.layout = tiling, layout
        self.array = huge_zeros((2, tiling.slots, layout.width))
        random = np.random.default_rng([seed, 0])
        for side in WORD, CONTEXT:
            if layout.per_weight:
                self.array[side, :, layout.size :] = 1
                self.array[side, :, 1 - side] = 1  # it multiplies the other side's bias
            else:
                self.array[side, :, layout.bias(side, ACCUMULATORS)] = 1
            for words in self.batches():
                uniform = random.random((words.stop - words.start, layout.dim + 1), np.float32)
                self.put(side, VALUES, words, (uniform - 0.5) / layout.dim)

    def get(self, side: int, part: int, words: slice | np.ndarray) -> np.ndarray:
        """A row for each of these word ids: the weights, and the bias last."""
        slots, layout = self.tiling.slot_of_word[words], self.layout
        return np.column_stack(
            [self.array[side, slots, layout.weights(part)], self.array[side, slots, layout.bias(side, part)]]
        )

    def put(self, side: int, part: int, words: slice | np.ndarray, rows: np.ndarray) -> None:
        slots = self.tiling.slot_of_word[words]
        self.array[side, slots, self.layout.weights(part)] = rows[:, :-1]
        self.array[side, slots, self.layout.bias(side, part)] = rows[:, -1]

    def biases(self, side: int) -> np.ndarray:
        return self.array[side, self.tiling.slot_of_word, self.layout.bias(side, VALUES)]

    def batches(self) -> Iterator[slice]:
        """All the word ids, in ranges so short that a copy of their rows takes little memory."""
        step = 1 + _BATCH_BYTES // self.array.strides[1]
        for start in range(0, self.tiling.words, step):
            yield slice(start, min(start + step, self.tiling.words))

    def are_finite(self) -> bool:
        slots = self.tiling.slot_of_word
        return all(np.isfinite(self.array[:, slots[words]]).all() for words in self.batches())

    def addresses(self) -> RowAddresses:
        words, contexts = (side.ctypes.data for side in self.array)
        return RowAddresses(words, contexts, self.array.strides[1], 4 * self.layout.size)


def huge_zeros(shape: tuple[int, ...]) -> np.ndarray:
    """Zeros on huge pages, where there are any. Rows are visited all over, which would swamp the TLB."""
    size = 4 * int(np.prod(shape))
    memory = mmap.mmap(-1, size + _HUGE_PAGE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    with suppress(AttributeError, OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)
    raw = np.frombuffer(memory, np.uint8)
    return raw[-raw.ctypes.data % _HUGE_PAGE :][:size].view(np.float32).reshape(shape)


def _round_up(number: int, step: int) -> int:
    return -(-number // step) * step
