"""The rows of a word set, and what to do with those that are no items: comments, titles and notes."""

import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.text.streams import read_lines
from glove_core.text.tables import (
    TITLE_ROWS,
    Dialect,
    FileOptions,
    Row,
    filled,
    find_dialect,
    numbers_columns,
    read_rows,
    without_markdown,
)

from ..set_files import SEPARATORS

MAX_LINES = 2_000_000
MAX_LINE_LENGTH = 100_000
_MOST_TITLES = 10
_LARGEST_NUMBER = 1e100
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_OTHER_SPACE = re.compile(r"[^\S\t ]")
_HASHTAG = re.compile(r"#[^\s#]")
_BEFORE_COMMENT = re.compile(r"(?:(\S+) +)?#(?: |$)")
_FOOTNOTE = re.compile(r"(?i)(total|sum|mean|average|source|note)s?\b")

Fit = Callable[[list[str]], int]  # how well some cells fit an item, with 0 if they cannot be one


@dataclass(frozen=True)
class SetFile:
    path: Path
    rows: list[Row]  # neither empty nor comments
    comments: list[Row]  # those at the top with as many cells as a row has, without their #

    def refusal(self, row: Row, reason: str) -> GloveError:
        remedy = "Mend the row or put # before it, or name the --separator or --columns."
        return GloveError(f"{_shown(row)} {reason}", remedy, path=self.path, line=row.line)

    def pass_over(self, others: Sequence[Row], first: Row, last: Row, reason: str) -> None:
        """Of the rows that are no items, allow titles above the `first` item and notes below the `last`.

        Any other may be a damaged item, and a score without it would not be the set's.
        """
        titles = [row for row in others if row.line < first.line]
        notes = [row for row in others if row.line > last.line]
        if notes and notes[0].line == last.line + 1 and not _FOOTNOTE.match(" ".join(notes[0].cells).strip()):
            notes = []
        allowed = [*titles[:_MOST_TITLES], *notes[:TITLE_ROWS]]
        for row in others:
            if row not in allowed:
                raise self.refusal(row, reason)
        for row in allowed:
            kind = "title or header" if row.line < first.line else "note"
            warn(f"skipped {_shown(row)}, which seems to be a {kind}", path=self.path, line=row.line)


def read_table(path: Path, options: FileOptions, fit: Fit, is_heading: Callable[[Row], bool]) -> SetFile:
    """Split a file into rows of cells. `is_heading` tells the rows that items follow, such as a header."""

    def fit_without_comment(cells: list[str]) -> int:
        # In "sun: moon: 7" the colons part the cells, and the spaces only pad them.
        colons = sum(cell.endswith(":") for cell in cells)
        return 0 if colons >= min(len(cells) - 1, 2) else fit(_before_comment(cells, fit))

    lines = without_markdown(_lines(path, options.encoding))
    dialect = find_dialect(lines, fit_without_comment, options.separator, among=SEPARATORS)
    # Large sets repeat few words many times, and one copy of each will do.
    rows = [
        Row(row.line, [sys.intern(cell) for cell in _before_comment(row.cells, fit)])
        for row in read_rows(lines, dialect)
        if any(row.cells)
    ]
    rows, comments = _part_comments(rows, fit)
    rows = _with_usual_header(rows)
    for row in comments:
        if _HASHTAG.match(row.cells[0]) and fit(row.cells) and not is_heading(_without_mark(row)):
            warn(f"skipped {_shown(row)}, which starts with # as a comment does", path=path, line=row.line)
    if dialect.separator == " " and _may_have_title(rows, fit, is_heading):
        cause = f"{_shown(rows[0])} could be a title, or an item"
        remedy = "Put # before a title, or remove the empty line below an item."
        raise GloveError(cause, remedy, path=path, line=rows[0].line)
    if dialect.separator == "\t":
        _part_top_rows(rows, dialect.width, fit, is_heading, path)
    top = [_without_mark(row) for row in comments if rows and row.line < rows[0].line]
    return SetFile(path, rows, [row for row in top if len(filled(row.cells)) == dialect.width])


