"""The stored co-occurrence matrix X: tiles of 8-byte records, in the order that training visits them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .errors import GloveError
from .files.store import Store
from .tiling import Tiling
from .vocabulary import Vocabulary, stored_vocabulary

if TYPE_CHECKING:
    from scipy.sparse import csr_array

KIND, VERSION = "co-occurrence counts", 1
# Row and column are places within the tile's two blocks.
RECORD = np.dtype([("row", "<u2"), ("column", "<u2"), ("value", "<f4")])


class Counts:
    """X[i, j] is the weighted count of word j near word i. It stays on disk."""

    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self.store = Store(self.path, KIND, VERSION)
        meta = self.store.meta
        blocks = self.store.positive("blocks", int)
        self.tiling = Tiling(self.store.expect("word counts", "<i8", None), blocks)
        self.nonzeros = self.store.expect("records", "<u8", None)
        self.store.expect("tile starts", "<i8", blocks * blocks + 1)
        self.store.expect("row lengths", "<u4", self.tiling.slots)
        self.total = self.store.positive("total", float)
        # These are None for counts that came from another program.
        self.tokens: int | None = meta.get("tokens")
        self.window: int | None = meta.get("window")
        self.symmetric: bool | None = meta.get("symmetric")
        self.weighting: str | None = meta.get("weighting")
        self.sample: float = meta.get("sample", 0.0)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return stored_vocabulary(self.store)

    @cached_property
    def tile_starts(self) -> np.ndarray:
        """Tile (a, b) holds the records from `tile_starts[a * blocks + b]` to the next start."""
        return self.store.read("tile starts")

    def identity(self) -> dict[str, list[int]]:
        """What a checkpoint knows these counts by."""
        return {"counts": [self.tiling.words, self.store.checksum("records")]}

    def summary(self) -> str:
        return f"{self.nonzeros:,} non-zero cells, which sum to {self.total:,.3f}"

    def row_lengths(self) -> np.ndarray:
        """The number of non-zero cells of each word."""
        return self.store.read("row lengths")[self.tiling.slot_of_word].astype(np.int64)

    def row_blocks(self) -> Iterator[tuple[np.ndarray, "csr_array"]]:
        return map(self.row_block, range(self.tiling.blocks))

    def cells(self, most: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Word ids, context ids and values, in no order. A batch is whole rows: `most` cells and one row."""
        self.store.verify()
        tiling = self.tiling
        for block, lengths in enumerate(self.store.read("row lengths").reshape(tiling.blocks, -1)):
            ends = np.cumsum(lengths, dtype=np.int64)
            edges = np.unique([0, *np.searchsorted(ends, range(most, ends[-1], most), "right"), tiling.rows])
            # A tile is sorted by row, so a batch takes one stretch of each.
            tiles = pairwise(self._tile_starts_of(block))
            cuts = [start + self._records(start, stop)["row"].searchsorted(edges) for start, stop in tiles]
            for starts, stops in pairwise(np.transpose(cuts)):
                records = np.concatenate(list(map(self._records, starts, stops)))
                words = tiling.word_of_slot[block * tiling.rows :].take(records["row"])
                yield words, self._contexts(records, stops - starts), records["value"]

    def row(self, word: str) -> np.ndarray:
        if word not in self.vocabulary.words:
            raise GloveError(f"{word!r} is not in the vocabulary", path=self.path)
        word_id = self.vocabulary.words.index(word)
        rank, block = divmod(word_id, self.tiling.blocks)
        return np.asarray(self.row_block(block)[1][[rank]].toarray()[0])

    def to_scipy(self) -> "csr_array":
        from scipy.sparse import vstack

        ids, blocks = zip(*self.row_blocks(), strict=True)
        matrix = vstack(blocks, format="csr")[np.argsort(np.concatenate(ids))]
        matrix.sort_indices()
        return matrix

    def row_block(self, block: int) -> tuple[np.ndarray, "csr_array"]:
        """The ids of a block's words, and their rows. Within a row the columns are in no order."""
        from scipy.sparse import coo_array

        self.store.verify()
        tiling = self.tiling
        starts = self._tile_starts_of(block)
        records = self._records(starts[0], starts[-1])
        rank_of_place = tiling.word_of_slot[block * tiling.rows :][: tiling.rows] // tiling.blocks
        ids = np.arange(block, tiling.words, tiling.blocks)
        cells = rank_of_place.take(records["row"]), self._contexts(records, np.diff(starts))
        matrix = coo_array((records["value"], cells), shape=(len(ids), tiling.words))
        matrix.has_canonical_format = True  # no cell is there twice, so SciPy need not sort to find out
        return ids, matrix.tocsr()

    def _tile_starts_of(self, block: int) -> np.ndarray:
        return self.tile_starts[block * self.tiling.blocks :][: self.tiling.blocks + 1]

    def _records(self, start: int, stop: int) -> np.ndarray:
        return self.store.read_rows("records", start, stop).view(RECORD)

    def _contexts(self, records: np.ndarray, from_each_tile: np.ndarray) -> np.ndarray:
        slots = np.repeat(np.arange(0, self.tiling.slots, self.tiling.rows, dtype=np.int32), from_each_tile)
        slots += records["column"]
        return self.tiling.word_of_slot.take(slots)
