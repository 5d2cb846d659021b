"""The files inside a path: compression and archives are recognised by content, and nothing is extracted."""

import bz2
import errno
import io
import lzma
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

import zstandard

from ..errors import GloveError, warn

# Text packs 3 to 10 times. The floor lets small, repetitive files through.
MAX_EXPANSION = 200
EXPANSION_FLOOR = 256 << 20
MAX_LAYERS = 4

_STEP = 1 << 16
_SIGNATURE_BYTES = 512
_END_RECORD_BYTES = 22
_DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstandard.ZstdError, zipfile.BadZipFile, tarfile.TarError)
# What zipfile and tarfile let through when a header's fields make no sense.
_BAD_HEADERS = (ValueError, OverflowError, RecursionError, NotImplementedError)
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: zlib.decompressobj(wbits=31),
    "bz2": bz2.BZ2Decompressor,
    "xz": lzma.LZMADecompressor,
    "zstd": lambda: zstandard.ZstdDecompressor(max_window_size=1 << 31).decompressobj(),
}


@dataclass(frozen=True)
class Member:
    """One unpacked file. Its chunks must be read before the next member is asked for."""

    name: str
    chunks: Iterator[bytes]
    layers: tuple[str, ...]  # what it was packed in, from the outside in
    start: int | None  # where it lies among several members, on the scale of the outer file's size


