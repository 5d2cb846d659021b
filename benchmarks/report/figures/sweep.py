"""Any experiment as a figure: a panel for each set, one varied setting along it, and a line for the rest."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, log
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ...tasks.registry import TASKS
from ..escaping import one_line
from ..formatting import size
from ..labels import family, told_apart, varied
from ..measures import measure_title
from ..results import Result, Results, distinct
from ..tables.formats import table_files
from ..tables.sweep import describe, measures_of, shown_setting, table
from ..tables.table import DataRow, Table
from . import charts, scale
from .charts import Chart, Style, select

_ACROSS = 3  # panels
_AXES = {
    "dim": "Dimension",
    "x_max": "Count at which the weight levels off",
    "eta": "Learning rate",
    "model": "",
}


@dataclass(frozen=True)
class Sweep:
    table: Table
    chart: Chart

    def files(self) -> list[bytes]:
        return [*table_files(self.table), *self.chart.files()]


def sweep(results: Results, name: str) -> Sweep:
    is_by_size = name == "scale" and "corpus" in varied(results.rows(name))
    return Sweep(table(results, name), scale.chart(results) if is_by_size else _chart(results, name))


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
    methods = {labels[row.run.id]: family(row.run) for row in rows}
    styles = charts.series_styles({name: methods[name] for name in series}, results)
    in_a_line = max(1, int(width * 13 / (6 + max(map(len, series)))))

    def draw(figure: Figure) -> None:
        key: dict[str, Line2D] = {}
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, number)
            _draw_panel(axes, select(data, dataset=panel), styles, places, sizes if by_size else ticks)
            measure = measures[panel]
            axes.set(
                title=one_line(measure_title(measure)),
                xlabel="Tokens"
                if by_size
                else one_line(_AXES.get(axis, axis.replace("_", " ").capitalize())),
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


def _draw_panel(
    axes: Axes,
    points: Sequence[DataRow],
    styles: dict[str, Style],
    places: dict[str, float],
    shown: list[str],
) -> None:
    """The lines stand a little apart, so that their bars can be seen."""
    for number, (name, style) in enumerate(styles.items()):
        if own := {point["x"]: point for point in select(points, series=name)}:
            shift = 0.25 * ((number + 0.5) / len(styles) - 0.5)
            xs = [place + shift for place in places.values()]
            ys, lows, highs = (
                np.array([own.get(tick, {}).get(end) for tick in places], float)
                for end in ("value", "low", "high")
            )
            axes.plot(xs, ys, **style, label=" " + one_line(name))
            axes.vlines(xs, lows, highs, style["color"], linewidth=1, alpha=0.5)
    names = [textwrap.shorten(one_line(tick), 24, placeholder="…") or tick[:24] for tick in shown]
    crowded = len(names) * (1 + max(map(len, names))) > 36
    slant: Style = {"rotation": 45, "ha": "right"} if crowded else {}
    axes.set_xticks(list(places.values()), names, **slant)
    axes.set_xlim(-0.4, len(names) - 0.6)
