"""Dropping repeated lines, and stopping at a token budget, with the same result for any shards."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numba import uint64

from ..files.output import atomic_file
from ..files.store import write_store
from ..machine.intrinsics import prefetch
from ..machine.kernel_cache import compiled
from ..machine.resources import spare_memory
from ..tokens import LINE_END
from . import shards
from .shards import Segment, SegmentWriter
from .shares import LARGEST_SHARE_BYTES, Shares, share_of
from .word_table import mix, word_hashes

_LEAST_BYTES = 48 << 20
_LINE = np.dtype([("hash", np.uint64), ("number", np.int64)])
_LINES_AHEAD = 16


def select_lines(
    segments: Sequence[Segment], output: Path, limits: dict[int, int], repeats: np.ndarray
) -> None:
    """Write a shard of the lines with no bit in `repeats`, up to limits[k] tokens from segment k on."""
    line, room = 0, np.iinfo(np.int64).max
    with write_store(output, shards.KIND, shards.VERSION) as writer:
        selected = SegmentWriter(writer)
        for index, segment in enumerate(segments):
            words, room = segment.size[0], min(room, limits.get(index, room))
            for ids in segment.chunks():
                kept, line, room = _keep(ids, repeats, line, room)
                selected.add(ids[:kept], words)
                if not room:
                    selected.add(np.array([LINE_END], np.uint32), words)
                    break
            selected.end_segment(np.frombuffer(segment.spellings(), np.uint8), words)
            if not room:
                break


def find_repeats(segments: Sequence[Segment], output: Path, scratch: Path, memory: int | None) -> None:
    """Write a bit for each line, which is set where an earlier line has the same 64-bit hash."""
    lines = sum(segment.lines() for segment in segments)
    repeats = np.zeros(lines // 8 + 1, np.uint8)
    spare = spare_memory(memory, repeats.nbytes + _LEAST_BYTES, "finding repeated lines") - repeats.nbytes
    room = min(spare // 3, LARGEST_SHARE_BYTES)
    shares = 1 + 16 * lines // room
    dealt = Shares(scratch / "lines", _LINE, shares, room // 2)
    for hashed in _hashed_lines(segments):
        dealt.add(hashed, share_of(hashed["hash"], shares))
    seen = np.empty(2 * lines // shares + 1024, np.uint64)  # it stays about half empty
    for share in range(shares):
        seen.fill(0)
        for hashed in dealt.take(share):
            _mark_repeats(hashed, seen, repeats)
    with atomic_file(output) as file:
        file.write(repeats.data)


def _hashed_lines(segments: Sequence[Segment]) -> Iterator[np.ndarray]:
    unfinished, first = np.ones(1, np.uint64), 0
    for segment in segments:
        of_word = word_hashes(segment.spellings())
        for ids in segment.chunks():
            hashes = _hash_lines(ids, of_word, unfinished)
            hashed = np.empty(len(hashes), _LINE)
            hashed["hash"], hashed["number"] = hashes, np.arange(first, first + len(hashes))
            first += len(hashes)
            yield hashed


@compiled
def _hash_lines(ids: np.ndarray, of_word: np.ndarray, unfinished: np.ndarray) -> np.ndarray:
    hashes, lines = np.empty(len(ids), np.uint64), 0
    for word in ids:
        if word == LINE_END:
            hashes[lines], unfinished[0] = mix(unfinished[0]) | uint64(1), 1
            lines += 1
        else:
            unfinished[0] = mix(mix(unfinished[0]) + of_word[word])
    return hashes[:lines]


@compiled
def _mark_repeats(hashed: np.ndarray, seen: np.ndarray, repeats: np.ndarray) -> None:
    for index in range(len(hashed)):
        coming = hashed[min(index + _LINES_AHEAD, len(hashed) - 1)].hash
        prefetch(np.intp(seen.ctypes.data) + 8 * _place(coming, len(seen)))
        key, line = hashed[index].hash, hashed[index].number
        place = _place(key, len(seen))
        while seen[place] and seen[place] != key:
            place = (place + 1) % len(seen)
        if seen[place]:
            repeats[line >> 3] |= 1 << (line & 7)
        seen[place] = key


@compiled
def _place(key: np.uint64, places: int) -> int:
    return int(np.int64((mix(key) >> uint64(32)) * uint64(places) >> uint64(32)))


@compiled
def _keep(ids: np.ndarray, repeats: np.ndarray, line: int, room: int) -> tuple[int, int, int]:
    """Moves the tokens to keep to the front of `ids`."""
    kept = 0
    for word in ids:
        if not room:
            break
        if not (len(repeats) and repeats[line >> 3] >> (line & 7) & 1):
            ids[kept] = word
            kept += 1
            room -= word != LINE_END
        line += word == LINE_END
    return kept, line, room
