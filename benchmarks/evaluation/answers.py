"""The file of saved answers."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from glove_core.files.store import Store, write_store

from ..tasks.analogy.scoring import AnalogyAnswers
from ..tasks.similarity.scoring import SimilarityAnswers
from .protocols import Protocol
from .set_answers import SetAnswers

KIND, _VERSION = "answers", 1
_CLASSES = {kind.task: kind for kind in (AnalogyAnswers, SimilarityAnswers)}
_FLAGS = ("known", "right")


def write_answers(answers: Sequence[SetAnswers], path: Path) -> None:
    with write_store(path, KIND, _VERSION) as store:
        store.meta["sets"] = []
        for index, one in enumerate(answers):
            arrays = {name: value for name, value in vars(one).items() if isinstance(value, np.ndarray)}
            for name, array in arrays.items():
                store.append(f"{index}/{name}", array.astype(np.uint8) if name in _FLAGS else array)
            fields = {name: value for name, value in vars(one).items() if name not in arrays}
            fields["protocol"] = asdict(one.protocol)
            store.meta["sets"].append({"task": one.task, "fields": fields, "arrays": list(arrays)})


def read_answers(path: Path) -> list[SetAnswers]:
    store = Store(path, KIND, _VERSION)
    answers: list[SetAnswers] = []
    for index, entry in enumerate(store.meta["sets"]):
        fields = entry["fields"] | {"protocol": Protocol(**entry["fields"]["protocol"])}
        for name in entry["arrays"]:
            array = store.read(f"{index}/{name}")
            fields[name] = array.astype(bool) if name in _FLAGS else array
        answers.append(_CLASSES[entry["task"]](**fields))
    return answers
