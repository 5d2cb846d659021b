"""Tables as people save them: lines in, rows of cells out.

Corpora, vocabularies, vectors, word sets and NER files share this. What a column means is the caller's.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from ..errors import GloveError
from ..limits import MAX_DOCUMENT_BYTES

# Spaces come last, since they may pad any of the others.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}
TITLE_ROWS = 3
_SAMPLE_LINES = 2000
_BLANK = re.compile(r'[\s,;|]*|""([\t,;]"")+')
_BETWEEN_BLANKS = re.compile(r"[^ \t]+")
_EXCEL_SEPARATOR = re.compile(r'"?sep=([^"])"?[\s,;]*', re.I)
_FENCE = re.compile(r"```\w*\s*")
_RULE = re.compile(r"\|( *:?-{3,}:? *\|)+\s*")  # below the header of a Markdown table
_NUMBERS = re.compile(r"([1-9]\d{0,3})(?:-(\d{1,4}))?")
# A program that quotes cells doubles a quote within one, or puts a backslash before it.
_INNER_QUOTE = re.compile(r'[^\s"\\] *"(?!") *[^\s"]')


@dataclass(frozen=True)
class FileOptions:
    """What a user can say about a file whose layout is ambiguous."""

    columns: str | None = None
    separator: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Dialect:
    separator: str  # a space stands for any run of spaces and tabs
    quoted: bool = True  # quotes may wrap a cell, as in CSV. Otherwise they are text
    width: int = 0  # the cells of a usual row, if that is known
    phrases: bool = False  # cells hold spaces
    mends_rows: bool = True  # that were typed with spaces among tabs
    escape: str | None = None  # R and Spark put a backslash before a quote, where CSV doubles it


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]
    stray_quote: bool = False  # a quote opens a cell but does not wrap it, and was kept as text

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def find_dialect(
    lines: Iterable[str],
    fit: Callable[[list[str]], int],
    separator: str | None = None,
    *,
    among: Collection[str] = SEPARATORS.values(),
) -> Dialect:
    """How a table is written, judged by its first lines.

    `fit` scores a row's cells, with 0 for what cannot be a row of this table. `separator` is the user's.
    """
    content = (line.rstrip("\r\n") for line in lines if not is_blank(line) and not line.startswith("# "))
    sample = list(islice(content, _SAMPLE_LINES))
    if separator is not None:
        separator = _named_separator(separator)
    elif sample and (stated := _EXCEL_SEPARATOR.fullmatch(sample[0])):
        separator = stated[1]
    else:
        separator = _best_separator(sample, fit, among)
        # Rows that were typed with spaces may outvote the tabs, which alone keep a phrase whole.
        if separator == " " and "\t" in among:
            tabs = _measured(sample, fit, "\t")
            if tabs.phrases and tabs.width == _measured(sample, fit, " ").width:
                separator = "\t"

    return _with_quoting(sample, _measured(sample, fit, separator))


def read_rows(lines: Iterable[str], dialect: Dialect, longest: int = MAX_DOCUMENT_BYTES) -> Iterator[Row]:
    """Every row, empty ones too, with no blanks around its cells. `longest` bounds a row's length."""
    is_below_titles = False
    for row in _joined_rows((line.rstrip("\r\n") for line in lines), dialect, longest):
        if row.line == 1 and _EXCEL_SEPARATOR.fullmatch(dialect.separator.join(row.cells)):
            continue
        if dialect.separator == "\t" and dialect.width and dialect.mends_rows:
            is_below_titles |= len(filled(row.cells)) >= dialect.width
            row = _as_typed(row, dialect, is_below_titles)
        yield row


