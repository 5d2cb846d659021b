"""Vectors as pandas, R and spreadsheets save them: which column has the words, and which the dimensions."""

import codecs
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ..errors import GloveError
from ..text.streams import split_after
from ..text.tables import TITLE_ROWS, Dialect, Row, filled, find_dialect, is_blank, read_rows
from .numbers import check_last_number, is_fraction, is_number, to_float
from .parsing import MAX_ROW_BYTES, SAMPLE_ROWS, ParsedRows, checked_dim, one_row, parse_numbers, shown

_SAMPLE_LINES = 100
_MANY_ROWS = 10
_WORD_NAME = re.compile(r"words?|tokens?|terms?|vocab(ulary)?", re.I)
_KEY_NAME = re.compile(r"vocab[a-z_]*|keys?|labels?|names?", re.I)  # of the words, or of something else
_INDEX_NAME = re.compile(r"|index|idx|unnamed: \d+|level_0|\.\.\.1", re.I)
_ID_NAME = re.compile(r"(.*[ _.]|word|token)?(id|index|idx)", re.I)
_COUNT_NAME = re.compile(r"(.*[ _.])?(counts?|freq|frequency|occurrences|rank)", re.I)
_NUMBERED_NAME = re.compile(r"(?P<stem>\D*)(?P<number>\d+)(\.0)?")
_AXES = {"x": 1, "y": 2, "z": 3}
_MISSING = {"", "NA", "N/A", "#N/A", "NULL"}


@dataclass(frozen=True)
class VectorTable:
    dialect: Dialect
    first_line: int  # below any titles and header
    width: int
    word: int  # its column
    dimensions: list[int]  # their columns
    promised = None

    @property
    def dim(self) -> int:
        return len(self.dimensions)

    def rows(self, blocks: Iterator[bytes], path: Path) -> Iterator[ParsedRows]:
        last_rows = deque[list[str]](maxlen=SAMPLE_ROWS)
        last_line = deque[str](maxlen=1)

        def lines() -> Iterator[str]:
            for line in _lines(split_after(blocks, b"\n", str(path))):
                last_line.append(line)
                yield line

        for row in read_rows(lines(), self.dialect, MAX_ROW_BYTES):
            if row.line >= self.first_line and any(row.cells):
                self._check(row, path)
                last_rows.append([row.cells[column] for column in self.dimensions])
                values = parse_numbers(last_rows[-1], path, row.line)
                yield one_row(row.cell(self.word).encode("latin-1"), values, path, row.line)
        if last_rows and last_line[0].endswith(last_rows[-1][-1]):
            check_last_number([number for numbers in last_rows for number in numbers], path, row.line)

    def _check(self, row: Row, path: Path) -> None:
        if len(row.cells) < self.width or any(row.cells[self.width :]):
            cause = f"the row has {len(filled(row.cells))} cells, and the others have {self.width}"
            remedy = "Mend or remove the row. A word that holds the separator needs quotes around it."
            raise GloveError(cause, remedy, path=path, line=row.line)
        if "\n" in row.cells[self.word]:
            cause = f"the word {_shown(row.cells[self.word])} holds a line break"
            raise GloveError(cause, "Mend or remove the row.", path=path, line=row.line)


def find_table(head: bytes, path: Path) -> VectorTable | None:
    """The table that a file holds, or None if its rows are a word and its numbers between blanks."""
    lines = list(_lines(head.split(b"\n", _SAMPLE_LINES)[:_SAMPLE_LINES]))
    if len(head) >= MAX_ROW_BYTES and 1 < len(lines) < _SAMPLE_LINES:
        lines.pop()  # the head ends within it
    dialect = _dialect(lines)
    rows = [row._replace(cells=filled(row.cells)) for row in read_rows(lines, dialect) if any(row.cells)]
    if 2 * sum(1 for row in rows if _numbers(row.cells)) < max(len(rows) - TITLE_ROWS - 1, 1):
        return None
    names, rows = _below_header(rows, dialect)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if names:
        if width == len(names) + 1:
            names = ["", *names]  # R has no name for the column of words
        width = len(names)
    whole_rows = [row for row in rows if len(row.cells) == width] or rows
    columns = [[row.cell(at) for row in whole_rows] for at in range(width)]
    is_plain = not names and dialect.separator == " " and not _has_index(columns)
    if is_plain and any(map(_is_text, columns[1:])):
        return None  # words with spaces
    word = _word_column(names, columns, path)
    dimensions = _dimensions(names, columns, word, path)
    if not names and dialect.separator.isspace():
        dialect = replace(dialect, quoted=dialect.quoted and _needs_quotes(lines, columns[word]))
        has_spaces = dialect.separator == "\t" and any(" " in each for each in columns[word])
        if dimensions == list(range(1, width)) and not (dialect.quoted or has_spaces):
            return None
    checked_dim(len(dimensions), path)
    return VectorTable(replace(dialect, width=width), rows[0].line, width, word, dimensions)


