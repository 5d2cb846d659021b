"""The experiment `scale`: how the main methods' score on each task grows with the text."""

from matplotlib.figure import Figure

from ...tasks.registry import TASKS
from ..captions import describe_training
from ..formatting import listing, size
from ..labels import family, is_tuned
from ..measures import dataset_title
from ..results import Results, distinct
from ..standings import mean_score, one_of_each, scored_sets
from ..tables.sweep import measures_of
from ..tables.table import DataRow
from . import charts
from .charts import Chart, select

_TITLE = "Experiment: scale"
_ONLY_IN_THE_TABLE = "SVD", "SVD-S"  # far behind SVD-L, which stands for them


def chart(results: Results) -> Chart:
    every, measures = results.rows("scale"), measures_of(results, "scale").values()
    corpora = distinct(row.run.corpus for row in every)
    rows = [row for name in corpora for row in one_of_each([r for r in every if r.run.corpus == name])]
    rows = [row for row in rows if family(row.run) not in _ONLY_IN_THE_TABLE] or rows
    of_task = {task: scored_sets(rows, [m for m in measures if m.task == task]) for task in TASKS}
    of_task = {task: own for task, own in of_task.items() if own}
    points: list[DataRow] = [
        {"task": task, "tuned": is_tuned(row.run), "series": family(row.run), "tokens": row.tokens}
        | (mean._asdict() if (mean := mean_score(row, own)) else {})
        | {"run": row.run.id}
        for task, own in of_task.items()
        for row in sorted(rows, key=lambda row: row.tokens or 0)
        if row.tokens
    ]
    if not (data := [point for point in points if "value" in point]):
        return charts.empty_chart("scale", _TITLE, results.why_empty("scale"))
    stages, shown = (
        sorted({bool(point["tuned"]) for point in data}),
        distinct(point["series"] for point in data),
    )
    styles = charts.series_styles(
        {name: name for name in charts.method_colours(results) if name in shown}, results
    )

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(of_task), len(stages), sharex=True, sharey="row", squeeze=False)
        for line, task in zip(grid, of_task, strict=True):
            for axes, tuned in zip(line, stages, strict=True):
                charts.lines(axes, select(points, task=task, tuned=tuned), "tokens", styles, "value")
                axes.set_title(TASKS[task].title.capitalize() + (", tuned" if tuned else ""))
                axes.set_ylabel("" if tuned and stages[1:] else TASKS[task].metric.axis)
                charts.log_scale(axes, "x", size)
        for axes in grid[-1]:
            axes.set_xlabel("Tokens")
        key = {each.get_label(): each for axes in figure.axes for each in axes.lines}
        figure.legend(handles=list(key.values()), loc="outside lower center", ncols=3 * len(stages))

    sets = "; ".join(listing(dataset_title(measure.dataset) for measure in own) for own in of_task.values())
    caption = (
        f"Mean scores over each task's sets ({sets}), on the items that all corpora cover, with 95% bands. "
        f"Similarity is by plain cosine. The table has every model and set. "
        f"{describe_training(results, rows)}{results.missing_points('scale')}"
    )
    return Chart(
        "scale",
        _TITLE,
        caption,
        data,
        (1 + 3.2 * len(stages), 0.6 + 2.6 * len(of_task)),
        draw,
        results.caveat,
    )
