"""How a trial is judged. It is given scores on the development sets, and never a test set's."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from glove_core.errors import GloveError

from ..records import RunRecord


def objective(trial: RunRecord, *, by_task: bool = True) -> float | None:
    """The mean of the tasks' mean scores, so that the tasks weigh the same, or else of the sets' scores."""
    groups: dict[str, list[float]] = defaultdict(list)
    for score in trial.scores:
        if score.value is not None:
            groups[score.task if by_task else ""].append(score.value)
    return fmean(map(fmean, groups.values())) if groups else None


def ranked(trials: Sequence[RunRecord]) -> list[int]:
    """The places of the trials that have a score, from the best down. A tie goes to the earlier trial."""
    scored = {place: value for place, trial in enumerate(trials) if (value := objective(trial)) is not None}
    if scored:
        return sorted(scored, key=lambda place: -scored[place])
    model = trials[0].run.model
    if all(trial.failure for trial in trials):
        raise GloveError(
            f"every trial of {model} failed. The first: {trials[0].failure}",
            "Mend the cause, and the next run tries them again.",
        )
    raise GloveError(
        f"no development set could be scored for {model}",
        "Its corpus lacks their words. Give `selection` other sets or a larger corpus.",
    )
