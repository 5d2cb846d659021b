"""Table 5: sentence similarity."""

from ...report.measures import dataset_title, main_measures
from ...report.results import Results
from ...report.tables.task_table import Heading, PanelSpec, TaskTable
from .task import TASK

_CAPTION = (
    "Spearman correlation × 100 between human scores and the cosine of two sentences' mean word vectors. "
    "Every pair is scored, and coverage counts the tokens that have a vector."
)


def layout(results: Results) -> TaskTable:
    headings = [
        Heading(dataset_title(each.dataset), each.dataset, each) for each in main_measures(results, TASK)
    ]
    return TaskTable(results, TASK, TASK.title.capitalize(), _CAPTION, [PanelSpec(headings)])
