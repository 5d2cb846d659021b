"""The tasks' tables for a user's own paper: chosen rows, and bare LaTeX tabulars."""

from collections.abc import Sequence
from pathlib import Path

from glove_core.errors import GloveError, warn

from ...experiments import TABLES
from ..artifacts import shown_tasks
from ..build import make, render, write_files
from ..formatting import listing
from ..results import Results
from .formats import to_bare_tabular


def write_excerpts(results: Path, output: Path, rows: Sequence[str], only: Sequence[str], bare: bool) -> None:
    if set(only) - set(TABLES):
        raise GloveError(f"--rows and --bare apply to {listing(TABLES)}", "Name those with --only.")
    stored = Results.load(results)
    if output.resolve() == results.resolve():
        raise GloveError(
            "this would replace the study's own tables", "Name another folder with -o.", path=output
        )
    stored = _with_rows(stored, rows) if rows else stored
    files: dict[str, bytes] = {}
    for name in only or [task.table for task in shown_tasks(stored.plan)]:
        if not bare:
            files |= render(name, stored)
            continue
        table = make(name, stored)
        if not table.panels:
            warn(f"{name} has no rows, so it was not written")
        for panel in table.panels:
            files[f"tables/{name}{panel.suffix}.tex"] = to_bare_tabular(panel).encode()
    write_files(output, files)


def _with_rows(results: Results, models: Sequence[str]) -> Results:
    """The same results, with only these models in the tasks' tables, in the order given."""
    order = {model: place for place, model in enumerate(models)}
    model_of = {run.id: run.model for run in results.plan.runs}
    experiments = dict(results.plan.experiments)
    known = {model_of[id] for table in TABLES for id in experiments.get(table, [])}
    for model in models:
        if model not in known:
            raise GloveError(f"no table has a row {model!r}", f"Choose from {', '.join(sorted(known))}.")
    for table in TABLES:
        kept = [id for id in experiments.get(table, []) if model_of[id] in order]
        experiments[table] = sorted(kept, key=lambda id: order[model_of[id]])
    return Results(results.folder, results.plan.model_copy(update={"experiments": experiments}))
