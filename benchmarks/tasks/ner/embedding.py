"""One rule that brings any model's vectors to the same size and shape for the tagger."""

from collections.abc import Iterable

import numpy as np

from glove_core.text.decoding import lower_case
from glove_core.vectors.vectors import Vectors

# Among vectors of unit length, a variance this small is the rounding error of float32, not a direction.
_NEGLIGIBLE_VARIANCE = 1e-10


def find_rows(vectors: Vectors, words: Iterable[str]) -> dict[str, int]:
    """The row of each word as written, or else of its commonest other casing. Zero vectors don't count."""
    wanted = dict.fromkeys(words)
    folded = {lower_case(word) for word in wanted}
    exact: dict[str, int] = {}
    recased: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        if (
            lower_case(word) in folded
            and vectors.matrix[row].any()
            and np.isfinite(vectors.matrix[row]).all()
        ):
            exact.setdefault(word, row)
            recased.setdefault(lower_case(word), row)
    return {
        word: exact.get(word, recased[lower_case(word)]) for word in wanted if lower_case(word) in recased
    }


def standardise(matrix: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Scale each row to unit length, whiten by the `training` rows, and shorten any that exceeds 1.

    A model's scale, signs and axes then make no difference, and L-BFGS needs far fewer iterations.
    """
    rows = matrix.astype(np.float64)
    rows = _whiten(rows / np.linalg.norm(rows, axis=1, keepdims=True), training)
    # Whitening makes plain SVD's commonest words ten times as long as the rest, which stalls L-BFGS.
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)


def _whiten(rows: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Give the `training` rows mean 0, equal variance in every direction, and RMS length 1."""
    rows = rows - rows[training].mean(axis=0)
    variances, axes = np.linalg.eigh(rows[training].T @ rows[training] / len(training))
    real = variances > _NEGLIGIBLE_VARIANCE
    return rows @ (axes[:, real] / np.sqrt(variances[real] * real.sum()))
