"""Every pair of rows of each task's table on every set: differences.tsv, and the same for reading."""

from itertools import groupby

from ...statistics import p_text
from ..artifacts import shown_tasks
from ..formatting import span
from ..measures import measure_title, metric_notes, tables_of
from ..pairwise import TestedPair
from ..results import Results
from .table import Cell, DataRow, Panel, Row, Table
from .task_table import TaskTable, task_tables

COLUMNS = ["model", "other", "dataset", "subset", "difference", "low", "high", "p", "p_holm"]
COLUMNS += ["task", "protocol", "paired", "run", "other_run"]
_TITLE = "Differences: Every pair of models on every set"
_CAPTION = (
    "The first model's score minus the second's, with its 95% interval and two-sided p. These allow for the "
    "items, and for the seeds of a model that has several. Holm's correction is for all the pairs and sets "
    "of one of {tables}. {notes} Bold: the two can be told apart."
)


def table(results: Results) -> Table:
    panels: list[Panel] = []
    data: list[DataRow] = []
    columns = ["Against", "Difference", "95% interval", "p", "p, corrected"]
    for task_table in task_tables(results):
        for measure, pairs in groupby(task_table.tests.pairs, lambda pair: pair.measure):
            rows, above = [], None
            for pair in pairs:
                first, second = _labels(task_table, pair)
                rows.append(Row("" if first == above else first, [Cell(second), *_cells(pair)]))
                data.append(_data(task_table, pair))
                above = first
            panels.append(Panel(measure_title(measure), "Model", columns, rows))
    tasks = shown_tasks(results.plan)
    caption = _CAPTION.format(tables=tables_of(tasks), notes=metric_notes(tasks))
    if not panels:
        caption = "No set has the scores of two models."
    return Table("differences", _TITLE, caption, panels, [], data, results.caveat)


def _labels(task_table: TaskTable, pair: TestedPair) -> list[str]:
    labels = [task_table.labels[row.run.id] for row in (pair.first, pair.second)]
    if pair.first.run.dim != pair.second.run.dim:
        dims = [f", {row.run.dim}-d" if row.run.dim else "" for row in (pair.first, pair.second)]
        labels = [label + dim for label, dim in zip(labels, dims, strict=True)]
    return labels


def _cells(pair: TestedPair) -> list[Cell]:
    gap = pair.gap
    remark = "" if gap.paired else "on different items"
    if gap.low == gap.high:
        remark = "alike in every resample"
    interval = Cell("n/a") if gap.p is None else Cell(span(gap.low, gap.high), remark)
    return [
        Cell(f"{gap.value:+.1f}", winner=pair.is_clear),
        interval,
        Cell(p_text(gap.p)),
        Cell(p_text(pair.p_holm)),
    ]


def _data(task_table: TaskTable, pair: TestedPair) -> DataRow:
    gap, first, second = pair.gap, pair.first.run.id, pair.second.run.id
    tested = {} if gap.p is None else {"low": gap.low, "high": gap.high, "p": gap.p, "p_holm": pair.p_holm}
    names = {
        "model": task_table.names[first],
        "other": task_table.names[second],
        "run": first,
        "other_run": second,
    }
    return names | pair.measure._asdict() | {"difference": gap.value, "paired": gap.paired} | tested
