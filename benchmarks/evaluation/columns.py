"""Which columns of an evaluation set hold its words, its scores and its categories."""

import re
from pathlib import Path
from statistics import fmean

from glove_core.errors import GloveError
from glove_core.text.tables import Row, find_columns

from .delimited import number

SAMPLE_ROWS = 500
_WORD_NAME = re.compile(
    r"(?:(?:word|wort|mot|term|token|concept|lemma|w)[ _-]?)?(?P<letter>[a-d])"
    r"|(?:word|wort|mot|palabra|parola|term|token|concept|lemma|w)[ _-]?(?P<digit>[0-4])"
    r"|(?P<answer>target|answer|expected|solution)"
)
_CATEGORY_NAME = re.compile(r"type|category|section|relation|class|group")
_SCORE_NAMES = (  # from the surest to the loosest
    re.compile(r"^(?:sim(?:ilarity|lex|verb)?|score|relatedness)[ -]?(?:\d{3,})?$"),
    re.compile(r"mean|average|avg|gold"),
    re.compile(r"sim|score|human|rating|related|judg"),
)
_RATER_NAME = re.compile(r"annot|rat(er|ing)|judge|subj|particip|worker|person|score|^[arsp]?[ _]?0$")
_SPREAD_NAME = re.compile(r"\b(?:sd|std|stdev|dev|deviation|var|variance|count|n|id)\b")
_PART_OF_SPEECH = re.compile(
    r"[nvjarsx]|nn[sp]*|vb[dgnpz]?|jj[rs]?|rb|noun|verb|adj(?:ective)?|adv(?:erb)?", re.I
)


