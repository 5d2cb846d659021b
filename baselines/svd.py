"""The count-based baselines: SVD, SVD-S and SVD-L of the paper, and PPMI-SVD of Levy et al. (2015)."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from glove_core.counts import Counts
from glove_core.errors import GloveError, warn
from glove_core.machine.parallel import Team, ordered_map
from glove_core.machine.resources import spare_memory, usable_threads
from glove_core.progress import progress
from glove_core.settings import Machine
from glove_core.vectors.vectors import Vectors

from .svd_settings import SvdSettings
from .svd_sizes import BLOCK, BYTES_PER_CELL_IN_HAND, solver_bytes

# From the values, rows and columns of some cells to their new values.
_CellFunction = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_PLAIN_TRANSFORMS: dict[str, _CellFunction] = {
    "none": lambda x, rows, columns: x,
    "sqrt": lambda x, rows, columns: np.sqrt(x),
    "log": lambda x, rows, columns: np.log1p(x),
}
_BYTES_FOR_LIBRARIES = 160 << 20  # numba's compiler and the buffers of BLAS, which come on first use
_NARROW = 30_000  # columns


class _Block(NamedTuple):
    ids: np.ndarray  # of some words
    rows: tuple[np.ndarray, np.ndarray, np.ndarray]  # their starts, columns and values, in CSR form


def train_svd(counts: Counts, settings: SvdSettings, machine: Machine) -> Vectors:
    """U x S^exponent of the transformed counts, cut to the columns of the most frequent words.

    A word with nothing in those columns gets a zero vector.
    """
    from . import lanczos

    dim, columns, transform = settings.dim, settings.columns, settings.transform
    words = counts.vocabulary.words
    width = len(words) if columns is None else min(columns, len(words))
    wanted = min(dim, width)

    # Each thread reads, transforms and multiplies its own blocks, and adds up its own products.
    in_hand = BYTES_PER_CELL_IN_HAND * int(np.diff(counts.tile_starts[:: counts.tiling.blocks]).max())
    thread_bytes = 8 * width * BLOCK + in_hand
    fixed = solver_bytes(width, wanted) + 4 * len(words) * dim + _BYTES_FOR_LIBRARIES
    spare = spare_memory(machine.memory, fixed + thread_bytes, "the SVD") - fixed
    threads = min(usable_threads(machine.threads), counts.tiling.blocks, spare // thread_bytes)
    counts.store.verify()
    cells = (
        _ppmi(counts, settings.smoothing, threads) if transform == "ppmi" else _PLAIN_TRANSFORMS[transform]
    )
    # Blocks come in many sizes, and the allocator loses some room between them.
    cache_bytes = (spare // threads - thread_bytes) * 3 // 4
    stripes = [
        _Stripe(counts, range(first, counts.tiling.blocks, threads), cells, width, cache_bytes)
        for first in range(threads)
    ]

    # On a narrow basis, BLAS threads would spin beside ours between their own short turns.
    blas_threads = threads if width > _NARROW else 1
    with threadpool_limits(blas_threads), progress("SVD passes") as advance, Team(threads) as team:

        def each_block(work: Callable[[int, _Block], None]) -> None:
            def run(thread: int) -> None:
                for block in takewhile(lambda _: not team.stop[0], stripes[thread]):
                    work(thread, block)

            team.run(run)

        def gram_product(factor: np.ndarray) -> np.ndarray:
            factor, totals = np.ascontiguousarray(factor), np.zeros((threads, *factor.shape))
            each_block(lambda thread, block: lanczos.add_gram_product(*block.rows, factor, totals[thread]))
            advance(1)
            return totals.sum(axis=0)

        squares, right = lanczos.leading_eigenvectors(gram_product, width, wanted, settings.seed)
        rank = int((squares > lanczos.NEGLIGIBLE * squares[0]).sum())
        if rank == 0:
            raise GloveError(f"every cell is 0 after the transform {transform!r}", "Use more text.")
        if rank < dim:
            warn(f"the counts have rank {rank}, so the last {dim - rank} dimensions of the SVD are zero")

        # X V = U S. Each vector's largest entry is made positive, so that signs don't depend on the seed.
        right = np.ascontiguousarray(right[:, :rank])
        signs = [np.sign(vector[np.abs(vector).argmax()]) for vector in right.T]
        right *= signs * squares[:rank] ** ((settings.exponent - 1) / 2)
        left = np.zeros((len(words), dim), np.float32)
        each_block(lambda _, block: lanczos.write_product(*block.rows, right, block.ids, left))
    return Vectors(words, left)


class _Stripe:
    """One thread's blocks of transformed rows. Those that don't fit in memory are read again on each pass."""

    def __init__(self, counts: Counts, blocks: range, cells: _CellFunction, width: int, room: int) -> None:
        self._counts, self._blocks, self._cells, self._width, self._room = counts, blocks, cells, width, room
        self._cached: list[_Block] = []

    def __iter__(self) -> Iterator[_Block]:
        yield from self._cached
        for block in map(self._read, self._blocks[len(self._cached) :]):
            self._room -= block.ids.nbytes + sum(array.nbytes for array in block.rows)
            if self._room >= 0:
                self._cached.append(block)
            yield block

    def _read(self, number: int) -> _Block:
        ids, rows = self._counts.row_block(number)
        # The round trip sorts each row's columns, which makes the products a third faster.
        rows = rows[:, : self._width].tocsc().tocsr()
        row_ids = np.repeat(ids, np.diff(rows.indptr))
        rows.data = self._cells(rows.data, row_ids, rows.indices).astype(np.float32, copy=False)
        rows.eliminate_zeros()
        return _Block(ids, (rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data.copy()))


def _ppmi(counts: Counts, smoothing: float, threads: int) -> _CellFunction:
    """max(0, log(P(c | w) / P(c))), with P(c) in proportion to the count of c to the power `smoothing`."""
    row_sums, column_sums = np.zeros((2, len(counts.vocabulary.words)))
    for ids, rows in ordered_map(counts.row_block, range(counts.tiling.blocks), threads, threads):
        exact = rows.astype(np.float64)
        row_sums[ids] = exact.sum(axis=1)
        column_sums += exact.sum(axis=0)
    context = column_sums**smoothing
    context /= context.sum()
    return lambda x, rows, columns: np.log(np.maximum(x / (row_sums[rows] * context[columns]), 1))
