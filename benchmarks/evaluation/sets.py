"""A word set from its files, and a development set without the items that test sets have too."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from glove_core.text.tables import FileOptions

from ..tasks.analogy.questions import Questions, read_question_files
from ..tasks.similarity.pairs import Pairs, read_pairs

Items = Questions | Pairs


def read_set(task: str, paths: Sequence[Path], options: FileOptions | None = None) -> Items:
    return read_pairs(paths[0], options) if task == "similarity" else read_question_files(paths, options)


def without(items: Items, others: Iterable[Items]) -> Items:
    """`items`, less those that ask what one of `others` asks. No answer of those has any effect."""
    taken = {asked for other in others for asked in other.asked()}
    return items.only([asked not in taken for asked in items.asked()])
