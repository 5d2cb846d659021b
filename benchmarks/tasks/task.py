"""What studies, commands and the report know of a task.

Each folder here sets `TASK` to one of these in its task.py, and has `layout` in its table.py.
Planning imports every task.py, so those import their readers and scorers inside functions.
"""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glove_baselines import Cost
from glove_core.errors import GloveError
from glove_core.files.download import fetch
from glove_core.text.tables import FileOptions

from ..data.datasets import Dataset
from ..scores import MAIN_PROTOCOL, Score
from ..sections import EvaluationSet, Params, SetSpec, Several

if TYPE_CHECKING:
    from glove_core import Vectors

# From vectors, or None for the row that has none, and the model's name.
Scorer = Callable[["Vectors | None", str], list[Score]]
# From vectors, the model's name, a set's name, and what the task's `read` made of it.
SetScorer = Callable[["Vectors", str, str, Any], Score]


@dataclass(frozen=True)
class Workload:
    """What a scoring job's cost depends on."""

    words: float  # 0 for the run that has no vectors
    dim: int
    set_bytes: list[int]
    sensitivity: bool
    options: Params


@dataclass(frozen=True, kw_only=True)
class Metric:
    """What a task's scores are, and which of them models are compared by."""

    name: str  # over a column of `glove-bench evaluate`
    axis: str  # beside a figure
    caption: str  # of a sweep
    common_caption: str = ""  # the same, if it can be taken on the items that several corpora all cover
    note: str = ""  # a sentence for the tables that hold several tasks' scores
    protocol: str = MAIN_PROTOCOL
    alternatives: tuple[str, ...] = ()  # the other protocols, for the table of sensitivity
    subset: str = "all"  # that stands for a whole test set
    other_subsets: tuple[str, ...] = ()  # that runs.tsv lists too
    least: float = 0  # the lowest score there is. The highest is 100


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str  # of its folder, and of its key in a study
    title: str  # as a sentence names it
    part: str  # the folder of its records. Tasks of one part are scored by one job
    table: str  # the experiment and the table that compare the models on it: "table" and a number
    recipe: int  # raise it whenever the same vectors and sets give other scores
    metric: Metric
    datasets: Mapping[str, Dataset]  # the built-in ones
    headings: Mapping[str, str] = field(default_factory=dict)  # what tables call a set, if not its label
    read: Callable[[Sequence[Path], FileOptions | None], Any]  # a set, from its files
    cost: Callable[[Workload], Cost]

    # The type of its key, and the value that asks for no sets. The three functions take that key's value.
    key: tuple[Any, Any] = (Several[EvaluationSet], [])
    sets: Callable[[Any], list[SetSpec]] = list
    options: Callable[[Any], Params] = lambda key: {}  # what shapes its scores, besides the sets
    dim: Callable[[Any], int | None] = lambda key: None  # of its vectors, if not the study's

    trains: bool = False  # its first set is the training data for all
    repeats_exactly: bool = True  # equal vectors get equal scores on every processor
    reads_folders: bool = False  # a folder is one set
    without_vectors: str | None = None  # the label of a first row that is scored with no vectors

    # For `evaluate` and `compare`. `scorer` takes the FileOptions, and each flag as a keyword. The tasks of
    # the part "words" have none, since evaluation/words.py answers their items together.
    own_flags: Mapping[str, Any] | None = None  # Typer's annotation of each
    scorer: Callable[..., Scorer] | None = None

    # If the paper has its table, whose numbers are then in the folder's paper.tsv.
    paper_sets: tuple[str, ...] = ()
    paper_dim: int | None = None  # if that table has no column for it

    @property
    def flags(self) -> Mapping[str, Any]:
        """Its flags of `evaluate` and `compare`: its own, or else --NAME, which takes sets."""
        sets = typer.Option(metavar="NAME|FILE", help=f"{', '.join(self.datasets)} or a file. Repeatable.")
        return self.own_flags or {self.name: Annotated[list[str] | None, sets]}

    @property
    def table_number(self) -> int:
        return int(self.table.removeprefix("table"))

    @staticmethod
    def scorer_of(sets: Mapping[str, Any], score: SetScorer) -> Scorer:
        """For a task that scores each of its sets apart, and has no row without vectors."""

        def scorer(vectors: "Vectors | None", model: str) -> list[Score]:
            assert vectors is not None
            return [score(vectors, model, name, items) for name, items in sets.items()]

        return scorer

    def locate(self, name: str) -> list[Path]:
        """The files of a built-in set, which are fetched if need be, or a user's own file."""
        if name in self.datasets:
            return [fetch(source) for source in self.datasets[name].sources]
        if Path(name).exists():
            return [Path(name)]
        if nearest := difflib.get_close_matches(name.lower(), self.datasets, n=1):
            remedy = f"Did you mean {nearest[0]}?"
        else:
            remedy = f"Give a file, or one of {', '.join(self.datasets)}."
        raise GloveError(f"{name!r} is neither a file nor a built-in {self.name} set", remedy)
