"""log and exp in float32, good to about 1e-6.

Unlike the C library's, these vectorise, and give the same bits on every processor.
"""

import numpy as np
from numba import float32, int32, njit

from .intrinsics import bits_float, float_bits, multiply_add

_LN2, _ROOT_HALF_BITS = np.float32(0.6931471805599453), int(np.sqrt(np.float32(0.5)).view(np.int32))
_ATANH_SERIES = tuple(np.float32(2 / power) for power in (9, 7, 5, 3, 1))
_EXP_SERIES = tuple(np.float32(1 / factorial) for factorial in (720, 120, 24, 6, 2, 1, 1))


@njit(nogil=True, error_model="numpy")
def log(x: np.float32) -> np.float32:
    exponent = int32(float_bits(x) - _ROOT_HALF_BITS) >> 23
    mantissa = bits_float(float_bits(x) - (exponent << 23))
    ratio = (mantissa - float32(1)) / (mantissa + float32(1))
    series = float32(0)
    for coefficient in _ATANH_SERIES:
        series = multiply_add(series, ratio * ratio, coefficient)
    return multiply_add(float32(int32(exponent)), _LN2, ratio * series)


@njit(nogil=True, error_model="numpy")
def exp(x: np.float32) -> np.float32:
    """e to the power x, for x up to 0."""
    x = max(x, float32(-60))
    exponent = int32(multiply_add(x, float32(1) / _LN2, float32(-0.5)))
    rest = multiply_add(float32(exponent), -_LN2, x)
    series = float32(0)
    for coefficient in _EXP_SERIES:
        series = multiply_add(series, rest, coefficient)
    return bits_float(float_bits(series) + (exponent << 23))
