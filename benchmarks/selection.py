"""How a trial is judged. It is given scores on the development sets, and never a test set's."""

from collections.abc import Sequence
from statistics import fmean

from glove_core.errors import GloveError

from .records import RunRecord


def objective(trial: RunRecord) -> float | None:
    """The mean over the sets: of accuracy for analogies, and of Spearman by plain cosine for similarity."""
    values = [score.value for score in trial.scores if score.value is not None]
    return fmean(values) if values else None


def choose(trials: Sequence[RunRecord]) -> int:
    """The number of the best trial. A tie goes to the earlier trial."""
    judged = {
        number: value for number, trial in enumerate(trials, 1) if (value := objective(trial)) is not None
    }
    if not judged:
        raise GloveError(
            f"no development set could be scored for {trials[0].run.model}",
            "Its corpus lacks their words. Give `selection` other sets or a larger corpus.",
        )
    return max(judged, key=judged.__getitem__)
