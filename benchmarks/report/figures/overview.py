"""Each method's score on each task, at the width of a paper's column."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..escaping import one_line
from ..formatting import listing
from ..labels import family, is_tuned
from ..measures import dataset_title, metric_notes
from ..results import Results, distinct
from ..standings import Lineup
from ..tables.table import DataRow
from ..tables.task_table import task_tables
from . import charts
from .charts import GREY, Chart

_TITLE = "Overview: Each method's score by task"
_WIDTH, _ROW, _HEADINGS = 3.2, 0.17, 0.62  # inches


def chart(results: Results) -> Chart:
    lineups = [lineup for table in task_tables(results) if (lineup := Lineup(table)).means]
    if not lineups:
        return charts.empty_chart("overview", _TITLE, "No model has a score yet.")
    data: list[DataRow] = [
        {"task": lineup.table.task.name, "method": family(row.run), "tuned": is_tuned(row.run)}
        | mean._asdict()
        | {"run": row.run.id}
        for lineup in lineups
        for row, mean in lineup.means.items()
    ]
    heights = [len({family(row.run) for row in lineup.means}) for lineup in lineups]
    colours, has_tuned = charts.method_colours(results), any(point["tuned"] for point in data)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(len(lineups), squeeze=False, height_ratios=heights)[:, 0]
        for axes, lineup in zip(panels, lineups, strict=True):
            _draw_task(axes, lineup, colours)
        if has_tuned:
            key = [Line2D([], [], color=GREY, ls="", **_marker(tuned)) for tuned in (False, True)]
            figure.legend(key, ["untuned", "tuned"], loc="outside lower center", ncols=2, fontsize=8)

    sets = (
        f"{each.table.task.title}: {listing(dataset_title(m.dataset) for m in each.measures)}"
        for each in lineups
    )
    caption = (
        f"Mean scores over each task's test sets, with 95% intervals ({'; '.join(sets)}). "
        f"{metric_notes(each.table.task for each in lineups)} Methods are scored on the same items, so two "
        "may differ clearly although their intervals overlap."
    )
    height = _ROW * sum(heights) + _HEADINGS * len(lineups) + 0.3 * has_tuned + 0.4 * bool(results.caveat)
    return Chart("overview", _TITLE, caption, data, (_WIDTH, min(height, 100)), draw, results.caveat)


def _marker(tuned: bool) -> dict:
    return {"marker": "o", "markersize": 4.5, "markerfacecolor": "white" if tuned else None}


def _draw_task(axes: Axes, lineup: Lineup, colours: dict[str, str]) -> None:
    methods = sorted(distinct(family(row.run) for row in lineup.means), key=list(colours).index)
    for row, mean in lineup.means.items():
        name, tuned = family(row.run), is_tuned(row.run)
        is_paired = sum(family(other.run) == name for other in lineup.means) > 1
        place = methods.index(name) + (0 if not is_paired else 0.17 if tuned else -0.17)
        axes.hlines(place, mean.low, mean.high, colours[name], linewidth=1)
        axes.plot(mean.value, place, color=colours[name], **_marker(tuned))
    names = [textwrap.shorten(one_line(name), 22, placeholder="…") for name in methods]
    axes.set_yticks(range(len(methods)), names)
    axes.set_ylim(len(methods) - 0.4, -0.6)
    axes.set_title(lineup.table.task.title.capitalize(), fontsize=8.5, fontweight="bold")
    axes.set_xlabel(lineup.table.task.metric.axis, fontsize=8, labelpad=1)
    axes.tick_params(labelsize=8, pad=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="y", visible=False)
