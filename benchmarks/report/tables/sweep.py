"""Any experiment as a table, with a column for each setting that it varies."""

from ...experiments import meaning
from ..labels import told_apart, varied
from ..results import Measure, Result, Results
from ..wording import describe_training, measure_title, sentence, setting_text
from .comparison import first_score, measured_cell, score_columns
from .table import Cell, Column, DataRow, Panel, Row, Table


def measures(results: Results, name: str) -> dict[str, Measure]:
    """Each set's overall score, by its column's name."""
    experiment, sets = meaning(name), results.plan.datasets
    if experiment.part == "ner":
        found = [Measure("ner", dataset, "test") for dataset in sets.get("ner", [])]
    else:
        protocol = "common" if experiment.shared_questions else "paper"
        found = [Measure("analogy", dataset, protocol=protocol) for dataset in sets.get("analogy", [])]
        protocol = "common" if _has_shared_pairs(results, name) else "cosine"
        found += [Measure("similarity", dataset, protocol=protocol) for dataset in sets.get("similarity", [])]
    scored = [measure for measure in found if measure.dataset not in results.plan.unavailable]
    return {m.dataset + "_cosine" * (m.task == "similarity"): m for m in scored}


def _has_shared_pairs(results: Results, name: str) -> bool:
    """Older records have shared questions for analogies alone."""
    rows = results.finished(name)
    return bool(rows) and all(
        any((score.task, score.protocol) == ("similarity", "common") for score in row.scores) for row in rows
    )


def value_text(result: Result, setting: str) -> str:
    if setting == "corpus" and result.corpus:
        return result.corpus.label
    return setting_text(setting, result.setting(setting))


def table(results: Results, name: str) -> Table:
    rows, scored = results.planned(name), measures(results, name)
    settings = varied(rows)
    labels, lines, data = told_apart(rows, settings), list[Row](), list[DataRow]()
    for row in rows:
        cells = [Cell(value_text(row, setting)) for setting in settings]
        cells += [
            measured_cell(row, row.score(measure), False, first_score(rows, measure))
            for measure in scored.values()
        ]
        lines.append(Row(labels[row.run.id], cells))
        values = {"model": row.run.model, "label": labels[row.run.id], "kind": row.run.kind}
        values |= {key + "_setting" * (key in (*values, "run", "note")): row.setting(key) for key in settings}
        data.append(score_columns(row, scored, values) | {"run": row.run.id, "note": row.why_missing})
    columns = [*map(Column, settings), *(Column(measure_title(measure)) for measure in scored.values())]
    notes = ["These are test sets, so nothing is bold. To choose settings, use a model's `select`."]
    notes += [
        sentence(f"No result (–): {why}") for why in dict.fromkeys(row.why_missing for row in rows) if why
    ]
    panels = [Panel("", "Model", columns, lines)] if rows else []
    caption = f"{describe(results, name)} Small figures are 95% intervals."
    return Table(name, f"Experiment: {name}", caption, panels, notes, data, results.caveat)


def describe(results: Results, name: str) -> str:
    experiment, rows = meaning(name), results.planned(name)
    questions = "that every corpus can answer" if experiment.shared_questions else "whose words are known"
    pairs = " on the pairs that every corpus has" * _has_shared_pairs(results, name)
    words = f"Percent accuracy on the analogies {questions}, and Spearman × 100 by plain cosine{pairs}."
    seeds = " A model with several seeds shows their mean." * any(row.repeats for row in rows)
    scores = "Entity F1." if experiment.part == "ner" else words
    return f"{scores}{seeds} {describe_training(results, rows)}".strip()
