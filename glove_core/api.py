"""Training from Python. `glove_core` exports these, and docs/training.md describes them."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from inspect import unwrap
from pathlib import Path
from typing import Any

import numpy as np

from .count.counting import count
from .count.importing import import_matrix, matrix_cells
from .encode.corpus import Corpus, encode_corpus
from .errors import GloveError
from .fields import Setting, spread
from .files.output import scratch_folder
from .limits import check_ordered
from .progress import say, showing_progress
from .settings import Machine, TextSettings, TrainSettings, VocabularySettings
from .text.texts import Texts
from .train.model import Model
from .train.training import check_memory, train
from .training_options import TrainingOptions
from .validation import checked
from .vectors.writing import is_storable
from .vocabulary import Vocabulary


@spread
def fit(
    corpus: Corpus,
    *,
    text: TextSettings,
    cuts: VocabularySettings,
    options: TrainingOptions,
    machine: Machine,
    progress: bool = False,
) -> Model:
    """Train on files, folders or globs, or on an iterable of lists of tokens, which are strings or integers.

    The keywords are the options of `glove fit`. Token ids and counts wait in the temporary folder.
    With `progress`, it prints what that command does, such as the settings that the preset chose.
    """
    with _workspace(progress) as scratch:
        tokens = encode_corpus(corpus, scratch / "tokens", text, cuts, machine)
        say(tokens.summary())
        options.fit_to(tokens)
        check_memory(len(tokens.vocabulary), options.training, machine.memory)
        if not options.reads_counts:
            return train(tokens, options.training, whitening=options.whitening, **asdict(machine))
        counts = count(tokens, scratch / "counts", options.counting, machine)
        say(counts.summary())
        return train(
            counts, options.training, start=options.start, whitening=options.whitening, **asdict(machine)
        )


@spread
def fit_texts(
    texts: Iterable[str | None],
    *,
    text: TextSettings,
    cuts: VocabularySettings,
    options: TrainingOptions,
    machine: Machine,
    progress: bool = False,
) -> Model:
    """Train on strings, such as a pandas column, with the keywords of `fit`. Missing values are skipped."""
    if text.column or text.encoding or text.format != "auto":
        raise GloveError(
            "column, encoding and format are for files", "Give the strings of one column, or use fit."
        )
    # The keywords are gathered into their classes already.
    return unwrap(fit)(
        Texts(texts), text=text, cuts=cuts, options=options, machine=machine, progress=progress
    )


@spread
def fit_matrix(
    matrix: Any,
    words: Sequence[str] | None = None,
    *,
    training: TrainSettings,
    machine: Machine,
    progress: bool = False,
) -> Model:
    """Train on a square SciPy sparse matrix of counts. `words` names its rows: by default, their numbers."""
    cells = matrix_cells(matrix)
    names = _names(range(cells.shape[0]) if words is None else words)
    check_memory(len(names), training, machine.memory)
    with _workspace(progress) as scratch:
        vocabulary = Vocabulary(names, np.zeros(len(names), np.int64))
        counts = import_matrix(cells, vocabulary, scratch / "counts", machine)
        return train(counts, training, **asdict(machine))


@contextmanager
def _workspace(progress: bool) -> Iterator[Path]:
    shown = showing_progress() if checked(Setting(name="progress", type=bool), progress) else nullcontext()
    with shown, scratch_folder(Path(tempfile.gettempdir(), "glove")) as scratch:
        yield scratch


def _names(words: Iterable[object]) -> list[str]:
    names = [str(word) for word in check_ordered("words", words)]
    if len(set(names)) < len(names) or not all(map(is_storable, names)):
        raise GloveError(
            "a word is repeated, empty, not text or holds a line break", "Give each row a name of its own."
        )
    return names
