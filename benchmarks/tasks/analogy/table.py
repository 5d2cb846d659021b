"""Table 2: word analogies."""

from ...report.measures import dataset_title, main_measures
from ...report.results import Measure, Results
from ...report.tables.task_table import Heading, PanelSpec, TaskTable, first_score
from .task import BATS_TYPES, TASK


def layout(results: Results) -> TaskTable:
    caption = "Percent accuracy on the questions whose four words are known; coverage counts those questions."
    measures, headings = main_measures(results, TASK), []
    for measure in measures:
        headings += _headings(measure)
        if measure.dataset == "google" or measure is measures[0]:
            score = first_score(results.rows(TASK.table), measure)
            title = f"All {score.total:,}" if score and score.total else "All"
            everything = measure._replace(protocol="unknown-wrong")
            headings.append(Heading(title, f"{headings[-1].key}_all_questions", everything, tested=False))
            caption += f" {title} counts the other {dataset_title(measure.dataset)} questions as wrong."
    if any(measure.dataset == "bats" for measure in measures):
        caption += " Before BATS stand its inflectional, derivational, encyclopedic and lexicographic parts."
    return TaskTable(results, TASK, "Word analogies", caption, [PanelSpec(headings)])


def _headings(whole: Measure) -> list[Heading]:
    """A set's columns: its main subsets, and last the whole."""
    if whole.dataset == "google":
        return [
            Heading("Sem.", "sem", whole._replace(subset="semantic")),
            Heading("Syn.", "syn", whole._replace(subset="syntactic")),
            Heading("Tot.", "tot", whole),
        ]
    types = BATS_TYPES.values() if whole.dataset == "bats" else []
    subsets = [Heading(f"{name[:3].title()}.", f"bats_{name}", whole._replace(subset=name)) for name in types]
    return [*subsets, Heading(dataset_title(whole.dataset), whole.dataset, whole)]
