"""A hash table that gives each distinct token an id, in order of first appearance."""

import numpy as np
from numba import uint64

from ..limits import MAX_TOKEN_BYTES
from ..machine.intrinsics import load_eight_bytes, trailing_zeros
from ..machine.kernel_cache import compiled
from ..tokens import LINE_END

UNKNOWN = LINE_END - 1
# What a table takes for each word while it doubles, beside three times its spelling.
BYTES_PER_WORD = 120

_SPACE, _TAB, _LF = b" \t\n"
_PADDING = b" " * 8  # the kernel reads eight bytes at a time
_ONES, _GOLDEN = np.uint64(0x0101010101010101), np.uint64(0x9E3779B97F4A7C15)
_SLOT = np.dtype([("key", np.uint64), ("id", np.uint32), ("start", np.uint32)])


class WordTable:
    def __init__(self) -> None:
        self._slots = np.zeros(1 << 16, _SLOT)
        self._spellings = np.empty(1 << 20, np.uint8)
        self._sizes = np.zeros(3, np.int64)  # words, bytes of spellings, tokens cut

    def __len__(self) -> int:
        return int(self._sizes[0])

    @property
    def cut(self) -> int:
        """How many tokens were longer than the limit."""
        return int(self._sizes[2])

    @property
    def peak_bytes(self) -> int:
        return len(self) * BYTES_PER_WORD + 3 * int(self._sizes[1])

    def spellings(self) -> np.ndarray:
        """The words by id, each followed by a space."""
        return self._spellings[: self._sizes[1]]

    def encode(self, text: bytes, *, add: bool = True) -> np.ndarray:
        """An id for each token, and LINE_END for each line break. Without `add`, a new word is UNKNOWN."""
        padded = np.frombuffer(text + _PADDING, np.uint8)
        ids = np.empty(len(text), np.uint32)
        position = count = 0
        while True:
            position, count = _encode(
                padded, position, ids, count, self._slots, self._spellings, self._sizes, add
            )
            if position >= len(text):
                return ids[:count]
            self._grow()

    def _grow(self) -> None:
        if 2 * len(self) >= len(self._slots):
            self._slots = _rehash(self._slots, np.zeros(2 * len(self._slots), _SLOT))
        else:
            self._spellings = np.concatenate([self._spellings, np.empty_like(self._spellings)])


def word_hashes(spellings: bytes) -> np.ndarray:
    """A 64-bit hash of each of a table's words."""
    return _hashes(np.frombuffer(spellings + _PADDING, np.uint8), spellings.count(b" "))


@compiled
def mix(key: np.uint64) -> np.uint64:
    key = (key ^ (key >> uint64(32))) * _GOLDEN
    return key ^ (key >> uint64(29))


@compiled
def _rehash(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    mask = uint64(len(new) - 1)
    for index in range(len(old)):
        if old[index].key:
            place = (mix(old[index].key) >> uint64(20)) & mask
            while new[place].key:
                place = (place + uint64(1)) & mask
            new[place] = old[index]
    return new


@compiled
def _token_end(address: int, position: int) -> int:
    while True:
        eight = load_eight_bytes(address + position)
        # The lowest set bit marks the first byte that is a space or below.
        low = (eight - _ONES * uint64(_SPACE + 1)) & ~eight & (_ONES * uint64(0x80))
        if not low:
            position += 8
            continue
        index = trailing_zeros(low) >> 3
        byte = (eight >> uint64(8 * index)) & uint64(0xFF)
        if (uint64(1) << byte) & uint64(1 << _SPACE | 1 << _TAB | 1 << _LF):
            return position + index
        position += index + 1


@compiled
def _key(address: int, length: int) -> np.uint64:
    """A token's key: under eight bytes, itself and its length; otherwise a hash, with the top bit set."""
    if length < 8:
        return load_eight_bytes(address) & uint64((1 << 8 * length) - 1) | uint64(length << 56)
    key = uint64(length)
    for offset in range(0, length - 8, 8):
        key = mix(key ^ load_eight_bytes(address + offset)) * _GOLDEN
    return mix(key ^ load_eight_bytes(address + length - 8)) | (uint64(1) << uint64(63))


@compiled
def _hashes(spellings: np.ndarray, words: int) -> np.ndarray:
    address, hashes, position = np.intp(spellings.ctypes.data), np.empty(words, np.uint64), 0
    for word in range(words):
        end = _token_end(address, position)
        hashes[word], position = mix(mix(_key(address + position, end - position))), end + 1
    return hashes


@compiled
def _same(token: int, spelling: int, length: int) -> bool:
    difference = load_eight_bytes(spelling + length) & uint64(0xFF) ^ uint64(_SPACE)
    for offset in range(0, length - 8, 8):
        difference |= load_eight_bytes(token + offset) ^ load_eight_bytes(spelling + offset)
    return not difference | (load_eight_bytes(token + length - 8) ^ load_eight_bytes(spelling + length - 8))


@compiled
def _encode(
    text: np.ndarray,
    position: int,
    ids: np.ndarray,
    count: int,
    slots: np.ndarray,
    spellings: np.ndarray,
    sizes: np.ndarray,
    add: bool,
) -> tuple[int, int]:
    """Encode from `position` until the text ends or the table is full."""
    address, spelled, mask = np.intp(text.ctypes.data), np.intp(spellings.ctypes.data), uint64(len(slots) - 1)
    while position < len(text) - len(_PADDING):
        end = _token_end(address, position)
        length = end - position
        if length > MAX_TOKEN_BYTES:
            length = MAX_TOKEN_BYTES
            while text[position + length] & 0xC0 == 0x80:
                length -= 1
        if length:
            key = _key(address + position, length)
            place = (mix(key) >> uint64(20)) & mask
            while slots[place].key and not (
                slots[place].key == key
                and (length < 8 or _same(address + position, spelled + slots[place].start, length))
            ):
                place = (place + uint64(1)) & mask
            if slots[place].key:
                ids[count] = slots[place].id
            elif add:
                words, start = sizes[0], sizes[1]
                if 2 * words >= len(slots) or start + 2 * MAX_TOKEN_BYTES > len(spellings):
                    break
                slots[place].key, slots[place].id, slots[place].start = key, words, start
                for offset in range(length):
                    spellings[start + offset] = text[position + offset]
                spellings[start + length] = _SPACE
                sizes[0], sizes[1] = words + 1, start + length + 1
                ids[count] = words
            else:
                ids[count] = UNKNOWN
            count += 1
            if position + length < end:
                sizes[2] += 1
        if text[end] == _LF:
            ids[count] = LINE_END
            count += 1
        position = end + 1
    return position, count
