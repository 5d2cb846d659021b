"""Rows of X on their way to disk, summed a band at a time on several threads in bounded memory."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, TypeVar

import numpy as np

from ..machine.parallel import ordered_map
from ..machine.resources import spare_memory, usable_threads
from ..progress import progress
from ..settings import Machine
from ..tiling import Tiling
from .row_kernels import Accumulator

Result = TypeVar("Result")

_CELL_BYTES = 12
_BAND_CELLS = 1 << 19


def cell_type(weight: str) -> np.dtype:
    return np.dtype([("column", "<u4"), ("weight", weight)])


class RowSource(Protocol):
    cell: np.dtype
    costs: np.ndarray  # for each row, the most cells that summing it can read or write

    def fill(self, first: int, accumulator: Accumulator, cells: np.ndarray, lengths: np.ndarray) -> int:
        """Sum `len(lengths)` rows from `first` on into `cells`, and return how many cells that makes."""


@dataclass(frozen=True)
class Workers:
    """How a memory budget is shared out."""

    tiling: Tiling
    threads: int
    band_cells: int
    ahead: int  # bands under way or waiting
    spare: int  # bytes left for the text being counted, or the tiles being written

    @classmethod
    def within(cls, words: int, machine: Machine) -> "Workers":
        tiling = Tiling.for_vocabulary(words)
        band_cells = max(_BAND_CELLS, 2 * tiling.slots)
        band = band_cells * _CELL_BYTES
        # A thread has its accumulator, its counters for the index, and the bands that it reads and fills.
        thread, shared = 32 * tiling.slots + 5 * band, 64 * tiling.slots + (24 << 20)
        spare = spare_memory(machine.memory, shared + 2 * thread, "counting") - shared
        threads = max(1, min(usable_threads(machine.threads), spare // 2 // thread))
        spare -= threads * thread
        # Looking ahead keeps the other threads busy while one sums the row of a very frequent word.
        extra = min(14 * threads, spare // 8 // band)
        spare -= extra * band
        return cls(tiling, threads, band_cells, 2 * threads + extra, spare)

    def map(
        self, rows: RowSource, finish: Callable[[int, np.ndarray, np.ndarray], Result]
    ) -> Iterator[Result]:
        """`finish(first row, lengths, cells)` for each band, in order. The cells are only lent to it."""
        local = threading.local()

        def work(band: tuple[int, int]) -> Result:
            if not hasattr(local, "cells"):
                local.accumulator = Accumulator.empty(self.tiling.slots, rows.cell["weight"])
                local.cells = np.empty(self.band_cells, rows.cell)
            lengths = np.empty(band[1] - band[0], np.uint32)
            filled = rows.fill(band[0], local.accumulator, local.cells, lengths)
            return finish(band[0], lengths, local.cells[:filled])

        bands = list(pairwise(self._edges(rows.costs)))
        with progress("counting", len(bands)) as advance:
            for result in ordered_map(work, bands, self.threads, self.ahead):
                yield result
                advance(1)

    def _edges(self, costs: np.ndarray) -> Iterator[int]:
        """A band lies within one block, and costs at most `band_cells` unless it is a single row."""
        before = np.concatenate([[0], np.cumsum(costs)])
        edge, rows = 0, self.tiling.rows
        while edge < len(costs):
            yield edge
            fits = int(np.searchsorted(before, before[edge] + self.band_cells, "right")) - 1
            edge = min(max(fits, edge + 1), (edge // rows + 1) * rows)
        yield edge