def _lines(encoded: Iterable[bytes]) -> Iterator[str]:
    """The lines as Latin-1, which carries the words' bytes through, whatever their encoding."""
    for number, line in enumerate(encoded):
        yield (line if number else line.removeprefix(codecs.BOM_UTF8)).decode("latin-1")


def _dialect(lines: list[str]) -> Dialect:
    if ours := re.match(r"word([,\t])d1\b", lines[0]):
        return Dialect(ours[1])
    # Words may end in a number, so where tabs part the numbers, spaces part nothing.
    content = [line for line in lines if not is_blank(line)]
    with_tabs = sum(1 for row in read_rows(content, Dialect("\t")) if _numbers(row.cells[1:]))
    return find_dialect(lines, _numbers, among="\t" if 2 * with_tabs >= len(content) else " ;,|")


def _numbers(cells: list[str]) -> int:
    return sum(1 for cell in cells if is_number(cell))


def _fractions(cells: list[str]) -> int:
    return sum(1 for cell in cells if is_fraction(cell))


def _needs_quotes(lines: list[str], words: list[str]) -> bool:
    """Whether a program has plainly added quotes. Otherwise "hello" is a word with its quotes."""
    quoted = [line for line in lines if re.search(r'(^|\s)".+"\s', line)]
    is_escaped = any('"' in word or " " in word for word in words)
    return len(quoted) >= max(len(words), 2) or (bool(quoted) and is_escaped)


def _below_header(rows: list[Row], dialect: Dialect) -> tuple[list[str], list[Row]]:
    """The names of the columns, if there are any, and the rows below them and below any titles."""
    for at, row in enumerate(islice(rows[:-1], TITLE_ROWS + 1)):
        below = [each.cells for each in rows[at + 1 :]]
        if _is_header(row.cells, below, dialect.separator):
            return row.cells, rows[at + 1 :]
        if _numbers(row.cells[1:]):
            return [], rows if dialect.separator == " " else rows[at:]
    return [], rows


def _is_header(cells: list[str], below: list[list[str]], separator: str) -> bool:
    """Whether a row has names, or the columns' numbers as pandas writes them."""
    second = below[0]
    if len(second) - len(cells) not in (0, 1) or len(cells) < 2 or not _numbers(second):
        return False
    numbers = [cell for cell in cells if is_number(cell)]
    names = [cell for cell in cells if not is_number(cell)]
    if not numbers:  # a title may have as many cells as the header below it
        return not (len(below) > 1 and _is_header(second, below[1:], separator))
    if len(names) > 1 and separator != " " and any(map(_WORD_NAME.fullmatch, names)):
        return True
    if not any(numbers == [str(n) for n in range(start, start + len(numbers))] for start in (0, 1)):
        return False
    if not names:  # the column of words has a number too, or no name
        return len(second) > len(cells) or not is_number(second[0]) or _are_measured(second[1:])
    if any(map(_is_known, names)) or any(map(_COUNT_NAME.fullmatch, names[1:])):
        return True
    # "a 0 1" may be a word with its vector.
    is_long = len(numbers) > 2 or (numbers == ["0", "1"] and separator != " " and len(below) > 1)
    return is_long and _are_measured([value for row in below for value in row[-len(numbers) :]])


def _is_known(name: str) -> bool:
    return any(kind.fullmatch(name) for kind in (_WORD_NAME, _KEY_NAME, _INDEX_NAME, _ID_NAME))


