"""Part of a corpus, encoded before the vocabulary is known.

A shard is a series of segments. Each has ids of its own, so that no table of words outgrows memory.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..files.store import Store, StoreWriter, write_store
from ..machine.kernel_cache import compiled
from ..machine.parallel import ordered_map
from ..machine.resources import spare_memory
from ..tokens import LINE_END
from .word_table import UNKNOWN, WordTable

KIND, VERSION = "a shard of token ids", 1
# Text in flight, from the reader to the table.
BUFFER_BYTES = 96 << 20
LEAST_TABLE_BYTES = 16 << 20
LARGEST_TABLE_BYTES = 2 << 30  # a table finds its spellings by 32-bit offsets
_CHUNK = 1 << 20
_PIECE_BYTES = 1 << 19


@dataclass(frozen=True)
class Segment:
    store: Store
    number: int

    @property
    def size(self) -> tuple[int, int]:
        """Its distinct words, and the bytes of their spellings."""
        return self.store.shape(f"counts {self.number}")[0], self.store.shape(f"words {self.number}")[0]

    def spellings(self) -> bytes:
        return self.store.read(f"words {self.number}").tobytes()

    def counts(self) -> np.ndarray:
        return self.store.read(f"counts {self.number}")

    def lines(self) -> int:
        return self.store.shape(f"ids {self.number}")[0] - int(self.counts().sum())

    def checksums(self) -> tuple[int, int]:
        return self.store.checksum(f"ids {self.number}"), self.store.checksum(f"words {self.number}")

    def chunks(self) -> Iterator[np.ndarray]:
        return self.store.chunks(f"ids {self.number}", _CHUNK)


class SegmentWriter:
    def __init__(self, writer: StoreWriter) -> None:
        self._writer = writer
        writer.meta.update(segments=0, cut=0)
        self._counts = np.zeros(0, np.int64)

    def add(self, ids: np.ndarray, words: int) -> None:
        if words > len(self._counts):
            self._counts = np.pad(self._counts, (0, words + words // 4 - len(self._counts)))
        _tally(ids, self._counts)
        self._writer.append(f"ids {self._writer.meta['segments']}", ids)

    def end_segment(self, spellings: np.ndarray, words: int, cut: int = 0) -> None:
        self.add(np.zeros(0, np.uint32), words)
        meta = self._writer.meta
        self._writer.append(f"words {meta['segments']}", spellings)
        self._writer.append(f"counts {meta['segments']}", self._counts[:words])
        meta.update(segments=meta["segments"] + 1, cut=meta["cut"] + cut)
        self._counts = np.zeros(0, np.int64)


def encode_shard(token_blocks: Iterable[bytes], output: Path, *, memory: int | None = None) -> None:
    """Encode tokenised text, whose blocks end between tokens."""
    table = WordTable()
    table.encode(b"")  # load the kernel before measuring what is in use
    spare = spare_memory(memory, BUFFER_BYTES + LEAST_TABLE_BYTES, "encoding")
    # The gather holds a segment beside its own table, so a segment takes a third of what is left.
    table_bytes = min((spare - BUFFER_BYTES) // 3, LARGEST_TABLE_BYTES)

    def encode(piece: bytes) -> tuple[np.ndarray, int, WordTable | None]:
        """The ids, the number of words so far, and the table if this piece has filled it."""
        nonlocal table
        ids, used = table.encode(piece), table
        if used.peak_bytes <= table_bytes:
            return ids, len(used), None
        table = WordTable()
        return ids, len(used), used

    with write_store(output, KIND, VERSION) as writer:
        segments = SegmentWriter(writer)
        # One thread looks the tokens up, while this one reads and writes.
        for ids, words, full in ordered_map(encode, _pieces(token_blocks), threads=1, ahead=4):
            segments.add(ids, words)
            if full:
                segments.end_segment(full.spellings(), words, full.cut)
        segments.add(np.array([LINE_END], np.uint32), len(table))
        segments.end_segment(table.spellings(), len(table), table.cut)


def open_segments(shard: Path) -> list[Segment]:
    store = Store(shard, KIND, VERSION)
    return [Segment(store, number) for number in range(store.meta["segments"])]


def _pieces(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut blocks into pieces that stay in the cache, and keep a table within its share of memory."""
    for block in blocks:
        start = 0
        while start < len(block):
            space = block.find(b" ", start + _PIECE_BYTES)
            end = len(block) if space < 0 else space + 1
            yield block[start:end]
            start = end


@compiled
def _tally(ids: np.ndarray, counts: np.ndarray) -> None:
    for word in ids:
        if word != LINE_END:
            counts[word] += 1


@compiled
def renumber(ids: np.ndarray, final_ids: np.ndarray, previous: int) -> tuple[int, int]:
    """Give tokens their final ids in place, and drop unknown words and empty lines."""
    kept = 0
    for provisional in ids:
        word = LINE_END if provisional == LINE_END else final_ids[provisional]
        if word != UNKNOWN and not (word == LINE_END and previous == LINE_END):
            ids[kept] = previous = word
            kept += 1
    return kept, previous
