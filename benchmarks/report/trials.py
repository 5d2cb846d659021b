"""A model's search, as its table, its figure and the captions show it."""

from dataclasses import dataclass

from ..search.objective import objective
from .formatting import listing, setting_text
from .measures import dataset_title
from .results import Result, Results, distinct


@dataclass(frozen=True)
class Trial:
    number: int
    round: int
    is_final: bool  # it ran on the main corpus, after those on a smaller one
    result: Result
    score: float | None
    is_chosen: bool

    @property
    def cpu_seconds(self) -> float | None:
        """Of its counting and training. Counts that several trials share are charged to each."""
        stages = self.result.record.stages if self.result.record else []
        spent = [
            stage.cpu_seconds for stage in stages if stage.name in ("count", "train") and stage.cpu_seconds
        ]
        return sum(spent) if spent else None


def trials_of(results: Results, model: str) -> list[Trial]:
    search, winner = results.plan.searches[model], results.choice(model)
    return [
        Trial(
            number,
            round=search.rounds[number - 1] if search.rounds else 1,
            is_final=number > len(search.trials) - search.final_trials,
            result=result,
            score=objective(result.record, by_task=search.by_task) if result.record else None,
            is_chosen=number == winner,
        )
        for number, result in enumerate(results.trials(model), 1)
    ]


def searched_settings(results: Results, model: str) -> list[str]:
    """Those of its space, and then any others that a start has."""
    changed = (name for trial in results.trials(model) for name in trial.planned.changes)
    return distinct([*results.plan.searches[model].edges, *changed])


def describe_trials(results: Results) -> str:
    """How many trials each model has, and on what. It is the same for all."""
    trials = trials_of(results, next(iter(results.plan.searches)))
    counts = []
    for is_final in False, True:
        if runs := [trial.result.run for trial in trials if trial.is_final == is_final]:
            noun = "trial" if len(runs) == 1 else "trials"
            counts.append(f"{len(runs)} {noun} on {results.corpus_label(runs[0].corpus or '')}")
    return f"{' and then '.join(counts)}, at dimension {trials[0].result.run.dim}"


def development_sets(results: Results) -> str:
    return listing(dataset_title(name) for names in results.plan.development.values() for name in names)


def edge_note(results: Results, model: str) -> str | None:
    """A warning if the winner lies at an edge of the space, so that a wider one might do better."""
    winner = next((trial.result for trial in trials_of(results, model) if trial.is_chosen), None)
    if not winner or not winner.record:
        return None
    found = []
    for name, (low, high) in results.plan.searches[model].edges.items():
        if isinstance(value := winner.setting(name), int | float):
            if low is not None and value <= low:
                found.append(f"{name} {setting_text(name, value)} (low)")
            elif high is not None and value >= high:
                found.append(f"{name} {setting_text(name, value)} (high)")
    if not found:
        return None
    return (
        f"The winner of {model} is at the edge of its space, so a wider one may do better: {listing(found)}."
    )
