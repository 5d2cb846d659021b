"""Figure 4: analogy accuracy against training time. `timings` has every curve."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import paper
from ..artifacts import FIGURE_EXPERIMENTS
from ..captions import describe_training
from ..formatting import listing
from ..labels import curve_name, family, varied
from ..measures import dataset_title
from ..results import Measure, Result, Results, distinct
from ..tables.table import DataRow
from . import charts
from .charts import GREY, OURS, THEIRS, Chart, Style, select

_TITLE = "Figure 4: Accuracy by training time"
_MORE_TITLE = "Timings: Every timed curve"
_EXPERIMENTS = FIGURE_EXPERIMENTS["figure4"]


class _Curves:
    """The timed runs as points. One that has no result yet is a gap in its curve."""

    def __init__(self, results: Results) -> None:
        measure = Measure("analogy", charts.analogy_set(results))
        self.results, self._dataset = results, measure.dataset
        planned = distinct(row for experiment in _EXPERIMENTS for row in results.rows(experiment))
        self._finished = [row for row in planned if row.record]
        differing = [name for name in varied(self._finished) if name in ("corpus", "dim", "window")]
        self._names = {row: curve_name(row, differing) for row in planned}
        points: list[dict] = [
            _timing(row, name) | charts.accuracy(row, measure) for row, name in self._names.items()
        ]
        self.points: list[DataRow] = sorted(points, key=lambda p: (p["passes"] or 0, p["negatives"] or 0))
        self.data: list[DataRow] = [point for point in points if "accuracy" in point and "seconds" in point]
        self.styles = charts.series_styles(
            {name: family(row.run) for row, name in self._names.items()}, results
        )
        self.counting = next((row.counting for row in self._finished if row.counting), None)

    def longest(self, experiment: str, method: str) -> list[DataRow]:
        """The method's curve with the most points in this experiment, if any of them has a result."""
        rows = [row for row in self.results.rows(experiment) if family(row.run) == method]
        names = [self._names[row] for row in rows if row.record]
        name, ids = max(names, key=names.count, default=None), {row.run.id for row in rows}
        return [point for point in select(self.points, series=name) if point["run"] in ids]

    def caption(self, opening: str) -> str:
        threads, processors = (
            distinct(point[name] for point in self.data) for name in ("threads", "processor")
        )
        training = describe_training(self.results, self._finished, ["iterations", "negatives"])
        caption = (
            f"Overall accuracy on the {dataset_title(self._dataset)} analogies, with 95% bands. {opening} "
            "Time compares implementations as much as methods: the tiled engine is built as this GloVe is, "
            f"and gensim is not. {training} Threads: {listing(threads) or 'not recorded'}, on "
            f"{listing(processors)}. The TSV has CPU time too."
        )
        if not self.results.plan.config.get("timed_alone", True):
            caption += " Other jobs shared the machine, each on cores of its own."
        if len(threads) > 1 or len(processors) > 1:
            caption += " The runs differ in threads or processor, so their times cannot be compared."
        if self.counting:
            caption += f" GloVe's time includes the {self.counting.seconds:,.1f} s of counting."
        return caption + self.results.missing_points(*_EXPERIMENTS)


def chart(results: Results) -> Chart:
    curves = _Curves(results)
    if not curves.data:
        return charts.empty_chart("figure4", _TITLE, results.why_empty(*_EXPERIMENTS))
    glove = curves.longest("iterations", "GloVe")
    rivals = {
        name: curves.longest("negatives", name) or curves.longest("passes", name)
        for name in ("CBOW", "Skip-gram")
    }
    panels = {f"GloVe and {name}" if glove else name: glove + own for name, own in rivals.items() if own}
    panels = panels or {"GloVe" if glove else "All runs": glove or curves.points}

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, letter, (title, points) in zip(row, "ab", panels.items(), strict=False):
            styles = {name: style | {"linestyle": "-"} for name, style in curves.styles.items()}
            _by_time(axes, points, "seconds", styles)
            axes.set(title=f"({letter}) {title}", xlabel="Seconds, counting included", xlim=(0, None))
            axes.legend()

    caption = curves.caption("GloVe is by iteration, and word2vec by its negative samples (small figures).")
    return Chart(
        "figure4", _TITLE, caption, _with_paper(curves), (3.8 * len(panels), 3.2), draw, results.caveat
    )


