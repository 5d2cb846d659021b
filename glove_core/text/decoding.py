"""From bytes as people save them to clean text: UTF-8, NFC, LF, no BOM."""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from ..errors import GloveError, warn

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 20

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARIES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"{\\rtf1": "an RTF document",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    b"PAR1\x15": "a Parquet table",
    b"\x93NUMPY": "a NumPy array",
}
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_ASCII = bytes(range(128))
# Latin-1 and Windows-1252 differ only where Latin-1 has control characters.
_WINDOWS_1252 = {0xDC00 + b: bytes([b]).decode("cp1252", "ignore") for b in range(128, 256)}
_UNDECODED = re.compile("[\udc80-\udcff]")
# The bytes left out are undefined in Windows-1252, or are far likelier to be debris than "þ" and "ÿ".
_WESTERN = re.compile("(?![\udc81\udc8d\udc8f\udc90\udc9d])[\udc80-\udcfd]")
_MARK_PILE = regex.compile(r"(\p{M}{64})")

codecs.register_error("glove-mark", lambda error: ("\0", error.end))


class Decoder:
    """Decodes one file. Every choice follows from the file's head, so all parts of it are read alike."""

    def __init__(self, head: bytes, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.encoding = _known(encoding) if encoding is not None else _detect(head, name)
        self._codec = codecs.getincrementaldecoder(self.encoding)("glove-mark")
        self._guessed = encoding is None
        self._dropped = self._reread = 0
        # A head of plain ASCII leaves the encoding open.
        self._maybe_western = self._guessed and head.isascii()
        is_wide = self.encoding.startswith(("utf-16", "utf-32"))
        _refuse_binary(head, head.decode(self.encoding, "replace") if is_wide else None, name)

    def transcode(self, chunk: bytes | None) -> bytes:
        """The next chunk as unchecked UTF-8; None ends the file. What cannot be decoded becomes NUL."""
        if self.encoding == "utf-8":
            return chunk or b""
        try:
            return self._codec.decode(chunk or b"", final=chunk is None).encode(errors="replace")
        except UnicodeError as error:
            raise GloveError(
                f"cannot read it as {self.encoding} ({error})", "Name another --encoding.", path=self.name
            ) from error

    def clean(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Clean blocks from UTF-8 chunks that are cut anywhere."""
        for block in whole_lines(chunks):
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not _is_clean(block):
                block = b"\n".join(map(self.repair, block.split(b"\n")))
            if block:
                yield block

    def repair(self, line: bytes) -> bytes:
        if line.isascii() and b"\0" not in line:
            return line
        try:
            text = line.decode()
        except UnicodeDecodeError:
            text = line.decode(errors="surrogateescape")
            without, invalid = _UNDECODED.subn("", text)
            if self._maybe_western and _WESTERN.search(text):
                text, self._reread = text.translate(_WINDOWS_1252), self._reread + invalid
            else:
                text, self._dropped = without, self._dropped + invalid
        self._dropped += line.count(b"\0")
        return normalize(text).encode()

    def report(self) -> None:
        advice = "If that is wrong, name its --encoding or save it as UTF-8."
        if self._guessed and self.encoding == "cp1252":
            warn(f"this is not UTF-8, so it was read as Latin-1 (Windows-1252). {advice}", path=self.name)
        if self._reread:
            warn(f"read {self._reread:,} invalid UTF-8 byte(s) as Latin-1. {advice}", path=self.name)
        if self._dropped:
            warn(f"dropped {self._dropped:,} NUL or invalid {self.encoding} byte(s).", path=self.name)


def normalize(text: str) -> str:
    lines = text.replace("\0", "").replace("\ufeff", "").split("\n")
    return "\n".join([line if line.isascii() else _compose(line) for line in lines])


def _compose(line: str) -> str:
    # Reordering combining marks takes quadratic time, so a pile of them is taken in pieces.
    pieces = _MARK_PILE.split(line) if len(line) > 10_000 else [line]
    return "".join([unicodedata.normalize("NFC", piece) for piece in pieces])


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Blocks that end at a line end. A very long line is cut after a blank, or else between characters."""
    waiting: list[bytes] = []
    size = 0
    for chunk in chunks:
        for offset in range(0, len(chunk), BLOCK_BYTES):
            waiting.append(chunk[offset : offset + BLOCK_BYTES])
            size += len(waiting[-1])
            if size >= BLOCK_BYTES:
                block = b"".join(waiting)
                cut = _last_boundary(block)
                yield block[:cut]
                waiting, size = [block[cut:]], size - cut
    if size:
        yield b"".join(waiting)


def _last_boundary(block: bytes) -> int:
    # A final CR may be half of a CRLF.
    if cut := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
        return cut
    half = len(block) // 2
    if cut := max(block.rfind(b" ", half), block.rfind(b"\t", half)) + 1:
        return cut
    starts = [at for at in range(len(block) - 1, max(half, len(block) - 256), -1) if block[at] >> 6 != 2]
    letters = (at for at in starts if not regex.match(r"\p{M}|$", block[at : at + 4].decode(errors="ignore")))
    return next(letters, starts[0] if starts else len(block))


def _is_clean(block: bytes) -> bool:
    if b"\0" in block:
        return False
    if block.isascii():
        return True
    # Only runs of high bytes can be wrong, and an accent can join only the one byte before its run.
    data = np.frombuffer(block, np.uint8)
    wanted = data >= 0x80
    wanted[:-1] |= wanted[1:].copy()
    try:
        text = data[wanted].tobytes().decode()
    except UnicodeDecodeError:
        return False
    return "\ufeff" not in text and unicodedata.is_normalized("NFC", text)


def _known(encoding: str) -> str:
    try:
        b"text".decode(encoding, "ignore")
    except (LookupError, TypeError, ValueError) as error:
        raise GloveError(
            f"{encoding!r} is not a text encoding", "Use a name such as utf-8, cp1251 or shift_jis."
        ) from error
    return codecs.lookup(encoding).name.removesuffix("-sig")


def _detect(head: bytes, name: str) -> str:
    for mark, encoding in _BOMS.items():
        if head.startswith(mark):
            return encoding
    if wide := _unmarked_utf16(head):
        return wide
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head, len(head) < HEAD_BYTES)
    valid = text.encode(errors="ignore")
    invalid = len(head) - len(valid)
    valid_beyond_ascii = len(text) - len(head) + len(head.translate(None, _ASCII)) - invalid
    if valid_beyond_ascii >= invalid or head.startswith(codecs.BOM_UTF8) or not _WESTERN.search(text):
        return "utf-8"
    _refuse_binary(head, None, name)
    # Western text has an accent here and there. Other scripts have whole words of high bytes.
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", head)))
    if in_runs > 8 and 4 * in_runs > invalid:
        if 20 * invalid < len(head):
            return "utf-8"
        raise GloveError(
            "this text is neither UTF-8, UTF-16 nor Latin-1",
            "Name its --encoding (such as cp1251, gb18030 or shift_jis), or save it as UTF-8.",
            path=name,
        )
    return "cp1252"


def _unmarked_utf16(head: bytes) -> str | None:
    if b"\0" not in head:
        return None
    even, odd = head[0::2].count(0), head[1::2].count(0)
    encoding = "utf-16-le" if odd > even else "utf-16-be"
    text = head.decode(encoding, "replace")
    # Read rightly, nearly every space and line feed is a character of its own.
    blanks = text.count(" ") + text.count("\n")
    if text.isascii() or (blanks >= 2 and 200 * blanks > len(text) and max(even, odd) > 2 * min(even, odd)):
        return encoding if text.count("\ufffd") <= 1 + len(text) // 1000 else None
    return None


def _refuse_binary(head: bytes, wide_text: str | None, name: str) -> None:
    for signature, kind in _BINARIES.items():
        if head.startswith(signature):
            raise GloveError(f"this is {kind}, not plain text", "Extract its text first.", path=name)
    data = head if wide_text is None else wide_text.encode()
    if len(data) - len(data.translate(None, _CONTROLS)) > 2 + len(data) // 50:
        raise GloveError("this is a binary file, not plain text", "Extract its text first.", path=name)
