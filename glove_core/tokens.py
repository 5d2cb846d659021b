"""An encoded corpus: a vocabulary, and the id of every token that is in it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from zlib_ng.zlib_ng import crc32

from .files.output import atomic_file
from .files.store import Store
from .vocabulary import Vocabulary, stored_vocabulary

KIND, VERSION = "token ids", 1
LINE_END = 0xFFFFFFFF
_CHUNK = 1 << 19


class Tokens:
    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self.store = Store(self.path, KIND, VERSION)
        self.total = self.store.positive("total", int)  # before the vocabulary was cut
        self.kept = self.store.positive("kept", int)
        self.length = self.store.expect("ids", "<u4", None)  # kept tokens and line ends
        # Where there was less text than a limit allowed: the tokens found, and that limit.
        self.short: list[tuple[int, int]] = self.store.meta.get("short", [])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return stored_vocabulary(self.store)

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        return self.store.chunks("ids", _CHUNK, start, stop)

    @property
    def dropped(self) -> float:
        """The share of the tokens that are outside the vocabulary."""
        return 1 - self.kept / self.total

    def identity(self) -> dict[str, list[int]]:
        """What a checkpoint knows these tokens by."""
        return {"tokens": [len(self.vocabulary), self.store.checksum("ids")]}

    def summary(self) -> str:
        sizes = f"{self.total:,} tokens, {len(self.vocabulary):,} words"
        hint = " (on a short text, try --min-count 1)" if self.dropped > 0.5 else ""
        return f"{sizes}; {self.dropped:.2%} of the tokens are dropped as outside the vocabulary{hint}"

    def has_pairs(self) -> bool:
        """Whether any line has two tokens."""
        last = np.full(1, LINE_END, np.uint32)
        for ids in self.chunks():
            is_word = np.concatenate([last, ids]) != LINE_END
            if (is_word[1:] & is_word[:-1]).any():
                return True
            last = ids[-1:]
        return False

    def write_text(self, path: Path) -> None:
        """Write the tokens between single spaces, a line for each line."""
        spellings = np.array([f" {word}".encode() for word in self.vocabulary.words] + [b"\n"], object)
        line_start = True
        with atomic_file(path) as file:
            for ids in self.chunks():
                text = b"".join(spellings.take(ids, mode="clip").tolist()).replace(b"\n ", b"\n")
                file.write(text[1:] if line_start else text)
                line_start = text.endswith(b"\n")


class UncheckedTokens(Tokens):
    """Tokens for a job that reads one part of them. `Store.verify_parts` later checks all the parts."""

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        stop = self.length if stop is None else stop
        for first in range(start, stop, _CHUNK):
            yield self.store.read_rows("ids", first, min(first + _CHUNK, stop))

    def checksum(self, start: int, stop: int) -> tuple[int, int]:
        """A CRC-32, and the number of bytes that it covers."""
        checksum = 0
        for ids in self.chunks(start, stop):
            checksum = crc32(ids.data, checksum)
        return checksum, 4 * (stop - start)
