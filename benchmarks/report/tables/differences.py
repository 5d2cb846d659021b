"""Every pair of rows of each task's table on every set: differences.tsv, and the same for reading."""

from itertools import groupby

from ..artifacts import shown_tasks
from ..formatting import span
from ..measures import measure_title, metric_notes, tables_of
from ..pairwise import Pair
from ..results import Results
from .comparison import Comparison, comparisons
from .table import Cell, Column, DataRow, Panel, Row, Table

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
    columns = [*map(Column, ["Against", "Difference", "95% interval", "p", "p, corrected"])]
    for comparison in comparisons(results):
        for measure, pairs in groupby(comparison.tests.pairs, lambda pair: pair.measure):
            rows, above = [], None
            for pair in pairs:
                first, second = _labels(comparison, pair)
                rows.append(Row("" if first == above else first, [Cell(second), *_cells(pair)]))
                data.append(_data(comparison, pair))
                above = first
            panels.append(Panel(measure_title(measure), "Model", columns, rows))
    tasks = shown_tasks(results.plan)
    caption = _CAPTION.format(tables=tables_of(tasks), notes=metric_notes(tasks))
    if not panels:
        caption = "No set has the scores of two models."
    return Table("differences", _TITLE, caption, panels, [], data, results.caveat)


def _labels(comparison: Comparison, pair: Pair) -> list[str]:
    labels = [comparison.labels[row.run.id] for row in (pair.first, pair.second)]
    if pair.first.run.dim != pair.second.run.dim:
        dims = [f", {row.run.dim}-d" if row.run.dim else "" for row in (pair.first, pair.second)]
        labels = [label + dim for label, dim in zip(labels, dims, strict=True)]
    return labels


def _cells(pair: Pair) -> list[Cell]:
    gap = pair.gap
    remark = "" if gap.paired else "on different items"
    if gap.low == gap.high:
        remark = "alike in every resample"
    interval = Cell("n/a") if gap.p is None else Cell(span(gap.low, gap.high), remark)
    return [Cell(f"{gap.value:+.1f}", winner=pair.is_clear), interval, _p(gap.p), _p(pair.p_holm)]


def _p(value: float | None) -> Cell:
    return Cell("n/a" if value is None else "<0.001" if value < 0.001 else f"{value:.3f}")


def _data(comparison: Comparison, pair: Pair) -> DataRow:
    gap, first, second = pair.gap, pair.first.run.id, pair.second.run.id
    tested = {} if gap.p is None else {"low": gap.low, "high": gap.high, "p": gap.p, "p_holm": pair.p_holm}
    names = {
        "model": comparison.names[first],
        "other": comparison.names[second],
        "run": first,
        "other_run": second,
    }
    return names | pair.measure._asdict() | {"difference": gap.value, "paired": gap.paired} | tested
