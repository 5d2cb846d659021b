"""Figure 2: analogy accuracy against dimension and window size."""

from collections.abc import Sequence
from operator import itemgetter

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from .. import paper
from ..captions import describe_training
from ..escaping import one_line
from ..formatting import listing, size
from ..labels import told_apart
from ..measures import dataset_title
from ..results import Measure, Result, Results, distinct
from ..tables.table import DataRow
from . import charts
from .charts import DASHES, GREY, MARKERS, OURS, SUBSET_COLOURS, SUBSETS, THEIRS, Chart, select

_TITLE = "Figure 2: Accuracy by dimension and window"
_PANELS: dict[str, tuple[str, str]] = {
    "2a": ("(a) Symmetric window", "Dimension"),
    "2b": ("(b) Symmetric window", "Window size"),
    "2c": ("(c) Left-only window", "Window size"),
}


def chart(results: Results) -> Chart:
    dataset = charts.analogy_set(results)
    dimensions, windows = results.finished("dimension"), results.finished("window")
    planned = _points("2a", results.rows("dimension"), "dim", dataset)
    planned += _points(
        "2b", [r for r in results.rows("window") if r.run.symmetric is not False], "window", dataset
    )
    planned += _points(
        "2c", [r for r in results.rows("window") if r.run.symmetric is False], "window", dataset
    )
    data = [point for point in planned if "accuracy" in point]
    if not data:
        return charts.empty_chart("figure2", _TITLE, results.why_empty("dimension", "window"))
    panels = distinct(point["panel"] for point in data)
    sources = {OURS: f"This run, {listing(distinct(size(r.tokens) for r in dimensions + windows))} tokens"}
    caption = f"Accuracy on the {dataset_title(dataset)} analogies, with 95% bands."
    caption += " (a) " + (
        describe_training(results, dimensions, ["dimension"]) or results.why_empty("dimension")
    )
    caption += " (b, c) " + (describe_training(results, windows, ["window"]) or results.why_empty("window"))
    if charts.shows_paper(results):
        sources[THEIRS] = "The paper, 6B tokens"
        caption += (
            " The paper's curves are below, on their own scale: window 10 in (a), dimension 100 in (b, c)."
        )
        data += [
            {"source": THEIRS, "panel": point["figure"], "model": "GloVe", "series": point["series"]}
            | {"x": int(point["x"]), "accuracy": float(point["accuracy"])}
            for point in paper.points(*_PANELS)
        ]

    caption += results.missing_points("dimension", "window")
    dashes = charts.palette(distinct(point["model"] for point in select(data, source=OURS)), DASHES)

    def draw(figure: Figure) -> None:
        strips = figure.subfigures(len(sources), squeeze=False)[:, 0]
        for strip, (source, heading) in zip(strips, sources.items(), strict=True):
            strip.suptitle(heading, x=0.005, ha="left", fontweight="bold", fontsize=11)
            row = dict(zip(panels, strip.subplots(1, len(panels), squeeze=False)[0], strict=True))
            if {"2b", "2c"} <= row.keys():
                row["2c"].sharey(row["2b"])
            for panel, axes in row.items():
                _draw_panel(
                    axes, select(planned if source == OURS else data, source=source, panel=panel), dashes
                )
                axes.set(title=_PANELS[panel][0], xlabel=_PANELS[panel][1])
        key = {line.get_label(): line for axes in figure.axes[::-1] for line in axes.lines[::-1]}
        key = {name: key[name] for name in SUBSETS if name in key}
        if len(dashes) > 1:
            key |= {one_line(model): Line2D([], [], color=GREY, ls=dash) for model, dash in dashes.items()}
        figure.legend(key.values(), map(str, key), loc="outside lower center", ncols=6)

    return Chart(
        "figure2", _TITLE, caption, data, (1 + 3 * len(panels), 3.2 * len(sources)), draw, results.caveat
    )


def _points(panel: str, rows: Sequence[Result], setting: str, dataset: str) -> list[DataRow]:
    labels = told_apart(rows, [setting])
    return [
        {"source": OURS, "panel": panel, "model": labels[r.run.id], "series": series, "x": r.setting(setting)}
        | charts.accuracy(r, Measure("analogy", dataset, subset))
        for series, subset in SUBSETS.items()
        for r in rows
    ]


def _draw_panel(axes: Axes, points: Sequence[DataRow], dashes: dict[str, str]) -> None:
    markers = charts.palette(list(SUBSETS), MARKERS)
    for model in distinct(point["model"] for point in points):
        styles = {
            name: {"color": colour, "marker": markers[name], "linestyle": dashes.get(model, "-")}
            for name, colour in SUBSET_COLOURS.items()
        }
        charts.lines(axes, sorted(select(points, model=model), key=itemgetter("x")), "x", styles)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
