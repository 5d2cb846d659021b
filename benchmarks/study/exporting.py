"""Finding the vectors that a study trained for one of its models."""

from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path

from glove_core import Vectors
from glove_core.errors import GloveError

from ..migration import earlier_files
from ..report.labels import settings
from ..steps.scoring import read_trained
from .file.validation import suggest
from .rows import Evaluation
from .work import Work


def trained_vectors(work: Work, model: str) -> tuple[Vectors, list[Path]]:
    """The vectors of a model or of a run's id, as they were scored, and the files that they add up."""
    by_id = {each.run.id: each for row in work.table.evaluations for each in [work.completed(row)]}
    row = by_id.get(model) or _only_run(work, model)
    if not row.training:
        raise GloveError(f"the study does not train {model}", "`glove convert` rewrites supplied vectors.")
    for files, vocabulary in (row.vector_files, row.training.input("vocabulary")), earlier_files(row):
        if all(map(Path.exists, [*files, vocabulary])):
            return read_trained(files, vocabulary, row.training.dim, row.whiten), files
    remedy = f"Run the study with --only-models {row.run.model} -- --forceall, and without --skip-published."
    raise GloveError(f"the vectors of {model} are not here", remedy, path=row.vector_files[0])


def _only_run(work: Work, model: str) -> Evaluation:
    table = work.table
    shown = [
        (name, row) for name, rows in table.experiments.items() for row in rows if row.run.model == model
    ]
    if not shown:
        known = dict.fromkeys(row.run.model for row in table.evaluations if row.point)
        raise GloveError(f"the study runs no model called {model!r}", suggest(model, known))
    if model in table.searches and work.selected(table.searches[model]) is None:
        raise GloveError(f"the settings of {model} have not been selected yet", "Run the study first.")
    # Runs that differ only in the questions that they answer have the same vectors.
    rows: dict[Hashable, Evaluation] = {}
    experiments: dict[Hashable, list[str]] = defaultdict(list)
    for name, row in shown:
        completed = work.completed(row)
        vectors = *completed.vector_files, completed.whiten
        rows.setdefault(vectors, completed)
        experiments[vectors].append(name)
    if len(rows) == 1:
        return rows.popitem()[1]
    choices = ""
    for key, row in rows.items():
        shown_in = ", ".join(experiments[key])
        choices += f"\n  {row.run.id}  ({shown_in})\n    {settings(row.run)}"
    raise GloveError(f"{model} has {len(rows)} runs", f"Give one of these in its place:{choices}")
