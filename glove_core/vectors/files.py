"""Reading vector files: GloVe text, word2vec text and binary, fastText's .vec, tables, and our own."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path

import numpy as np

from ..errors import GloveError, warn
from ..files.store import MAGIC, Store, stored_kind
from ..limits import MAX_VOCABULARY, check_path, check_range, wrong_argument
from ..text.archives import open_input, peek
from ..text.decoding import find_encoding
from .detection import find_format, plain_blocks
from .parsing import ParsedRows, shown
from .vectors import Vectors
from .writing import KIND, VERSION, first_non_finite, repeated_rows

_NOTES = ("readme", "licen", "copying", "notice")
# word2vec cuts a long word after so many bytes, even within a character.
_CUT_CHARACTER = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})(?=\n)")


def read_vectors(
    path: str | PathLike[str],
    *,
    member: str | None = None,
    limit: int | None = None,
    encoding: str | None = None,
) -> Vectors:
    """The vectors in a file, whose content tells its format, or in a released set such as glove.6B.50d.

    `member` chooses among the files of a zip, and `limit` keeps the first rows only. `encoding` is that
    of words that are not UTF-8.
    """
    path = check_path("the vector file", path)
    if limit is not None:
        check_range("the limit", limit, 1)
    if not isinstance(member, str | None):
        raise wrong_argument("the member", member, "Use its name, as a str.")
    encoding = None if encoding is None else find_encoding(b"", str(path), encoding)
    if not path.exists():
        from .released import find_vectors

        path, member = find_vectors(path, member)
    if member is None and stored_kind(path):
        return _read_native(path, limit)
    names = []
    with open_input(path) as source:
        for packed in source.members():
            names.append(packed.name.removeprefix(source.name + "/"))
            if member in (names[-1], Path(names[-1]).name) or (member is None and packed.start is None):
                return _read_stream(packed.chunks, Path(packed.name), limit, encoding)
    data = [name for name in names if not Path(name).name.lower().startswith(_NOTES)]
    if member is None and len(data) == 1 and path.is_file():
        return read_vectors(path, member=data[0], limit=limit, encoding=encoding)
    if any(name.endswith("data.pkl") for name in names):
        remedy = "Load it yourself, and write it with glove_core.Vectors(words, matrix).save(output)."
        raise GloveError("this is a PyTorch pickle, and loading it could run any code", remedy, path=path)
    if not names:
        raise GloveError("this archive is empty", "Give a file of word vectors.", path=path)
    if names == [source.name]:
        raise GloveError("this is not a zip", "Leave out --member.", path=path)
    cause = "this archive holds several files" if member is None else f"this archive has no {member!r}"
    raise GloveError(cause, f"Choose one with --member: {', '.join(names[:20])}.", path=path)


def _read_native(path: Path, limit: int | None) -> Vectors:
    store = Store(path, KIND, VERSION)
    words = store.read_words("words")
    store.expect("matrix", "<f4", len(words), None)
    return Vectors(words[:limit], store.read("matrix")[:limit])


def _read_stream(blocks: Iterator[bytes], path: Path, limit: int | None, encoding: str | None) -> Vectors:
    head, blocks = peek(blocks, len(MAGIC))
    if head == MAGIC:
        with tempfile.NamedTemporaryFile(prefix="glove-unpacked-") as unpacked:
            unpacked.writelines(blocks)
            unpacked.flush()
            return _read_native(Path(unpacked.name), limit)

    head, blocks = plain_blocks(blocks, path)
    format = find_format(head, path)
    # A bytearray grows in place, so a header is never trusted with an allocation and nothing is held twice.
    words, values, lines = bytearray(), bytearray(), _Lines(path)
    for rows in format.rows(blocks, path):
        words += rows.words
        values += rows.values.ravel().data
        lines.add(rows)
        if limit is not None and lines.rows >= limit:
            break
        if lines.rows > MAX_VOCABULARY:
            raise GloveError(f"there are over {MAX_VOCABULARY:,} words", "Use --limit.", path=path)
    else:
        _check_row_count(lines, format.promised, path)
    matrix = np.frombuffer(values, np.float32).reshape(-1, format.dim)[:limit]
    return _checked(_decode_words(bytes(words), lines, encoding)[:limit], matrix, lines)


class _Lines:
    """Where in its file each row was, for messages."""

    def __init__(self, path: Path) -> None:
        self.path, self.rows, self.skipped = path, 0, 0
        self._runs: list[tuple[int, int]] = []  # (first row, its line)

    def add(self, rows: ParsedRows) -> None:
        if rows.line is not None and rows.line != self.of(self.rows):
            self._runs.append((self.rows, rows.line))
        self.rows += len(rows.values)
        self.skipped += rows.skipped

    def of(self, row: int) -> int | None:
        return next((line + row - first for first, line in reversed(self._runs) if first <= row), None)


def _check_row_count(lines: _Lines, promised: int | None, path: Path) -> None:
    count = lines.rows + lines.skipped
    if promised is not None and count < promised:
        remedy = "The file is cut short: download or write it again, or correct the header."
        raise GloveError(
            f"the header promises {promised:,} words, and there are {count:,}", remedy, path=path
        )
    if lines.rows == 0:
        raise GloveError("there are no vectors in the file", "Give a file of word vectors.", path=path)
    if promised is not None and count > promised:
        warn(f"the header promises {promised:,} words; read all {count:,}", path=path)


def _decode_words(words: bytes, lines: _Lines, given: str | None) -> list[str]:
    """Decode the words as UTF-8, which is the formats' own encoding, and guess another if they are not."""
    with suppress(UnicodeDecodeError):
        return words.decode().split("\n")[:-1]
    with suppress(UnicodeDecodeError):
        if not _CUT_CHARACTER.sub(b"", words).decode().isascii():
            warn("some words are cut within a character, which became U+FFFD", path=lines.path)
            return words.decode(errors="replace").split("\n")[:-1]
    encoding = find_encoding(words, str(lines.path), given)
    try:
        return words.decode(encoding).split("\n")[:-1]
    except UnicodeDecodeError as error:
        row = words.count(b"\n", 0, error.start)
        word = words.split(b"\n")[row]
        cause = f"the word {shown(word)} is not valid {encoding}"
        remedy = "Name the file's true --encoding, or mend the word."
        raise GloveError(cause, remedy, path=lines.path, line=lines.of(row)) from None


