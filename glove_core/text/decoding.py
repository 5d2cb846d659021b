"""From bytes as people save them to clean text: UTF-8, NFC, LF, no BOM."""

import codecs
import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from ..errors import GloveError, warn

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 1 << 20

_SIGNATURES = {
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
# Large corpora have a broken character here and there. More than this is a sign of the wrong encoding.
_MOST_DAMAGE = 1e-4
_MARK_PILE = regex.compile(r"(\p{M}{64})")

codecs.register_error("glove-mark", lambda error: ("\0", error.end))


def find_encoding(sample: bytes, name: str, given: str | None = None) -> str:
    """The user's encoding, or else chardet's guess."""
    import chardet

    found = chardet.detect(sample)["encoding"] if given is None else given
    if found is None:
        remedy = "Extract its text first. If it is text with control characters, name its --encoding."
        raise GloveError("this is a binary file, not plain text", remedy, path=name)
    try:
        b"text".decode(found, "ignore")
    except (LookupError, TypeError, ValueError):
        remedy = "Use a name such as utf-8, cp1251 or shift_jis."
        raise GloveError(f"{found!r} is not a text encoding", remedy) from None
    encoding = codecs.lookup(found).name
    if encoding in ("ascii", "utf-8-sig"):  # UTF-8 with no accent so far, or with a mark before it
        encoding = "utf-8"
    if given is None and not encoding.startswith("utf"):
        remedy = "If that is wrong, name its --encoding or save it as UTF-8."
        warn(f"this is not UTF-8, so it was read as {found}. {remedy}", path=name)
    return encoding


def kind_of_file(head: bytes) -> str | None:
    """Which binary format this is, of those that people take for text."""
    return next((kind for signature, kind in _SIGNATURES.items() if head.startswith(signature)), None)


class Decoder:
    """Decodes one file, or one part of it."""

    def __init__(self, head: bytes, name: str, encoding: str | None = None) -> None:
        if kind := kind_of_file(head):
            raise GloveError(f"this is {kind}, not plain text", "Extract its text first.", path=name)
        self.name, self.encoding = name, find_encoding(head, name, encoding)
        self._is_guessed = encoding is None
        self._codec = codecs.getincrementaldecoder(self.encoding)("glove-mark")
        self._lines = self._bytes = self._dropped = self._first_dropped = 0

    @property
    def is_wide(self) -> bool:
        return self.encoding.startswith(("utf-16", "utf-32"))

    def transcode(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """The chunks as unchecked UTF-8. What cannot be decoded becomes NUL."""
        for chunk in chunks:
            yield self.transcode_chunk(chunk)
        yield self.transcode_chunk(b"", final=True)

    def transcode_chunk(self, chunk: bytes, final: bool = False) -> bytes:
        if self.encoding == "utf-8":
            return chunk  # `clean` checks it, several times as fast as decoding and encoding would
        try:
            return self._codec.decode(chunk, final).encode(errors="replace")
        except UnicodeError as error:
            cause = f"cannot read it as {self.encoding} ({error})"
            raise GloveError(cause, "Name another --encoding.", path=self.name) from error

    def clean(self, chunks: Iterable[bytes], *, compose: bool = True) -> Iterator[bytes]:
        """Clean blocks from UTF-8 chunks that are cut anywhere. Markup and paths must not be composed."""
        for block in whole_lines(chunks):
            block = block.removeprefix(codecs.BOM_UTF8)  # or it alone would have every line repaired
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not _is_clean(block):
                lines = enumerate(block.split(b"\n"), self._lines + 1)
                block = b"\n".join(self._repair(line, number, compose) for number, line in lines)
            self._lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            self._bytes += len(block)
            self._check_damage()
            if block:
                yield block
        if self._dropped:
            dropped = f"dropped {self._dropped:,} byte(s) that are NUL or not {self.encoding}"
            warn(f"{dropped}, the first of them on this line", path=self.name, line=self._first_dropped)

    def _check_damage(self) -> None:
        """Refuse a file with so many bytes that do not decode that its encoding is probably wrong."""
        if self._dropped > _MOST_DAMAGE * self._bytes:
            remedy = "Name the file's true --encoding, or mend it and save it as UTF-8."
        elif self._dropped and self._is_guessed:
            remedy = f"Name the file's --encoding. If that is {self.encoding}, a few such bytes are dropped."
        else:
            return
        cause = f"a byte on this line is NUL or not {self.encoding}"
        raise GloveError(cause, remedy, path=self.name, line=self._first_dropped)

    def _repair(self, line: bytes, number: int, compose: bool) -> bytes:
        if _is_plain(line):
            return line
        text = line.decode(errors="glove-mark")
        if dropped := text.count("\0"):
            self._dropped, self._first_dropped = self._dropped + dropped, self._first_dropped or number
        return (normalize(text) if compose else _visible(text)).encode()


def normalize(text: str) -> str:
    return "\n".join([line if line.isascii() else _compose(line) for line in _visible(text).split("\n")])


def lower_case(text: str) -> str:
    """The text in lower case. Python would leave the dot of a Turkish İ behind as a mark of its own."""
    return text.lower().replace("i\u0307", "i")


def _visible(text: str) -> str:
    return text.replace("\0", "").replace("\ufeff", "")


def _is_plain(data: bytes) -> bool:
    return data.isascii() and 0 not in data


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
    if cut := block.rfind(b"\n") + 1:
        return cut
    if cut := block.rfind(b"\r", 0, -1) + 1:  # a final CR may be half of a CRLF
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
