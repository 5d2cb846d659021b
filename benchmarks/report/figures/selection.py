"""The searches: each model's best score by trial, and every trial's score by its processor time."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..escaping import one_line
from ..results import Results, distinct
from ..trials import Trial, describe_trials, development_sets, trials_of
from . import charts
from .charts import Chart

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
    colours = charts.palette(list(labels.values()))

    def draw(figure: Figure) -> None:
        rows = figure.subplots(len(stages), 2, sharey="row", squeeze=False)
        for (by_trial, by_time), points in zip(rows, stages, strict=True):
            _draw_stage(by_trial, by_time, points, colours)
            corpus = one_line(results.corpus_label(points[0]["corpus"]))
            by_trial.set_title(f"Best so far: {corpus}")
            by_time.set_title(f"Best for the time: {corpus}")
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


def _draw_stage(by_trial: Axes, by_time: Axes, points: list[Point], colours: dict[str, str]) -> None:
    markers = charts.palette(list(colours), charts.MARKERS)
    bests = {point["series"]: point["best_so_far"] for point in points}
    points = [point for point in points if point["objective"] >= min(bests.values()) - _SHOWN_SPREAD]
    for name, colour in colours.items():
        if not (own := [point for point in points if point["series"] == name]):
            continue
        line: dict[str, Any] = {"color": colour, "marker": markers[name], "drawstyle": "steps-post"}
        dots: dict[str, Any] = {
            "color": colour,
            "marker": markers[name],
            "s": 14,
            "alpha": 0.4,
            "linewidths": 0,
        }
        by_trial.scatter(*_columns(own, "trial", "objective"), **dots)
        gains = [at for at, point in enumerate(own) if point["objective"] == point["best_so_far"]]
        by_trial.plot(
            *_columns(own, "trial", "best_so_far"), **line, markevery=gains, label=" " + one_line(name)
        )
        timed = sorted(
            (point for point in own if point["cpu_seconds"]), key=lambda point: point["cpu_seconds"]
        )
        by_time.scatter(*_columns(timed, "cpu_seconds", "objective"), **dots)
        by_time.plot(*_columns([p for p in timed if p["on_frontier"]], "cpu_seconds", "objective"), **line)
    by_trial.set(xlabel="Trial", ylabel="Development score")
    by_trial.xaxis.set_major_locator(MaxNLocator(integer=True))
    if any(point["cpu_seconds"] for point in points):
        by_time.set_xlabel("Processor seconds")
        charts.log_scale(by_time, "x", lambda seconds: f"{seconds:,g}")
    else:
        charts.explain(by_time, "No time was recorded. A rule records it with a benchmark directive.")


def _columns(points: list[Point], *names: str) -> list[list[float]]:
    return [[point[name] for point in points] for name in names]
