"""Table 6: text classification."""

from ...report.measures import dataset_title, main_measures
from ...report.results import Results
from ...report.tables.task_table import Heading, PanelSpec, TaskTable
from .task import TASK

_CAPTION = (
    "Percent accuracy of logistic regression on each text's mean word vector, with a penalty that is "
    "chosen on development texts. Every text is scored, and coverage counts the tokens that have a vector."
)


def layout(results: Results) -> TaskTable:
    headings = [
        Heading(dataset_title(each.dataset), each.dataset, each) for each in main_measures(results, TASK)
    ]
    return TaskTable(results, TASK, TASK.title.capitalize(), _CAPTION, [PanelSpec(headings)])
