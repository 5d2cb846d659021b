"""Figure 3: analogy accuracy by corpus."""

import textwrap
from collections.abc import Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import charts, paper
from .charts import OURS, SUBSETS, THEIRS, Chart, select
from .escaping import one_line
from .layout import DataRow
from .results import NOT_RUN, Measure, Results, distinct
from .wording import dataset_title, describe_training, sentence, size

_TITLE = "Figure 3: Accuracy by corpus"


def render(results: Results) -> list[bytes]:
    return chart(results).files()


def chart(results: Results) -> Chart:
    dataset = charts.analogy_set(results)
    rows = sorted(results.finished("corpus"), key=lambda result: result.tokens or 0)
    several = len({result.run.model for result in rows}) > 1
    data: list[DataRow] = []
    for result in rows:
        name = results.corpus_label(result.run.corpus or "")
        bar = {"source": OURS, "corpus": f"{result.run.label}: {name}" if several else name}
        for series, subset in SUBSETS.items():
            if fields := charts.accuracy(result, Measure("analogy", dataset, subset, "common")):
                data.append(bar | {"size": size(result.tokens), "series": series} | fields)
    if not data:
        return charts.empty_chart("figure3", _TITLE, results.why_empty("corpus"))

    caption = (
        f"Accuracy on the {data[0]['scored']:,} of {data[0]['total']:,} {dataset_title(dataset)} questions that "
        f"every corpus can answer, with 95% intervals. {describe_training(results, rows)}"
    )
    for missing in (result.run for result in results.planned("corpus") if not result.record):
        reason = results.why_unavailable(missing) or NOT_RUN
        caption += sentence(f" No bars for {results.corpus_label(missing.corpus or '')}: {reason}")
    sources = {OURS: "This run"}
    if charts.shows_paper(results):
        sources[THEIRS] = "The paper, dimension 300"
        data += [
            {"source": THEIRS, "corpus": point["x"], "size": paper.CORPUS_SIZES[point["x"]]}
            | {"series": point["series"], "accuracy": float(point["accuracy"])}
            for point in paper.points("3")
        ]

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, len(sources), sharey=True, squeeze=False)[0]
        for axes, (source, title) in zip(row, sources.items(), strict=True):
            _draw_bars(axes, select(data, source=source))
            axes.set(title=title, xlabel="", ylabel="Accuracy (%)")
        bars = {container.get_label(): container for container in row[-1].containers}
        key = [name for name in SUBSETS if name in bars]
        figure.legend([bars[name] for name in key], key, loc="outside lower center", ncols=3)

    return Chart("figure3", _TITLE, caption, data, (5 + 3 * len(sources), 4), draw, results.caveat)


def _draw_bars(axes: Axes, points: Sequence[DataRow]) -> None:
    groups = distinct((point["corpus"], point["size"]) for point in points)
    for offset, (series, colour) in enumerate(charts.palette(list(SUBSETS)).items(), -1):
        frame = pd.DataFrame(select(points, series=series))
        if frame.empty:
            continue
        frame["x"] = [
            groups.index(group) + 0.27 * offset for group in zip(frame["corpus"], frame["size"], strict=True)
        ]
        spacing = frame["x"].drop_duplicates().sort_values().diff().min() if len(frame) > 1 else 1
        style = {
            "color": colour,
            "saturation": 1,
            "width": 0.26 / spacing,
            "errorbar": None,
            "native_scale": True,
        }
        sns.barplot(frame, x="x", y="accuracy", ax=axes, **style)
        axes.containers[-1].set_label(series)
        if "low" in frame:
            axes.vlines(
                frame["x"], frame["low"].astype(float), frame["high"].astype(float), "black", linewidth=1
            )
    names = [
        textwrap.fill(one_line(name).replace("+", " + "), max(64 // len(groups), 12), max_lines=4)
        for name, _ in groups
    ]
    axes.set_xticks(
        range(len(groups)),
        [f"{name}\n{tokens}" for name, (_, tokens) in zip(names, groups, strict=True)],
        fontsize=8,
    )
    axes.set_xlim(-0.6, len(groups) - 0.4)
    axes.grid(axis="x", visible=False)
