"""What a study knows of a task. Each folder here sets `TASK` to one of these in its task.py."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glove_baselines import Cost

from ..data.datasets import Dataset
from ..sections import EvaluationSet, Params, SetSpec, Several


@dataclass(frozen=True)
class Workload:
    """What a scoring job's cost depends on."""

    words: float  # 0 for the run that has no vectors
    dim: int
    set_bytes: list[int]
    sensitivity: bool
    options: Params


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str  # of its folder, and of its key in a study
    part: str  # the folder of its records. Tasks of one part are scored by one job
    table: str  # the experiment and the table that compare the models on it
    recipe: int  # raise it whenever the same vectors and sets give other scores
    datasets: Mapping[str, Dataset]  # the built-in ones
    read: Callable[[Path], object]  # a user's file is read before any training, to report its mistakes
    cost: Callable[[Workload], Cost]

    # The type and the default of its key. The three functions take that key's value.
    key: Any = Several[EvaluationSet]
    default: Any = ()
    sets: Callable[[Any], list[SetSpec]] = list
    options: Callable[[Any], Params] = lambda key: {}  # what shapes its scores, besides the sets
    dim: Callable[[Any], int | None] = lambda key: None  # of its vectors, if not the study's

    selects: bool = False  # a study's `selection` may have sets of it
    trains: bool = False  # its first set is the training data for all
    reads_folders: bool = False  # a folder is one set
    without_vectors: str | None = None  # the label of a first row that is scored with no vectors
