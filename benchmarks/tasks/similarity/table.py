"""Table 3: word similarity, by the paper's protocol and by plain cosine."""

from ...report.measures import dataset_title
from ...report.results import Measure, Results
from ...report.tables.task_table import Heading, PanelSpec, TaskTable
from ...scores import ALL_PAIRS
from .task import TASK

_CAPTION = (
    "Spearman correlation × 100 with human scores, on the pairs whose words are known; coverage counts those "
    "pairs. Normalising each column depends on a model's axes and favours GloVe's, so plain cosine decides "
    "the winners."
)


def layout(results: Results) -> TaskTable:
    by_columns, by_cosine = [], []
    for name in results.plan.datasets.get(TASK.name, []):
        title, measure = dataset_title(name), Measure(TASK.name, name)
        by_columns.append(Heading(title, name, measure, tested=False))
        by_cosine.append(Heading(title, f"{name}_cosine", measure._replace(protocol="cosine")))
    panels = [
        PanelSpec(by_columns, "(a) Each column normalised, then cosine"),
        PanelSpec(by_cosine, "(b) Plain cosine", suffix="-cosine"),
    ]
    if any(row.record and row.record.queries for row in results.rows(TASK.table)):
        on_all = [
            Heading(h.title, f"{h.key}_all_pairs", h.measure._replace(protocol=ALL_PAIRS)) for h in by_columns
        ]
        title = "(c) Plain cosine on all pairs, with 0 where a model lacks a word"
        panels.append(PanelSpec(on_all, title, suffix="-all-pairs"))
    return TaskTable(results, TASK, "Word similarity", _CAPTION, panels)
