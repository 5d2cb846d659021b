"""Counts made elsewhere, from cells in any order."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..counts import Counts
from ..errors import GloveError
from ..files.output import scratch_folder
from ..limits import MAX_VOCABULARY, wrong_argument
from ..settings import Machine
from ..tiling import Tiling
from ..vocabulary import Vocabulary
from .row_kernels import Accumulator
from .rows import Workers, cell_type
from .runs import RunPile
from .tile_writer import write_counts

if TYPE_CHECKING:
    from scipy.sparse import coo_array

Cells = tuple[np.ndarray, np.ndarray, np.ndarray]  # word ids, context ids, values

_BYTES_PER_CELL = 96  # a batch, and its copies while it is sorted
_SMALLEST, _LARGEST = 1e-30, 1e30
USABLE = f"counts must lie between {_SMALLEST:g} and {_LARGEST:g}"


class _Batch:
    cell = cell_type("<f8")

    def __init__(self, batches: list[Cells], tiling: Tiling) -> None:
        from scipy.sparse import coo_array

        words, contexts, values = (np.concatenate(column) for column in zip(*batches, strict=True))
        batches.clear()
        slots = tiling.slot_of_word.astype(np.int32)
        shape = tiling.slots, tiling.slots
        self._matrix = coo_array((values.astype(np.float64), (slots[words], slots[contexts])), shape).tocsr()
        self.costs = np.diff(self._matrix.indptr)

    def fill(self, first: int, accumulator: Accumulator, cells: np.ndarray, lengths: np.ndarray) -> int:
        start, stop = self._matrix.indptr[[first, first + len(lengths)]]
        lengths[:] = self.costs[first : first + len(lengths)]
        cells["column"][: stop - start] = self._matrix.indices[start:stop]
        cells["weight"][: stop - start] = self._matrix.data[start:stop]
        return int(stop - start)


def import_cells(batches: Iterable[Cells], vocabulary: Vocabulary, output: Path, machine: Machine) -> Counts:
    """Store cells as counts, and sum those that come twice. Values must have passed `usable_values`."""
    workers = Workers.within(len(vocabulary), machine)
    with scratch_folder(output) as scratch:
        held: list[Cells] = []
        pile, size = RunPile(scratch, workers), 0
        has_upper = has_lower = False
        for batch in batches:
            has_upper = has_upper or bool((batch[0] < batch[1]).any())
            has_lower = has_lower or bool((batch[0] > batch[1]).any())
            if size * _BYTES_PER_CELL > workers.spare:
                pile.add(pile.write(_Batch(held, workers.tiling)))
                size = 0
            held.append(batch)
            size += len(batch[0])
        if has_upper != has_lower:
            raise GloveError(
                "every count is on one side of the diagonal, as when half of a symmetric matrix is stored",
                "GloVe needs both halves, so give X + X.T.",
            )
        pile.add(pile.write(_Batch(held, workers.tiling)))
        return write_counts(pile.total(), output, vocabulary, workers, 1, {})


def matrix_cells(matrix: Any) -> "coo_array":
    """A user's matrix, sparse or dense, in the form that `import_matrix` takes."""
    from scipy.sparse import coo_array, issparse

    with suppress(TypeError, ValueError):
        cells = coo_array(matrix if issparse(matrix) else np.asarray(matrix))
        if cells.ndim == 2 and cells.dtype.kind in "biuf" and cells.shape[0] <= MAX_VOCABULARY:
            return cells
    remedy = f"Give a square SciPy sparse matrix of real numbers, with up to {MAX_VOCABULARY:,} rows."
    raise wrong_argument("the matrix", matrix, remedy)


def import_matrix(cells: "coo_array", vocabulary: Vocabulary, output: Path, machine: Machine) -> Counts:
    if cells.shape != (len(vocabulary), len(vocabulary)):
        raise GloveError(
            f"the matrix has shape {cells.shape}, and there are {len(vocabulary):,} words",
            "Give a square matrix with a row and a column for each word.",
        )
    stored = cells.data != 0
    rows, columns, values = cells.row[stored], cells.col[stored], cells.data[stored]
    if not len(values):
        raise GloveError("the matrix has no non-zero cell", "Give co-occurrence counts.")
    if not (usable := usable_values(values)).all():
        bad = int(usable.argmin())
        raise GloveError(
            f"cell ({rows[bad]}, {columns[bad]}) of the matrix is {values[bad]}",
            f"{USABLE.capitalize()}: GloVe fits their logarithms, and sums them in float32.",
        )
    parts = (slice(start, start + (1 << 18)) for start in range(0, len(values), 1 << 18))
    batches = ((rows[part], columns[part], values[part]) for part in parts)
    return import_cells(batches, vocabulary, output, machine)


def usable_values(values: np.ndarray) -> np.ndarray:
    """Which values have a logarithm, and fit in float32 with room to be summed."""
    return (values >= np.float64(_SMALLEST)) & (values <= np.float64(_LARGEST))
