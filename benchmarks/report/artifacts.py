"""What a study builds from its records: each artifact's files, what it reads, and what makes it.

The workflow imports this module while it plans, so it loads no plotting library.
"""

from dataclasses import dataclass, replace
from pathlib import PurePath

from glove_baselines.registry import NAME_PATTERN

from ..experiments import EXPERIMENTS, TABLES, meaning
from ..records import Plan
from ..tasks.registry import TASKS
from ..tasks.task import Task

# Raise it whenever the same records give other bytes, so that finished studies rebuild their artifacts.
REPORT_RECIPE = 7


@dataclass(frozen=True)
class Artifact:
    description: str
    maker: str  # "module:function" in this package, from Results to a Table, a Chart or the files' bytes
    files: tuple[str, ...]
    experiments: tuple[str, ...]  # those whose runs it reads
    reads_corpora: bool = True  # the records of the main corpus, and of those that its runs were trained on
    reads_trials: bool = False


def _shown_in(name: str) -> tuple[str, ...]:
    return tuple(key for key, experiment in EXPERIMENTS.items() if name in experiment.shown_in)


def _table_files(name: str) -> tuple[str, ...]:
    return tuple(f"tables/{name}.{suffix}" for suffix in ("md", "tex", "tsv"))


def _task_table(task: Task) -> Artifact:
    description = f"Build Table {task.table_number}: each model's {task.metric.name} on {task.title}."
    return Artifact(description, "tables.comparison:table", _table_files(task.table), _shown_in(task.table))


def _figure_files(name: str) -> tuple[str, ...]:
    return tuple(f"figures/{name}.{suffix}" for suffix in ("png", "pdf", "tsv"))


def _figure(name: str, description: str, reads_corpora: bool = True) -> Artifact:
    return Artifact(description, f"figures.{name}:chart", _figure_files(name), _shown_in(name), reads_corpora)


ARTIFACTS = {
    "scores": Artifact(
        "List the scores of the tasks' tables, their differences, and how they move with protocol and seed.",
        "tables.scores:render",
        (
            "scores.tsv",
            "sensitivity.tsv",
            *_table_files("sensitivity"),
            *_table_files("seeds"),
            "differences.tsv",
            "tables/differences.md",
            "tables/differences.tex",
        ),
        _shown_in("scores"),
    ),
    "selection": Artifact(
        "List every trial of the models that select their settings, and the winners.",
        "tables.selection:render",
        ("selection.tsv", "tables/selection.md", "tables/selection.tex"),
        (),
        reads_corpora=False,
        reads_trials=True,
    ),
    "table1": Artifact(
        "Build Table 1: co-occurrence probabilities and their ratios.",
        "tables.table1:table",
        _table_files("table1"),
        (),
    ),
    **{task.table: _task_table(task) for task in TASKS.values()},
    "figure1": _figure("figure1", "Draw Figure 1: the weighting function.", reads_corpora=False),
    "figure2": _figure("figure2", "Draw Figure 2: analogy accuracy by dimension and window."),
    "figure3": _figure("figure3", "Draw Figure 3: analogy accuracy by corpus."),
    "figure4": _figure("figure4", "Draw Figure 4: analogy accuracy by training time."),
    "counts": _figure("counts", "Draw the power law of the counts, and the growth of non-zero cells."),
    "claims": Artifact(
        "Give each of the paper's claims a verdict, with its rule and evidence.",
        "claims.judging:render",
        ("claims.md", "claims.tsv"),
        tuple(EXPERIMENTS),
    ),
    "report": Artifact(
        "Gather the verdicts, tables, figures, costs and provenance on one page.",
        "page.page:render",
        ("report.html", "runs.tsv"),
        tuple(EXPERIMENTS),
        reads_trials=True,
    ),
}
_STEMS = sorted(
    {PurePath(file).stem for artifact in ARTIFACTS.values() for file in artifact.files if "/" in file}
)
RESERVED_NAMES = {*ARTIFACTS, *EXPERIMENTS, *_STEMS}
SWEEP_PATTERN = rf"(?!(?:{'|'.join(_STEMS)})\.[a-z]+$){NAME_PATTERN}"


def artifacts(plan: Plan) -> dict[str, Artifact]:
    """All that can be built from this plan: those above, and each other experiment's files."""
    sweeps = {
        name: Artifact("", "figures.sweep:render", _table_files(name) + _figure_files(name), (name,))
        for name in plan.experiments
        if name not in (*TABLES, "seeds")
    }
    report = replace(ARTIFACTS["report"], experiments=tuple(EXPERIMENTS | plan.experiments))
    return ARTIFACTS | sweeps | {"report": report}


def shown_tasks(plan: Plan) -> list[Task]:
    """The tasks that a study has tables of: the paper's, and any other that it has sets for."""
    return [task for task in TASKS.values() if task.paper_sets or plan.datasets.get(task.name)]


def asked_for(plan: Plan) -> list[str]:
    """The artifacts that are built by default. Nothing is drawn for runs that the study doesn't have."""

    def is_asked(name: str, artifact: Artifact) -> bool:
        match name:
            case "selection":
                return bool(plan.searches)
            case "figure1":
                return any(run.method == "glove" for run in plan.runs)
            case "counts":
                return plan.main_corpus is not None
        if name in TABLES:
            return any(task.table == name for task in shown_tasks(plan))
        if name in ARTIFACTS and not name.startswith("figure"):
            return True
        return any(map(plan.experiments.get, artifact.experiments)) and not meaning(name).shown_in

    return [name for name, artifact in artifacts(plan).items() if is_asked(name, artifact)]
