"""Every trial of every selected model, with its scores on the development sets."""

from ..formatting import listing, setting_text
from ..measures import dataset_title
from ..results import Measure, Result, Results
from ..trials import Trial, describe_trials, edge_note, searched_settings, trials_of
from .formats import to_latex, to_markdown, to_tsv
from .table import Cell, DataRow, Panel, Row, Table, setting_columns

_TITLE = "Selection: Trials on the development sets"


def render(results: Results) -> list[bytes]:
    made = table(results)
    settings = [name for model in results.plan.searches for name in searched_settings(results, model)]
    first = ["model", "trial", *settings]
    columns = list(dict.fromkeys([*first, *(name for row in made.data for name in row)]))
    return [text.encode() for text in (to_tsv(made.data, columns), to_markdown(made), to_latex(made))]


def table(results: Results) -> Table:
    plan, panels, data = results.plan, list[Panel](), list[DataRow]()
    if not plan.searches:
        return Table("selection", _TITLE, "No model of the study has `select`.")
    measures = [
        Measure(task, name, protocol="cosine") for task, names in plan.development.items() for name in names
    ]
    sets = [f"{dataset_title(measure.dataset)} (dev)" for measure in measures]
    for model, search in plan.searches.items():
        names, trials = searched_settings(results, model), trials_of(results, model)
        data += [_data_row(model, trial, names, measures) for trial in trials]
        rows = [_row(results, trial, names, measures, has_finals=search.final_trials > 0) for trial in trials]
        titles = ["round", *names, "seed", *sets, "Mean", "CPU seconds"]
        panels.append(Panel(f"{trials[0].result.run.label} ({model})", "Trial", titles, rows))
    mean = "mean, in which analogies and similarity weigh the same," if search.by_task else "mean"
    among = " among the last corpus's trials" if search.final_trials else ""
    caption = (
        f"Each model has {describe_trials(results)}. The highest {mean} wins{among}, and is bold. The sets "
        "marked (dev) made that choice, so their scores flatter the winner. Only the winner is scored on the "
        "test sets."
    )
    return Table("selection", _TITLE, caption, panels, _notes(results), data, results.caveat)


def _settings(result: Result, names: list[str]) -> dict[str, object]:
    """Those that are known. A proposed trial has none until it has run."""
    found: dict[str, object] = {}
    for name in names:
        value = result.setting(name) if result.record else result.run.settings.get(name)
        if isinstance(value, float) and value.is_integer():
            found[name] = int(value)
        elif value is not None:
            found[name] = value
        elif name in result.run.params:
            found[name] = setting_text(name, None)
    return found


def _row(results: Results, trial: Trial, names: list[str], measures: list[Measure], has_finals: bool) -> Row:
    result, settings = trial.result, _settings(trial.result, names)
    cells = [Cell(str(trial.round))]
    cells += [Cell(setting_text(name, settings[name]) if name in settings else "") for name in names]
    cells += [Cell(str(result.run.seed)), *(_score(result, result.value(measure)) for measure in measures)]
    cells += [_score(result, trial.score, trial.is_chosen)]
    cells += [Cell("" if trial.cpu_seconds is None else f"{trial.cpu_seconds:,.1f}")]
    return Row(str(trial.number), cells, results.corpus_label(result.run.corpus or "") if has_finals else "")


def _data_row(model: str, trial: Trial, names: list[str], measures: list[Measure]) -> DataRow:
    result = trial.result
    row: dict[str, object] = {f"dev_{measure.dataset}": result.value(measure) for measure in measures}
    row |= {"objective": trial.score, "chosen": str(trial.is_chosen).lower()}
    if result.record:
        row |= {f"dropped_{name}": count for name, count in result.record.dropped.items()}
    row |= result.run.model_dump(include={"corpus", "dim", "seed"}) | {"run": result.run.id}
    row |= {"round": trial.round, "cpu_seconds": trial.cpu_seconds}
    settings = setting_columns(_settings(result, names), [*row, "model", "trial"])
    return {"model": model, "trial": trial.number} | settings | row


def _score(result: Result, value: float | None, chosen: bool = False) -> Cell:
    if not result.record:
        return Cell("–", winner=chosen)
    if result.record.failure:
        return Cell("failed")
    return Cell("n/a" if value is None else f"{value:.1f}", winner=chosen)


def _notes(results: Results) -> list[str]:
    trials = [trial for model in results.plan.searches for trial in results.trials(model)]
    notes = [note for model in results.plan.searches if (note := edge_note(results, model))]
    notes += [
        f"No result (–): {reason}." for reason in dict.fromkeys(t.why_missing for t in trials) if reason
    ]
    if record := next((trial.record for trial in trials if trial.record), None):
        counts = [f"{count:,} from {dataset_title(name)}" for name, count in record.dropped.items()]
        notes.append(f"Items dropped because a test set has them too: {listing(counts)}.")
    return notes
