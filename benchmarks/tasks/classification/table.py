"""Table 6: text classification."""

from ...report.results import Results
from ...report.tables.task_table import PanelSpec, TaskTable, set_headings
from .task import TASK

_CAPTION = (
    "Percent accuracy of logistic regression on each text's mean word vector, with a penalty that is "
    "chosen on development texts. Every text is scored, and coverage counts the tokens that have a vector."
)


def layout(results: Results) -> TaskTable:
    return TaskTable(
        results, TASK, TASK.title.capitalize(), _CAPTION, [PanelSpec(set_headings(results, TASK))]
    )
