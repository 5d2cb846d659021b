"""Analogies in a study."""

from pathlib import Path

from glove_baselines import Cost

from ...data.datasets import DATASETS, PAPER_ANALOGY
from ..task import Task, Workload

_QUESTIONS = 20_000  # about as many as Google's set has
SECONDS_PER_PRODUCT = 4e-11  # a multiplication in a matrix product, and its share of finding the best answer


def read(path: Path) -> object:
    from ...evaluation.questions import read_questions

    return read_questions(path)


def cost(work: Workload) -> Cost:
    products = work.words * work.dim * _QUESTIONS * (2 if work.sensitivity else 1)
    return Cost(products * SECONDS_PER_PRODUCT, max_threads=8)


TASK = Task(
    name="analogy",
    part="words",
    table="table2",
    recipe=3,
    datasets={name: dataset for name, dataset in DATASETS.items() if dataset.task == "analogy"},
    read=read,
    cost=cost,
    default=PAPER_ANALOGY,
    selects=True,
)
