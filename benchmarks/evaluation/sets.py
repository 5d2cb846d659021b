"""A word set from its files, and a development set without the items that test sets have too."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path

from glove_core.errors import GloveError
from glove_core.text.tables import FileOptions

from ..experiments import Task
from .pairs import Pairs, read_pairs
from .questions import Questions, read_questions

Items = Questions | Pairs
_SET_FILE = re.compile(r"(?i)(?!\.|readme|licen[cs]e).*\.(txt|tsv|csv)(\.(gz|bz2|xz|zst))?")


def read_set(task: Task, paths: Sequence[Path], options: FileOptions | None = None) -> Items:
    """Analogies may have a file for each relation, as BATS does, and those may be given as a folder."""
    if task == "similarity":
        return read_pairs(paths[0], options)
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


def without(items: Items, others: Iterable[Items]) -> Items:
    """Items are matched by what they ask, so no answer of the other sets has any effect."""
    taken = {asked for other in others for asked in _asked(other)}
    kept = [asked not in taken for asked in _asked(items)]
    if isinstance(items, Pairs):
        return Pairs([*compress(items.words, kept)], items.scores[kept])
    words, answers = ([*compress(column, kept)] for column in (items.words, items.answers))
    return Questions(words, [*compress(items.categories, kept)], answers)


def _asked(items: Items) -> list[object]:
    lowered = [[word.lower() for word in words] for words in items.words]
    return [frozenset(words) if isinstance(items, Pairs) else tuple(words[:3]) for words in lowered]
