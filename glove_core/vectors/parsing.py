"""The words and values in the rows of GloVe and word2vec files."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import GloveError, warn
from ..limits import MAX_DIM
from .numbers import check_last_number, has_extra_numbers, is_number, is_usual, to_float

MAX_ROW_BYTES = 1 << 20
SAMPLE_ROWS = 25  # enough to show what is usual in a file
FORMATS = "Give GloVe or word2vec text (a word, then its numbers, on each line), word2vec binary or .glove."
_FIELD = re.compile(rb"[^ \t]+")
_BLANK_LINES = re.compile(rb"[ \t\r\n]*\n")
_TEXT_THEN_SPACE = re.compile(rb"[^\x00-\x20]{0,100} ")


@dataclass(frozen=True)
class RowFormat:
    """How a file spells its rows, and what stands before them."""

    dim: int
    binary: bool = False
    promised: int | None = None  # the rows that a header announces
    header: bytes = b""  # all that comes before the rows, such as a BOM

    def rows(self, blocks: Iterable[bytes], path: Path) -> Iterator["ParsedRows"]:
        parse = _binary_rows if self.binary else _text_rows
        return parse(_after_header(blocks, self.header), self, path)


class ParsedRows(NamedTuple):
    words: bytes  # each ends in LF
    values: np.ndarray
    line: int | None  # of the first; the others follow it directly
    skipped: int = 0  # rows with no word, which a header counts too


def split_fields(line: bytes) -> list[str]:
    """A line's fields as Latin-1, which carries a word's bytes through, whatever their encoding."""
    return [field.decode("latin-1") for field in _FIELD.findall(line.rstrip(b"\r"))]


def parse_numbers(fields: list[str], path: Path, line: int) -> np.ndarray:
    """The fields' numbers, as a matrix of one row."""
    try:
        values = array("f", map(float, fields))
    except ValueError:
        for field in fields:
            if not is_number(field):
                what = shown(field.encode("latin-1")) if field else "an empty cell"
                cause = f"{what} stands where one of the row's {len(fields)} numbers should"
                raise GloveError(cause, "Mend or remove the row.", path=path, line=line) from None
        values = array("f", map(to_float, fields))
    return np.frombuffer(values, np.float32)[None]


def one_row(word: bytes, values: np.ndarray, path: Path, line: int) -> ParsedRows:
    if word:
        return ParsedRows(word + b"\n", values, line)
    warn("skipped a row that has no word", path=path, line=line)
    return ParsedRows(b"", values[:0], None, skipped=1)


def checked_dim(dim: int, path: Path) -> int:
    if not 1 <= dim <= MAX_DIM:
        raise GloveError(f"the vectors have {dim:,} dimensions", f"Use 1 to {MAX_DIM:,}.", path=path, line=1)
    return dim


def shown(field: bytes) -> str:
    return repr(field[:60].decode(errors="replace"))


