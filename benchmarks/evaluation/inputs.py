"""What the names on a command line stand for: vectors and sets."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from glove_core.errors import GloveError
from glove_core.text.tables import FileOptions

from ..sections import as_list
from ..set_files import BuiltInOptions
from ..tasks.registry import DATASETS, TASKS, tasks_of
from ..tasks.task import Scorer, Task

Flags = Mapping[str, Any]  # the value of every task's flags
WORD_TASKS = tasks_of("words")
_SUFFIXES = re.compile(r"(?<=.)(\.(txt|vec|w2v|bin|glove|answers|csv|tsv|conll|gz|bz2|xz|zst|zip))+$", re.I)


def short_name(name: str) -> str:
    return _SUFFIXES.sub("", Path(name).name)


def assign_members(names: Sequence[str], members: Sequence[str]) -> list[str | None]:
    """Hand the members out to the names that are zips, in order."""
    left = list(members)
    assigned = [left.pop(0) if left and zipfile.is_zipfile(name) else None for name in names]
    if left:
        raise GloveError(f"there is no zip to read {left[0]!r} from", "Give one --member for each zip.")
    return assigned


def named_sets(tasks: Iterable[Task], flags: Flags) -> list[str | Path]:
    """The built-in sets and the files that these tasks' flags name."""
    values = [flags[flag] for task in tasks for flag in task.flags]
    names = [name for value in values for name in as_list(value)]
    return [name for name in names if isinstance(name, str | Path)]


def read_flags(
    flags: Flags, options: FileOptions, *, default: bool = True
) -> tuple[dict[str, dict[str, Any]], dict[str, Scorer]]:
    """The word sets that the flags ask for, and a scorer for each other task that they do, both by task.

    With `default`, flags that ask for nothing get the paper's word sets.
    """
    word_options, other_options = _share_options(options, flags)
    scorers = {}
    for task in TASKS.values():
        given = {flag: flags[flag] for flag in task.flags}
        if task.scorer and any(given.values()):
            scorers[task.name] = task.scorer(other_options, **given)
    named = {task.name: flags[task.name] for task in WORD_TASKS if flags[task.name]}
    if default and not named and not scorers:
        named = {task.name: task.paper_sets for task in WORD_TASKS}
    return {task: read_named(TASKS[task], names, word_options) for task, names in named.items()}, scorers


def read_named(task: Task, names: Sequence[str], options: FileOptions) -> dict[str, Any]:
    """The built-in sets and the files of these names, by their labels."""
    return {
        label: task.read(task.locate(name), options_of(name, options))
        for label, name in labelled(names).items()
    }


def _share_options(options: FileOptions, flags: Flags) -> tuple[FileOptions, FileOptions]:
    """The options of the user's word sets, and of their other files. Two --columns are for the latter."""
    other_tasks = [task for task in TASKS.values() if task.scorer]
    has_words = any(name not in DATASETS for name in named_sets(WORD_TASKS, flags))
    has_others = any(name not in DATASETS for name in named_sets(other_tasks, flags))
    if options.columns and not (has_words or has_others):
        raise GloveError(
            "--columns applies to your own sets, and none is named", "Name a file, or leave it out."
        )
    if not (options.columns and has_words and has_others):
        return options, options
    without = replace(options, columns=None)
    return (without, options) if options.columns.count(",") == 1 else (options, without)


def options_of(name: str, options: FileOptions) -> FileOptions:
    """How to read a set. The user's `options` apply to their own files alone."""
    return BuiltInOptions(encoding=DATASETS[name].encoding) if name in DATASETS else options


def labelled(names: Sequence[str]) -> dict[str, str]:
    """Each name under its label: the shortest form of it that no other file or built-in set has."""
    forms = {name: dict.fromkeys((short_name(name), Path(name).name, name)) for name in names}
    uses = Counter(chain(DATASETS, *forms.values()))
    return {next((form for form in forms[name] if uses[form] == 1), name): name for name in forms}
