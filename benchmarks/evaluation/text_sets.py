"""Sets whose items are whole texts, each with a score or a label, as people save them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, mode
from typing import NamedTuple

from glove_core.errors import GloveError, warn
from glove_core.text.streams import read_lines
from glove_core.text.tables import FileOptions, Row, filled, find_dialect, read_rows, without_markdown

from ..set_files import report_reading
from .columns import given_columns, numbers

_MOSTLY = 0.8  # of the rows have one width, in a table
_TITLE_ROWS = 10  # at most, above a header
_HEADER_WORDS = 3  # at most, in the name of a column


class Value(NamedTuple):
    """What stands beside the texts."""

    name: str  # "score" or "label"
    headers: tuple[str, ...]  # that tell its column from others of the same kind
    fits: Callable[[list[str]], bool]  # whether a column can be it
    is_one: Callable[[str, set[str]], bool]  # whether a cell is one, given the column's other cells


class Item(NamedTuple):
    line: int
    texts: list[str]
    value: str


def read_items(path: Path, options: FileOptions | None, texts: int, value: Value) -> list[Item]:
    """The rows of a table with so many columns of text. One text may also follow its value after a space."""
    given = options or FileOptions()
    lines = without_markdown(list(read_lines(path, given.encoding)))
    rows = _without_title(_rows(lines, given.separator, texts, path), value, path)
    header, below = rows[0], rows[1:] or rows
    if given.columns:
        wanted = f"{'the two texts' if texts > 1 else 'the text'} and the {value.name}"
        *of_text, of_value = given_columns(given.columns, range(texts + 1, texts + 2), wanted, header, path)
    else:
        of_text, of_value = _columns(header, below, texts, value, path)
    is_short = all(len(header.cell(column).split()) <= _HEADER_WORDS for column in of_text)
    if is_short and not value.is_one(header.cell(of_value), {row.cell(of_value) for row in below}):
        rows = rows[1:]
    items = [Item(row.line, [row.cell(column) for column in of_text], row.cell(of_value)) for row in rows]
    for item in items:
        if not (all(item.texts) and item.value):
            cause = f"this row lacks {'a text' if item.value else f'its {value.name}'}"
            raise GloveError(cause, "Mend it, or remove it.", path=path, line=item.line)
    if not items:
        raise GloveError("there is only a header here", "Give a file with items.", path=path)
    reading = f"{len(items):,} items, text in column {numbers(of_text)}, {value.name} in {of_value + 1}"
    report_reading(path, reading, options)
    return items


def _rows(lines: list[str], separator: str | None, texts: int, path: Path) -> list[Row]:
    if separator not in ("space", " "):
        dialect = find_dialect(lines, lambda cells: int(len(filled(cells)) > texts), separator, among="\t;,|")
        rows = [row for row in read_rows(lines, dialect) if any(row.cells)]
        if not rows:
            raise GloveError("this file is empty", "Give a file with items.", path=path)
        width = mode(len(filled(row.cells)) for row in rows)
        if width > texts and sum(len(filled(row.cells)) == width for row in rows) >= _MOSTLY * len(rows):
            if wide := next((row for row in rows if len(filled(row.cells)) > width), None):
                cause = f"this row has {len(filled(wide.cells))} cells, and most have {width}"
                raise GloveError(
                    cause, "Put quotes round a text that holds the separator.", path=path, line=wide.line
                )
            return rows
    if texts > 1 or separator not in (None, "space", " "):
        cause = f"this is not a table of at least {texts + 1} columns"
        raise GloveError(cause, "Part them with tabs, commas or semicolons.", path=path)
    return [Row(line, text.split(None, 1)) for line, text in enumerate(lines, 1) if text.strip()]


def _without_title(rows: list[Row], value: Value, path: Path) -> list[Row]:
    """From the header on, if one names the value's column with a word that is no value."""
    for at, row in enumerate(rows[1:_TITLE_ROWS], 1):
        for column, name in enumerate(row.cells):
            if name.lower() in value.headers and sum(other.cell(column) == name for other in rows) == 1:
                warn("this is the header, so what stands above it was left out", path=path, line=row.line)
                return rows[at:]
    return rows


def _columns(header: Row, rows: Sequence[Row], texts: int, value: Value, path: Path) -> tuple[list[int], int]:
    """Those with the most words are the texts. The value's is the only other that fits, or is so named."""
    columns = [[row.cell(at) for row in rows] for at in range(max(len(filled(row.cells)) for row in rows))]
    by_words = sorted(range(len(columns)), key=lambda at: -fmean(len(cell.split()) for cell in columns[at]))
    fitting = [at for at in by_words[texts:] if any(columns[at]) and value.fits(columns[at])]
    found = [at for at in fitting if header.cell(at).lower() in value.headers] or fitting
    if len(found) != 1:
        which = f"columns {numbers(sorted(found))} could each" if found else "no column seems to"
        remedy = f"Call its column {value.headers[0]!r}, keep only the columns that count, or give --columns."
        raise GloveError(f"{which} hold the {value.name}", remedy, path=path)
    return sorted(by_words[:texts]), found[0]
