"""The scores that stand for each task's sets, and what tables call them."""

from collections.abc import Iterable, Sequence

from ..tasks.registry import DATASETS, TASKS
from ..tasks.task import Task
from .formatting import listing
from .results import Measure, Results

_TITLES = {name: dataset.label for name, dataset in DATASETS.items()}
_TITLES |= {name: heading for task in TASKS.values() for name, heading in task.headings.items()}


def main_measures(results: Results, task: Task) -> list[Measure]:
    """For each of the study's sets of this task, the score of the whole set that models are compared by."""
    names = results.plan.datasets.get(task.name, [])
    return [Measure(task.name, name, task.metric.subset, task.metric.protocol) for name in names]


def is_whole_set(measure: Measure) -> bool:
    return measure.subset == TASKS[measure.task].metric.subset


def dataset_title(name: str) -> str:
    return _TITLES.get(name, name)


def measure_title(measure: Measure) -> str:
    title = dataset_title(measure.dataset)
    return title if is_whole_set(measure) else f"{title}, {measure.subset}"


def tables_of(tasks: Sequence[Task]) -> str:
    """What prose calls their tables: "Table 4", "Tables 2 and 3" or "Tables 2 to 4"."""
    first, *_ = numbers = [task.table_number for task in tasks]
    if len(numbers) == 1:
        return f"Table {first}"
    if len(numbers) > 2 and numbers[-1] - first == len(numbers) - 1:
        return f"Tables {first} to {numbers[-1]}"
    return f"Tables {listing(numbers)}"


def metric_notes(tasks: Iterable[Task]) -> str:
    return " ".join(task.metric.note for task in tasks if task.metric.note)
