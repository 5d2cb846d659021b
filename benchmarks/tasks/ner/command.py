"""What the flags of `evaluate` and `compare` ask of the tagger."""

from collections.abc import Sequence
from pathlib import Path

from glove_core.errors import GloveError, warn
from glove_core.text.tables import FileOptions

from ...evaluation.inputs import labelled, options_of, short_name
from ..registry import DATASETS, TASKS
from ..task import Scorer
from .evaluation import evaluate_ner

_OUT_OF_DOMAIN = ("wikigold", "ewt", "btc")


def scorer_of_files(
    train: Path | None, dev: Path | None, tests: Sequence[str], options: FileOptions
) -> Scorer:
    """Trains on the user's file, or else on CoNLL-2003, which by default is tested on the open sets too."""
    of_files = dict.fromkeys(filter(None, (train, dev)), options)
    dev_name = short_name(str(dev)) if dev else None

    def files_of(name: str) -> list[Path]:
        files = TASKS["ner"].locate(name)
        of_files.update(dict.fromkeys(files, options_of(name, options)))
        return files

    # The last file of a built-in set is its test set.
    others = {label: files_of(name)[-1] for label, name in labelled(tests).items()}
    if train:
        own = next((label for label in others if label not in DATASETS), None)
        name, test = (own, others.pop(own)) if own else (short_name(str(train)), None)
    elif dev:
        raise GloveError("--ner-dev goes with --ner-train", "Give both, or score the file with --ner-test.")
    else:
        name = "conll2003"
        train, dev, test = files_of(name)
        others.pop(name, None)
        if not tests:
            for other in _OUT_OF_DOMAIN:
                try:
                    (others[other],) = files_of(other)
                except GloveError as error:
                    warn(f"left out {other}: {error}")
    return lambda vectors, model: evaluate_ner(
        vectors,
        model=model,
        name=name,
        train=train,
        dev=dev,
        test=test,
        others=others,
        options=of_files,
        dev_name=dev_name,
    )
