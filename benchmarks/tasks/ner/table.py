"""Table 4: named entities."""

from ...report.measures import dataset_title
from ...report.results import Measure, Results
from ...report.tables.task_table import Heading, PanelSpec, TaskTable
from .task import TASK


def layout(results: Results) -> TaskTable:
    if not (names := results.plan.datasets.get(TASK.name)):
        return TaskTable(results, TASK, "Named entities", "", [])
    training, *others = names
    key = results.plan.config.get(TASK.name)
    searched = isinstance(key, dict) and bool(key.get("search"))
    headings = [
        Heading("Dev (tuned on)" if searched else "Dev", "dev", Measure(TASK.name, training, "dev")),
        Heading("Test", "test", Measure(TASK.name, training, "test")),
        *(Heading(dataset_title(name), name, Measure(TASK.name, name, "test")) for name in others),
    ]
    caption = (
        f"Entity F1 of a CRF trained on {dataset_title(training)}, with discrete features alone and with "
        "each model's vectors added. Dev and Test are that set's own; any others are out of its domain. "
        "Coverage counts the tokens that have a vector."
    )
    if results.plan.compare_with_paper and training == "conll2003":
        caption += (
            " The paper's vectors have 50 dimensions; it does not state their corpus, but implies 6B tokens."
        )
    title = f"Named entities ({dataset_title(training)})"
    return TaskTable(results, TASK, title, caption, [PanelSpec(headings)])
