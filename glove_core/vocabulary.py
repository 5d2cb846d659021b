"""A vocabulary, and Stanford's file of one: a word and its count on each line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np

from .errors import GloveError
from .files.output import write_text
from .files.store import Store, StoreWriter
from .limits import MAX_TOKEN_BYTES, MAX_VOCABULARY
from .text.streams import open_binary, read_lines
from .text.tables import TITLE_ROWS, Dialect, Row, filled, find_dialect, read_rows

_WORD_NAMES = "word", "words", "token", "tokens", "term", "type", "lemma"
_COUNT_NAMES = "count", "counts", "frequency", "freq", "n"
_BLANK = re.compile(r"[ \t\n]")
# Tables write 1200 as 1200.0 or 1.2e+03 too.
_NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A word's id is its place in `words`."""

    words: list[str]
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.words)


def read_vocabulary(path: Path, *, verbatim: bool = False) -> Vocabulary:
    """Words in the order of the file. Counts may be left out, and are then 0.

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
        counts.append(int(count) if count.isdigit() else min(round(float(count)), 10**18))
    if not lines:
        raise GloveError("the vocabulary is empty", "Put one word on each line.", path=path)
    return Vocabulary(list(lines), np.array(counts, np.int64))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """A line's number, and its word and count."""
    rows = _table(list(read_lines(path)))
    names = list[str]()
    if header := next((row for row in rows[: TITLE_ROWS + 1] if _is_header(row.cells, rows[-1].cells)), None):
        rows, names = [row for row in rows if row.line > header.line], [name.lower() for name in header.cells]
    width = mode([len(filled(row.cells)) for row in rows] or [1])
    if names:
        names = [""] * (width - len(names)) + names  # R gives its row numbers no name
    numeric = [at for at in range(width) if all(_NUMBER.fullmatch(row.cell(at) or "0") for row in rows)]
    first_text = next((at for at in range(width) if at not in numeric), 0)
    word = next((at for at, name in enumerate(names) if name in _WORD_NAMES), first_text)
    counts = [at for at, name in enumerate(names) if name in _COUNT_NAMES]
    counts += [at for at in numeric if at > word]
    for row in rows:
        if names and len(filled(row.cells)) <= len(names):
            yield row.line, [row.cell(word), *map(row.cell, counts[:1])]
        else:
            # Numbers before the word are its count, as `uniq -c` writes it, unless a count follows.
            yield row.line, [row.cell(word), *(filled(row.cells[word + 1 :]) or row.cells[:word])]


def _table(lines: list[str]) -> list[Row]:
    def fits(cells: list[str]) -> bool:
        is_entry = any(map(_NUMBER.fullmatch, cells)) and " " not in "".join(cells)
        return len(cells) > 1 and (is_entry or any(cell.lower() in _WORD_NAMES for cell in cells))

    dialect = find_dialect(lines, fits, among="\t;,| ")
    top = [row for row in islice(read_rows(lines, dialect), 200) if any(row.cells)]
    if 2 * sum(fits(row.cells) for row in top) <= len(top):
        dialect = Dialect(" ")  # words alone, which may hold commas or be one
    if dialect.separator == " " and not all('"' in line for line in lines if line.strip()):
        dialect = Dialect(" ", quoted=False)  # in Stanford's files, quotes are part of a word
    return [row for row in read_rows(lines, dialect) if any(row.cells)]


def _is_header(cells: list[str], last_row: list[str]) -> bool:
    if len(filled(cells)) < 2 or any(map(_NUMBER.fullmatch, cells)):
        return False
    if any(cell.lower() in _WORD_NAMES for cell in cells):
        return True
    return len(cells) == len(last_row) and any(map(_NUMBER.fullmatch, last_row))


def _verbatim_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Stanford's tools cut a long word within a character, so a byte that is not UTF-8 is kept, as \\xNN."""
    with open_binary(path) as stream:
        text = stream.read().decode("utf-8-sig", "backslashreplace")
    rows = read_rows(re.split("\r\n?|\n", text), Dialect(" ", quoted=False))
    return ((row.line, row.cells) for row in rows if row.cells)


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    rows = zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)
    write_text(path, "".join(f"{word} {count}\n" for word, count in rows))


def store_vocabulary(writer: StoreWriter, vocabulary: Vocabulary) -> None:
    writer.append_words("words", vocabulary.words)
    writer.append("word counts", vocabulary.counts.astype(np.int64))


def stored_vocabulary(store: Store) -> Vocabulary:
    words = store.read_words("words")
    store.expect("word counts", "<i8", len(words))
    return Vocabulary(words, store.read("word counts"))