def _checked(words: list[str], matrix: np.ndarray, lines: _Lines) -> Vectors:
    path = lines.path
    if (row := first_non_finite(matrix)) is not None:
        cause = f"the vector of {words[row]!r} holds a value that is not finite"
        raise GloveError(cause, "Remove the row, or train the vectors again.", path=path, line=lines.of(row))
    if zeros := np.flatnonzero(~matrix.any(axis=1)).tolist():
        message = f"the vector of {words[zeros[0]]!r} is zero, so its cosines are 0{_and_more(zeros)}"
        warn(message, path=path, line=lines.of(zeros[0]))
    if repeats := repeated_rows(words):
        _check_one_set(words, matrix, repeats, lines)
        message = f"{words[repeats[0]]!r} is repeated; kept its first vector{_and_more(repeats)}"
        warn(message, path=path, line=lines.of(repeats[0]))
        return Vectors(list(dict.fromkeys(words)), np.delete(matrix, repeats, axis=0))
    return Vectors(words, matrix)


def _check_one_set(words: list[str], matrix: np.ndarray, repeats: list[int], lines: _Lines) -> None:
    """Refuse a file in which most words have two vectors. Released ones repeat a word here and there."""
    first = dict(zip(reversed(words), reversed(range(len(words))), strict=True))
    twice = {words[row]: row for row in repeats if (matrix[row] != matrix[first[words[row]]]).any()}
    if len(twice) > max(len(first) / 2, 1):
        word, row = next(iter(twice.items()))
        cause = (
            f"{len(twice):,} of the {len(first):,} words, such as {word!r}, have a second, different vector"
        )
        remedy = "If two sets of vectors were joined, give one of them."
        raise GloveError(cause, remedy, path=lines.path, line=lines.of(row))


def _and_more(rows: list[int]) -> str:
    return f" (and {len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