def _text_rows(blocks: Iterable[bytes], format: RowFormat, path: Path) -> Iterator[ParsedRows]:
    from .kernels import parse_rows

    line, text, tail = 1 + format.header.count(b"\n"), b"", b""
    for block in chain(blocks, [None]):
        last_text, text = text, tail + (b"\n" if block is None else block)
        end = text.rfind(b"\n") + 1
        tail = text[end:]
        if len(tail) > MAX_ROW_BYTES:
            cause = f"a line is longer than the limit of {MAX_ROW_BYTES:,} bytes"
            raise GloveError(cause, FORMATS, path=path, line=line + text.count(b"\n"))
        characters, words = np.frombuffer(text, np.uint8, end), np.empty(end, np.uint8)
        values = np.empty((end // (2 * format.dim) + 1, format.dim), np.float32)
        at = 0
        while at < end:
            at, count, word_bytes = parse_rows(characters, at, values, words)
            if count:
                yield ParsedRows(words[:word_bytes].tobytes(), values[:count], line)
                line += count
            if blank := _BLANK_LINES.match(text, at, end):
                at, line = blank.end(), line + blank[0].count(b"\n")
            elif at < end:
                stop = text.index(b"\n", at)
                yield one_row(*_irregular_row(text[at:stop], format.dim, path, line), path, line)
                at, line = stop + 1, line + 1
    if last_text[-1:].strip():
        rows = last_text.rsplit(b"\n", SAMPLE_ROWS)[1:] or [last_text]
        numbers = [field for row in rows for field in split_fields(row)[-format.dim :]]
        check_last_number(numbers, path, line - 1)


def _binary_rows(blocks: Iterable[bytes], format: RowFormat, path: Path) -> Iterator[ParsedRows]:
    size, tail, count = 4 * format.dim, b"", 0
    for block in blocks:
        data = tail + block
        find, last_space = data.find, max(len(data) - size, 0)
        at, words, starts = 0, [], []
        while (space := find(b" ", at, last_space)) >= 0:
            words.append(data[at:space].lstrip(b"\n"))
            starts.append(space + 1)
            at = space + 1 + size
        tail = data[at:]
        values = np.empty((0, format.dim), np.float32)
        if words:
            windows = np.lib.stride_tricks.sliding_window_view(np.frombuffer(data, np.uint8), size)
            values = windows[np.array(starts)].view("<f4")
            if count == 0:
                _check_byte_order(values[:SAMPLE_ROWS], path)
            ends_line = np.frombuffer(data, np.uint8).take(np.add(starts, size), mode="clip") == ord("\n")
            _check_alignment(words, values, ends_line, count, path)
        if len(tail) > MAX_ROW_BYTES or b"\n" in b"".join(words):
            cause = f"the rows are not a word and {format.dim} float32 numbers each, as the header promises"
            raise GloveError(cause, "Correct the header, or download the file again.", path=path)
        blank = [row for row, word in enumerate(words) if not word]
        if blank:
            warn(f"skipped row {count + blank[0] + 1:,}, which has no word", path=path)
            values = np.delete(values, blank, axis=0)
        yield ParsedRows(b"\n".join([*filter(None, words), b""]), values, None, len(blank))
        count += len(words)
    if tail.strip():
        cause = f"the file is cut short in row {count + 1:,}"
        raise GloveError(cause, "Download it again, or write it again with float32 numbers.", path=path)


def _check_byte_order(values: np.ndarray, path: Path) -> None:
    """Refuse big-endian numbers, unless they are so few that they may look better swapped by chance."""
    looks_swapped = not is_usual(values, 1e-12, 1e6).all() and is_usual(values.view(">f4"), 1e-12, 1e4).all()
    if looks_swapped and len(np.unique(values)) >= 4:
        cause = "the numbers are big-endian, as Java writes them, and word2vec's format is little-endian"
        raise GloveError(cause, "Write the file again in little-endian order, or as text.", path=path)


def _check_alignment(
    words: list[bytes], values: np.ndarray, ends_line: np.ndarray, before: int, path: Path
) -> None:
    """Refuse a word with a space, whose other half would be read as numbers of no likely size."""
    unlikely = ~(ends_line | is_usual(values[:, :8]).all(axis=1))
    for row in np.flatnonzero(unlikely).tolist():
        if rest := _TEXT_THEN_SPACE.match(values[row].tobytes()):
            word = shown(words[row] + b" " + rest[0][:-1])
            cause = f"row {before + row + 1:,} seems to have the word {word}, and this format holds no space"
            raise GloveError(cause, "Save the vectors as text, or with _ in place of spaces.", path=path)


def _after_header(blocks: Iterable[bytes], header: bytes) -> Iterator[bytes]:
    left = len(header)
    for block in blocks:
        if len(block) > left:
            yield block[left:]
        left = max(left - len(block), 0)


def _irregular_row(text: bytes, dim: int, path: Path, line: int) -> tuple[bytes, np.ndarray]:
    """Parse a row whose last `dim` fields are the numbers. All that comes before them is the word."""
    fields, places = split_fields(text), list(_FIELD.finditer(text.rstrip(b"\r")))
    first = shown(places[0][0])
    has_word = not text.startswith((b" ", b"\t"))
    if len(fields) < (dim + 1 if has_word else dim):
        cause = f"the row for {first} has {len(fields) - 1} numbers, and the others have {dim}"
        raise GloveError(
            cause, "Mend or remove the row; if it is the last, the file is cut short.", path=path, line=line
        )
    values = parse_numbers(fields[-dim:], path, line)
    before = text[: places[-dim].start()]
    word = before.strip(b" \t")
    ends_at_tab = before.endswith(b"\t") and b"\t" not in word and text.count(b"\t") in (1, dim)
    if not ends_at_tab and has_extra_numbers(fields[:-dim], fields[-dim:]):
        cause = f"the row for {first} has more than {dim} numbers, unless its word is {shown(word)}"
        remedy = "Mend or remove the row. If that is its word, join the parts with _."
        raise GloveError(cause, remedy, path=path, line=line)
    return word, values
