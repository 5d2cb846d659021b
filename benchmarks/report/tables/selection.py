"""Every trial of every selected model, with its scores on the development sets."""

from ...selection import objective
from ..formatting import listing, setting_text
from ..measures import dataset_title
from ..results import Measure, Result, Results
from .formats import to_latex, to_markdown, to_tsv
from .table import Cell, DataRow, Panel, Row, Table, setting_columns

_TITLE = "Selection: Trials on the development sets"


def render(results: Results) -> list[bytes]:
    made = table(results)
    settings = [name for search in results.plan.searches.values() for name in search.settings[0]]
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
        rows, trials = [], results.trials(model)
        for number, (settings, trial) in enumerate(zip(search.settings, trials, strict=True), 1):
            value = objective(trial.record) if trial.record else None
            chosen = number == results.choice(model)
            cells = [Cell(setting_text(*item)) for item in [*settings.items(), ("seed", trial.run.seed)]]
            cells += [_cell(trial, trial.value(measure)) for measure in measures]
            rows.append(Row(str(number), [*cells, _cell(trial, value, chosen)]))
            row: dict[str, object] = {f"dev_{measure.dataset}": trial.value(measure) for measure in measures}
            row |= {"objective": value, "chosen": str(chosen).lower()}
            if trial.record:
                row |= {f"dropped_{name}": count for name, count in trial.record.dropped.items()}
            row |= trial.run.model_dump(include={"corpus", "dim", "seed"}) | {"run": trial.run.id}
            named = setting_columns(settings, [*row, "model", "trial"])
            data.append({"model": model, "trial": number} | named | row)
        titles = [*search.settings[0], "seed", *sets, "Mean"]
        panels.append(Panel(f"{trials[0].run.label} ({model})", "Trial", titles, rows))
    caption = (
        f"Each model has {len(trials)} trials, on {results.corpus_label(trials[0].run.corpus or '')} at "
        f"dimension {trials[0].run.dim}. The highest mean wins, and is bold. The sets marked (dev) made that "
        "choice, so their scores flatter the winner. Only the winner is scored on the test sets."
    )
    return Table("selection", _TITLE, caption, panels, _notes(results), data, results.caveat)


def _cell(trial: Result, value: float | None, chosen: bool = False) -> Cell:
    if not trial.record:
        return Cell("–", winner=chosen)
    return Cell("n/a" if value is None else f"{value:.1f}", winner=chosen)


def _notes(results: Results) -> list[str]:
    trials = [trial for model in results.plan.searches for trial in results.trials(model)]
    notes = [f"No result (–): {reason}." for reason in dict.fromkeys(t.why_missing for t in trials) if reason]
    if record := next((trial.record for trial in trials if trial.record), None):
        counts = [f"{count:,} from {dataset_title(name)}" for name, count in record.dropped.items()]
        notes.append(f"Items dropped because a test set has them too: {listing(counts)}.")
    return notes
