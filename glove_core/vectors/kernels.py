"""Compiled loops that turn rows of numbers into text and back, and compare them with a vector."""

import numpy as np
from numba import njit

from ..machine.intrinsics import prefetch
from ..machine.kernel_cache import compiled

# The widest number that `format_rows` writes, with its space: a sign, nine digits and six decimals.
LARGEST_FORMATTED = 1e9
FORMATTED_BYTES = 18

_TAB, _LF, _CR, _SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _E = b"\t\n\r +,-.0e"
_LOWER_CASE_BIT = 32
_LEAST_SQUARE = 1e-30
_BYTES_AHEAD, _CACHE_LINE = 8192, 64
_POWERS = 10.0 ** np.arange(80)
_TRIPLES = np.frombuffer("".join(f"{number:03}" for number in range(1000)).encode(), np.uint8).reshape(-1, 3)
# Unsigned positions spare numba its test for negative indices.
_ONE = np.uint64(1)


@compiled(fastmath={"reassoc", "contract"}, error_model="numpy")
def row_cosines(rows: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Each row's cosine to a target of length 1."""
    cosines = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        soon = rows.ctypes.data + row * rows.strides[0] + _BYTES_AHEAD
        for offset in range(0, rows.strides[0], _CACHE_LINE):
            prefetch(soon + offset)
        product, square = _product_and_square(rows, row, target, np.float32)
        if _LEAST_SQUARE < square < np.inf:
            cosines[row] = product / np.sqrt(square)
        else:  # beyond the range of float32, or zero
            wide_product, wide_square = _product_and_square(rows, row, target, np.float64)
            cosines[row] = 0.0 if wide_square == 0 else wide_product / np.sqrt(wide_square)
    return cosines


@njit(inline="always")
def _product_and_square(rows: np.ndarray, row: int, target: np.ndarray, real: type) -> tuple[float, float]:
    product = square = real(0)
    for column in range(len(target)):
        value = real(rows[row, column])
        product += value * target[column]
        square += value * value
    return product, square


@compiled
def format_rows(words: np.ndarray, rows: np.ndarray, text: np.ndarray) -> int:
    """Fill `text` with each LF-ended word and its row, as C's "%f" prints it. Returns the bytes written."""
    source = at = np.uint64(0)
    for row in rows:
        while words[source] != _LF:
            text[at] = words[source]
            at += _ONE
            source += _ONE
        source += _ONE
        for value in row:
            text[at] = _SPACE
            text[at + _ONE] = _MINUS
            at += _ONE + np.uint64(np.signbit(value))
            # A float32 times a million is exact in float64, so this rounds just as printf does.
            millionths = np.uint64(np.rint(abs(np.float64(value)) * 1e6))
            whole, fraction = divmod(millionths, np.uint64(1_000_000))
            power = _ONE
            while power * np.uint64(10) <= whole:
                power *= np.uint64(10)
            while power > _ONE:
                digit, whole = divmod(whole, power)
                text[at] = _ZERO + digit
                at += _ONE
                power //= np.uint64(10)
            text[at] = _ZERO + whole
            text[at + _ONE] = _POINT
            high, low = divmod(fraction, np.uint64(1000))
            for place in range(3):
                text[at + np.uint64(2 + place)] = _TRIPLES[high, place]
                text[at + np.uint64(5 + place)] = _TRIPLES[low, place]
            at += np.uint64(8)
        text[at] = _LF
        at += _ONE
    return int(at)


@compiled
def parse_rows(text: np.ndarray, start: int, rows: np.ndarray, words: np.ndarray) -> tuple[int, int, int]:
    """Parse lines of a word and plain numbers into `rows` and LF-ended `words`. `text` must end in LF.

    Stops before any other line. Returns where it stopped, the rows parsed and the bytes of their words.
    """
    line, count, filled = np.uint64(start), 0, np.uint64(0)
    while line < len(text) and count < len(rows):
        at, word_end = line, filled
        while text[at] != _SPACE and text[at] != _TAB and text[at] != _LF:
            words[word_end] = text[at]
            at += _ONE
            word_end += _ONE
        regular = at > line
        for column in range(rows.shape[1]):
            regular = regular and (text[at] == _SPACE or text[at] == _TAB)
            if not regular:
                break
            while text[at] == _SPACE or text[at] == _TAB:
                at += _ONE
            at, value, regular = _parse_number(text, at)
            rows[count, column] = value
        while text[at] == _SPACE or text[at] == _TAB or text[at] == _CR:
            at += _ONE
        if not regular or text[at] != _LF:
            break
        words[word_end] = _LF
        line, count, filled = at + _ONE, count + 1, word_end + _ONE
    return np.int64(line), count, np.int64(filled)  # type: ignore[return-value]


@njit(inline="always")
def _parse_number(text: np.ndarray, at: np.uint64) -> tuple[np.uint64, float, bool]:
    negative = text[at] == _MINUS
    at += np.uint64(negative | (text[at] == _PLUS))
    first = at
    at, value = _parse_digits(text, at, 0.0)
    digits, exponent = np.int64(at - first), 0.0
    if text[at] == _POINT or text[at] == _COMMA:
        first = at + _ONE
        at, value = _parse_digits(text, first, value)
        digits += np.int64(at - first)
        exponent -= np.int64(at - first)
    if text[at] | _LOWER_CASE_BIT == _E:
        small = text[at + _ONE] == _MINUS
        first = at + _ONE + np.uint64(small | (text[at + _ONE] == _PLUS))
        at, power = _parse_digits(text, first, 0.0)
        exponent += -power if small else power
        if at == first:
            return at, 0.0, False
    if digits == 0 or digits >= len(_POWERS) or abs(exponent) >= len(_POWERS):
        return at, 0.0, False
    value = value / _POWERS[int(-exponent)] if exponent < 0 else value * _POWERS[int(exponent)]
    return at, value * (1.0 - 2.0 * negative), True


@njit(inline="always")
def _parse_digits(text: np.ndarray, at: np.uint64, value: float) -> tuple[np.uint64, float]:
    while _ZERO <= text[at] <= _ZERO + 9:
        value = value * 10 + (text[at] - _ZERO)
        at += _ONE
    return at, value
