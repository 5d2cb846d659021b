"""Items dealt into files by their hash. Equal items meet in one file, which is small enough for memory."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..machine.kernel_cache import compiled

# A larger table of one share would only miss the processor's caches more often.
LARGEST_SHARE_BYTES = 256 << 20
_CHUNK = 1 << 18


def share_of(hashes: np.ndarray, shares: int) -> np.ndarray:
    return ((hashes >> np.uint64(32)) * np.uint64(shares) >> np.uint64(32)).astype(np.uint32)


class Shares:
    """Each share keeps its items in the order in which they came."""

    def __init__(self, folder: Path, dtype: np.dtype, shares: int, buffer_bytes: int) -> None:
        folder.mkdir()
        self._dtype, self._paths = dtype, [folder / str(share) for share in range(shares)]
        self._buffers = [bytearray() for _ in range(shares)]
        self._most_buffered = buffer_bytes // shares

    def add(self, items: np.ndarray, share_of_item: np.ndarray) -> None:
        dealt, ends = _deal(items, share_of_item, len(self._paths))
        for share, own in enumerate(np.split(dealt, ends[:-1])):
            self._buffers[share] += own.tobytes()
            if len(self._buffers[share]) > self._most_buffered:
                self._flush(share)

    def take(self, share: int) -> Iterator[np.ndarray]:
        """The share's items, a chunk at a time. They then leave the disk."""
        self._flush(share)
        with self._paths[share].open("rb") as file:
            while len(items := np.fromfile(file, self._dtype, _CHUNK)):
                yield items
        self._paths[share].unlink()

    def take_whole(self, share: int) -> np.ndarray:
        return np.concatenate([np.empty(0, self._dtype), *self.take(share)])

    def _flush(self, share: int) -> None:
        with self._paths[share].open("ab") as file:
            file.write(self._buffers[share])
        self._buffers[share].clear()


@compiled
def _deal(items: np.ndarray, share_of_item: np.ndarray, shares: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort. It returns the items by share, and where each share ends."""
    sizes = np.zeros(shares, np.int64)
    for share in share_of_item:
        sizes[share] += 1
    dealt, cursors = np.empty_like(items), np.cumsum(sizes) - sizes
    for index, share in enumerate(share_of_item):
        dealt[cursors[share]] = items[index]
        cursors[share] += 1
    return dealt, cursors
