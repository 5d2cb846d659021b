"""Corpora with a text in each row: which columns hold it, in CSV, TSV, JSON lines and Parquet."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..errors import GloveError, warn
from ..progress import say
from .formats import BadDocument, titled
from .tables import Row, columns_named, filled, find_columns, read_rows
from .text_tables import SAMPLE_ROWS, TEXT_NAME, Table, is_prose
from .wikitext import strip_leftovers, unescape


class ColumnReader:
    """The text in the chosen columns of each row, or else in the one column of prose."""

    def __init__(self, chosen: Sequence[str], name: str) -> None:
        self._chosen, self._name = chosen, name
        self._fields = list[str]()  # of JSON
        self._empty = 0

    def choose(self, header: Sequence[str], columns: Sequence[Sequence[Any]]) -> list[int]:
        """The positions of the columns to read, given a sample of each."""
        if self._chosen:
            return [self._position(column, header, columns) for column in self._chosen]
        named = [at for at, name in enumerate(header) if TEXT_NAME.fullmatch(name)]
        prose = [
            at
            for at, cells in enumerate(columns)
            if is_prose(cells) or (at in named and any(" " in str(cell) for cell in cells))
        ]
        prose = prose or named
        if len(prose) != 1:
            cause = f"this table has {len(prose) or 'no'} columns of prose"
            remedy = f"Choose with --column: {_listed(header, columns)}. --format text reads a file as it is."
            raise GloveError(cause, remedy, path=self._name)
        taken = repr(header[prose[0]]) if header else prose[0] + 1
        say(f"{self._name}: took the text from column {taken}")
        return prose

    def table_texts(self, table: Table, lines: Iterator[str], longest: int) -> Iterator[str]:
        if not table.width:  # the file is empty
            return
        positions, width = self.choose(table.header, table.columns), table.width
        for row in read_rows(lines, table.dialect, longest):
            # Files that were joined repeat their header.
            if row.line >= table.start and any(row.cells) and row.cells != table.header:
                self._check(row, table.dialect.separator, width, max(positions))
                yield self.joined(map(row.cell, positions))

    def json_text(self, head: str, is_wiki: bool, line: str) -> str:
        if not line.strip():
            return ""
        document = _json_object(line)
        if not self._fields:
            self._fields = self._choose_fields(_json_sample(head) or [document])
        for field in self._fields:
            if not isinstance(document.get(field), str | None):
                raise BadDocument(f"{field!r} is not text here", "Choose another field with --column.")
        text = self.joined(map(document.get, self._fields))
        # Other programs' text has no wiki markup, and its brackets are its own.
        is_wiki = is_wiki or "curid=" in str(document.get("url"))
        if is_wiki and not self._chosen and isinstance(document.get("title"), str):
            return titled(unescape(document["title"]), strip_leftovers(text))
        return text

    def joined(self, cells: Iterable[str | None]) -> str:
        texts = list(cells)
        # WikiExtractor writes "" for every redirect, which is nothing to report.
        self._empty += sum(text is None or (bool(self._chosen) and not text.strip()) for text in texts)
        return "\n\n".join(filter(None, texts))

    def report(self) -> None:
        if self._empty:
            warn(f"skipped {self._empty:,} empty cell(s)", path=self._name)

    def _position(self, column: str, header: Sequence[str], columns: Sequence[Sequence[Any]]) -> int:
        is_counted = column.isdecimal() and 0 < int(column) <= len(columns)
        if column.isdecimal() and column in header:
            # pandas names columns from 0, so "1" is the first or the second. Only prose can be meant.
            named, counted = header.index(column), int(column) - 1
            means_counted = is_counted and is_prose(columns[counted]) and not is_prose(columns[named])
            return counted if means_counted else named
        if is_counted or columns_named(column, header):
            return find_columns([column], header, self._name)[0]
        remedy = f"Choose with --column: {_listed(header, columns)}."
        raise GloveError(f"there is no column {column!r}", remedy, path=self._name)

    def _choose_fields(self, documents: list[dict[str, Any]]) -> list[str]:
        fields = list(dict.fromkeys(field for document in documents for field in document))
        if "text" in fields and not self._chosen:
            return ["text"]
        columns = [[document.get(field) for document in documents[:SAMPLE_ROWS]] for field in fields]
        return [fields[at] for at in self.choose(fields, columns)]

    def _check(self, row: Row, separator: str, width: int, last_column: int) -> None:
        # A short row may lack only empty cells, or may be the rest of a text with a line break.
        is_broken = len(row.cells) <= last_column and " " in row.cells[-1]
        if row.stray_quote and separator != "\t":
            fault = "a quote opens a cell and does not end it"
        elif len(filled(row.cells)) > width or is_broken:
            fault = f"it has {len(row.cells)} cell(s), not {width}"
        else:
            return
        remedy = 'Put quotes around a cell that holds the separator or a line break, and write " as "".'
        raise GloveError(f"this row is not valid: {fault}", remedy, path=self._name, line=row.line)


def _listed(header: Sequence[str], columns: Sequence[Sequence[Any]]) -> str:
    numbers = (f"{number} ({str(cells[0])[:30]!r})" for number, cells in enumerate(columns, 1) if cells)
    return ", ".join(filter(None, header) if header else numbers)[:300]


def _json_sample(head: str) -> list[dict[str, Any]]:
    documents = []
    for line in head.split("\n"):
        with suppress(BadDocument):  # the last is cut short, and any other is refused in its turn
            documents.append(_json_object(line))
    return documents


def _json_object(line: str) -> dict[str, Any]:
    try:
        document = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise BadDocument(f"the line is not whole JSON: {line.strip()[:60]!r}") from error
    if not isinstance(document, dict):
        raise BadDocument(f"the line is not a JSON object: {line.strip()[:60]!r}")
    return document
