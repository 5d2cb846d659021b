"""Drawing pairs of words that never occur together.

The paper's objective leaves those out, so nothing keeps two unrelated words apart, as noise words do in
word2vec.
"""

import numpy as np
from numba import njit, uint64

from ..hashing import draw, fraction
from ..machine.kernel_cache import compiled

# A zero is trained like a cell of X = 0.03, which is less than one meeting at the edge of a usual window.
ZERO_TARGET, ZERO_WEIGHT = np.float32(-3.5), np.float32(0.2)
_HASH_BITS = 16


@compiled
def draw_zeros(
    records: np.ndarray, starts_tile: bool, ends_tile: bool, share: float, key: np.uint64, zeros: np.ndarray
) -> int:
    """Fills `zeros` with cells that `records` lack, and returns their number.

    There are `share` draws for each record. One takes the row of a record and the column of another, so a
    word comes up as often as it has cells.
    """
    salt = key | uint64(1)
    # A zero that shares its hash with a record is passed over, and has another hash in the next iteration.
    occurs = np.zeros(1 << _HASH_BITS, np.bool_)
    for index in range(uint64(len(records))):
        occurs[_hash(records[index].row, records[index].column, salt)] = True
    # The first and the last row may have more cells in the neighbouring chunks.
    first_row = -1 if starts_tile else np.int64(records[0].row)
    last_row = -1 if ends_tile else np.int64(records[-1].row)

    count, place = 0, fraction(draw(key, 0)) / share
    for number in range(1, len(zeros) + 1):
        if place >= len(records):
            break
        row = records[int(place)].row
        column = records[int(fraction(draw(key, number)) * len(records))].column
        zeros[count].row, zeros[count].column = row, column
        count += not occurs[_hash(row, column, salt)] and row != first_row and row != last_row
        place += 1 / share
    return count


@njit(nogil=True, forceinline=True)
def _hash(row: np.uint16, column: np.uint16, salt: np.uint64) -> np.uint64:
    return (uint64(row) << uint64(16) | uint64(column)) * salt >> uint64(64 - _HASH_BITS)
