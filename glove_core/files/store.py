"""The container of every binary format here: named arrays, then a JSON index with a version and checksums.

MAGIC | arrays, each starting at a multiple of 64 | index | index length (u64) | its CRC-32 (u32) | MAGIC
"""

import json
import math
import os
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from zlib_ng.zlib_ng import crc32, crc32_combine

from ..errors import GloveError
from .output import atomic_file, is_stream

Number = TypeVar("Number", int, float)

MAGIC = b"\x89GloVe\r\n"
_TRAILER = struct.Struct("<QI8s")
_NUMBERS = re.compile(r"\|[ui]1|<[uif][248]")
_CHECK_BYTES = 4 << 20
_sound: set[tuple[int, ...]] = set()


class StoreWriter:
    def __init__(self, file: BinaryIO) -> None:
        self.meta: dict[str, Any] = {}
        self._file = file
        self._arrays: dict[str, dict[str, Any]] = {}
        self._position = file.write(MAGIC)

    def append(self, name: str, array: np.ndarray) -> None:
        """Start the array `name`, or add rows to it if it is the one written last."""
        if name not in self._arrays:
            self._position += self._file.write(bytes(-self._position % 64))
            shape = [0, *array.shape[1:]]
            self._arrays[name] = {"dtype": array.dtype.str, "shape": shape, "at": self._position, "crc32": 0}
        assert name == next(reversed(self._arrays)), "an array must be written in one stretch"
        entry = self._arrays[name]
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        entry["shape"][0] += len(array)
        entry["crc32"] = crc32(data, entry["crc32"])
        self._position += self._file.write(data)

    def append_words(self, name: str, words: Sequence[str]) -> None:
        self.append(name, np.frombuffer("\n".join([*words, ""]).encode(), np.uint8))

    def _finish(self, kind: str, version: int) -> None:
        contents = {"kind": kind, "version": version, "meta": self.meta, "arrays": self._arrays}
        index = json.dumps(contents, sort_keys=True).encode()
        self._file.write(index + _TRAILER.pack(len(index), crc32(index), MAGIC))


@contextmanager
def write_store(path: Path, kind: str, version: int) -> Iterator[StoreWriter]:
    with atomic_file(path) as file:
        writer = StoreWriter(file)
        yield writer
        writer._finish(kind, version)
    if not is_stream(path):
        _sound.add(_identity(path))


class _Entries(dict[str, Any]):
    """Part of an index, in which a missing entry is damage."""

    def __init__(self, entries: dict[str, Any], path: Path) -> None:
        super().__init__(entries)
        self._path = path

    def __missing__(self, name: str) -> Any:
        raise damaged(self._path, f"its index lacks {name!r}")


