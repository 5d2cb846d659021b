"""Writing summed rows as the tiles of a counts file."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from .. import counts
from ..counts import RECORD, Counts
from ..errors import NoPairsError
from ..files.output import scratch_folder
from ..files.store import write_store
from ..vocabulary import Vocabulary, store_vocabulary
from .row_kernels import sort_into_tiles
from .rows import RowSource, Workers


@dataclass
class _Band:
    block: int
    tile_starts: list[int]
    records: np.ndarray | Path

    def tile(self, column_block: int) -> np.ndarray:
        start, stop = self.tile_starts[column_block : column_block + 2]
        if isinstance(self.records, Path):
            return np.fromfile(self.records, np.uint64, stop - start, offset=8 * start)
        return self.records[start:stop]


def write_counts(
    rows: RowSource,
    output: Path,
    vocabulary: Vocabulary,
    workers: Workers,
    unit: int,
    settings: Mapping[str, object],
) -> Counts:
    """Sort the rows into tiles, and store them. `unit` is the weight that stands for a count of 1."""
    tiling = workers.tiling
    block_of_slot = (np.arange(tiling.slots) // tiling.rows).astype(np.uint16)
    row_lengths, row_sums = np.zeros(tiling.slots, np.uint32), np.zeros(tiling.slots, rows.cell["weight"])
    tile_sizes = np.zeros((tiling.blocks, tiling.blocks), np.int64)

    def sort_band(first: int, lengths: np.ndarray, cells: np.ndarray) -> _Band:
        block, place = divmod(first, tiling.rows)
        records, starts = np.empty(len(cells), RECORD), np.zeros(tiling.blocks + 1, np.int64)
        sort_into_tiles(
            cells, lengths, place, block_of_slot, tiling.rows, float(unit), records, starts, row_sums[first:]
        )
        row_lengths[first : first + len(lengths)] = lengths
        return _Band(block, starts.tolist(), records.view(np.uint64))

    with scratch_folder(output) as scratch, write_store(output, counts.KIND, counts.VERSION) as writer:
        for block, arriving in groupby(workers.map(rows, sort_band), lambda band: band.block):
            bands = list(_hold(arriving, workers.spare // 8, scratch))
            tile_sizes[block] = sum(np.diff(band.tile_starts) for band in bands)
            for column_block in range(tiling.blocks):
                writer.append("records", np.concatenate([band.tile(column_block) for band in bands]))
            del bands
        if not tile_sizes.any():
            raise NoPairsError
        writer.append("tile starts", np.concatenate([[0], np.cumsum(tile_sizes)]))
        writer.append("row lengths", row_lengths)
        store_vocabulary(writer, vocabulary)
        writer.meta.update(settings, blocks=tiling.blocks, total=math.fsum(row_sums / unit))
    return Counts(output)


def _hold(bands: Iterator[_Band], room: int, scratch: Path) -> Iterator[_Band]:
    """Keeps a block's bands until the last has come: in memory while there is room, then on disk."""
    for number, band in enumerate(bands):
        assert isinstance(band.records, np.ndarray)
        room -= band.records.nbytes
        if room < 0:
            path = scratch / f"band-{number}"
            path.write_bytes(band.records.data)
            band.records = path
        yield band
