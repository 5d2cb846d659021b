"""Small tables as people save them: any usual separator, with titles, comments and empty rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from glove_core.errors import GloveError, warn
from glove_core.text.streams import read_lines

MAX_LINES = 2_000_000
MAX_LINE_LENGTH = 100_000
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
_SAMPLE_LINES = 200
TITLE_ROWS = 3
_WARNED_ROWS = 10
_LARGEST_NUMBER = 1e100
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_HASHTAG = re.compile(r"#[^\s#]")
_SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')


@dataclass(frozen=True)
class FileOptions:
    """What a user can say about a file whose layout is ambiguous."""

    columns: str | None = None
    separator: str | None = None
    encoding: str | None = None


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: Path, options: FileOptions, fits: Callable[[list[str]], bool]) -> list[Row]:
    """The rows that are neither empty nor comments. `fits` says whether some cells could be an item."""
    lines = []
    for line, text in enumerate(read_lines(path, options.encoding), 1):
        if line > MAX_LINES or len(text) > MAX_LINE_LENGTH:
            cause = f"an evaluation set may have {MAX_LINES:,} lines of {MAX_LINE_LENGTH:,} characters"
            raise GloveError(cause, "Check that this is the right file.", path=path, line=line)
        if text.strip():
            lines.append((line, text))
    if options.separator is None:
        separator = _find_separator([text for _, text in lines], fits)
    else:
        separator = _SEPARATORS.get(options.separator, options.separator.replace("\\t", "\t"))
        if len(separator) != 1 or separator in '"\r\n':
            remedy = f"Give one character, or one of {', '.join(_SEPARATORS)}."
            raise GloveError(f"{options.separator!r} is not a separator", remedy)
    rows = [row for line, text in lines if any((row := Row(line, _split(text, separator))).cells)]
    if separator == "\t" and not any(" " in cell for row in rows if fits(row.cells) for cell in row.cells):
        # Rows that were typed in later often have spaces.
        first = next((row for row in rows if fits(row.cells)), None)
        for row in rows:
            if first and row.line > first.line and not fits(row.cells):
                row.cells[:] = _split(" ".join(row.cells), " ")
    return _without_comments(rows, fits, path)


def number(cell: str) -> float | None:
    """The value of a cell, which may have a decimal comma or a percent sign."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").removesuffix("%").rstrip()
    if _NUMBER.fullmatch(cell) and abs(value := float(cell.replace(",", "."))) < _LARGEST_NUMBER:
        return value
    return None


def named_columns(columns: str, wanted: Sequence[int], header: Row | None, path: Path) -> list[int]:
    """The positions in a --columns option, which counts from 1 or uses the header's names."""
    names = [name.lower() for name in header.cells] if header else []
    positions = []
    for name in (part.strip() for part in columns.lower().split(",")):
        if name.isdecimal() and len(name) < 6 and int(name) > 0:
            positions.append(int(name) - 1)
        elif name in names:
            positions.append(names.index(name))
        else:
            remedy = "Count the columns from 1" + (f", or name them: {', '.join(names)}." if names else ".")
            raise GloveError(f"there is no column {name!r}", remedy, path=path)
    if len(set(positions)) != len(positions) or len(positions) not in wanted:
        remedy = "Name two words and a score, or four words and perhaps a category."
        raise GloveError(
            f"--columns {columns} does not name {wanted[0]} different columns", remedy, path=path
        )
    return positions


def report_skipped(skipped: list[tuple[Row, str]], kept: int, path: Path) -> None:
    """Warn of each row that was left out, and refuse a file that is mostly such rows."""
    if skipped and len(skipped) > (max(kept // 4, _WARNED_ROWS) if kept else 0):
        row, reason = skipped[0]
        cause = f"this row {reason}, and {len(skipped):,} of {len(skipped) + kept:,} rows cannot be read"
        raise GloveError(cause, "Mend them, or name the --separator or --columns.", path=path, line=row.line)
    for row, reason in skipped[:_WARNED_ROWS]:
        warn(f"skipped {' '.join(row.cells).strip()[:60]!r}, which {reason}", path=path, line=row.line)
    if rest := skipped[_WARNED_ROWS:]:
        lines = ", ".join(str(row.line) for row, _ in rest[:50]) + (", ..." if rest[50:] else "")
        warn(f"skipped {len(rest):,} more rows, on lines {lines}", path=path)


def _find_separator(lines: list[str], fits: Callable[[list[str]], bool]) -> str:
    sample = [text for text in lines[:: len(lines) // _SAMPLE_LINES + 1] if not text.startswith("# ")]
    counts = {one: sum(fits(_split(text, one)) for text in sample) for one in _SEPARATORS.values()}
    # Titles and phrases fit spaces by chance, so spaces come last and must win clearly.
    most = max(counts.values())
    return next(one for one, count in counts.items() if count >= max(most - TITLE_ROWS, most / 2))


def _split(text: str, separator: str) -> list[str]:
    if '"' not in text:
        cells = text.split(None if separator == " " else separator)
    elif separator == " ":
        cells = [_unquoted(cell) for cell in _SPACED_CELL.findall(text)]
    elif separator == "\t":
        # Tab-separated sets hold running text with unpaired quotes, so quotes there protect nothing.
        cells = [_unquoted(cell.strip()) for cell in text.split(separator)]
    else:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _without_comments(rows: list[Row], fits: Callable[[list[str]], bool], path: Path) -> list[Row]:
    # "#word" may be a hashtag.
    tagged = {row.line for row in rows if _HASHTAG.match(row.cells[0]) and fits(row.cells)}
    kept, doubtful = [], []
    for row in rows:
        if not row.cells[0].startswith(("#", "//")) or (row.line in tagged and 2 * len(tagged) >= len(rows)):
            ends = (at for at in range(3, len(row.cells)) if row.cells[at][:2] in ("#", "# "))
            end = next((at for at in ends if fits(row.cells[:at])), None)
            kept.append(Row(row.line, row.cells[:end]))
        elif row.line in tagged and row.cell(1).startswith("#"):
            kept.append(row)
        elif row.line in tagged:
            doubtful.append((row, "starts with # as a comment does"))
    report_skipped(doubtful, len(kept), path)
    return kept
