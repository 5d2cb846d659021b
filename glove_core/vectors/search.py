"""The rows of a matrix that have the highest cosines to a target.

Nothing is kept from one search to the next, since users change their matrix in place.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..machine.resources import usable_threads

_FEW_TARGETS = 4
_SAMPLED_EVERY = 16  # rows
_VALUES_PER_BLOCK = 1 << 20
_VALUES_PER_THREAD = 1 << 21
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
    """The rows with the best scores: highest first, and the earlier of two equal ones."""
    wanted = n + len(without)
    # The best rows are at least as good as the best of a sample, and few others are.
    sample = cosines[::_SAMPLED_EVERY]
    sample = sample[~np.isnan(sample)]
    if len(sample) > wanted:
        candidates = np.flatnonzero(cosines >= np.partition(sample, -wanted - 1)[-wanted - 1])
    else:
        candidates = np.arange(len(cosines))
    best = candidates[np.argsort(-cosines[candidates], kind="stable")[:wanted]]
    for row in without:
        best = best[best != row]
    return best[:n]


def _cosines_in_one_pass(target: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Cosines, with the rows measured as they are multiplied, since reading them is most of the work."""
    from .kernels import row_cosines

    target, cosines = target.astype(np.float32), np.empty(len(matrix), np.float32)
    step = max(_VALUES_PER_BLOCK // len(target), 1)
    starts = iter(range(0, len(matrix), step))

    def take_blocks() -> None:
        # Each thread takes the next block, so one that shares its core holds up no other.
        for start in starts:
            cosines[start : start + step] = row_cosines(matrix[start : start + step], target)

    threads = usable_threads(max(matrix.size // _VALUES_PER_THREAD, 1))
    with ThreadPoolExecutor(threads) as pool:
        others = [pool.submit(take_blocks) for _ in range(threads - 1)]
        take_blocks()
        for other in others:
            other.result()
    return cosines