def number(cell: str) -> float | None:
    """The value of a cell, which may have a decimal comma or a percent sign."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").removesuffix("%").rstrip()
    if _NUMBER.fullmatch(cell) and abs(value := float(cell.replace(",", "."))) < _LARGEST_NUMBER:
        return value
    return None


def has_decimal(row: Row) -> bool:
    return any(map(_DECIMAL.fullmatch, row.cells))


def recurs(row: Row, rows: Sequence[Row]) -> bool:
    """Whether other rows have half of a row's words, as they would not of a title's."""
    words = set(filled(row.cells))
    found = {cell for other in rows if other.line != row.line for cell in other.cells if cell in words}
    return 2 * len(found) >= len(words)


def _lines(path: Path, encoding: str | None) -> list[str]:
    lines = []
    for line, text in enumerate(read_lines(path, encoding), 1):
        if line > MAX_LINES or len(text) > MAX_LINE_LENGTH:
            cause = f"an evaluation set may have {MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters"
            raise GloveError(cause, "Check that this is the right file.", path=path, line=line)
        lines.append(text if text.isascii() else _OTHER_SPACE.sub(" ", text))
    return lines


def _before_comment(cells: list[str], fit: Fit) -> list[str]:
    """An item's cells, without a comment that follows them."""
    for at, cell in enumerate(cells):
        if "#" in cell and (match := _BEFORE_COMMENT.match(cell)):
            before = filled([*cells[:at], match[1] or ""])
            if fit(before):
                return before
    return cells


def _part_comments(rows: list[Row], fit: Fit) -> tuple[list[Row], list[Row]]:
    """The rows that are not comments, and those that are. In a set with hashtags, "#word" is one of them."""
    tagged = {row.line for row in rows if _HASHTAG.match(row.cells[0]) and fit(row.cells)}
    has_hashtags = 2 * len(tagged) > len(rows) or any(_HASHTAG.match(row.cell(1)) for row in rows)
    kept, comments = [], []
    for row in rows:
        if row.cells[0].startswith(("#", "//")) and not (has_hashtags and row.line in tagged):
            comments.append(row)
        else:
            kept.append(row)
    return kept, comments


def _with_usual_header(rows: list[Row]) -> list[Row]:
    """Drop a header that only numbers the columns, and give R's unnamed index an empty name."""
    if len(rows) < 2:
        return rows
    first, second = rows[:2]
    words_are_ids = all(cell.removeprefix("V").isdecimal() for cell in second.cells[:2])
    if numbers_columns(first.cells) and not words_are_ids:
        return rows[1:]
    if second.cells[0] == "1" and len(second.cells) == len(first.cells) + 1 > 3:
        return [Row(first.line, ["", *first.cells]), *rows[1:]]
    return rows


def _without_mark(comment: Row) -> Row:
    first, *rest = comment.cells
    name = first.lstrip("#/ ")
    return Row(comment.line, [name, *rest] if name else rest)


def _may_have_title(rows: list[Row], fit: Fit, is_heading: Callable[[Row], bool]) -> bool:
    """Whether the first row stands apart from the next two, though it has as many words as an item."""
    if len(rows) < 3 or len(rows[0].cells) != len(rows[1].cells) or any(map(is_heading, rows[:2])):
        return False
    first, second = rows[:2]
    stands_apart = second.line > first.line + 1 and rows[2].line == second.line + 1
    return stands_apart and bool(fit(first.cells)) and not has_decimal(first) and not recurs(first, rows)


def _part_top_rows(
    rows: list[Row], width: int, fit: Fit, is_heading: Callable[[Row], bool], path: Path
) -> None:
    """Split the rows with spaces above the first row with tabs, where they are items and not titles."""
    top = list(takewhile(lambda pair: len(filled(pair[0].cells)) < width, pairwise(rows)))
    has_heading = any(map(is_heading, rows[: len(top) + 1]))
    for at, (row, below) in enumerate(top):
        text = "\t".join(row.cells)
        cells = next(read_rows([text], Dialect(" "))).cells
        parted = Row(row.line, cells)
        if len(cells) != width or not fit(cells):
            continue
        if has_heading or is_heading(parted) or "  " in text or has_decimal(parted) or recurs(parted, rows):
            rows[at] = parted
        elif below.line == row.line + 1:
            cause = f"{_shown(row)} could be a title, or an item with spaces where the others have tabs"
            raise GloveError(cause, "Put # before a title, or tabs in an item.", path=path, line=row.line)


def _shown(row: Row) -> str:
    return repr(" | ".join(filled(row.cells))[:60])
