"""Word similarity in a study."""

from pathlib import Path

from glove_baselines import Cost

from ...data.datasets import DATASETS, PAPER_SIMILARITY
from ..task import Task


def read(path: Path) -> object:
    from ...evaluation.pairs import read_pairs

    return read_pairs(path)


TASK = Task(
    name="similarity",
    part="words",
    table="table3",
    recipe=3,
    datasets={name: dataset for name, dataset in DATASETS.items() if dataset.task == "similarity"},
    read=read,
    cost=lambda work: Cost(),  # next to nothing, once the vectors are loaded
    default=PAPER_SIMILARITY,
    selects=True,
)
