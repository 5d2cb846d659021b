"""Finding the vectors that a study trained for one of its models."""

from pathlib import Path

from glove_core import Vectors
from glove_core.errors import GloveError

from ..records import Choice
from ..report.labels import settings
from ..steps.scoring import Scored
from .design import Design, Scoring
from .folder import StudyFolder
from .validation import suggest


def trained_vectors(design: Design, model: str) -> tuple[Vectors, list[Path]]:
    """As they were scored, and the files that they are the sum of. `model` may also be a run's id."""
    folder = StudyFolder(design.loaded.name)
    scoring = design.scorings.get(model) or _only_run(design, folder, model)
    if not (training := scoring.training):
        raise GloveError(f"the study does not train {model}", "`glove convert` rewrites supplied vectors.")
    files = _files(folder, scoring)
    if not all(map(Path.exists, files)):
        remedy = f"Run the study with --only-models {scoring.run.model}, and without --skip-published."
        raise GloveError(f"the vectors of {model} are not here", remedy, path=files[0])
    vocabulary = folder.corpus(training.corpus.key, "vocabulary.txt")
    vectors = Scored(files, vocabulary).load(scoring.run)
    assert vectors is not None
    return vectors, files


def _only_run(design: Design, folder: StudyFolder, model: str) -> Scoring:
    ids = [id for ids in design.experiments.values() for id in ids if design.scorings[id].run.model == model]
    if not ids:
        known = dict.fromkeys(scoring.run.model for scoring in design.scorings.values() if scoring.training)
        raise GloveError(f"the study runs no model called {model!r}", suggest(model, known))
    if search := design.searches.get(model):
        if not (choice := folder.record("choice", search.key)).exists():
            raise GloveError(f"the settings of {model} have not been selected yet", "Run the study first.")
        beaten = search.losers(Choice.load(choice).trial)
        ids = [id for id in ids if id not in beaten]
    # Runs that differ only in the questions that they answer have the same vectors.
    runs = {tuple(_files(folder, design.scorings[id])): design.scorings[id] for id in ids}
    if len(runs) == 1:
        return runs.popitem()[1]
    choices = []
    for run in (scoring.run for scoring in runs.values()):
        shown_in = ", ".join(name for name, ids in design.experiments.items() if run.id in ids)
        choices.append(f"\n  {run.id}  ({shown_in})\n    {settings(run)}")
    raise GloveError(f"{model} has {len(runs)} runs", f"Give one of these in its place:{''.join(choices)}")


def _files(folder: StudyFolder, scoring: Scoring) -> list[Path]:
    if not (training := scoring.training):
        return []
    place = folder.model(training.name, training.key, training.timed)
    return [place / name for name in training.files(scoring.run.params)]