def find_columns(names: Iterable[str], header: Sequence[str], path: Path | str) -> list[int]:
    """The positions of columns, given by numbers from 1, by ranges such as 3-6, or by the header's names."""
    positions = list[int]()
    for name in map(str.strip, names):
        if numbers := _NUMBERS.fullmatch(name):
            positions += range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))
        elif len(found := columns_named(name, header)) == 1:
            positions += found
        elif found:
            cause = f"columns {found[0] + 1} and {found[1] + 1} are both named {name!r}"
            raise GloveError(cause, "Give the number of one.", path=path)
        else:
            known = f", or name them: {', '.join(header)[:300]}" if header else ""
            raise GloveError(f"there is no column {name!r}", f"Count the columns from 1{known}.", path=path)
    for position, times in Counter(positions).items():
        if times > 1:
            raise GloveError(f"column {position + 1} is named twice", "Name each once.", path=path)
    return positions


def columns_named(name: str, header: Sequence[str]) -> list[int]:
    """The positions of the columns with this name. Case counts only where it tells two names apart."""
    exact = [at for at, cell in enumerate(header) if cell == name]
    return exact or [at for at, cell in enumerate(header) if cell.casefold() == name.casefold()]


def numbers_columns(cells: Sequence[str]) -> bool:
    """Whether a row is the header that pandas or R gives to columns with no names: 0, 1, 2 or V1, V2, V3."""
    names = list(cells if cells[0] else cells[1:])  # their index has no name at all
    numbers = range(len(names))
    return bool(names) and names in ([f"{n}" for n in numbers], [f"V{n + 1}" for n in numbers])


def without_markdown(lines: list[str]) -> list[str]:
    """The lines, with a pasted table's code fence and the rule below its header made empty."""
    content = [at for at, line in enumerate(lines) if line.strip()]
    marks = {at for at in content[:TITLE_ROWS] if _RULE.fullmatch(lines[at])}
    if content and _FENCE.fullmatch(lines[content[0]]) and _FENCE.fullmatch(lines[content[-1]]):
        marks |= {content[0], content[-1]}
    return ["" if at in marks else line for at, line in enumerate(lines)]


def is_blank(line: str) -> bool:
    """Whether a line is empty, or only separators, which is how a spreadsheet saves an empty row."""
    return bool(_BLANK.fullmatch(line))