def timings(results: Results) -> Chart:
    curves, comparing = _Curves(results), charts.shows_paper(results)
    if not curves.data:
        return charts.empty_chart("timings", _MORE_TITLE, results.why_empty(*_EXPERIMENTS))
    data = _with_paper(curves)

    def draw(figure: Figure) -> None:
        widths = [2, 1, 1] if comparing else [2, 1]
        row = figure.subplots(1, len(widths), width_ratios=widths)
        _by_time(row[0], curves.points, "seconds", curves.styles)
        row[0].set(title="(a) This run, by time", xlabel="Seconds, counting included")
        charts.log_scale(row[0], "x", lambda seconds: f"{seconds:,g}")  # the engines are far apart
        # Counting is shaded only if that does not squeeze the curves.
        left, right = row[0].get_xlim()
        if (counting := curves.counting) and counting.seconds > left / 2:
            left = min(left, counting.seconds / 2)
            row[0].axvspan(left, counting.seconds, color=GREY, alpha=0.2, linewidth=0, label="Counting")
            row[0].set_xlim(left, right)
        row[1].sharey(row[0])
        charts.lines(row[1], curves.points, "passes", curves.styles)
        row[1].set(title="(b) This run, by passes", xlabel="Passes over the counts or text")
        charts.log_scale(row[1], "x", lambda passes: f"{passes:g}")
        if comparing:
            styles = charts.series_styles({name: name for name in ("GloVe", "CBOW", "Skip-gram")}, results)
            _by_time(row[2], select(data, source=THEIRS), "hours", styles)
            row[2].set(title="(c) The paper, 6B tokens", xlabel="Hours, counting left out")
            row[2].legend(loc="lower right")
        figure.legend(handles=[*row[0].lines, *row[0].patches], loc="outside lower center", ncols=4)

    caption = curves.caption("word2vec is by its negative samples (small figures), or by its passes.")
    if comparing:
        caption += (
            " The paper's curves (6B tokens, dimension 300, 32 cores) leave out its 85 minutes of counting."
        )
    return Chart("timings", _MORE_TITLE, caption, data, (12 if comparing else 9, 5), draw, results.caveat)


def _timing(result: Result, series: str) -> dict:
    record, training, counting = result.record, result.training, result.counting
    point = {
        "source": OURS,
        "series": series,
        "passes": (record and record.passes) or result.setting("iterations") or result.setting("epochs"),
        "negatives": result.setting("negatives"),
    }
    if record and training:
        point |= {
            "seconds": result.seconds,
            "training_seconds": training.seconds,
            "training_cpu_seconds": training.cpu_seconds,
            "counting_seconds": counting.seconds if counting else None,
            "counting_cpu_seconds": counting.cpu_seconds if counting else None,
            "threads": training.threads,
            "processor": record.provenance.processor,
        }
    return point | {"run": result.run.id}


def _with_paper(curves: _Curves) -> list[DataRow]:
    data = curves.data.copy()
    for point in paper.points("4ab", "4a", "4b") if charts.shows_paper(curves.results) else []:
        series, x = point["series"].replace("skip", "Skip"), int(point["x"])
        position = {"passes": x} if series == "GloVe" else {"passes": 1, "negatives": x}
        measured = {name: float(point[name]) for name in ("hours", "accuracy")}
        data.append({"source": THEIRS, "series": series, **position, **measured})
    return data


def _by_time(axes: Axes, points: Sequence[DataRow], x: str, styles: Mapping[str, Style]) -> None:
    charts.lines(axes, points, x, styles)
    for series, style in styles.items():
        labelled = [
            p for p in select(points, series=series) if p.get("negatives") and {x, "accuracy"} <= p.keys()
        ]
        if len({point["passes"] for point in labelled}) != 1:
            continue
        # The ends and the paper's setting are enough to read the curve by.
        for point in labelled:
            if point in (labelled[0], labelled[-1]) or point["negatives"] == 10:
                place = (float(str(point[x])), float(str(point["accuracy"])))
                # Our two curves run close, and the paper's CBOW rises steeply from its first point.
                below = series.startswith("CBOW") and (point["source"] == OURS or point is labelled[0])
                text = {"textcoords": "offset points", "ha": "center", "size": 7, "color": style["color"]}
                axes.annotate(str(point["negatives"]), place, (4, -11) if below else (0, 5), **text)
