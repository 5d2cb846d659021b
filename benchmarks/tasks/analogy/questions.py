"""Analogy questions, read from files as people have them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, permutations
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.text.tables import TITLE_ROWS, FileOptions, Row, filled

from ...evaluation.columns import (
    SAMPLE_ROWS,
    Columns,
    given_columns,
    names_numbers,
    numbers,
    shape,
    word_columns_by_name,
)
from ...evaluation.delimited import MAX_LINES, SetFile, number, read_table, recurs
from ...set_files import report_reading

_SET_FILE = re.compile(r"(?i)(?!\.|readme|licen[cs]e).*\.(txt|tsv|csv)(\.(gz|bz2|xz|zst))?")
_RELATION_HEADING = re.compile(r"(word|source|target|answer)s?[ _]?\d?", re.I)
# These head a file's first row. Further down they are words, as in "past present".
_ROLE = re.compile(
    r"""(?ix) (left|right|singular|plural|base|lemma|infinitive|present|past|participle|comparative
    |superlative|masculine|feminine|noun|verb|adjective|adverb|hyponym|hypernym|synonym|antonym
    |country|capital|city|state|currency|language) s? ([ _]?(form|tense|\d))?"""
)


@dataclass(frozen=True)
class Questions:
    words: list[tuple[str, ...]]  # a is to b as c is to d
    categories: list[str]  # empty where the file gives none
    answers: list[tuple[str, ...]] = field(default_factory=list)  # all that are right, with d

    def asked(self) -> list[object]:
        """What each question asks, apart from its answer."""
        return [tuple(word.lower() for word in words[:3]) for words in self.words]

    def only(self, kept: Sequence[bool]) -> "Questions":
        words, answers = ([*compress(column, kept)] for column in (self.words, self.answers))
        return Questions(words, [*compress(self.categories, kept)], answers)


def read_question_files(paths: Sequence[Path], options: FileOptions | None = None) -> Questions:
    """One set. It may have a file for each relation, as BATS does, and those may be given as a folder."""
    files = _files_in(paths[0]) if paths[0].is_dir() else paths
    if len(files) == 1:
        return read_questions(files[0], options)
    whole = Questions([], [])
    for path in files:
        questions = read_questions(path, options)
        whole.words.extend(questions.words)
        whole.categories.extend(name or path.stem for name in questions.categories)
        whole.answers.extend(questions.answers)
    return whole


def _files_in(folder: Path) -> list[Path]:
    files = [path for path in sorted(folder.rglob("*")) if path.is_file() and _SET_FILE.fullmatch(path.name)]
    if not files:
        raise GloveError("the folder has no .txt, .tsv or .csv file", "Name the set's file.", path=folder)
    return files


def read_questions(path: Path, options: FileOptions | None = None) -> Questions:
    """Rows of four words, or of two as in BATS."""
    given = options or FileOptions()
    table = _without_index(read_table(path, given, _fit, _is_heading))
    sections = {row.line: name for row in table.rows if (name := _section_name(row))}
    rows = [row for row in table.rows if row.line not in sections]
    related = sum(_is_relation(row.cells) for row in rows)
    if related > max(1, len(rows) - related) and not given.columns:
        report_reading(
            path, "took each row for a word and its answers, and any two rows for a question", options
        )
        return _from_relations(table, sections)

    header, body = _header_and_body(table, sections, given)
    layout = Columns(body, path, numeric_share=0.9)
    if given.columns:
        named = given_columns(given.columns, range(4, 6), "four words and perhaps a category", header, path)
        columns, category = named[:4], named[4] if named[4:] else None
    else:
        columns = layout.words(4, header)
        category = layout.category(columns, header)
    also = "" if category is None else f", and the category from {category + 1}"
    report_reading(path, f"took the words from columns {numbers(columns)}{also}", options)
    known = {*layout.text, *layout.numeric, *columns, *range(len(header.cells) if header else 0)}
    start = body[0].line
    if not header and names_numbers(body[0], [column for column in layout.numeric if column not in columns]):
        start += 1

    questions, kept, others, section = Questions([], []), [], [], ""
    for row in table.rows:
        words = tuple(row.cell(column) for column in columns)
        if row.line in sections:
            section = sections[row.line]
        elif header and row.cells == header.cells:
            continue
        elif row.line < start or not all(words) or _has_more(row, known):
            others.append(row)
        else:
            kept.append(row)
            questions.words.append(words)
            questions.answers.append(_answers(words[3]))
            questions.categories.append(section if category is None else row.cell(category))
    if not kept:
        raise table.refusal(body[0], "is not a question of four words, and nor is any other row")
    first = _first_below_titles(table, kept[0], sections, header)
    table.pass_over(others, first, kept[-1], "is not a question of four words")
    return questions


def _without_index(table: SetFile) -> SetFile:
    """Related words without the numbers of their rows, which pandas writes before them."""
    index = [row.cells[0] for row in table.rows if row.cells[0].isdecimal()]
    counts_rows = any(index == [str(start + n) for n in range(len(index))] for start in (0, 1))
    is_indexed = counts_rows and len(index) >= max(len(table.rows) - 1, 2)
    if is_indexed and all(len(filled(row.cells)) == 3 for row in table.rows):
        return replace(table, rows=[row._replace(cells=row.cells[1:]) for row in table.rows])
    return table


def _header_and_body(
    table: SetFile, sections: dict[int, str], options: FileOptions
) -> tuple[Row | None, list[Row]]:
    """The header if there is one, and the rows below it and the titles that could be questions."""
    body = [row for row in table.rows if row.line not in sections and _may_be_question(row.cells)]
    if not body:
        remedy = "Put four words on each line (a is to b as c is to d), or a word and its answers alone."
        raise GloveError("there are no analogy questions in the file", remedy, path=table.path)
    first_section = min(sections, default=body[-1].line + 1)
    top = [row for row in body[: TITLE_ROWS + 1] if row.line < first_section]
    header = next((row for row in [*top, *table.comments] if _heads_questions(row, body, options)), None)
    start = header.line if header else 0
    if sections and len(top) <= min(TITLE_ROWS, len(body) // 4) and not any(recurs(row, body) for row in top):
        start = first_section
    return header, [row for row in body if row.line > start] or body


def _first_below_titles(table: SetFile, first: Row, sections: dict[int, str], header: Row | None) -> Row:
    """The row at which titles end: the first item, the header or the first section."""
    return next(row for row in table.rows if row is first or row is header or row.line in sections)


def _from_relations(table: SetFile, sections: dict[int, str]) -> Questions:
    relations: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
    top = next(row for row in table.rows if _is_relation(row.cells))
    header = next(filter(_heads_relations, table.rows[: TITLE_ROWS + 1]), None)
    if all(_ROLE.fullmatch(cell) or _RELATION_HEADING.fullmatch(cell) for cell in top.cells[:2]):
        header = top
    start = header.line if header else 0
    if table.rows[1].line in sections:  # a lone row above the first section makes no question
        start = table.rows[1].line
    kept, others, section = [], [], ""
    for row in table.rows:
        if row.line in sections:
            section = sections[row.line]
        elif header and row.cells == header.cells:
            continue
        elif not _is_relation(row.cells) or row.line < start:
            others.append(row)
        else:
            kept.append(row)
            relations.setdefault(section, []).append((row.cells[0], _answers(row.cells[1])))
    if not 0 < sum(len(related) * (len(related) - 1) for related in relations.values()) <= MAX_LINES:
        remedy = "Give 2 to 1,000 rows of one relation under each `: name` line."
        raise GloveError("these pairs make no questions, or too many", remedy, path=table.path)
    first = _first_below_titles(table, kept[0], sections, header)
    table.pass_over(others, first, kept[-1], "is not a word and its answers")

    questions = Questions([], [])
    for name, related in relations.items():
        for (a, examples), (c, answers) in permutations(related, 2):
            questions.words.append((a, examples[0], c, answers[0]))
            questions.categories.append(name)
            questions.answers.append(answers)
    return questions


def _answers(cell: str) -> tuple[str, ...]:
    """The right answers in a cell. Slashes part them, though the whole may be a word too."""
    return (*filter(None, map(str.strip, cell.split("/"))), cell) if "/" in cell else (cell,)


def _fit(cells: list[str]) -> int:
    if _may_be_question(cells):
        return 2
    return int(_is_relation(cells) or (_is_relation(cells[1:]) and cells[0].isdecimal()))


def _may_be_question(cells: list[str]) -> bool:
    return len(cells) - cells.count("") >= 4


def _is_relation(cells: list[str]) -> bool:
    return len(cells) > 1 and all(cells[:2]) and not any(cells[2:]) and number(cells[1]) is None


def _has_more(row: Row, known: set[int]) -> bool:
    return any(cell and at not in known for at, cell in enumerate(row.cells))


def _section_name(row: Row) -> str:
    """The name in a line such as ": capitals". It is empty for any other line."""
    if not row.cells[0] and len(filled(row.cells)) == 2:  # its colon was the separator
        return row.cells[1]
    text = " ".join(row.cells).strip()
    return text[1:].strip() if text.startswith(":") else ""


def _is_heading(row: Row) -> bool:
    return bool(_section_name(row)) or _heads_relations(row) or len(word_columns_by_name(row)) >= 3


def _heads_relations(row: Row) -> bool:
    return _is_relation(row.cells) and all(map(_RELATION_HEADING.fullmatch, row.cells[:2]))


def _heads_questions(row: Row, body: list[Row], options: FileOptions) -> bool:
    shapes = set(map(shape, row.cells))
    if any(
        other.cells != row.cells and set(map(shape, other.cells)) == shapes for other in body[:SAMPLE_ROWS]
    ):
        return False  # a toy set, whose words are named as columns are
    given = {name.strip() for name in (options.columns or "").lower().split(",") if not name.isdecimal()}
    if len(word_columns_by_name(row)) >= 3 or len(given & {cell.lower() for cell in row.cells}) >= 4:
        return True
    # "singular1, plural1, singular2, plural2". With no numbers it may be a question.
    return all(_ROLE.fullmatch(cell) and cell[-1].isdecimal() for cell in row.cells)
