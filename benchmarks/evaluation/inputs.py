"""What the names on a command line stand for: vectors, word sets and NER sets."""

import re
import zipfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.text.tables import FileOptions

from ..data.datasets import DATASETS, OUT_OF_DOMAIN_NER, PAPER_ANALOGY, PAPER_SIMILARITY, locate
from ..scores import Score, Task
from ..set_files import BuiltInOptions
from .sets import Items, read_set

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


def share_options(
    options: FileOptions, word_sets: Sequence[str], ner_sets: Sequence[str | Path | None]
) -> tuple[FileOptions, FileOptions]:
    """For the user's word sets and NER files. If there are both, --columns goes by how many it names."""
    has_words, has_ner = (
        any(name and name not in DATASETS for name in sets) for sets in (word_sets, ner_sets)
    )
    if options.columns and not (has_words or has_ner):
        raise GloveError(
            "--columns applies to your own sets, and none is named", "Name a file, or leave it out."
        )
    if not (options.columns and has_words and has_ner):
        return options, options
    without = replace(options, columns=None)
    return (without, options) if options.columns.count(",") == 1 else (options, without)


def read_sets(
    analogy: Sequence[str] | None, similarity: Sequence[str] | None, options: FileOptions, *, default: bool
) -> dict[Task, Mapping[str, Items]]:
    """The named sets; with `default`, the paper's if none is named. `options` apply to the user's files."""
    if default and not analogy and not similarity:
        analogy, similarity = PAPER_ANALOGY, PAPER_SIMILARITY
    sets: dict[Task, Mapping[str, Items]] = {}
    named: dict[Task, Sequence[str] | None] = {"analogy": analogy, "similarity": similarity}
    for task, names in named.items():
        if names:
            sets[task] = {
                label: read_set(task, locate(name, task), _options_of(name, options))
                for label, name in _labelled(names).items()
            }
    return sets


def ner_evaluator(
    wanted: bool, train: Path | None, dev: Path | None, tests: Sequence[str] | None, options: FileOptions
) -> Callable[..., list[Score]] | None:
    """`evaluate_ner` on the user's training set or else CoNLL-2003, or None if NER was not asked for.

    The open sets are tested on unless others are named.
    """
    if not (wanted or train or dev or tests):
        return None
    from ..tasks.ner.evaluation import evaluate_ner

    of_files = dict.fromkeys(filter(None, (train, dev)), options)
    dev_name = short_name(str(dev)) if dev else None

    def files_of(name: str) -> list[Path]:
        files = locate(name, "ner")
        of_files.update(dict.fromkeys(files, _options_of(name, options)))
        return files

    # The last file of a built-in set is its test set.
    others = {label: files_of(name)[-1] for label, name in _labelled(tests or ()).items()}
    if train:
        own = next((label for label in others if label not in DATASETS), None)
        name, test = (own, others.pop(own)) if own else (short_name(str(train)), None)
    elif dev:
        raise GloveError("--ner-dev goes with --ner-train", "Give both, or score the file with --ner-test.")
    else:
        name = "conll2003"
        train, dev, test = files_of(name)
        others.pop(name, None)
        for other in () if tests else OUT_OF_DOMAIN_NER:
            try:
                (others[other],) = files_of(other)
            except GloveError as error:
                warn(f"left out {other}: {error}")
    return partial(
        evaluate_ner,
        name=name,
        train=train,
        dev=dev,
        test=test,
        others=others,
        options=of_files,
        dev_name=dev_name,
    )


def _options_of(name: str, options: FileOptions) -> FileOptions:
    """The user's `options` apply to their own files alone."""
    return BuiltInOptions(encoding=DATASETS[name].encoding) if name in DATASETS else options


def _labelled(names: Sequence[str]) -> dict[str, str]:
    """A file goes by the shortest form of its name that no other file or built-in set has."""
    forms = {name: dict.fromkeys((short_name(name), Path(name).name, name)) for name in names}
    uses = Counter(chain(DATASETS, *forms.values()))
    return {next((form for form in forms[name] if uses[form] == 1), name): name for name in forms}
