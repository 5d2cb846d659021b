"""The CRC-32 of a whole, from those of its parts."""

from collections.abc import Iterable

# Polynomials over GF(2), with the constant term in the highest of 32 bits.
_MODULUS, _ONE = 0xEDB88320, 1 << 31
_ONE_BYTE_ON = _ONE >> 8


def combined_crc32(parts: Iterable[tuple[int, int]]) -> int:
    """`parts` are each one's checksum and length in bytes, in order."""
    whole = 0
    for checksum, length in parts:
        shift = _ONE_BYTE_ON
        for bit in range(length.bit_length()):
            if length >> bit & 1:
                whole = _product(whole, shift)
            shift = _product(shift, shift)
        whole ^= checksum
    return whole


def _product(a: int, b: int) -> int:
    product = 0
    for power in range(32):
        if a & (_ONE >> power):
            product ^= b
        b = (b >> 1) ^ _MODULUS if b & 1 else b >> 1
    return product
