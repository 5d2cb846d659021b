"""The leading singular vectors of a sparse matrix that is seen only a block of rows at a time.

SciPy's solvers multiply by one vector at a time, which would take a thousand passes over the counts.
Block Lanczos takes about twenty.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from glove_core.errors import warn
from glove_core.machine.intrinsics import prefetch
from glove_core.machine.kernel_cache import compiled

from .svd_sizes import BLOCK, basis_size

_TOLERANCE = 1e-4
_MAX_PASSES = 300
_CELLS_AHEAD = 6
_CACHE_LINE = 64
# Beside the largest eigenvalue, one this small is rounding error.
NEGLIGIBLE = 1e-13


def leading_eigenvectors(
    multiply: Callable[[np.ndarray], np.ndarray], order: int, wanted: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues, falling, and their vectors, of a positive semi-definite matrix.

    `multiply` applies the matrix to at most BLOCK columns.
    """
    capacity = basis_size(wanted)
    if capacity + BLOCK > order:
        slices = (np.eye(order, min(BLOCK, order - i), -i) for i in range(0, order, BLOCK))
        return _largest(np.hstack([multiply(columns) for columns in slices]), wanted)

    random = np.random.default_rng(seed)
    basis = np.empty((order, capacity), order="F")
    projected = np.zeros((capacity, capacity))
    block = _orthonormal(random.standard_normal((order, BLOCK)))
    size = 0
    for passes in range(1, _MAX_PASSES + 1):
        start, size = size, size + BLOCK
        basis[:, start:size] = block
        known = basis[:, :size]
        residual = multiply(block)
        overlap = known.T @ residual
        projected[start:size, :size] = overlap.T
        residual -= known @ overlap

        if size >= wanted + BLOCK:
            values, rotation = _largest(projected[:size, :size], min(size, wanted + 2 * BLOCK))
            last = rotation[start:, :wanted]
            errors = np.sqrt(np.abs((last * (residual.T @ residual @ last)).sum(axis=0)))
            if (errors <= _TOLERANCE * values[:wanted] + NEGLIGIBLE * values[0]).all():
                break
            if passes == _MAX_PASSES:
                warn(f"the SVD has not converged in {passes} passes, so its last vectors are approximate")
                break

        # A trace of noise gives new directions where a matrix of low rank has run out of them.
        block = residual + random.standard_normal(residual.shape) * (1e-20 * np.abs(overlap).max() + 1e-100)
        for _ in range(2):
            block = _orthonormal(block - known @ (known.T @ block))
        if size + BLOCK > capacity:
            # Restart from the best vectors so far, so that memory stays bounded.
            size = len(values)
            for rows in range(0, order, 4096):
                basis[rows : rows + 4096, :size] = known[rows : rows + 4096] @ rotation
            projected[:size, :size] = np.diag(values)
    return values[:wanted], known @ rotation[:, :wanted]


def _largest(lower_triangle: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = linalg.eigh(lower_triangle, driver="evd")
    return values[::-1][:count], np.ascontiguousarray(vectors[:, ::-1][:, :count])


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    return linalg.qr(columns, mode="economic", overwrite_a=True, check_finite=False)[0]


@compiled(fastmath={"contract"})
def add_gram_product(starts: Any, columns: Any, values: Any, factor: Any, total: Any) -> None:
    """total += X.T @ X @ factor, for the CSR matrix X."""
    product = np.empty(factor.shape[1])
    for row in range(len(starts) - 1):
        _row_product(starts, columns, values, row, factor, product)
        for cell in range(starts[row], starts[row + 1]):
            _prefetch_row(total, columns, cell)
            value, column = values[cell], columns[cell]
            for k in range(len(product)):
                total[column, k] += value * product[k]


@compiled(fastmath={"contract"})
def write_product(starts: Any, columns: Any, values: Any, factor: Any, ids: Any, out: Any) -> None:
    """out[ids] = X @ factor, for the CSR matrix X."""
    product = np.empty(factor.shape[1])
    for row in range(len(starts) - 1):
        _row_product(starts, columns, values, row, factor, product)
        for k in range(len(product)):
            out[ids[row], k] = product[k]


@compiled(fastmath={"contract"}, inline="always")
def _row_product(starts: Any, columns: Any, values: Any, row: int, factor: Any, product: Any) -> None:
    product[:] = 0
    for cell in range(starts[row], starts[row + 1]):
        _prefetch_row(factor, columns, cell)
        value, column = values[cell], columns[cell]
        for k in range(len(product)):
            product[k] += value * factor[column, k]


@compiled(inline="always")
def _prefetch_row(matrix: Any, columns: Any, cell: int) -> None:
    """The products wait on memory, so ask early for the row that a later cell will need."""
    row = np.intp(columns[min(cell + _CELLS_AHEAD, len(columns) - 1)])
    first = np.intp(matrix.ctypes.data) + row * matrix.strides[0]
    for offset in range(0, 8 * BLOCK, _CACHE_LINE):
        prefetch(first + offset)