class Store:
    """A stored file. It holds no descriptor and maps nothing, so any number can be open under a budget."""

    def __init__(self, path: Path, kind: str, newest_version: int) -> None:
        self.path = path
        index = _read_index(path, kind)
        if index["kind"] != kind:
            raise GloveError(f"this holds {index['kind']}, not {kind}", f"Give a file of {kind}.", path=path)
        check_version(path, kind, index["version"], newest_version)
        meta, arrays, size = index.get("meta"), index.get("arrays"), path.stat().st_size
        if not isinstance(meta, dict) or not isinstance(arrays, dict):
            raise damaged(path, "its index is not valid")
        if not all(_lies_within(entry, size) for entry in arrays.values()):
            raise damaged(path, "an array is not numbers that lie within it")
        self.meta: dict[str, Any] = _Entries(meta, path)
        self._arrays: dict[str, dict[str, Any]] = _Entries(arrays, path)

    def expect(self, name: str, dtype: str, *shape: int | None) -> int:
        """The length of an array, which must have this type and shape. None stands for any size."""
        found = self.shape(name)
        fits = len(found) == len(shape) and all(b in (a, None) for a, b in zip(found, shape, strict=True))
        if not fits or self._dtype(name) != dtype:
            raise damaged(self.path, f"its array of {name} has the wrong type or shape")
        return found[0]

    def positive(self, name: str, kind: type[Number]) -> Number:
        """A number in `meta`."""
        if not isinstance(value := self.meta[name], kind) or not value > 0:
            raise damaged(self.path, f"its {name!r} is not a positive number")
        return value

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._arrays[name]["shape"])

    def offset(self, name: str) -> int:
        return int(self._arrays[name]["at"])

    def checksum(self, name: str) -> int:
        return int(self._arrays[name]["crc32"])

    def read(self, name: str) -> np.ndarray:
        """A whole array, checked against its checksum."""
        array = self.read_rows(name, 0, self.shape(name)[0])
        self._check(name, crc32(array.reshape(-1).view(np.uint8).data))
        return array

    def read_words(self, name: str) -> list[str]:
        try:
            return self.read(name).tobytes().decode().split("\n")[:-1]
        except UnicodeDecodeError:
            raise damaged(self.path, f"its {name} are not UTF-8") from None

    def read_rows(self, name: str, start: int, stop: int) -> np.ndarray:
        """Part of an array. Call `verify` first: a part has no checksum of its own."""
        row_shape, dtype = self.shape(name)[1:], self._dtype(name)
        array = np.empty((stop - start, *row_shape), dtype)
        with self.path.open("rb") as file:
            file.seek(self.offset(name) + int(start) * math.prod(row_shape) * dtype.itemsize)
            if file.readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
                raise damaged(self.path, "it is cut short")
        return array

    def chunks(self, name: str, rows: int, start: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        """A checked array, or a stretch of it, `rows` at a time."""
        self.verify()
        stop = self.shape(name)[0] if stop is None else stop
        for first in range(start, stop, rows):
            yield self.read_rows(name, first, min(first + rows, stop))

    def verify(self) -> None:
        """Check every array, unless this process has already checked or written this very file."""
        if _identity(self.path) in _sound:
            return
        with self.path.open("rb") as file:
            for name in self._arrays:
                file.seek(self.offset(name))
                checksum, size = 0, math.prod(self.shape(name)) * self._dtype(name).itemsize
                for start in range(0, size, _CHECK_BYTES):
                    checksum = crc32(file.read(min(_CHECK_BYTES, size - start)), checksum)
                self._check(name, checksum)
        _sound.add(_identity(self.path))

    def verify_parts(self, name: str, parts: Iterable[tuple[int, int]]) -> None:
        """Check an array without reading it, from the checksum and the length in bytes of each part."""
        whole = 0
        for checksum, length in parts:
            whole = crc32_combine(whole, checksum, length)
        self._check(name, whole)

    def _dtype(self, name: str) -> np.dtype:
        return np.dtype(self._arrays[name]["dtype"])

    def _check(self, name: str, checksum: int) -> None:
        if checksum != self.checksum(name):
            raise damaged(self.path, f"the checksum of its {name} is wrong")


def stored_kind(path: Path) -> str | None:
    """What a file in this container holds, or None for any other file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return None
    return str(_read_index(path, "data")["kind"])


def check_version(path: Path, kind: str, version: int, newest: int) -> None:
    if version > newest:
        raise GloveError(
            f"this is version {version} of the format for {kind}, and this release reads up to {newest}",
            "Upgrade glove-suite.",
            path=path,
        )


def _read_index(path: Path, kind: str) -> dict[str, Any]:
    with path.open("rb") as file:
        if not file.seekable():
            raise GloveError(f"{kind} cannot be read from a pipe", "Save it as a file.", path=path)
        if file.read(len(MAGIC)) != MAGIC:
            raise GloveError(
                f"this is not a file of {kind} written by glove",
                "Check the path, or make it again.",
                path=path,
            )
        room = file.seek(0, os.SEEK_END) - _TRAILER.size
        file.seek(max(room, 0))
        length, checksum, magic = _TRAILER.unpack(file.read().rjust(_TRAILER.size))
        if magic != MAGIC or length > room:
            raise damaged(path, "it is cut short")
        file.seek(room - length)
        index = file.read(length)
    if crc32(index) != checksum:
        raise damaged(path, "the checksum of its index is wrong")
    with suppress(ValueError, RecursionError):
        match json.loads(index):
            case {"kind": str(), "version": int()} as contents:
                return dict(contents)
    raise damaged(path, "its index is not valid")


def _lies_within(entry: object, size: int) -> bool:
    match entry:
        case {"dtype": str(dtype), "shape": [_, *_] as shape, "at": int(at), "crc32": int()}:
            return (
                bool(_NUMBERS.fullmatch(dtype))
                and all(type(length) is int and 0 <= length < 1 << 48 for length in shape)
                and 0 <= at <= size - math.prod(shape) * np.dtype(dtype).itemsize
            )
    return False


def _identity(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns


def damaged(path: Path, how: str) -> GloveError:
    return GloveError(
        f"the file is damaged: {how}", "Delete it and run the step that made it again.", path=path
    )
