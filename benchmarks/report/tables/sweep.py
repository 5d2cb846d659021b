"""Any experiment as a table, with a column for each setting that it varies."""

from ...experiments import meaning
from ...scores import COMMON_PROTOCOL, MAIN_PROTOCOL
from ...tasks.task import Task
from ..artifacts import shown_tasks
from ..captions import describe_training
from ..formatting import sentence, setting_text
from ..labels import short_label, told_apart, varied
from ..measures import main_measures, measure_title
from ..results import Measure, Result, Results
from .table import Cell, DataRow, Panel, Row, Table, setting_columns
from .task_table import first_score, measured_cell, score_columns


def measures_of(results: Results, name: str) -> dict[str, Measure]:
    """Each set's overall score, by its column's name."""
    found = {}
    for task in _tasks(results, name):
        protocol = task.metric.protocol
        suffix = "" if protocol == MAIN_PROTOCOL else f"_{protocol}"
        if _on_common_items(results, name, task):
            protocol = COMMON_PROTOCOL
        for measure in main_measures(results, task):
            if measure.dataset not in results.plan.unavailable:
                found[measure.dataset + suffix] = measure._replace(protocol=protocol)
    return found


def _tasks(results: Results, name: str) -> list[Task]:
    return [task for task in shown_tasks(results.plan) if task.part == meaning(name).part]


def _on_common_items(results: Results, name: str, task: Task) -> bool:
    """Whether the task is shown on the items that all corpora cover. Older records may lack that."""
    return meaning(name).shared_questions and all(
        any((score.task, score.protocol) == (task.name, COMMON_PROTOCOL) for score in row.scores)
        for row in results.finished(name)
    )


def shown_setting(result: Result, setting: str) -> str:
    if setting == "corpus" and result.corpus:
        return result.corpus.label
    if setting == "model":
        return short_label(result.run)
    return setting_text(setting, result.setting(setting))


def table(results: Results, name: str) -> Table:
    rows, scored = results.rows(name), measures_of(results, name)
    settings = varied(rows)
    labels, lines, data = told_apart(rows, settings), list[Row](), list[DataRow]()
    for row in rows:
        cells = [Cell(shown_setting(row, setting)) for setting in settings]
        cells += [
            measured_cell(row, row.score(measure), first_score(rows, measure)) for measure in scored.values()
        ]
        lines.append(Row(labels[row.run.id], cells))
        values = row.run.model_dump(include={"model", "label", "kind"}) | {"label": labels[row.run.id]}
        values |= setting_columns({key: row.setting(key) for key in settings}, [*values, "run", "note"])
        data.append(score_columns(row, scored, values) | {"run": row.run.id, "note": row.why_missing})
    columns = [*settings, *map(measure_title, scored.values())]
    notes = ["These are test sets, so nothing is bold. To choose settings, use a model's `select`."]
    notes += [
        sentence(f"No result (–): {why}") for why in dict.fromkeys(row.why_missing for row in rows) if why
    ]
    panels = [Panel("", "Model", columns, lines)] if rows else []
    caption = f"{describe(results, name)} With each value is its 95% interval."
    return Table(name, f"Experiment: {name}", caption, panels, notes, data, results.caveat)


def describe(results: Results, name: str) -> str:
    rows = results.rows(name)
    metrics = [
        task.metric.common_caption if _on_common_items(results, name, task) else task.metric.caption
        for task in _tasks(results, name)
    ]
    seeds = " A model with several seeds shows their mean." if any(row.repeats for row in rows) else ""
    return f"{', and '.join(metrics)}.{seeds} {describe_training(results, rows)}".strip()
