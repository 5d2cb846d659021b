"""What each experiment means. Planning, validation and the report all read it here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from .tasks.registry import TASKS


@dataclass(frozen=True)
class Experiment:
    varies: tuple[str, ...] = ()  # the settings that it is about. A claim needs the paper's in all others
    kinds: tuple[str, ...] = ("paper", "changed")  # of the runs in its sweep that count for a claim
    part: str = "words"  # of the records that hold its scores
    takes_users_models: bool = False  # they join its first grid without being named there
    sensitivity: bool = False  # its models are also scored under the other protocols
    shared_questions: bool = False  # they also answer the questions that all its corpora cover
    timed: bool = False  # they train alone on the machine, and their times are the result
    task: str | None = None  # what it compares the models on, if it is a task's table


EXPERIMENTS = {
    task.table: Experiment(
        part=task.part, takes_users_models=True, sensitivity=bool(task.metric.alternatives), task=task.name
    )
    for task in TASKS.values()
} | {
    # Models again under other seeds, for the spread.
    "seeds": Experiment(takes_users_models=True),
    "dimension": Experiment(varies=("dim",), takes_users_models=True),
    "window": Experiment(varies=("window", "symmetric"), takes_users_models=True),
    "corpus": Experiment(varies=("corpus",), takes_users_models=True, shared_questions=True),
    # Snapshots of one GloVe run, against CBOW and Skip-gram with more and more negatives or passes.
    "iterations": Experiment(varies=("iterations",), timed=True),
    "negatives": Experiment(varies=("negatives", "engine"), timed=True),
    "passes": Experiment(
        varies=("epochs", "negatives", "sample", "engine"),
        kinds=("paper", "changed", "tuned"),  # more passes depart from the paper anyway
        timed=True,
    ),
    "alpha": Experiment(varies=("alpha",)),
    "x_max": Experiment(varies=("x_max",)),
    # W, W~ and their sum.
    "vectors": Experiment(varies=("vectors",)),
    # Hierarchical softmax, which has no negatives, beside negative sampling.
    "softmax": Experiment(varies=("hierarchical_softmax", "negatives")),
    # GloVe and SVD-L on a smaller and a larger corpus.
    "scale": Experiment(varies=("corpus",), shared_questions=True),
    # CBOW with 5 and with 10 negatives.
    "ner_negatives": Experiment(varies=("negatives",), part="ner"),
}
TABLES = {name: experiment.task for name, experiment in EXPERIMENTS.items() if experiment.task}

if TYPE_CHECKING:
    TableName = str
else:
    TableName = Literal[tuple(TABLES)]  # pydantic refuses any other name


def meaning(name: str) -> Experiment:
    """The experiment of this name. One that is not listed is a sweep, which is scored on the word sets."""
    return EXPERIMENTS.get(name, Experiment())
