"""Whitening: centring vectors, and evening out their spread along the principal axes."""

import numpy as np

_BATCH = 4096  # rows
_NO_VARIANCE = 1e-8  # as a share of the largest
# Numbers of this many bits multiply and add up exactly in a float64, so no BLAS has anything to round.
_ROW_BITS, _MAP_BITS = 22, 20


def whiten(matrix: np.ndarray, counts: np.ndarray, power: float) -> None:
    """Centres the rows in place, and divides each principal axis by its spread to this power.

    The axes are not rotated. A power of 0 leaves the rows as they are.
    """
    if not power:
        return
    from threadpoolctl import threadpool_limits

    weights = _weights(counts)[:, None]
    batches = [slice(start, start + _BATCH) for start in range(0, len(matrix), _BATCH)]
    mean = sum((weights[rows] * matrix[rows]).sum(axis=0) for rows in batches)
    with threadpool_limits(1):
        covariance = np.zeros((matrix.shape[1],) * 2)
        for rows in batches:
            centred = matrix[rows] - mean
            covariance += centred.T @ (weights[rows] * centred)
        variances, axes = np.linalg.eigh(covariance)
        if variances[-1] <= 0:  # all words have one vector
            return
        variances[variances < _NO_VARIANCE * variances[-1]] = variances[-1]
        # Rounding drops the last bits, in which one processor's eigenvectors differ from another's.
        linear_map = _rounded((axes * variances ** (-power / 2)) @ axes.T, _MAP_BITS).T
        for rows in batches:
            matrix[rows] = _rounded(matrix[rows] - mean, _ROW_BITS) @ linear_map


def _weights(counts: np.ndarray) -> np.ndarray:
    """Each count to the power 0.75, as a share. Unweighted, the many rare words would set the centre."""
    known = counts if counts.any() else np.ones(len(counts))
    weights = np.sqrt(known * np.sqrt(known))
    return weights / weights.sum()


def _rounded(matrix: np.ndarray, bits: int) -> np.ndarray:
    """Rounded so that the largest entry of each row has this many bits."""
    _, exponents = np.frexp(np.abs(matrix).max(axis=1, keepdims=True))
    return np.ldexp(np.rint(np.ldexp(matrix, bits - exponents)), exponents - bits)
