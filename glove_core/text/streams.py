"""Reading one file as bytes or as clean text, however it was packed and saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from ..errors import GloveError
from ..limits import MAX_DOCUMENT_BYTES
from ..machine.resources import format_size
from .archives import Input, as_stream, open_input, peek
from .decoding import HEAD_BYTES, Decoder


@contextmanager
def open_binary(path: Path) -> Iterator[BufferedReader]:
    """The bytes of a plain, gzip, bz2, xz or zstd file, or of the one file in a zip. "-" is standard input.

    The stream cannot seek. Reading it raises GloveError where an archive is truncated or damaged.
    """
    with open_input(path) as source:
        yield as_stream(_only_member(source))


def read_text_blocks(path: Path, encoding: str | None = None, *, compose: bool = True) -> Iterator[bytes]:
    """Clean text (UTF-8, NFC, LF, no BOM) in blocks of about a megabyte. Binary files are refused."""
    with open_input(path) as source:
        head, chunks = peek(_only_member(source), HEAD_BYTES)
        decoder = Decoder(head, source.name, encoding)
        yield from decoder.clean(decoder.transcode(chunks), compose=compose)


def read_lines(path: Path, encoding: str | None = None, *, compose: bool = True) -> Iterator[str]:
    """The lines of a text file, without their ends."""
    for line in split_after(read_text_blocks(path, encoding, compose=compose), b"\n", str(path)):
        yield line.removesuffix(b"\n").decode()


def split_after(
    blocks: Iterator[bytes], end: bytes, name: str, longest: int | None = None
) -> Iterator[bytes]:
    """Each piece with its `end`, then whatever follows the last one. `longest` is what memory allows."""
    buffer, longest = bytearray(), longest or MAX_DOCUMENT_BYTES
    for block in blocks:
        searched = max(len(buffer) - len(end) + 1, 0)
        buffer += block
        if buffer.find(end, searched) >= 0:
            *pieces, rest = bytes(buffer).split(end)
            yield from (piece + end for piece in pieces)
            buffer = bytearray(rest)
        if len(buffer) > longest:
            remedy = "Check that this is the right file and format."
            if longest < MAX_DOCUMENT_BYTES:
                remedy = "That is all that fits in the memory budget. Raise --memory, or split it."
            cause = f"a line or document is longer than the limit of {format_size(longest)}"
            raise GloveError(cause, remedy, path=name)
    if buffer:
        yield bytes(buffer)


def _only_member(source: Input) -> Iterator[bytes]:
    first = None
    for member in source.members():
        if first or (member.start is not None and "zip" in member.layers):
            raise GloveError("this archive holds several files", "Unpack it and name one.", path=source.name)
        first = member
        yield from member.chunks
    if first is None:
        raise GloveError("this archive holds no file", "Check that it is the right one.", path=source.name)
