"""What a study builds from its records: each artifact's files, what it reads, and what makes it.

The workflow imports this module while it plans, so it loads no plotting library.
"""

from dataclasses import dataclass, replace
from pathlib import PurePath

from glove_baselines.registry import NAME_PATTERN

from ..experiments import EXPERIMENTS, TABLES
from ..records import Plan
from ..tasks.registry import TASKS
from ..tasks.task import Task

# Raise it whenever the same records give other bytes, so that finished studies rebuild their artifacts.
REPORT_RECIPE = 10


@dataclass(frozen=True)
class Artifact:
    description: str
    maker: str  # "module:function" in this package, from Results to a Table, a Chart or the files' bytes
    files: tuple[str, ...]
    experiments: tuple[str, ...]  # those whose runs it reads
    reads_corpora: bool = True  # the records of the main corpus, and of those that its runs were trained on
    reads_trials: bool = False
    arguments: tuple[str, ...] = ()  # that the maker takes after the Results


FIGURE_EXPERIMENTS = {
    "figure2": ("dimension", "window"),
    "figure3": ("corpus",),
    "figure4": ("iterations", "negatives", "passes"),
}


def _table_files(name: str) -> tuple[str, ...]:
    return tuple(f"tables/{name}.{suffix}" for suffix in ("md", "tex", "tsv"))


def _figure_files(name: str) -> tuple[str, ...]:
    return tuple(f"figures/{name}.{suffix}" for suffix in ("png", "pdf", "tsv"))


def _task_table(task: Task) -> Artifact:
    return Artifact(
        f"Build Table {task.table_number}: each model's {task.metric.name} on {task.title}.",
        "tables.task_table:table",
        _table_files(task.table),
        (task.table, "seeds") if task.part == EXPERIMENTS["seeds"].part else (task.table,),
        arguments=(task.name,),
    )


def _figure(name: str, description: str, reads_corpora: bool = True) -> Artifact:
    experiments = FIGURE_EXPERIMENTS.get(name, ())
    return Artifact(description, f"figures.{name}:chart", _figure_files(name), experiments, reads_corpora)


def _sweep(name: str) -> Artifact:
    files = _table_files(name) + _figure_files(name)
    return Artifact("", "figures.sweep:sweep", files, (name,), arguments=(name,))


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
        (*TABLES, "seeds"),
    ),
    "selection": Artifact(
        "List every trial of the models that select their settings, and the winners.",
        "tables.selection:render",
        ("selection.tsv", "tables/selection.md", "tables/selection.tex"),
        (),
        reads_corpora=False,
        reads_trials=True,
    ),
    "selection_figure": Artifact(
        "Draw each search's best score by trial, and every trial's score by its processor time.",
        "figures.selection:chart",
        _figure_files("selection"),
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
    "timings": Artifact(
        "Draw every timed curve, by time and by passes, beside the paper's.",
        "figures.figure4:timings",
        _figure_files("timings"),
        FIGURE_EXPERIMENTS["figure4"],
    ),
    "overview": Artifact(
        "Draw each method's score on each task, at the width of a paper's column.",
        "figures.overview:chart",
        _figure_files("overview"),
        (*TABLES, "seeds"),
    ),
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
FIGURES = [name for name, artifact in ARTIFACTS.items() if artifact.maker.startswith("figures.")]
_STEMS = sorted(
    {PurePath(file).stem for artifact in ARTIFACTS.values() for file in artifact.files if "/" in file}
)
RESERVED_NAMES = {*ARTIFACTS, *EXPERIMENTS, *_STEMS}
SWEEP_PATTERN = rf"(?!(?:{'|'.join(_STEMS)})\.[a-z]+$){NAME_PATTERN}"


def artifacts(plan: Plan) -> dict[str, Artifact]:
    """All that can be built from this plan: those above, and each other experiment's files."""
    sweeps = {name: _sweep(name) for name in plan.experiments if name not in (*TABLES, "seeds")}
    report = replace(ARTIFACTS["report"], experiments=tuple(EXPERIMENTS | plan.experiments))
    return ARTIFACTS | sweeps | {"report": report}


def shown_tasks(plan: Plan) -> list[Task]:
    """The tasks that a study has tables of: the paper's, and any other that it has sets for."""
    return [task for task in TASKS.values() if task.paper_sets or plan.datasets.get(task.name)]


def asked_for(plan: Plan) -> list[str]:
    """The artifacts that are built by default. Nothing is drawn for runs that the study doesn't have."""
    asked = {
        "selection": bool(plan.searches),
        "selection_figure": bool(plan.searches),
        "figure1": any(run.method == "glove" for run in plan.runs),
        "counts": plan.main_corpus is not None,
    }
    asked |= {task.table: task in shown_tasks(plan) for task in TASKS.values()}
    asked |= {name: bool(runs) for name, runs in plan.experiments.items() if name not in TABLES}
    for figure, experiments in FIGURE_EXPERIMENTS.items():
        asked[figure] = any(map(plan.experiments.get, experiments))
        asked |= dict.fromkeys(experiments, False)  # the figure shows them
    asked["timings"] = asked["figure4"]
    return [name for name in artifacts(plan) if asked.get(name, True)]
