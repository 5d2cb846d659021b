"""scores.tsv and its companions, and the tables of how scores move with the protocol and with the seed."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from ...experiments import EXPERIMENTS
from ...scores import COMMON_PROTOCOL, MAIN_PROTOCOL, Score
from ..artifacts import shown_tasks
from ..captions import describe_training
from ..formatting import size, span
from ..labels import settings, told_apart
from ..measures import dataset_title, main_measures, metric_notes, tables_of
from ..noise import seed_groups
from ..results import Measure, Result, Results, distinct, values
from . import differences
from .formats import table_files, to_latex, to_markdown, to_tsv
from .table import Cell, DataRow, Panel, Row, Table
from .task_table import task_tables

_COLUMNS = [*(name for name in Score.model_fields if name not in ("replicates", "items")), "kind", "corpus"]
_COLUMNS += ["tokens", "dim", "seed", "run", "row", "settings"]

_PROTOCOLS = {
    MAIN_PROTOCOL: "As in the table",
    "cosine": "Plain cosine",
    "columns": "Columns normalised",
    "raw": "No normalisation",
    "unknown-wrong": "Unknown counted wrong",
    "3cosmul": "3CosMul",
    "question-words": "Question words allowed",
    "top-30000": "Top 30,000 words",
}


def render(results: Results) -> list[bytes]:
    rows = list(_table_scores(results))
    main = [row for row in rows if row["protocol"] == MAIN_PROTOCOL]
    others = [row for row in rows if row["protocol"] != MAIN_PROTOCOL]
    pairs = differences.table(results)
    return [
        to_tsv(main, _COLUMNS).encode(),
        to_tsv(others, _COLUMNS).encode(),
        *table_files(sensitivity_table(results)),
        *table_files(seeds_table(results)),
        *(
            text.encode()
            for text in (to_tsv(pairs.data, differences.COLUMNS), to_markdown(pairs), to_latex(pairs))
        ),
    ]


def _table_scores(results: Results) -> Iterator[DataRow]:
    """A row for each score of each task's table, and for each seed."""
    for task_table in task_tables(results):
        for row in task_table.rows:
            named = {"model": task_table.names[row.run.id], "row": task_table.labels[row.run.id]}
            for result in row.repeats or [row]:
                run, task = result.run, task_table.task.name
                described = run.model_dump(include={"kind", "corpus", "dim", "seed"}) | named
                described |= {"tokens": result.tokens, "run": run.id, "settings": settings(run)}
                yield from (score.row() | described for score in result.scores if score.task == task)


def sensitivity_table(results: Results) -> Table:
    title = "Sensitivity: Scores and ranks under other protocols"
    panels: list[Panel] = []
    data: list[DataRow] = []
    tasks = [task for task in shown_tasks(results.plan) if task.metric.alternatives]
    for task in tasks:
        rows = results.finished(task.table)
        scored = distinct(Measure(s.task, s.dataset, s.subset, s.protocol) for r in rows for s in r.scores)
        for main in main_measures(results, task):
            measures = [m for m in scored if m[:3] == main[:3] and m.protocol != COMMON_PROTOCOL]
            if len(measures) > 1:
                panels.append(_ranks(rows, measures, data))
    if not panels:
        return Table("sensitivity", title, results.why_empty(*(task.table for task in tasks)))
    caption = (
        f"Each column changes one choice of the protocol behind {tables_of(tasks)}. Small figures are ranks."
    )
    return Table("sensitivity", title, caption, panels, [], data, results.caveat)


def _ranks(rows: Sequence[Result], measures: Sequence[Measure], data: list[DataRow]) -> Panel:
    lines, labels = [], told_apart(rows, ["dim"])
    for result in rows:
        run = result.run
        cells = [Cell(str(run.dim or "")), Cell(size(result.tokens))]
        for measure in measures:
            value = result.value(measure)
            if value is None:
                cells.append(Cell("n/a"))
                continue
            rank = 1 + sum(other > value for other in values(rows, measure))
            cells.append(Cell(f"{value:.1f}", f"rank {rank}", run=run.id))
            data.append(
                {"model": run.model, **measure._asdict(), "value": value, "rank": rank, "run": run.id}
            )
        lines.append(Row(labels[run.id], cells))
    titles = ["Dim.", "Size", *(_PROTOCOLS.get(measure.protocol, measure.protocol) for measure in measures)]
    return Panel(f"{dataset_title(measures[0].dataset)} ({measures[0].task})", "Model", titles, lines)


def seeds_table(results: Results) -> Table:
    title = "Seeds: The spread of repeated runs"
    groups = seed_groups(results)
    if not groups:
        return Table("seeds", title, results.why_empty("seeds"))
    tasks = [task for task in shown_tasks(results.plan) if task.part == EXPERIMENTS["seeds"].part]
    measures = [measure for task in tasks for measure in main_measures(results, task)]
    rows: list[Row] = []
    data: list[DataRow] = []
    labels = told_apart([group[0] for group in groups])
    for group in groups:
        run, cells = group[0].run, [Cell(size(group[0].tokens)), Cell(str(len(group)))]
        for measure in measures:
            if not (known := values(group, measure)):
                cells.append(Cell("n/a"))
                continue
            cells.append(Cell(f"{fmean(known):.1f}", span(min(known), max(known)), run=run.id))
            spread = {"seeds": len(known), "mean": fmean(known), "min": min(known), "max": max(known)}
            data.append({"model": run.model, **measure._asdict(), "tokens": group[0].tokens, **spread})
        rows.append(Row(labels[run.id], cells))
    columns = ["Size", "Seeds", *(dataset_title(m.dataset) for m in measures)]
    caption = (
        "The mean over seeds, and in small figures the lowest and highest score. "
        f"{metric_notes(tasks)} {describe_training(results, [group[0] for group in groups])}"
    )
    return Table("seeds", title, caption, [Panel("", "Model", columns, rows)], [], data, results.caveat)