class Columns:
    """What each column holds in most of the given rows, judged by a sample of them."""

    def __init__(self, rows: list[Row], path: Path, numeric_share: float = 0.5) -> None:
        rows = rows[:: len(rows) // SAMPLE_ROWS + 1]
        self.rows, self.path = rows, path
        self.numeric: list[int] = []
        self.text: list[int] = []
        self._cells: dict[int, list[str]] = {}
        for row in rows:
            for column, cell in enumerate(row.cells):
                if cell:
                    self._cells.setdefault(column, []).append(cell)
        for column, cells in sorted(self._cells.items()):
            below = cells[1:] or cells  # the first may be a header
            if sum(number(cell) is not None for cell in below) >= numeric_share * len(below):
                if 10 * len(cells) > len(rows):
                    self.numeric.append(column)
            elif 2 * len(cells) > len(rows):
                self.text.append(column)

    def words(self, count: int, header: Row | None) -> list[int]:
        """The `count` columns of words, in their order."""
        if header and len(named := word_columns_by_name(header)) == count:
            return named
        columns = self.text
        if len(columns) < count:  # some words are numbers
            columns = sorted(self.text + [column for column in self.numeric if self._may_be_words(column)])
        for is_other in (self._is_tag, self._is_sentence, self._is_identifier):
            if len(rest := [column for column in columns if not is_other(column)]) >= count:
                columns = rest
        if header:
            columns = [column for column in columns if column != category_column_by_name(header)]
        if len(columns) > count:
            *others, fewest = sorted(columns, key=self._distinct)[: len(columns) - count + 1]
            if 2 * self._distinct(others[-1]) <= self._distinct(fewest):
                columns = [column for column in columns if column not in others]
        if len(columns) != count:
            raise self._ambiguous(
                f"{count} columns of words are needed, and {_listed(columns)} could be", count
            )
        return columns

    def category(self, words: list[int], header: Row | None) -> int | None:
        if header and (named := category_column_by_name(header)) is not None:
            return named
        others = [column for column in self.text if column not in words and not self._is_identifier(column)]
        return others[0] if len(others) == 1 and 2 * self._distinct(others[0]) <= len(self.rows) else None

    def scores(self, words: list[int], header: Row | None) -> list[int]:
        """The column of the score, or the raters' columns if the file lacks their mean."""
        columns = [column for column in self.numeric if column not in words]
        if header:
            names = {column: header.cell(column).lower().replace("_", " ") for column in columns}
            columns = [column for column in columns if not _SPREAD_NAME.search(names[column])] or columns
            for pattern in _SCORE_NAMES:
                if len(named := [column for column in columns if pattern.search(names[column])]) == 1:
                    return named
        after = [column for column in columns if column > min(words)]
        columns = after or columns
        columns = [column for column in columns if not self._counts_rows(column)] or columns
        series = {re.sub(r"\d+", "0", header.cell(column).lower()) for column in columns} if header else set()
        if len(columns) == 1 or (len(series) == 1 and _RATER_NAME.search(min(series))):
            return columns
        ends = [columns[0], columns[-1]] if len(columns) > 2 else []
        if len(means := [column for column in ends if self._is_mean(column, columns)]) == 1:
            return means
        cause = f"one column of scores is needed, and {_listed(columns)} could be"
        if len(columns) == 2:
            cause += " (or a decimal comma has split one)"
        raise self._ambiguous(cause, 2)

    def _counts_rows(self, column: int) -> bool:
        """Whether the column holds rising whole numbers, as an index does."""
        cells = [cell for cell in self._cells[column] if number(cell) is not None]
        if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
            return False
        values = [int(cell) for cell in cells]
        return values == sorted(set(values))

    def _may_be_words(self, column: int) -> bool:
        """Whether numbers could be words: those are mostly whole, and come in no order."""
        cells = self._cells[column]
        fractions = sum(not cell.isalnum() for cell in cells)
        return 2 * fractions < len(cells) and not self._counts_rows(column)

    def _distinct(self, column: int) -> int:
        return len(set(self._cells[column]))

    def _is_identifier(self, column: int) -> bool:
        cells = self._cells[column]
        others = {shape(self._cells[other][-1]) for other in self.text if other != column}
        return (
            len(set(cells)) == len(cells)
            and len(shapes := set(map(shape, cells))) == 1
            and not shapes & others
        )

    def _is_tag(self, column: int) -> bool:
        return all(_PART_OF_SPEECH.fullmatch(cell) for cell in set(self._cells[column]))

    def _is_sentence(self, column: int) -> bool:
        return fmean(cell.count(" ") for cell in self._cells[column]) > 3

    def _is_mean(self, column: int, columns: list[int]) -> bool:
        """Whether it is the mean of the others. A finer one need not be exact: some authors drop outliers."""
        gaps, scores = [], []
        for row in self.rows:
            ratings = {at: rating for at in columns if (rating := number(row.cell(at))) is not None}
            if column in ratings and len(ratings) > 1:
                scores.append(ratings.pop(column))
                gaps.append(abs(scores[-1] - fmean(ratings.values())))
        gap = fmean(gaps) / (max(scores) - min(scores)) if len(set(scores)) > 1 else 1.0
        others = (number(cell) or 0 for at in columns if at != column for cell in self._cells[at])
        is_finer = any(2 * score % 1 for score in scores) and not any(2 * rating % 1 for rating in others)
        return gap < (0.1 if is_finer else 0.01)

    def _ambiguous(self, cause: str, count: int) -> GloveError:
        example, names = ("1,2,3", "word1, word2, score") if count == 2 else ("1,2,3,4", "a, b, c, d")
        remedy = f"Choose them as in --columns {example}, or name them in a header row: {names}."
        if count == 2:
            remedy += " Several columns of scores, as in 1,2,3-9, are averaged."
        shown = " | ".join(f"{at + 1}: {cell[:20]}" for at, cell in enumerate(self.rows[0].cells[:12]))
        return GloveError(f"{cause}. This row reads {shown}", remedy, path=self.path, line=self.rows[0].line)


def given_columns(columns: str, counts: range, wanted: str, header: Row | None, path: Path) -> list[int]:
    """The columns that the user named, which must be as many as one of the `counts`."""
    named = find_columns(columns.split(","), header.cells if header else [], path)
    if len(named) not in counts:
        raise GloveError(f"--columns {columns} names {len(named)} columns", f"Name {wanted}.", path=path)
    return named


def names_numbers(row: Row, numeric: list[int]) -> bool:
    """Whether a row has text or a gap where the others have their first numbers, as a header does."""
    return any(number(row.cell(column)) is None for column in numeric[:2])


def numbers(columns: list[int]) -> str:
    return ", ".join(str(column + 1) for column in columns)


def shape(cell: str) -> str:
    """What the names in a series, such as q1, q2 or a, b, have in common."""
    return "." if len(cell) == 1 and cell.isalpha() else re.sub(r"\d+", "0", cell)


def word_columns_by_name(header: Row) -> list[int]:
    """The columns that a header names as words, in the order of their names."""
    places = {}
    for column, name in enumerate(header.cells):
        if match := _WORD_NAME.fullmatch(name.lower()):
            places[column] = "z" if match["answer"] else match["letter"] or match["digit"]
    return sorted(places, key=places.__getitem__)


def category_column_by_name(header: Row) -> int | None:
    return next((at for at, name in enumerate(header.cells) if _CATEGORY_NAME.fullmatch(name.lower())), None)


def _listed(columns: list[int]) -> str:
    return f"columns {numbers(columns)}" if columns else "none"
