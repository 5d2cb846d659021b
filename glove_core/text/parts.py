"""Sharing one file among jobs.

Each chunk of a file has an owner, which follows from its place in the packed file. A part starts after the
first document end in its own chunks, and runs on to the first document end in later ones. So the parts meet
exactly, and no job needs to hear from another.
"""

import bz2
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import IO

from .archives import check_expansion, damaged

OwnedChunks = Iterator[tuple[int, bytes]]

_STEP = 1 << 20
_BLOCK_MARK, _END_MARK = 0x314159265359, 0x177245385090
_MARK_BITS, _CRC_BITS, _HEADER_BITS = 48, 32, 32
_LONGEST_BLOCK_BITS = 8 * (4 << 20)


def owner(offset: int, size: int, parts: int) -> int:
    return min(offset * parts // max(size, 1), parts - 1)


def take_part(chunks: OwnedChunks, part: int, document_end: bytes) -> Iterator[bytes]:
    """The whole documents of one part. The file's first chunk belongs to part 0."""
    start, stop = _Search(document_end), _Search(document_end)
    started = part == 0
    for chunk_owner, chunk in chunks:
        if chunk_owner < part:
            continue
        begin = 0 if started else start.end_in(chunk)
        end = stop.end_in(chunk) if chunk_owner > part else None
        if begin is not None:
            started = True
            yield chunk[begin:end]
        if end is not None:
            return


def plain_chunks(file: IO[bytes], size: int, part: int, parts: int) -> OwnedChunks:
    """A plain file from the first byte that `part` owns."""
    offset = file.seek(_first_offset(part, size, parts))
    while offset < size:
        chunk_owner = owner(offset, size, parts)
        chunk = file.read(min(_STEP, _first_offset(chunk_owner + 1, size, parts) - offset))
        if not chunk:
            return
        yield chunk_owner, chunk
        offset += len(chunk)


def bz2_chunks(file: IO[bytes], size: int, part: int, parts: int, name: str) -> OwnedChunks:
    """A bz2 file from the first block that `part` owns. Blocks unpack alone, and start at any bit."""
    offset = _first_offset(part, size, parts)
    marks = _marks(file, offset, size)
    ahead = deque(islice(marks, 3))
    if part == 0 and ahead[0][0] != _HEADER_BITS:
        raise damaged(name, "bz2")
    unpacked, may_be_chance = 0, part > 0
    while len(ahead) > 1:
        bit, mark = ahead.popleft()
        if mark == _END_MARK:
            next_bit, next_mark = ahead[0]
            stream_end = (bit + _MARK_BITS + _CRC_BITS + 7) // 8 * 8
            sound = next_bit == stream_end + (_HEADER_BITS if next_mark else 0)
        else:
            data = _unpack_block(file, bit, ahead[0][0])
            # Packed data holds a mark by chance about once in 16 TB.
            if data is None and len(ahead) > 1 and (data := _unpack_block(file, bit, ahead[1][0])):
                ahead.popleft()
            sound = data is not None and ahead[0][1] != 0
            if data and sound:
                unpacked += len(data)
                check_expansion(unpacked, ahead[0][0] // 8 - offset, name)
                # The first block comes after the header, yet always belongs to part 0.
                yield 0 if bit == _HEADER_BITS else owner(bit // 8, size, parts), data
        # If the first mark is true but damaged, the part before this one reads it too, and says so.
        if not sound and not may_be_chance:
            raise damaged(name, "bz2")
        may_be_chance = False
        ahead.extend(islice(marks, 3 - len(ahead)))


def _first_offset(part: int, size: int, parts: int) -> int:
    return -(-part * size // parts)


def _marks(file: IO[bytes], offset: int, size: int) -> Iterator[tuple[int, int]]:
    """The bit position and value of every mark from `offset` on, and last the file's end, with value 0."""
    for start in range(offset, size, _STEP):
        file.seek(start)
        data = file.read(_STEP + 6) + b"\0"
        found = []
        for mark in (_BLOCK_MARK, _END_MARK):
            for shift in range(8):
                whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
                at = 0
                while 0 < (at := data.find(whole_bytes, at + 1)) <= _STEP:
                    if int.from_bytes(data[at - 1 : at + 6]) >> (8 - shift) & (1 << _MARK_BITS) - 1 == mark:
                        found.append((8 * (start + at - 1) + shift, mark))
        yield from sorted(found)
    yield 8 * size, 0


def _unpack_block(file: IO[bytes], start: int, stop: int) -> bytes | None:
    """Unpack the block between two bit positions by wrapping it in a stream of its own."""
    length = stop - start
    if not _MARK_BITS + _CRC_BITS < length < _LONGEST_BLOCK_BITS:
        return None
    file.seek(start // 8)
    data = file.read((stop + 7) // 8 - start // 8)
    block = int.from_bytes(data) >> (-stop % 8) & (1 << length) - 1
    crc = block >> (length - _MARK_BITS - _CRC_BITS) & (1 << _CRC_BITS) - 1
    stream = (block << _MARK_BITS | _END_MARK) << _CRC_BITS | crc
    length += _MARK_BITS + _CRC_BITS
    try:
        return bz2.decompress(b"BZh9" + (stream << (-length % 8)).to_bytes((length + 7) // 8))
    except (OSError, ValueError):
        return None


class _Search:
    """Looks for bytes in a run of chunks, across their edges too."""

    def __init__(self, wanted: bytes) -> None:
        self._wanted, self._tail = wanted, b""

    def end_in(self, chunk: bytes) -> int | None:
        data, skipped = self._tail + chunk, len(self._tail)
        self._tail = data[-len(self._wanted) :]
        at = data.find(self._wanted)
        return None if at < 0 else at + len(self._wanted) - skipped
