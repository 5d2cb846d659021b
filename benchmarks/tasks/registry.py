"""Which tasks there are. Their readers and scorers are not imported until they are used."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from .task import Task

FOLDER = Path(__file__).parent
_FOUND: list[Task] = [
    import_module(f".{path.parent.name}.task", __package__).TASK for path in FOLDER.glob("*/task.py")
]
TASKS = {task.name: task for task in sorted(_FOUND, key=lambda task: task.table_number)}
DATASETS = {name: dataset for task in TASKS.values() for name, dataset in task.datasets.items()}


def tasks_of(part: str) -> list[Task]:
    return [task for task in TASKS.values() if task.part == part]


def rule_files() -> list[Path]:
    return sorted(FOLDER.rglob("*.smk"))


def commands() -> list[Callable[..., None]]:
    """What those rules run, as `glove-bench step NAME`."""
    modules = [".".join(path.relative_to(FOLDER).with_suffix("").parts) for path in FOLDER.rglob("*steps.py")]
    return [
        command for name in sorted(modules) for command in import_module(f".{name}", __package__).COMMANDS
    ]
