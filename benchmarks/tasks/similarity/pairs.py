"""Word pairs with their ratings of similarity, read from files as people have them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, dropwhile
from pathlib import Path
from statistics import fmean

import numpy as np

from glove_core.errors import GloveError, warn
from glove_core.text.tables import TITLE_ROWS, FileOptions, Row, filled

from ...evaluation.columns import Columns, given_columns, names_numbers, numbers, word_columns_by_name
from ...evaluation.delimited import SetFile, has_decimal, number, read_table
from ...set_files import report_reading

_HEADER_WORD = re.compile(r"word|score|sim|human|rating|mean", re.I)
_NO_RATING = re.compile(r"(?i)#?n[/.]?a\.?|nan|null|none|missing|[-–—?.]*")
_DAMAGED_SCORE = re.compile(r"(?i)^\d|\d[.,]\d|^#|^[-+]?inf(inity)?$")
_NO_PAIR = "is not two words and a score"
_TOP_OF_SCALE = 10  # of most sets


@dataclass(frozen=True)
class Pairs:
    words: list[tuple[str, ...]]
    scores: np.ndarray

    def asked(self) -> list[object]:
        """What each pair asks, apart from its rating."""
        return [frozenset(word.lower() for word in words) for words in self.words]

    def only(self, kept: Sequence[bool]) -> "Pairs":
        return Pairs([*compress(self.words, kept)], self.scores[list(kept)])


def read_pairs(path: Path, options: FileOptions | None = None) -> Pairs:
    """Rows of two words and a score."""
    given = options or FileOptions()
    table = read_table(path, given, _may_be_pair, _heads_pairs)
    header, body = _header_and_body(table)
    layout = Columns(body, path)
    if given.columns:
        named = given_columns(given.columns, range(3, 999), "two words and a score", header, path)
        columns, rated = named[:2], named[2:]
    else:
        columns = layout.words(2, header)
        rated = layout.scores(columns, header)
    source = numbers(rated) if len(rated) == 1 else f"the mean of {numbers(rated)}"
    reading = f"took the words from columns {numbers(columns)}, and the score from {source}"
    report_reading(path, reading, options)

    kept, scores, unrated, others = [], [], [], []
    for row in table.rows:
        is_above = row.line < body[0].line
        if is_above and (_heads_pairs(row) or (row is header and len(rated) > 1)):
            continue
        if not is_above and header and row.cells == header.cells:
            continue  # where two files were joined
        if not any(row.cells[1:]) and 0 in layout.numeric and row.cells[0].isdecimal():
            continue  # an empty row with its number
        first, second = (row.cell(column) for column in columns)
        cells = [row.cell(column) for column in rated if not _NO_RATING.fullmatch(row.cell(column))]
        ratings = [rating for cell in cells if (rating := number(cell)) is not None]
        is_title = header is not None and row.line < header.line
        is_split = not given.columns and _is_split(row, layout, columns, rated)
        if is_title or is_split or not (first and second):
            others.append(row)
        elif ratings and len(ratings) == len(cells):
            kept.append(row)
            scores.append(fmean(ratings))
        elif not cells and number(second) is None:
            unrated.append(row)
        elif is_above and any(map(_DAMAGED_SCORE.search, cells)):
            raise table.refusal(row, _NO_PAIR)
        else:
            others.append(row)
    if len(unrated) > len(kept) or not kept:
        raise table.refusal([*unrated, *others, *body][0], f"{_NO_PAIR}, and nor are most rows")
    table.pass_over(others, kept[0], kept[-1], _NO_PAIR)
    _refuse_outliers(np.array(scores), kept, path)
    if unrated:
        message = f"left out {len(unrated):,} pair(s) with no score, the first of them on this line"
        warn(message, path=path, line=unrated[0].line)
    return Pairs([(row.cells[columns[0]], row.cells[columns[1]]) for row in kept], np.array(scores))


def _is_split(row: Row, layout: Columns, words: list[int], rated: list[int]) -> bool:
    """Whether a row goes on with what may be the rest of its last word or score."""
    last = max(layout.numeric + layout.text)
    if not (more := row.cell(last + 1)):
        return False
    return last in words or (last in rated and number(more) is not None)


def _header_and_body(table: SetFile) -> tuple[Row | None, list[Row]]:
    """The header if there is one, and the rows below it that could be pairs."""
    top = [row for row in table.rows[: TITLE_ROWS + 1] if len(filled(row.cells)) >= 3]
    start = next((row.line for row in top if _heads_pairs(row)), 0)
    below = (row for row in table.rows if row.line > start and _may_be_pair(row.cells))
    body = list(dropwhile(_heads_pairs, below))
    if not body:
        remedy = "Put two words and a score on each line, or name the --separator."
        raise GloveError("there are no word pairs with scores in the file", remedy, path=table.path)
    numeric = Columns(body, table.path).numeric
    # A header such as "Wort A, Wort B, Mittel, 1, 2, 3" has numbers too.
    if len(numeric) > 1 and len(body) > 1 and names_numbers(body[0], numeric):
        body = body[1:]
    above = [row for row in table.rows if row.line < body[0].line and len(row.cells) >= 3]
    commented = [row for row in table.comments if len(word_columns_by_name(row)) == 2]
    return next(iter([*filter(_heads_pairs, above), *commented, *reversed(above)]), None), body


def _may_be_pair(cells: list[str]) -> bool:
    return len(cells) - cells.count("") >= 3 and any(number(cell) is not None for cell in reversed(cells))


def _heads_pairs(row: Row) -> bool:
    """Whether a row is plainly a header, even one split at the spaces in "Word 1  Word 2  Human (mean)"."""
    if has_decimal(row):
        return False
    names = [cell for cell in row.cells[:6] if _HEADER_WORD.match(cell)]
    return len(names) >= (2 if all(number(cell) is None for cell in row.cells) else 3)


def _refuse_outliers(scores: np.ndarray, rows: list[Row], path: Path) -> None:
    """A few scores far off the scale have lost a decimal point, or are a code such as 999 for no rating."""
    if len(scores) < 5:
        return
    ordered, few = np.sort(scores), max(len(scores) // 10, 1)
    low, high = ordered[few], ordered[-1 - few]
    if low == high:
        return
    # The rest reach as far as the first wide gap, so that a long tail of scores is no outlier.
    for score in ordered[-few:]:
        if score <= max(high + 3 * (high - low), _TOP_OF_SCALE):
            high = score
    for score in ordered[:few][::-1]:
        if score >= min(low - 3 * (high - low), -_TOP_OF_SCALE):
            low = score
    if len(outliers := np.flatnonzero((scores < low) | (scores > high))):
        at = outliers[0]
        cause = f"the score {scores[at]:g} is far outside the rest, which run from {low:g} to {high:g}"
        remedy = "Mend it. If it is right, write a number just outside the rest, since only ranks count."
        raise GloveError(cause, remedy, path=path, line=rows[at].line)
