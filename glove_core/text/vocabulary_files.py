"""Reading a vocabulary: Stanford's file of words and counts, a list of words, or a table."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from statistics import mode

import numpy as np

from ..errors import GloveError
from ..limits import MAX_TOKEN_BYTES, MAX_VOCABULARY
from ..vocabulary import Vocabulary
from .streams import open_binary, read_lines
from .tables import (
    TITLE_ROWS,
    Dialect,
    Row,
    filled,
    find_dialect,
    numbers_columns,
    read_rows,
    without_markdown,
)

_WORD_NAMES = "word", "words", "token", "tokens", "term", "type", "lemma"
_BAD_BYTE_WITHIN = re.compile("[\udc80-\udcff][^\udc80-\udcff]")
_BLANK = re.compile(r"[ \t\n]")
# Tables write 1200 as 1,200, 1200.0 or 1.2e+03 too.
_NUMBER = re.compile(r"([0-9]{1,18}|[0-9]{1,3}(,[0-9]{3}){1,5})(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")


def read_vocabulary(path: Path, *, verbatim: bool = False) -> Vocabulary:
    """Words in the order of the file. A count is 0 unless it follows its word, as in Stanford's files.

    Words are cleaned as a corpus is. `verbatim` is for another program's ids, whose words must stay apart.
    """
    lines: dict[str, int] = {}
    counts = []
    for number, fields in _verbatim_rows(path) if verbatim else _rows(path):
        word, count = fields[0], " ".join(fields[1:]) or "0"
        if not _NUMBER.fullmatch(count) or not word or _BLANK.search(word):
            cause = f"{' '.join(fields)[:60]!r} is not a word and its count"
            raise GloveError(
                cause, "Put one word on each line, alone or before its count.", path=path, line=number
            )
        if word in lines:
            cause = f"{word!r} is already on line {lines[word]}"
            raise GloveError(cause, "Remove one of them.", path=path, line=number)
        if not verbatim and len(word.encode()) > MAX_TOKEN_BYTES:
            cause = f"the word is longer than {MAX_TOKEN_BYTES} bytes"
            raise GloveError(cause, "Remove it.", path=path, line=number)
        if len(lines) == MAX_VOCABULARY:
            raise GloveError(f"there are over {MAX_VOCABULARY:,} words", "Keep the frequent ones.", path=path)
        lines[word] = number
        counts.append(int(count) if count.isdigit() else min(round(_value(count)), 10**18))
    if not lines:
        raise GloveError("the vocabulary is empty", "Put one word on each line.", path=path)
    return Vocabulary(list(lines), np.array(counts, np.int64))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """A line's number, its word, and whatever else on the line should be its count."""
    rows = _table(without_markdown(list(read_lines(path))))
    if _ends_in_total(rows):
        rows.pop()
    width = mode([len(filled(row.cells)) for row in rows] or [1])
    names = list[str]()
    if width > 1 and (header := _header(rows)):
        rows = [row for row in rows if row.line > header.line]
        names = [""] * (width - len(header.cells)) + header.cells  # R gives its row numbers no name
    named = [at for at, name in enumerate(names) if name.lower() in _WORD_NAMES]
    spelt = [at for at in range(width) if not all(_NUMBER.fullmatch(row.cell(at) or "0") for row in rows)]
    word = next(chain(named, spelt), 0)
    for row in rows:
        is_named = len(filled(row.cells)) <= len(names)
        yield row.line, [row.cell(word), *([] if is_named else filled(row.cells[word + 1 :]))]


def _table(lines: list[str]) -> list[Row]:
    def fits(cells: list[str]) -> bool:
        is_entry = any(map(_NUMBER.fullmatch, cells)) and " " not in "".join(cells)
        return len(cells) > 1 and (is_entry or _names_words(cells))

    dialect = find_dialect(lines, fits, among="\t;,| ")
    top = [row for row in islice(read_rows(lines, dialect), 200) if any(row.cells)]
    has_header = bool(top) and _names_words(top[0].cells)
    if not has_header and 2 * sum(fits(row.cells) for row in top) <= len(top):
        dialect = Dialect(" ")  # words alone, which may hold commas or be one
    if dialect.separator == " " and not all('"' in line for line in lines if line.strip()):
        dialect = Dialect(" ", quoted=False)  # in Stanford's files, quotes are part of a word
    rows = [row for row in read_rows(lines, dialect) if any(row.cells)]
    # In Stanford's files, "0 1" is a word and its count.
    return rows[1:] if dialect.separator != " " and numbers_columns(rows[0].cells) else rows


def _names_words(cells: list[str]) -> bool:
    return len(cells) > 1 and any(cell.lower() in _WORD_NAMES for cell in cells)


def _ends_in_total(rows: list[Row]) -> bool:
    """Whether the last row is called a total, and has the sum of a column of counts."""
    if len(rows) < 3 or not any(cell.lower() in ("total", "sum") for cell in rows[-1].cells):
        return False
    *above, last = rows
    sums = (sum(_value(row.cell(at)) for row in above) for at in range(len(last.cells)))
    return any(0 < total == _value(cell) for total, cell in zip(sums, last.cells, strict=True))


def _value(cell: str) -> float:
    return float(cell.replace(",", "")) if _NUMBER.fullmatch(cell) else 0


def _header(rows: list[Row]) -> Row | None:
    """A row at the top that names the column of words, or else the last there with no number."""
    top = rows[: TITLE_ROWS + 1]
    top = list(takewhile(lambda row: not any(map(_NUMBER.fullmatch, row.cells)), top))
    for row in top:
        if _names_words(row.cells):
            return row
    has_numbers = any(map(_NUMBER.fullmatch, rows[-1].cells))
    return top[-1] if top and has_numbers and len(filled(top[-1].cells)) > 1 else None


def _verbatim_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows of a file that Stanford's tools wrote."""
    # Stanford's tools may cut a word within its last character, whose bytes are then kept as \xNN.
    with open_binary(path) as stream:
        text = stream.read().decode("utf-8-sig", "surrogateescape")
    for row in read_rows(re.split("\r\n?|\n", text), Dialect(" ", quoted=False)):
        if _BAD_BYTE_WITHIN.search(row.cell(0)):
            raise GloveError("this word is not UTF-8", "Save the file as UTF-8.", path=path, line=row.line)
        if row.cells:
            cells = (cell.encode(errors="surrogateescape") for cell in row.cells)
            yield row.line, [cell.decode(errors="backslashreplace") for cell in cells]
