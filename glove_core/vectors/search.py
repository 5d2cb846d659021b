"""The rows of a matrix that have the highest cosines to a target.

Nothing is kept from one search to the next, since users change their matrix in place.
"""

from collections.abc import Iterator

import numpy as np

from ..machine.parallel import ordered_map
from ..machine.resources import usable_threads

_FEW_TARGETS = 4
_VALUES_PER_THREAD = 1 << 22
_COSINES_AT_ONCE = 1 << 24


def lengths(matrix: np.ndarray) -> np.ndarray:
    """The length of each row, to divide by: that of a zero row is given as 1, so its cosines are 0."""
    squares = np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)
    return np.sqrt(np.where(squares > 0, squares, 1))


def cosines_to(targets: np.ndarray, matrix: np.ndarray) -> Iterator[np.ndarray]:
    """For each of `targets`, which have length 1, its cosine to every row of the matrix."""
    matrix = np.ascontiguousarray(matrix, np.float32)
    if len(targets) <= _FEW_TARGETS:
        for target in targets:
            yield _cosines_in_one_pass(target, matrix)
        return
    norms, step = lengths(matrix).astype(np.float32), max(_COSINES_AT_ONCE // (len(matrix) + 1), 1)
    for start in range(0, len(targets), step):
        for products in targets[start : start + step] @ matrix.T:
            yield products / norms


def best_rows(cosines: np.ndarray, n: int, without: list[int]) -> np.ndarray:
    """Highest first, and the earlier of two equal rows."""
    ranks = -cosines
    ranks[np.isnan(ranks)] = np.inf
    wanted = n + len(without)
    bound = np.partition(ranks, wanted)[wanted] if wanted < len(ranks) else np.inf
    candidates = np.flatnonzero(ranks <= bound)
    best = candidates[np.argsort(ranks[candidates], kind="stable")[:wanted]]
    for row in without:
        best = best[best != row]
    return best[:n]


def _cosines_in_one_pass(target: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Reading the matrix is most of the work, so the rows are measured as they are multiplied."""
    from .kernels import row_cosines

    target, shares = target.astype(np.float32), matrix.size // _VALUES_PER_THREAD
    if shares < 2 or (threads := usable_threads(shares)) == 1:
        return row_cosines(matrix, target)
    parts = ordered_map(lambda rows: row_cosines(rows, target), np.array_split(matrix, threads), threads)
    return np.concatenate(list(parts))