class Input:
    """An open file or pipe, which knows how much of it has been read."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self.file, self.name = file, name
        self.consumed = 0
        self._unpacked = 0

    def members(self) -> Iterator[Member]:
        return self._unpack(Member(self.name, self._read(self.file), (), None))

    def _read(self, file: IO[bytes]) -> Iterator[bytes]:
        for chunk in iter(partial(file.read, _STEP), b""):
            self.consumed += len(chunk)
            yield chunk

    def _unpack(self, packed: Member) -> Iterator[Member]:
        head, chunks = peek(packed.chunks, _SIGNATURE_BYTES)
        kind = packing(head)
        if kind is None:
            yield Member(packed.name, chunks, packed.layers, packed.start)
            return
        layers = (*packed.layers, kind)
        if len(layers) > MAX_LAYERS:
            raise GloveError(f"archives are nested over {MAX_LAYERS} deep", "Unpack it.", path=packed.name)
        inner: Iterable[tuple[str, Iterator[bytes], int | None]]
        if kind == "zip":
            inner = self._zip_members(packed, chunks)
        elif kind == "tar":
            inner = self._tar_members(packed.name, chunks)
        else:
            inner = [(packed.name, _decompress(chunks, kind), None)]
        with _explained(packed.name, kind):
            for name, content, start in inner:
                start = start if packed.start is None else packed.start
                yield from self._unpack(Member(name, self._guard(content, name, kind), layers, start))

    def _guard(self, chunks: Iterator[bytes], name: str, kind: str) -> Iterator[bytes]:
        with _explained(name, kind):
            for chunk in chunks:
                self._unpacked += len(chunk)
                check_expansion(self._unpacked, self.consumed, name)
                yield chunk

    def _zip_members(
        self, packed: Member, chunks: Iterator[bytes]
    ) -> Iterator[tuple[str, Iterator[bytes], int | None]]:
        in_place = not packed.layers and self.file.seekable()

        def read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
            left = entry.file_size
            with _open_entry(archive, entry, packed.name) as file:
                for chunk in iter(partial(file.read, _STEP), b""):
                    if in_place:
                        self.consumed += len(chunk) * entry.compress_size // max(entry.file_size, 1)
                    left -= len(chunk)
                    yield chunk
                if left:
                    raise zipfile.BadZipFile

        with _seekable(self.file if in_place else None, chunks) as file, zipfile.ZipFile(file) as archive:
            if _DOCUMENT_PARTS.intersection(archive.namelist()):
                raise GloveError("this is an office document or e-book", "Save it as text.", path=packed.name)
            size = file.seek(0, io.SEEK_END)
            _check_directory(archive, file, size)
            entries = []
            for entry in archive.infolist():
                if not entry.is_dir() and not is_hidden(entry.filename):
                    entries.append(entry)
                elif entry.file_size:  # opening it compares the two copies of its name
                    _open_entry(archive, entry, packed.name).close()
            check_expansion(sum(entry.file_size for entry in entries), size, packed.name)
            if in_place:
                self.consumed = 0
            start = 0
            for entry in sorted(entries, key=lambda entry: entry.filename):
                yield (
                    f"{packed.name}/{entry.filename}",
                    read(archive, entry),
                    start if len(entries) > 1 else None,
                )
                start += entry.compress_size

    def _tar_members(self, name: str, chunks: Iterator[bytes]) -> Iterator[tuple[str, Iterator[bytes], int]]:
        stream = as_stream(chunks)
        with tarfile.open(fileobj=stream, mode="r|", bufsize=tarfile.BLOCKSIZE) as archive:
            for entry in archive:
                if entry.isdir() or is_hidden(entry.name):
                    continue
                if not entry.isfile():
                    warn(f"skipped {entry.name}, which is not a plain file", path=name)
                elif file := archive.extractfile(entry):
                    start = min(self.consumed, entry.offset)
                    yield f"{name}/{entry.name}", iter(partial(file.read, _STEP), b""), start
        # tarfile takes a missing or broken header for the end. A true end is followed by zeros only.
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError
        while stream.read(_STEP):  # the compressor's checksum comes last
            pass


@contextmanager
def open_input(path: Path) -> Iterator[Input]:
    if str(path) == "-":
        yield Input(sys.stdin.buffer, "standard input")
        return
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except IsADirectoryError as error:
        raise GloveError("this is a folder", "Name a file.", path=path) from error
    except OSError as error:
        raise GloveError(f"cannot read it ({error.strerror})", "Check the path.", path=path) from error
    with file:
        yield Input(file, str(path))


def packing(head: bytes) -> str | None:
    if head.startswith(b"\x1f\x8b"):
        return "gzip"
    if head.startswith(b"BZh") and head[3:4].isdigit() and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        return "bz2"
    if head.startswith(b"\xfd7zXZ\x00"):
        return "xz"
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return "zstd"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip"
    return "tar" if head[257:265] in (b"ustar\x0000", b"ustar  \x00") else None


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """The first `size` bytes, and all the chunks again."""
    seen, length = [], 0
    while length < size and (chunk := next(chunks, None)) is not None:
        seen.append(chunk)
        length += len(chunk)
    return b"".join(seen)[:size], chain(seen, chunks)


def as_stream(chunks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_ChunkReader(chunks), _STEP)


def damaged(name: str, kind: str) -> GloveError:
    return GloveError(f"this {kind} file is truncated or damaged", "Download or copy it again.", path=name)


def check_expansion(unpacked: int, packed: int, name: str) -> None:
    if unpacked > max(EXPANSION_FLOOR, MAX_EXPANSION * packed):
        raise GloveError(
            f"this archive unpacks to over {MAX_EXPANSION} times its size, which real text does not",
            "If you trust it, unpack it first.",
            path=name,
        )


def _check_directory(archive: zipfile.ZipFile, file: IO[bytes], size: int) -> None:
    """Refuse a zip whose directory is damaged."""
    # A zip's directory has no checksum, and zipfile takes a damaged one for a shorter list of members.
    file.seek(max(0, size - _END_RECORD_BYTES - 0xFFFF))  # a comment may follow the end record
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06", 0, len(tail) - _END_RECORD_BYTES + 4)
    stated, entries = int.from_bytes(tail[end + 10 : end + 12], "little"), archive.infolist()
    if (
        stated not in (len(entries) & 0xFFFF, 0xFFFF)  # past 16 bits, writers wrap round or stop
        or (not entries and size > len(tail) - end)  # an empty zip is its end record alone
        or not all(entry.filename and 0 <= entry.header_offset < size for entry in entries)
        or sum(entry.compress_size for entry in entries) > size  # members that overlap
    ):
        raise zipfile.BadZipFile


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Any:
    try:
        return archive.open(entry)
    except RuntimeError as error:  # a password, or an unknown method
        raise GloveError(f"cannot unzip it ({error})", "Unpack it.", path=name) from error


def _decompress(chunks: Iterator[bytes], kind: str) -> Iterator[bytes]:
    # The standard library's files, and so xopen's, take a damaged second stream for the end of the file.
    decompressor = None
    for chunk in chunks:
        # zstd's output cannot be capped, so its input is: 1 kB unpacks to 32 MB at most.
        step = 1 << 10 if kind == "zstd" else _STEP
        for offset in range(0, len(chunk), step):
            data = chunk[offset : offset + step]
            while data := data if decompressor else data.lstrip(b"\0"):
                decompressor = decompressor or _DECOMPRESSORS[kind]()
                if kind in ("gzip", "zstd"):
                    yield decompressor.decompress(data)
                else:
                    yield decompressor.decompress(data, 1 << 20)
                    while not decompressor.eof and not decompressor.needs_input:
                        yield decompressor.decompress(b"", 1 << 20)
                if not decompressor.eof:
                    break
                data, decompressor = decompressor.unused_data, None
    if decompressor:
        raise EOFError


@contextmanager
def _explained(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, *_BAD_HEADERS) as error:
        raise damaged(name, kind) from error
    except OSError as error:
        # bz2 reports bad data with no number, and a bad zip directory ends in an invalid seek.
        if error.errno in (None, errno.EINVAL):
            raise damaged(name, kind) from error
        raise


@contextmanager
def _seekable(file: IO[bytes] | None, chunks: Iterator[bytes]) -> Iterator[IO[bytes]]:
    if file:
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        yield copy


def is_hidden(name: str) -> bool:
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in PurePosixPath(name).parts)


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