def _word_column(names: list[str], columns: list[list[str]], path: Path) -> int:
    for at, name in enumerate(names):
        # "word vector" above rows of three cells looks like R's header, which starts at the second.
        if _WORD_NAME.fullmatch(name) and (at == 0 or 2 * _fractions(columns[at]) <= len(columns[at])):
            return at
    texts = [at for at, column in enumerate(columns) if _is_text(column)]
    if len(texts) > 1:
        cause = f"{_called(texts[0], names)} and {_called(texts[1], names)} both hold text"
        raise GloveError(cause, "Name the column of words `word`, in a header row.", path=path)
    if texts:
        return texts[0]
    if all(re.search(r"[ \t]\[?-?\d+\.\d+$", cell) for cell in columns[0]):
        cause = f"the first cell, {_shown(columns[0][0])}, holds both a word and a number"
        raise GloveError(cause, "Use one separator between all the cells.", path=path, line=1)
    if keys := [at for at, name in enumerate(names) if _KEY_NAME.fullmatch(name)]:
        return keys[0]
    if 2 * _fractions(columns[0]) > len(columns[0]) or not all(map(any, columns)):
        remedy = "Put each row's word before its numbers. A projector's words are in its metadata file."
        raise GloveError("the rows have numbers and no words", remedy, path=path, line=1)
    # The words are ids, which may follow a row index.
    if len(names) <= 2 or not _INDEX_NAME.fullmatch(names[0]) or _NUMBERED_NAME.fullmatch(names[1]):
        return 0
    return 1 if _are_whole(columns[1]) and not _COUNT_NAME.fullmatch(names[1]) else 0


def _dimensions(names: list[str], columns: list[list[str]], word: int, path: Path) -> list[int]:
    """The columns that are not words, ids, counts or other notes on the words."""
    others = [at for at in range(len(columns)) if at != word]
    if names:
        others = [at for at in others if not _is_note(names[at], columns[at])]
        numbered = {at: place for at in others if (place := _place_in_series(names[at]))}
        if len(numbered) > 1:
            # Whole numbers stand out as labels only beside fractions.
            has_fractions = any(_fractions(columns[at]) for at in numbered)
            rest = [at for at in others if at not in numbered]
            if doubtful := [at for at in rest if not (has_fractions and _are_whole(columns[at]))]:
                cause = (
                    f"{_called(doubtful[0], names)} may be a dimension, like {_shown(names[min(numbered)])}"
                )
                raise GloveError(cause, "Remove it, or name it as the dimensions are named.", path=path)
            if len({stem for stem, _ in numbered.values()}) > 1:
                return list(numbered)
            return sorted(numbered, key=numbered.__getitem__)
    elif word == 1 and _has_index(columns):
        others.remove(0)
    for at in others[:1] + others[-1:]:
        if _are_counts(columns[at], [cell for other in others if other != at for cell in columns[other]]):
            cause = f"{_called(at, names)} seems to hold counts or ids, such as {columns[at][0]}"
            remedy = "Remove it. If it is a dimension, write its numbers with a decimal point."
            raise GloveError(cause, remedy, path=path)
    return others


def _place_in_series(name: str) -> tuple[str, float] | None:
    """The stem and number of a dimension's name, such as d2, 2 or y."""
    if match := _NUMBERED_NAME.fullmatch(name):
        return match["stem"], float(match["number"])
    return ("axis", _AXES[name.lower()]) if name.lower() in _AXES else None


def _is_note(name: str, cells: list[str]) -> bool:
    if _INDEX_NAME.fullmatch(name):
        return not _fractions([cell.removesuffix(".0") for cell in cells])
    if _ID_NAME.fullmatch(name) or _COUNT_NAME.fullmatch(name):
        return True
    return _is_text(cells) and not _numbers(cells)


def _has_index(columns: list[list[str]]) -> bool:
    """Whether row numbers or ids stand before the words."""
    first = columns[0]
    return len(columns) > 2 and _are_whole(first) and len({*first}) == len(first) > 1 and _is_text(columns[1])


def _are_counts(cells: list[str], beside: list[str]) -> bool:
    """Whether these are whole numbers beside fractions, too many or too large to be so by chance."""
    if not (_are_whole(cells) and len({*cells}) > 1 and _are_measured(beside)):
        return False
    sizes = [abs(to_float(cell)) for cell in beside if is_number(cell)]
    return len(cells) >= _MANY_ROWS or max(map(float, cells)) > 10 * max(*sizes, 1)


def _is_text(cells: list[str]) -> bool:
    """Whether most cells are text. A number that is missing, or written in some odd way, is not."""
    texts = [
        cell for cell in cells if not (cell in _MISSING or is_number(cell) or re.search(r"\d\.\d", cell))
    ]
    return 2 * len(texts) >= len(cells)


def _are_whole(cells: list[str]) -> bool:
    return all(re.fullmatch("[0-9]+", cell) for cell in cells)


def _are_measured(cells: list[str]) -> bool:
    return _fractions(cells) > 0.9 * len(cells)


def _called(column: int, names: list[str]) -> str:
    return f"the column {_shown(names[column])}" if names and names[column] else f"column {column + 1}"


def _shown(cell: str) -> str:
    return shown(cell.encode("latin-1"))
