"""The searches: each model's best score by trial, and every trial's score by its processor time."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..escaping import one_line
from ..labels import family
from ..results import Results, distinct
from ..trials import Trial, describe_trials, development_sets, trials_of
from . import charts
from .charts import Chart, Style

_TITLE = "Selection: Development scores by trial and by processor time"
_SHOWN_SPREAD = 10  # points below the worst model's best. A far worse trial would squeeze the others

Point = dict[str, Any]


def chart(results: Results) -> Chart:
    labels = {model: results.trials(model)[0].run.label for model in results.plan.searches}
    if len(set(labels.values())) < len(labels):
        labels = {model: model for model in labels}
    data: list[Point] = []
    for model, label in labels.items():
        trials = [trial for trial in trials_of(results, model) if trial.score is not None]
        for is_final in False, True:
            stage = [trial for trial in trials if trial.is_final == is_final]
            data += [{"model": model, "series": label} | _point(trial, stage) for trial in stage]
    if not data:
        return charts.empty_chart("selection", _TITLE, "No trial has a score.")
    stages = [[p for p in data if p["final"] == is_final] for is_final in distinct(p["final"] for p in data)]
    methods = {label: family(results.trials(model)[0].run) for model, label in labels.items()}
    styles, is_timed = charts.series_styles(methods, results), any(point["cpu_seconds"] for point in data)

    def draw(figure: Figure) -> None:
        rows = figure.subplots(len(stages), 1 + is_timed, sharey="row", squeeze=False)
        for row, points in zip(rows, stages, strict=True):
            _draw_stage(row, points, styles)
            corpus = one_line(results.corpus_label(points[0]["corpus"]))
            for axes, title in zip(row, ("Best so far", "Best for the time"), strict=False):
                axes.set_title(f"{title}: {corpus}")
        figure.legend(*rows[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=4)

    caption = (
        f"Each model has {describe_trials(results)}. A dot is one trial's mean score on "
        f"{development_sets(results)}. On the left, a line that has stopped rising shows a search that has "
        "settled. On the right, a line joins the trials that no quicker one beats. Time is that of counting "
        "and training, summed over the cores, and other jobs may have shared the machine. The search looks "
        "for scores and not for speed, so a method's quickest good settings may be missing. Trials that "
        "failed or lie far below the rest are not drawn."
    )
    return Chart("selection", _TITLE, caption, data, (9, 0.5 + 3.2 * len(stages)), draw, results.caveat)


def _point(trial: Trial, stage: Sequence[Trial]) -> Point:
    def best(trials: list[Trial]) -> float:
        return max(each.score for each in trials if each.score is not None)

    seconds = trial.cpu_seconds
    as_quick = [other for other in stage if seconds and other.cpu_seconds and other.cpu_seconds <= seconds]
    return {
        "trial": trial.number,
        "corpus": trial.result.run.corpus,
        "final": trial.is_final,
        "objective": trial.score,
        "best_so_far": best([other for other in stage if other.number <= trial.number]),
        "cpu_seconds": seconds,
        "on_frontier": bool(as_quick) and trial.score == best(as_quick),
    }


def _draw_stage(row: Sequence[Axes], points: list[Point], styles: dict[str, Style]) -> None:
    """The first panel is by trial. A second, if there is one, is by time."""
    bests = {point["series"]: point["best_so_far"] for point in points}
    points = [point for point in points if point["objective"] >= min(bests.values()) - _SHOWN_SPREAD]
    for name, style in styles.items():
        if not (own := [point for point in points if point["series"] == name]):
            continue
        line: Style = style | {"drawstyle": "steps-post"}
        dots: Style = {
            "color": style["color"],
            "marker": style["marker"],
            "s": 14,
            "alpha": 0.4,
            "linewidths": 0,
        }
        row[0].scatter(*_columns(own, "trial", "objective"), **dots)
        gains = [at for at, point in enumerate(own) if point["objective"] == point["best_so_far"]]
        row[0].plot(
            *_columns(own, "trial", "best_so_far"), **line, markevery=gains, label=" " + one_line(name)
        )
        if timed := sorted((p for p in own if p["cpu_seconds"]), key=lambda point: point["cpu_seconds"]):
            row[1].scatter(*_columns(timed, "cpu_seconds", "objective"), **dots)
            row[1].plot(*_columns([p for p in timed if p["on_frontier"]], "cpu_seconds", "objective"), **line)
    row[0].set(xlabel="Trial", ylabel="Development score")
    row[0].xaxis.set_major_locator(MaxNLocator(integer=True))
    if any(point["cpu_seconds"] for point in points):
        row[1].set_xlabel("Processor seconds")
        charts.log_scale(row[1], "x", lambda seconds: f"{seconds:,g}")


def _columns(points: list[Point], *names: str) -> list[list[float]]:
    return [[point[name] for point in points] for name in names]
