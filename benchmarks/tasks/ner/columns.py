"""Tagged text with a token to a line, in the column layouts that people have."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.text.tables import Dialect, FileOptions, Row, filled, find_dialect, is_blank, read_rows

from ...set_files import SEPARATORS, report_reading
from .entities import OUTSIDE, Sentence, entities_of, split_sentences, split_tag
from .layout import Layout, changes, could_be_token_row, find_layout, is_header, marked_starts
from .tags import USUAL_LAYOUT

_MAX_TITLE_LINES = 5
_LONGEST_SENTENCE = 1000
_DOCUMENT_START = "-DOCSTART-"
_METADATA = re.compile(r"#\s[\w.\s]+\s=\s")  # CoNLL-U's comments, which may end in what looks like a tag
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_DAMAGED_TAG = re.compile(r"[BI][-_].*|.*=.*|[0_*-]")


def read_columns(lines: Sequence[str], path: Path, options: FileOptions | None = None) -> list[Sentence]:
    given = options or FileOptions()
    dialect = find_dialect(lines, could_be_token_row, given.separator, among=SEPARATORS)
    rows = list(_rows(lines, dialect))
    header = _header(rows, given.columns)
    rows = [row for row in rows if filled(row.cells) != header]
    if not (width := _width(rows)):
        raise GloveError("the file has no tokens", USUAL_LAYOUT, path=path)
    if width == 2:
        rows = _with_whole_tokens(rows, dialect.separator)
    whole = [row for row in rows if _is_whole(row, width, dialect)]
    sample = [row for row in whole if not _may_be_comment(row) or could_be_token_row(row.cells)]
    layout = find_layout(sample, width, header, given.columns, path)
    report_reading(
        path, f"took the tokens from column {layout.token + 1}, and the tags from {layout.tags}", options
    )

    tags = {row.line: tag for row in whole if (tag := layout.tag_of(row))}
    rows = _words_only(rows, tags, layout)
    _pass_over_titles(rows, tags, lines, layout, path)
    rows = [row for row in rows if row.line in tags]
    sentences: list[Sentence] = []
    for start, stop in pairwise(sorted({0, len(rows), *_starts(rows, lines, layout)})):
        tokens = [row.cells[layout.token] for row in rows[start:stop]]
        sentence = Sentence(tokens, entities_of(tags[row.line] for row in rows[start:stop]))
        if len(tokens) > _LONGEST_SENTENCE:
            sentences += split_sentences(sentence)
        else:
            sentences.append(sentence)
    if len(sentences) >= 10 and all(len(sentence.tokens) == 1 for sentence in sentences):
        raise GloveError("an empty line follows every token", USUAL_LAYOUT, path=path)
    if 2 * sum(row.cells[layout.token] in ("", "_") for row in rows) > len(rows):
        raise GloveError(f"column {layout.token + 1} has no tokens in most rows", USUAL_LAYOUT, path=path)
    return sentences


def _rows(lines: Sequence[str], dialect: Dialect) -> Iterator[Row]:
    """All but the empty rows, the lines of metadata and the marks of documents."""
    if dialect.separator == " ":
        dialect = replace(dialect, quoted=False)  # a quotation mark is a token like any other
    for row in read_rows(lines, dialect):
        line, cells = lines[row.line - 1], row.cells
        if is_blank(line) or not any(cells) or _DOCUMENT_START in line or _METADATA.match(line):
            continue
        if len(filled(cells)) == 1:  # it may have been typed with spaces
            cells = next(read_rows(cells[:1], Dialect(" ", quoted=False))).cells or cells
            if line[0] in " \t" and len(cells) == 1:
                cells = ["", *cells]  # the token is a space
        yield Row(row.line, cells)


def _header(rows: list[Row], columns: str | None) -> list[str]:
    top = [filled(row.cells) for row in rows if not _may_be_comment(row)][:_MAX_TITLE_LINES]
    has_names = not re.fullmatch(r"[\d, -]*", columns or "")
    if top and has_names and not could_be_token_row(top[0]):
        return next(filter(is_header, top), top[0])
    return next(filter(is_header, top), [])


def _width(rows: list[Row]) -> int:
    """The cells of a usual row, without the columns at its end that are always empty."""
    plain = [row.cells for row in rows if not _may_be_comment(row)]
    if not plain:
        return 0
    [(usual, _)] = Counter(map(len, plain)).most_common(1)
    return max(len(filled(cells)) for cells in plain if len(cells) == usual)


def _is_whole(row: Row, width: int, dialect: Dialect) -> bool:
    # Tabs keep the columns in their places, even if the last ones are left out.
    return len(row.cells) == width or (dialect.separator != " " and not any(row.cells[width:]))


def _with_whole_tokens(rows: list[Row], separator: str) -> list[Row]:
    """Rejoin each token that holds the separator. A line with two tags is two lines, and is left alone."""
    labels = {row.cells[1] for row in rows if len(filled(row.cells)) == 2}
    joined = []
    for row in rows:
        *parts, last = filled(row.cells)
        is_split = len(parts) > 1 and parts[0] != "#" and (last in labels or bool(split_tag(last)))
        if is_split and not any(len(part) > 2 and split_tag(part) for part in parts):
            row = Row(row.line, [separator.join(parts), last])
        joined.append(row)
    return joined


def _words_only(rows: list[Row], tags: dict[int, str], layout: Layout) -> list[Row]:
    """Drop CoNLL-U's empty nodes, such as 8.1, and its ranges, such as 3-4 above the two words of "du".

    Where a range has an entity's tag and its words have none, they take it.
    """
    for column in range(layout.token):
        if 2 * sum(row.cell(column).isdecimal() for row in rows) <= len(rows):
            continue
        words = []
        for at, row in enumerate(rows):
            if span := _RANGE.fullmatch(row.cell(column)):
                parts = rows[at + 1 : at + 2 + int(span[2]) - int(span[1])]
                if row.line in tags and all(tags.get(part.line, OUTSIDE) == OUTSIDE for part in parts):
                    tags.update(zip((part.line for part in parts), _spread(tags[row.line]), strict=False))
            elif not _EMPTY_NODE.fullmatch(row.cell(column)):
                words.append(row)
        rows = words
    return rows


def _spread(tag: str) -> Iterator[str]:
    """The tags of the words of one token."""
    place, kind = split_tag(tag) or ("I", tag)
    if place in ("B", "S"):
        yield f"B-{kind}"
    while True:
        yield f"I-{kind}" if kind else OUTSIDE


def _pass_over_titles(
    rows: list[Row], tags: dict[int, str], lines: Sequence[str], layout: Layout, path: Path
) -> None:
    """Refuse any row with no tag, unless it is a comment or a title."""
    first = min(tags, default=0)
    for row in rows:
        line, cell = lines[row.line - 1], row.cell(layout.tags.column)
        if row.line in tags or (
            _may_be_comment(row) and (line.startswith("# ") or not _is_damaged(row, layout))
        ):
            continue
        is_lone_word = len(filled(row.cells)) == 1 and row.line + 1 == first
        if (
            row.line < first
            and row.line <= _MAX_TITLE_LINES
            and not (is_lone_word or _is_damaged(row, layout))
        ):
            warn(f"skipped {line[:60]!r}, which looks like a title", path=path, line=row.line)
            continue
        cause = f"expected {layout.width} columns with a tag in column {layout.tags}, not {line[:60]!r}"
        if cell and len(filled(row.cells)) == layout.width:
            cause += f". {cell[:60]!r} is no valid tag here"
        raise GloveError(cause, USUAL_LAYOUT, path=path, line=row.line)


def _is_damaged(row: Row, layout: Layout) -> bool:
    """Whether a row with no valid tag seems meant to have one."""
    cell = row.cell(layout.tags.column)
    if len(filled(row.cells)) != layout.width:
        return not _may_be_comment(row) and could_be_token_row(row.cells)
    return bool(_DAMAGED_TAG.fullmatch(cell)) or cell in layout.tags.types


def _may_be_comment(row: Row) -> bool:
    return row.cells[0].startswith("#")


def _starts(rows: list[Row], lines: Sequence[str], layout: Layout) -> set[int]:
    """The rows that start a sentence."""
    numbers = [row.line for row in rows]
    blanks = {bisect_left(numbers, at) for at, line in enumerate(lines, 1) if is_blank(line)} - {0, len(rows)}
    documents = {bisect_left(numbers, at) for at, line in enumerate(lines, 1) if _DOCUMENT_START in line}
    marked = set[int]()
    for column in set(range(layout.token)) - {layout.tags.column}:
        marked |= marked_starts([row.cells[column] for row in rows]) - {0}
    # Where sentences are numbered, an empty row within one means nothing.
    if layout.sentence is not None and (named := changes([row.cell(layout.sentence) for row in rows])):
        return documents | marked | named
    marks_only_documents = marked <= blanks or len(blanks - marked) > len(marked)
    return documents | marked | blanks if marks_only_documents else documents | marked
