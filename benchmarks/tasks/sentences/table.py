"""Table 5: sentence similarity."""

from ...report.results import Results
from ...report.tables.task_table import PanelSpec, TaskTable, set_headings
from .task import TASK

_CAPTION = (
    "Spearman correlation × 100 between human scores and the cosine of two sentences' mean word vectors. "
    "Every pair is scored, and coverage counts the tokens that have a vector."
)


def layout(results: Results) -> TaskTable:
    return TaskTable(
        results, TASK, TASK.title.capitalize(), _CAPTION, [PanelSpec(set_headings(results, TASK))]
    )
