"""Figure 4: analogy accuracy against training time, and against passes."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import paper
from ..artifacts import FIGURE_EXPERIMENTS
from ..captions import describe_training
from ..formatting import listing
from ..labels import curve_name, varied
from ..measures import dataset_title
from ..results import Measure, Result, Results, distinct
from ..tables.table import DataRow
from . import charts
from .charts import GREY, OURS, THEIRS, Chart, select

_TITLE = "Figure 4: Accuracy by training time"
_EXPERIMENTS = FIGURE_EXPERIMENTS["figure4"]


def chart(results: Results) -> Chart:
    measure = Measure("analogy", charts.analogy_set(results))
    rows = [result for experiment in _EXPERIMENTS for result in results.finished(experiment)]
    differing = [name for name in varied(rows) if name in ("corpus", "dim", "window")]
    data: list[DataRow] = [
        _timing(result, differing) | fields
        for result in rows
        if result.training and (fields := charts.accuracy(result, measure))
    ]
    if not data:
        return charts.empty_chart("figure4", _TITLE, results.why_empty(*_EXPERIMENTS))
    counting = next((result.counting for result in rows if result.counting), None)
    caption = _caption(results, rows, data, measure.dataset)
    if counting:
        caption += f" GloVe's time includes the {counting.seconds:,.1f} s of counting."
    comparing = charts.shows_paper(results)
    if comparing:
        caption += (
            " The paper's curves (6B tokens, dimension 300, 32 cores) leave out its 85 minutes of counting."
        )
        data += map(_paper_point, paper.points("4ab", "4a", "4b"))
    caption += results.missing_points(*_EXPERIMENTS)
    colours = charts.palette(distinct(point["series"] for point in select(data, source=OURS)))
    # Each of the paper's curves takes the colour of our first one of that method.
    firsts = {name.partition(" (")[0]: colour for name, colour in reversed(colours.items())}
    their_colours = charts.palette(["GloVe", "CBOW", "Skip-gram"]) | firsts

    def draw(figure: Figure) -> None:
        widths = [2, 1, 1] if comparing else [2, 1]
        row = figure.subplots(1, len(widths), width_ratios=widths)
        ours = select(data, source=OURS)
        charts.lines(row[0], ours, "seconds", colours)
        _label_negatives(row[0], ours, "seconds", colours)
        row[0].set(title="(a) This run, by time", xlabel="Seconds, counting included")
        charts.log_scale(row[0], "x", lambda seconds: f"{seconds:,g}")  # the engines are far apart
        # Counting is shaded only if that does not squeeze the curves.
        left, right = row[0].get_xlim()
        if counting and counting.seconds > left / 2:
            left = min(left, counting.seconds / 2)
            row[0].axvspan(left, counting.seconds, color=GREY, alpha=0.2, linewidth=0, label="Counting")
            row[0].set_xlim(left, right)
        row[1].sharey(row[0])
        charts.lines(row[1], ours, "passes", colours)
        row[1].set(title="(b) This run, by passes", xlabel="Passes over the counts or text")
        charts.log_scale(row[1], "x", lambda passes: f"{passes:g}")
        if comparing:
            theirs = select(data, source=THEIRS)
            charts.lines(row[2], theirs, "hours", their_colours)
            _label_negatives(row[2], theirs, "hours", their_colours)
            row[2].set(title="(c) The paper, 6B tokens", xlabel="Hours, counting left out")
            row[2].legend(loc="lower right")
        figure.legend(handles=[*row[0].lines, *row[0].patches], loc="outside lower center", ncols=4)

    return Chart("figure4", _TITLE, caption, data, (12 if comparing else 9, 5), draw, results.caveat)


def _timing(result: Result, differing: Sequence[str]) -> dict[str, object]:
    training, counting = result.training, result.counting
    assert result.record and training
    return {
        "source": OURS,
        "series": curve_name(result) + "".join(f", {name} {result.setting(name)}" for name in differing),
        "passes": result.record.passes or result.setting("iterations") or result.setting("epochs"),
        "negatives": result.setting("negatives"),
        "seconds": result.seconds,
        "training_seconds": training.seconds,
        "training_cpu_seconds": training.cpu_seconds,
        "counting_seconds": counting.seconds if counting else None,
        "counting_cpu_seconds": counting.cpu_seconds if counting else None,
        "threads": training.threads,
        "processor": result.record.provenance.processor,
    }


def _paper_point(point: dict[str, str]) -> DataRow:
    series, x = point["series"].replace("skip", "Skip"), int(point["x"])
    position = {"passes": x} if series == "GloVe" else {"passes": 1, "negatives": x}
    measured = {name: float(point[name]) for name in ("hours", "accuracy")}
    return {"source": THEIRS, "series": series, **position, **measured}


def _caption(results: Results, rows: Sequence[Result], data: Sequence[DataRow], dataset: str) -> str:
    threads, processors = (distinct(point[name] for point in data) for name in ("threads", "processor"))
    caption = (
        f"Overall accuracy on the {dataset_title(dataset)} analogies, with 95% bands: GloVe by iteration, "
        "and CBOW and Skip-gram by their number of negative samples (small figures) or of passes. Time "
        "compares implementations as much as methods: the tiled engine is built as this GloVe is, and gensim "
        "is not. So (b) counts passes instead. "
        f"{describe_training(results, rows, ['iterations', 'negatives'])} "
        f"Threads: {listing(threads) or 'not recorded'}, on {listing(processors)}. The TSV has CPU time too."
    )
    if not results.plan.config.get("timed_alone", True):
        caption += " Other jobs shared the machine, each on cores of its own."
    if len(threads) > 1 or len(processors) > 1:
        caption += " The runs differ in threads or processor, so their times cannot be compared."
    return caption


def _label_negatives(axes: Axes, points: Sequence[DataRow], x: str, colours: dict[str, str]) -> None:
    for series, colour in colours.items():
        labelled = [point for point in select(points, series=series) if point.get("negatives")]
        labelled.sort(key=lambda point: int(str(point["negatives"])))
        if len({point["passes"] for point in labelled}) != 1:
            continue
        # The ends and the paper's setting are enough to read the curve by.
        for point in labelled:
            if point in (labelled[0], labelled[-1]) or point["negatives"] == 10:
                place = (float(str(point[x])), float(str(point["accuracy"])))
                text = str(point["negatives"])
                # Our two curves run close, and the paper's CBOW rises steeply from its first point.
                below = series.startswith("CBOW") and (point["source"] == OURS or point is labelled[0])
                side = (4, -11) if below else (0, 5)
                axes.annotate(
                    text, place, side, textcoords="offset points", ha="center", size=7, color=colour
                )
