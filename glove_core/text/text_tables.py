"""Telling a CSV or TSV corpus from plain text, and finding its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, islice
from statistics import mode
from typing import Any

from .tables import TITLE_ROWS, Dialect, Row, columns_named, filled, find_dialect, numbers_columns, read_rows

SAMPLE_ROWS = 200
TEXT_NAME = re.compile(r"(?i)texts?|sentences?|content|body|review|comment|message|tweet")
_OTHER_NAME = re.compile(r"(?i)(\w+_)?id|label|title|date|url")
_SEPARATORS = "\t;,|"
_ROWS_ABOVE_A_HEADER = 30  # where the user names its columns
_MOST_WORDS_IN_A_NAME = 4
_LEAST_WORDS_IN_PROSE = 3
_TABLE_SUFFIX = re.compile(r"(?i)\.[ct]sv(\.\w+)?$")
# Prose seldom has a tab, a pipe, a comma within a word, or a line that opens with a number and a comma.
_SIGN_OF_CELLS = re.compile(r'(?m)[\t|]|[,;]"?[^\W\d]|[^\d\s][,;]\d|^"?\d+"?[,;]')
_TOP_CHARACTERS = 10_000
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")  # or a date
_THOUSANDS = re.compile(r"(?<=\d),\d{3}\b")


@dataclass(frozen=True)
class Table:
    """What the first rows of a file show, when they are read with one separator."""

    dialect: Dialect
    header: list[str]  # empty if it has none
    rows: list[Row]  # below its titles and header
    start: int  # the first line that they can be on

    @property
    def width(self) -> int:
        return len(self.header) or mode([len(row.cells) for row in self.rows] or [0])

    @property
    def columns(self) -> list[list[str]]:
        return _columns(self.rows, self.width)

    @property
    def regularity(self) -> float:
        """The share of the rows that are as wide as the table."""
        return [len(row.cells) for row in self.rows].count(self.width) / max(len(self.rows), 1)


def find_table(head: str, name: str, chosen: Sequence[str]) -> Table | None:
    """The table that a file starts with, or None for plain text. With `chosen` columns it is a table."""
    lines, has_suffix = head.split("\n"), bool(_TABLE_SUFFIX.search(name))
    if not (chosen or has_suffix or _SIGN_OF_CELLS.search(head, 0, _TOP_CHARACTERS)):
        return None  # quickly, since a corpus may have a great many files
    tables = [_read(lines, Dialect(separator), chosen) for separator in _SEPARATORS]
    # Text is full of commas, but only the true separator finds a header, or gives each row as many cells.
    table = max(tables, key=lambda one: (len(one.header), one.regularity if one.width > 1 else 0))
    if not chosen and not _is_table(table, lines, has_suffix):
        return None
    dialect = find_dialect(lines, lambda cells: len(cells) >= table.width, table.dialect.separator)
    return replace(table, dialect=replace(dialect, mends_rows=False))


def is_prose(cells: Sequence[Any]) -> bool:
    texts = [cell.split() for cell in cells if isinstance(cell, str) and cell.strip()]
    words = [word for text in texts for word in text]
    spelt = sum(any(map(str.isalpha, word)) for word in words)
    # A date such as "Mon Apr 06 22:19:45 PDT 2009" has words too, but half of it is numbers.
    return spelt >= _LEAST_WORDS_IN_PROSE * len(texts) and spelt > 0.6 * len(words)


def _read(lines: list[str], dialect: Dialect, chosen: Sequence[str]) -> Table:
    content = (row for row in read_rows(lines, dialect) if any(row.cells))
    rows = list(islice(dropwhile(lambda row: row.cells[0].startswith("# "), content), SAMPLE_ROWS))
    width = mode([len(row.cells) for row in reversed(rows)] or [0])
    if header := _named_header(rows, chosen) or _likely_header(rows, width):
        return Table(dialect, header.cells, [row for row in rows if row.line > header.line], header.line + 1)
    start = next((row.line for row in rows[: TITLE_ROWS + 1] if len(row.cells) >= min(width, 2)), 1)
    return Table(dialect, [], [row for row in rows if row.line >= start], start)


def _named_header(rows: list[Row], chosen: Sequence[str]) -> Row | None:
    """The row that has the chosen names. A number is no name here, since it may well be a cell."""
    names = [name for name in chosen if not name.isdecimal()]
    top = rows[:_ROWS_ABOVE_A_HEADER] if names else []
    found = [row for row in top if all(columns_named(name, row.cells) for name in names)]
    return max(found, key=lambda row: len(row.cells), default=None)


def _likely_header(rows: list[Row], width: int) -> Row | None:
    """The row that seems to name the columns. A title, or a row that groups them, may stand above it."""
    for at, row in enumerate(rows[: TITLE_ROWS + 1]):
        if len(filled(row.cells)) >= min(width, 2) and _is_header(row.cells, rows[at + 1 :], width):
            return row
        if len(row.cells) >= width and all(row.cells):
            break
    return None


def _is_header(names: list[str], rows: list[Row], width: int) -> bool:
    if any(len(name.split()) > _MOST_WORDS_IN_A_NAME for name in names):
        return False
    if any(TEXT_NAME.fullmatch(name) or _OTHER_NAME.fullmatch(name) for name in names):
        return True
    if len(names) < max(width, 2):
        return False
    columns = _columns(rows, len(names))
    if numbers_columns(names):
        return any(map(is_prose, columns))
    if any(map(_NUMBER.fullmatch, names)):
        return False
    heads_labels = any(map(_heads_labels, names, columns))
    return any(map(_is_numbers, columns)) or (heads_labels and any(map(is_prose, columns)))


def _heads_labels(name: str, cells: list[str]) -> bool:
    """Whether a column has a few values that all recur, and `name` is none of them."""
    return all(cells) and name not in cells and min(Counter(cells).values(), default=0) > 1


def _is_table(table: Table, lines: list[str], has_suffix: bool) -> bool:
    """Whether this really is a table. Prose has commas too, and tabs may stand between its tokens."""
    if has_suffix and table.header:
        return True
    columns = [cells for cells in table.columns if any(cells)]
    if has_suffix and len(columns) == 1:  # it differs from plain text only in its quotes
        return is_prose(columns[0]) and any(line.startswith('"') for line in lines)
    if len(columns) < 2 or table.regularity < 0.9 or not (has_suffix or table.header or len(table.rows) > 1):
        return False
    spaced = [any(" " in cell for cell in cells) for cells in columns]
    if table.dialect.separator == "\t":
        return bool(table.header) or any(spaced)
    # In a sentence a space follows a comma, except within a number.
    tight = re.compile(re.escape(table.dialect.separator) + r"\S")
    one_line_rows = (lines[row.line - 1] for row in table.rows if "\n" not in "".join(row.cells))
    is_tight = all(tight.search(_THOUSANDS.sub("", line)) for line in one_line_rows)
    has_numbers = any(map(_is_numbers, columns))
    if table.header or has_suffix:
        return is_tight or has_numbers
    if any(row.stray_quote for row in table.rows[:-1]):  # the sample may end within the last
        return False
    return is_tight and not all(spaced) and any(map(is_prose, columns))


def _is_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(map(_NUMBER.fullmatch, filter(None, cells)))


def _columns(rows: list[Row], width: int) -> list[list[str]]:
    return [[row.cell(at) for row in rows] for at in range(width)]