def filled(cells: list[str]) -> list[str]:
    """The cells, without the empty ones at the end."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _named_separator(name: str) -> str:
    separator = SEPARATORS.get(name, name.replace("\\t", "\t"))
    if len(separator) != 1 or separator in '"\r\n':
        remedy = f"Give one character, or one of {', '.join(SEPARATORS)}."
        raise GloveError(f"{name!r} is not a separator", remedy)
    return separator


def _best_separator(sample: list[str], fit: Callable[[list[str]], int], among: Iterable[str]) -> str:
    """The first separator that fits the rows about as well as any. Titles fit some by chance."""
    scores = {one: sum(fit(row.cells) for row in read_rows(sample, Dialect(one))) for one in among}
    best = max(scores.values())
    enough = max(best - TITLE_ROWS - 1, best / 2)
    return next(one for one, score in scores.items() if score == best or score > enough)


def _measured(sample: list[str], fit: Callable[[list[str]], int], separator: str) -> Dialect:
    rows = [filled(row.cells) for row in read_rows(sample, Dialect(separator)) if fit(row.cells)]
    width = mode(map(len, rows)) if rows else 0
    # The first row may be a header, whose names have spaces though the cells below have none.
    phrases = any(" " in cell for cells in rows[1:] if len(cells) == width for cell in cells)
    return Dialect(separator, width=width, phrases=phrases)


def _with_quoting(sample: list[str], dialect: Dialect) -> Dialect:
    """The dialect, with the quoting that the sample shows."""
    # Between tabs or spaces, some programs quote cells as in CSV, and others write the text as it is.

    def has_stray_quotes(one: Dialect) -> bool:
        return any(row.stray_quote and len(row.cells) >= one.width for row in read_rows(sample, one))

    escaped = replace(dialect, escape="\\")
    if any('\\"' in line for line in sample) and has_stray_quotes(dialect) and not has_stray_quotes(escaped):
        return escaped
    if not dialect.separator.isspace():
        return dialect
    if any("\n" in cell for row in read_rows(sample, dialect) for cell in row.cells):
        return dialect
    rows = (_split(line, dialect.separator) for line in sample)
    texts = (cell for cells in rows if len(cells) >= dialect.width for cell in cells)
    return replace(dialect, quoted=not (has_stray_quotes(dialect) or any(map(_INNER_QUOTE.search, texts))))


def _joined_rows(lines: Iterator[str], dialect: Dialect, longest: int) -> Iterator[Row]:
    csv.field_size_limit(longest)
    number = 1
    returned: list[str] = []  # lines that a stray quote took, the next one last
    while (line := returned.pop() if returned else next(lines, None)) is not None:
        if not dialect.quoted or '"' not in line:
            row, taken = Row(number, _split(line, dialect.separator)), [line]
        else:
            # Of the returned lines only the last may open a longer row, so that none is read many times.
            cells, taken = _parse(line, () if returned else lines, dialect, longest)
            if cells is None or _fuses_cells(cells, taken, dialect):
                returned += reversed(taken[1:])
                row, taken = Row(number, _split(line, dialect.separator), stray_quote=True), [line]
            else:
                row = Row(number, cells)
        yield row
        number += len(taken)


def _parse(
    first: str, more: Iterable[str], dialect: Dialect, longest: int
) -> tuple[list[str] | None, list[str]]:
    """One CSV row, or None if it is not valid, and the lines that it took."""
    taken = list[str]()

    def feed() -> Iterator[str]:
        length = 0
        for line in chain([first], more):
            taken.append(line)
            if (length := length + len(line)) > longest:
                return
            yield _standard(line, dialect.separator) + "\n"

    with suppress(csv.Error, StopIteration):
        reader = csv.reader(
            feed(), delimiter=dialect.separator, escapechar=dialect.escape, skipinitialspace=True, strict=True
        )
        return [cell.strip(" \t") for cell in next(reader)], taken
    return None, taken


def _standard(line: str, separator: str) -> str:
    """A line as `csv` wants it, with no blanks after a closing quote."""
    if separator == " ":
        return line.replace("\t", " ").strip(" ")
    return re.sub(rf'"(?<!"") +(?={re.escape(separator)}|$)', '"', line) if '" ' in line else line


def _fuses_cells(cells: list[str], lines: list[str], dialect: Dialect) -> bool:
    """Whether two quotes that are text happen to make valid CSV of what lies between them."""
    if not dialect.width or (len(lines) == 1 and len(cells) >= dialect.width):
        return False
    rows = [_split(line, dialect.separator) for line in lines if line.strip()]
    if min(len(rows[0]), len(rows[-1])) < max(dialect.width, 2):
        return False
    if '"' in rows[0] and '"' in rows[-1]:  # each is a token
        return True
    if not dialect.separator.isspace() or any('""' in line for line in lines):  # only CSV doubles a quote
        return False
    return all(len(row) >= dialect.width and row[0] for row in rows)


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return _BETWEEN_BLANKS.findall(line)
    return [cell.strip(" \t") for cell in line.split(separator)]


def _as_typed(row: Row, dialect: Dialect, is_below_titles: bool) -> Row:
    """Mend a row among tabs that was typed with spaces, or lined up with more tabs."""
    cells = filled(row.cells)
    if len(cells) == dialect.width:
        return row
    if len(cells) > dialect.width:
        mended = [cell for cell in cells if cell]
    else:
        mended = [part for cell in cells for part in re.split(" {2,}", cell)]
        if len(mended) != dialect.width and is_below_titles and (len(cells) == 1 or not dialect.phrases):
            mended = [part for cell in cells for part in re.split(" +", cell)]
    return row._replace(cells=mended) if len(mended) == dialect.width else row
