"""Summing X a row at a time in a dense accumulator, with no hash table and no sort of pairs.

Rows and columns are slots here. A row comes out as cells in the order of their columns.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from ..machine.intrinsics import prefetch, trailing_zeros
from ..machine.kernel_cache import compiled
from ..tokens import LINE_END

_PREFETCH_POSITIONS = 16
# A row with a pair for every so many columns is quicker to scan than to keep track of.
_DENSE = 8


class Accumulator(NamedTuple):
    sums: np.ndarray
    touched: np.ndarray  # the columns with a sum, in no order
    marks: np.ndarray  # a bit for each of those columns
    marked: np.ndarray  # a bit for each word of `marks` that is not zero

    @classmethod
    def empty(cls, slots: int, weight: np.dtype) -> "Accumulator":
        marks, marked = np.zeros(slots // 64 + 1, np.uint64), np.zeros(slots // 4096 + 1, np.uint64)
        return cls(np.zeros(slots, weight), np.empty(slots + 1, np.uint32), marks, marked)


@compiled
def to_slots(text: np.ndarray, slot_of_word: np.ndarray, occurrences: np.ndarray) -> None:
    """Replace each id by its slot, and add it to that slot's occurrences."""
    for position, word in enumerate(text):
        if word < len(slot_of_word):
            text[position] = slot = slot_of_word[word]
            occurrences[slot] += 1
        else:  # or a damaged id, in a shard whose checksum is yet to be checked
            text[position] = LINE_END


@compiled
def index_positions(
    text: np.ndarray, start: int, stop: int, cursors: np.ndarray, positions: np.ndarray
) -> None:
    for position in range(start, stop):
        slot = text[uint64(position)]
        if slot != LINE_END:
            positions[cursors[slot]] = position
            cursors[slot] += 1


@compiled
def sum_windows(
    text: np.ndarray,
    positions: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    symmetric: bool,
    accumulator: Accumulator,
    cells: np.ndarray,
    lengths: np.ndarray,
) -> int:
    """Row r sums the windows round `positions[starts[r]:starts[r + 1]]`. LINE_END brackets the text."""
    sums, touched, marks, marked = accumulator
    address, reach = np.intp(text.ctypes.data), 4 * min(len(weights), 12)
    filled = 0
    for row in range(len(lengths)):
        length = uint64(0)
        is_dense = (starts[row + 1] - starts[row]) * len(weights) * _DENSE > len(sums)
        for occurrence in range(starts[row], starts[row + 1]):
            coming = address + 4 * np.intp(positions[min(occurrence + _PREFETCH_POSITIONS, starts[-1] - 1)])
            prefetch(coming - reach)
            prefetch(coming)
            prefetch(coming + reach)
            centre = np.intp(positions[occurrence])
            for direction in (1, -1):
                for distance in range(len(weights)):
                    column = text[uint64(centre + direction * (distance + 1))]
                    if column == LINE_END:
                        break
                    before = sums[column]
                    sums[column] = before + weights[distance]
                    if not is_dense:
                        touched[length] = column
                        length += uint64(before == 0)  # a branch here would often be mispredicted
                if not symmetric:
                    break
        if is_dense:
            end = drain_dense(sums, touched, cells, filled)
        else:
            end = _drain(sums, touched[:length], marks, marked, cells, filled)
        lengths[row], filled = end - filled, end
    return filled


@compiled
def sum_runs(
    parts: np.ndarray, starts: np.ndarray, accumulator: Accumulator, cells: np.ndarray, lengths: np.ndarray
) -> int:
    """Row r sums `parts[starts[run, r]:starts[run, r + 1]]` over the runs."""
    sums, touched, marks, marked = accumulator
    filled = 0
    for row in range(len(lengths)):
        length = uint64(0)
        for run in range(len(starts)):
            for index in range(starts[run, row], starts[run, row + 1]):
                column = parts[index].column
                before = sums[column]
                sums[column] = before + parts[index].weight
                touched[length] = column
                length += uint64(before == 0)
        lengths[row] = length
        filled = _drain(sums, touched[:length], marks, marked, cells, filled)
    return filled


@compiled
def _drain(
    sums: np.ndarray,
    columns: np.ndarray,
    marks: np.ndarray,
    marked: np.ndarray,
    cells: np.ndarray,
    filled: int,
) -> int:
    """Appends the row to `cells`, sorted by way of the bitmaps, and leaves the accumulator empty."""
    if not len(columns):
        return filled
    one = uint64(1)
    for column in columns:
        marks[uint64(column >> 6)] |= one << uint64(column & 63)
        marked[uint64(column >> 12)] |= one << uint64(column >> 6 & 63)
    for group in range(len(marked)):
        words, marked[group] = marked[group], 0
        while words:
            word = uint64(64 * group + trailing_zeros(words))
            words &= words - one
            bits, marks[word] = marks[word], 0
            while bits:
                found = uint64(64) * word + uint64(trailing_zeros(bits))
                bits &= bits - one
                cells[uint64(filled)].column = found
                cells[uint64(filled)].weight = sums[found]
                sums[found] = 0
                filled += 1
    return filled


@compiled
def drain_dense(sums: np.ndarray, columns: np.ndarray, cells: np.ndarray, filled: int) -> int:
    """The same, by a look at every column. `columns` is room to list them in."""
    length = uint64(0)
    for column in range(uint64(len(sums))):
        columns[length] = column
        length += uint64(sums[column] != 0)
    for column in columns[:length]:
        cells[uint64(filled)].column, cells[uint64(filled)].weight = column, sums[column]
        sums[column] = 0
        filled += 1
    return filled


@compiled
def sort_into_tiles(
    cells: np.ndarray,
    lengths: np.ndarray,
    first_place: int,
    block_of_slot: np.ndarray,
    rows: int,
    unit: float,
    records: np.ndarray,
    tile_starts: np.ndarray,
    row_sums: np.ndarray,
) -> None:
    """Rounds each cell to float32, and groups the cells by the block of their column."""
    for index in range(len(cells)):
        tile_starts[uint64(block_of_slot[cells[index].column] + 1)] += 1
    for block in range(1, len(tile_starts)):
        tile_starts[block] += tile_starts[block - 1]
    cursors = tile_starts.copy()
    start = 0
    for row in range(len(lengths)):
        total = row_sums[row]
        for index in range(uint64(start), uint64(start + lengths[row])):
            column, weight = cells[index].column, cells[index].weight
            block = block_of_slot[column]
            record = records[uint64(cursors[block])]
            record.row, record.column, record.value = first_place + row, column - block * rows, weight / unit
            cursors[block] += 1
            total += weight
        row_sums[row] = total
        start += lengths[row]
