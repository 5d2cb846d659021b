"""Which column of tagged text holds the tokens, and which tell where each token is from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.text.tables import Row, find_columns

from .entities import split_tag
from .tags import NAME_COLUMNS, TAG_HEADING, USUAL_LAYOUT, TagSource, attributes, choose_tags, tag_sources

_TOKEN_HEADING = re.compile(r"(?i)tokens?|words?|form|text")
_SENTENCE_HEADING = re.compile(r"(?i)sent(ence)?[ _-]?(#|id|idx|no|number)?")
_NUMBERING = re.compile(r"\W*\d[\d\W]*|(?i:sentence\W*\d+)|")
_NUMBER = re.compile(r"(\d{1,18})(?:\.0$)?")  # pandas writes 3.0 in a column with empty cells
_WORD = re.compile(r"[^\W\d_][^\d=]*")

Column = Sequence[str]


@dataclass(frozen=True)
class Layout:
    width: int
    token: int
    tags: TagSource
    sentence: int | None  # a column that the header names as the sentence's

    def tag_of(self, row: Row) -> str | None:
        """The row's tag, or None unless it has both a token and a valid tag."""
        if len(row.cells) <= max(self.token, self.tags.column):
            return None
        return self.tags.tags.get(row.cells[self.tags.column])


def could_be_token_row(cells: list[str]) -> bool:
    values = (value for cell in cells for value in (cell, *attributes(cell).values()))
    return len(cells) > 1 and any(map(split_tag, values))


def is_header(cells: Sequence[str]) -> bool:
    return any(map(_TOKEN_HEADING.fullmatch, cells)) and any(map(TAG_HEADING.fullmatch, cells))


def find_layout(rows: list[Row], width: int, header: list[str], given: str | None, path: Path) -> Layout:
    """Which columns hold the tokens and the tags. `given` is the user's --columns."""
    headings = Row(0, header)
    sources = [
        source
        for at in range(width)
        for source in tag_sources(at, [row.cell(at) for row in rows], headings.cell(at))
    ]
    if given:
        token, sources = _given(given, sources, header, width, path)
    tags = choose_tags(sources if width > 1 else [], path)
    if not given:
        tagged = [row for row in rows if row.cell(tags.column) in tags.tags]
        columns = {at: [row.cell(at) for row in tagged] for at in range(width) if at != tags.column}
        token = _token_column(columns, header, tags.column, path)
    return Layout(width, token, tags, _named(header[:width], _SENTENCE_HEADING))


def marked_starts(column: Column) -> set[int]:
    """The rows at which a document or sentence changes, or a count of tokens or characters starts again."""
    numbers = _last_numbers(column)
    steps = {at: after - before for at, (before, after) in enumerate(pairwise(numbers), 1)}
    if _is_name(column) or set(steps.values()) == {0, 1}:
        starts, names = changes(column), set(column) - {""}
        # A name that comes back, with no number in it, is that of a language or a speaker.
        return starts if len(names) > len(starts) or all(map(_NUMBER.search, names)) else set()
    restarts = {at for at, step in steps.items() if step < 0}
    firsts = {at for at, number in enumerate(numbers) if number == numbers[0]}
    if restarts and restarts <= firsts and 2 * len(firsts) <= len(numbers):
        return firsts
    return restarts if 4 * len(restarts) < len(numbers) else set()


def changes(column: Column) -> set[int]:
    """The rows whose cell differs from the last one above that is not empty."""
    named = [(at, cell) for at, cell in enumerate(column) if cell]
    return {at for (_, before), (at, cell) in pairwise(named) if cell != before}


def _given(
    given: str, sources: list[TagSource], header: list[str], width: int, path: Path
) -> tuple[int, list[TagSource]]:
    """The token's column, and the sources of tags in the column or under the key that the user named."""
    names = given.split(",")
    if keyed := [source for source in sources if source.key == names[-1].strip()]:
        names[-1] = str(keyed[0].column + 1)
    named = find_columns(names, header, path)
    if len(named) != 2 or max(named) >= width:
        cause = f"--columns {given} does not name two of its {width} columns"
        raise GloveError(cause, "Name the token's and the tag's.", path=path)
    if not (chosen := keyed or [source for source in sources if source.column == named[1]]):
        raise GloveError(f"column {named[1] + 1} holds no entity tags", USUAL_LAYOUT, path=path)
    return named[0], chosen


def _token_column(columns: dict[int, list[str]], header: list[str], tag: int, path: Path) -> int:
    if (named := _named(header, _TOKEN_HEADING)) is not None and named in columns:
        return named
    candidates = [at for at, column in columns.items() if not _is_reference(column)]
    if not candidates:  # the tokens may be numbers
        token = tag - 1 if tag else 1
        if len(columns[token]) >= 10 and _is_numeric(columns[token]) and _counts(columns[token]):
            raise GloveError(
                f"no column holds tokens, and column {token + 1} only numbers them", USUAL_LAYOUT, path=path
            )
        return token
    token, *others = candidates
    words = {at: sum(bool(_WORD.fullmatch(cell)) for cell in set(columns[at])) for at in candidates}
    # Parts of speech that stand before the tokens have far fewer different words than those.
    if richer := [at for at in others if words[at] > 4 * max(words[token], 1)]:
        shown = " and ".join(f"{at + 1} ({' '.join(columns[at][:4])[:60]})" for at in (token, richer[0]))
        raise GloveError(f"columns {shown} could each hold the tokens", NAME_COLUMNS, path=path)
    return token


def _is_reference(column: Column) -> bool:
    """Whether a column tells where each token is from: its document, sentence, number or offset."""
    if set(column) == {"_"}:
        return False  # the tokens are withheld, and the next column must not pass for them
    is_identifier = bool(_last_numbers(column)) and len(set(column)) == len(column)
    return is_identifier or _is_name(column) or _is_numeric(column) or _counts(column)


def _is_numeric(column: Column) -> bool:
    return sum(bool(_NUMBERING.fullmatch(cell)) for cell in column) >= 0.9 * len(column)


def _counts(column: Column) -> bool:
    """Whether each cell has a number, which nearly always stays, goes up by one or starts again."""
    numbers = _last_numbers(column)
    counted = sum(after in (before, before + 1, numbers[0]) for before, after in pairwise(numbers))
    return bool(numbers) and counted >= 0.9 * (len(column) - 1)


def _is_name(column: Column) -> bool:
    """Whether most cells repeat the one above, or are left empty below it."""
    return 2 * sum(cell in (above, "") for above, cell in pairwise(column)) >= len(column)


def _last_numbers(column: Column) -> list[int]:
    """The 3 of "3", "2-3" or "doc1.s2.w3" in each cell, or nothing unless each has one."""
    if not all(map(_NUMBER.search, column)):
        return []
    return [int(_NUMBER.findall(cell)[-1]) for cell in column]


def _named(header: list[str], heading: re.Pattern[str]) -> int | None:
    return next((at for at, cell in enumerate(header) if heading.fullmatch(cell)), None)
