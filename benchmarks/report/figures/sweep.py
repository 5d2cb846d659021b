"""Any experiment as a figure: a panel for each set, one varied setting along it, and a line for the rest."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...tasks.registry import TASKS
from ..escaping import one_line
from ..formatting import size
from ..labels import told_apart, varied
from ..measures import measure_title
from ..results import Result, Results, distinct
from ..tables.formats import table_files
from ..tables.sweep import describe, measures_of, shown_setting, table
from ..tables.table import DataRow, Table
from . import charts
from .charts import COLOURS, DASHES, MARKERS, Chart, select

_ACROSS = 3  # panels
_Style = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    table: Table
    chart: Chart

    def files(self) -> list[bytes]:
        return [*table_files(self.table), *self.chart.files()]


def sweep(results: Results, name: str) -> Sweep:
    return Sweep(table(results, name), _chart(results, name))


def _chart(results: Results, name: str) -> Chart:
    rows, title, measures = results.rows(name), f"Experiment: {name}", measures_of(results, name)
    settings = varied(rows)
    axis = max(settings, key=lambda setting: len({shown_setting(r, setting) for r in rows}), default="model")
    labels = told_apart(rows, [axis])
    rows = _in_order(rows, axis)
    ticks = distinct(shown_setting(row, axis) for row in rows)
    # Corpora of different sizes make a curve, which is read by their tokens.
    sizes = distinct(size(row.tokens) for row in rows)
    by_size = axis == "corpus" and len(sizes) == len(ticks) > 1 and all(row.tokens for row in rows)
    places = _on_a_log_scale(rows) if by_size else {tick: float(at) for at, tick in enumerate(ticks)}
    data: list[DataRow] = [
        {"series": labels[row.run.id], "x": shown_setting(row, axis), "dataset": key, "value": score.value}
        | {"low": score.low, "high": score.high, "axis": axis, "run": row.run.id}
        for key, measure in measures.items()
        for row in rows
        if (score := row.score(measure)) and score.value is not None
    ]
    if not data:
        return charts.empty_chart(name, title, results.why_empty(name))
    series, panels = distinct(point["series"] for point in data), distinct(point["dataset"] for point in data)
    across, down = min(len(panels), _ACROSS), ceil(len(panels) / _ACROSS)
    width = max(3.5 * across, 6)
    styles = _styles({name: next(row for row in rows if labels[row.run.id] == name) for name in series})
    in_a_line = max(1, int(width * 13 / (6 + max(map(len, series)))))

    def draw(figure: Figure) -> None:
        key: dict[str, Line2D] = {}
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, number)
            _draw_panel(axes, select(data, dataset=panel), styles, places, sizes if by_size else ticks)
            measure = measures[panel]
            axes.set(
                title=one_line(measure_title(measure)),
                xlabel="tokens" if by_size else one_line(axis),
                ylabel=TASKS[measure.task].metric.axis,
            )
            key |= {str(line.get_label()): line for line in axes.lines}
        figure.legend(key.values(), key, loc="outside lower center", ncols=in_a_line)

    caption = f"{describe(results, name)} Bars are 95% intervals.{results.missing_points(name)}"
    height = 2.9 * down + 0.25 * ceil(len(series) / in_a_line)
    return Chart(name, title, caption, data, (width, min(height, 100)), draw, results.caveat)


def _in_order(rows: Sequence[Result], axis: str) -> list[Result]:
    values: list[Any] = [row.tokens if axis == "corpus" else row.setting(axis) for row in rows]
    is_numeric = all(isinstance(value, int | float) for value in values)
    return [rows[at] for at in sorted(range(len(rows)), key=lambda at: values[at] if is_numeric else at)]


def _on_a_log_scale(rows: Sequence[Result]) -> dict[str, float]:
    """Where each corpus stands, across the width that evenly spaced ones would take."""
    logs = {shown_setting(row, "corpus"): log(row.tokens or 1) for row in rows}
    least, most = min(logs.values()), max(logs.values())
    return {name: (value - least) / (most - least) * (len(logs) - 1) for name, value in logs.items()}


def _styles(series: dict[str, Result]) -> dict[str, _Style]:
    """Each line's style. A selected model's is that of the model that it tunes, but dashed and hollow."""
    models = {name: row.run.model for name, row in series.items()}
    only_line = {model: name for name, model in models.items() if list(models.values()).count(model) == 1}
    tunes = {
        only_line[f"{model}-selected"]: name
        for model, name in only_line.items()
        if f"{model}-selected" in only_line
    }
    styles: dict[str, _Style] = {
        name: {
            "color": COLOURS[number % len(COLOURS)],
            "marker": MARKERS[number % len(MARKERS)],
            "linestyle": DASHES[number // len(COLOURS) % len(DASHES)],
        }
        for number, name in enumerate(name for name in series if name not in tunes)
    }
    hollow = {"linestyle": "--", "markerfacecolor": "white"}
    return {name: styles[tunes[name]] | hollow if name in tunes else styles[name] for name in series}


def _draw_panel(
    axes: Axes,
    points: Sequence[DataRow],
    styles: dict[str, _Style],
    places: dict[str, float],
    shown: list[str],
) -> None:
    """The lines stand a little apart, so that their bars can be seen."""
    for number, (name, style) in enumerate(styles.items()):
        if own := select(points, series=name):
            shift = 0.25 * ((number + 0.5) / len(styles) - 0.5)
            xs = [places[str(point["x"])] + shift for point in own]
            ys, lows, highs = (
                [float(str(p[end] or p["value"])) for p in own] for end in ("value", "low", "high")
            )
            axes.plot(xs, ys, **style, label=" " + one_line(name))
            axes.vlines(xs, lows, highs, style["color"], linewidth=1, alpha=0.5)
    names = [textwrap.shorten(one_line(tick), 24, placeholder="…") or tick[:24] for tick in shown]
    crowded = len(names) * (1 + max(map(len, names))) > 36
    slant: _Style = {"rotation": 45, "ha": "right"} if crowded else {}
    axes.set_xticks(list(places.values()), names, **slant)
    axes.set_xlim(-0.4, len(names) - 0.6)
