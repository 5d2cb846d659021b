"""Figure 3: analogy accuracy by corpus."""

import textwrap
from collections.abc import Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ...scores import COMMON_PROTOCOL
from .. import paper
from ..captions import describe_training
from ..escaping import one_line
from ..formatting import sentence, size
from ..labels import told_apart
from ..measures import dataset_title
from ..results import Measure, Results, distinct
from ..tables.table import DataRow
from . import charts
from .charts import OURS, SUBSET_COLOURS, SUBSETS, THEIRS, Chart, select

_TITLE = "Figure 3: Accuracy by corpus"


def chart(results: Results) -> Chart:
    dataset = charts.analogy_set(results)
    rows = sorted(results.finished("corpus"), key=lambda result: result.tokens or 0)
    labels = told_apart(rows, ["corpus"])
    one_model = len({*labels.values()}) == 1
    data: list[DataRow] = []
    for result in rows:
        name = results.corpus_label(result.run.corpus or "")
        bar = {"source": OURS, "corpus": name if one_model else f"{labels[result.run.id]}: {name}"}
        for series, subset in SUBSETS.items():
            if fields := charts.accuracy(result, Measure("analogy", dataset, subset, COMMON_PROTOCOL)):
                data.append(bar | {"size": size(result.tokens), "series": series} | fields)
    if not data:
        return charts.empty_chart("figure3", _TITLE, results.why_empty("corpus"))

    caption = (
        f"Accuracy on the {data[0]['scored']:,} of {data[0]['total']:,} {dataset_title(dataset)} questions "
        f"that every corpus can answer, with 95% intervals. {describe_training(results, rows)}"
    )
    for result in results.rows("corpus"):
        if reason := result.why_missing:
            caption += sentence(f" No bars for {results.corpus_label(result.run.corpus or '')}: {reason}")
    sources = {OURS: "This run"}
    if one_model and rows[0].run.kind != "paper":
        sources[OURS] += f": {one_line(labels[rows[0].run.id])}"
    if charts.shows_paper(results):
        sources[THEIRS] = "The paper, dimension 300"
        data += [
            {"source": THEIRS, "corpus": point["x"], "size": paper.CORPUS_SIZES[point["x"]]}
            | {"series": point["series"], "accuracy": float(point["accuracy"])}
            for point in paper.points("3")
        ]

    widths = [max(len(select(data, source=source, series="overall")), 3) for source in sources]

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, len(sources), squeeze=False, width_ratios=widths)[0]
        for axes, (source, title) in zip(row, sources.items(), strict=True):
            _draw_bars(axes, select(data, source=source))
            axes.set(title=title, xlabel="", ylabel="Accuracy (%)")
        key = [Patch(color=colour, label=name) for name, colour in SUBSET_COLOURS.items()]
        figure.legend(handles=key, loc="outside lower center", ncols=3)

    return Chart("figure3", _TITLE, caption, data, (2 + 0.9 * sum(widths), 4), draw, results.caveat)


def _draw_bars(axes: Axes, points: Sequence[DataRow]) -> None:
    frame = pd.DataFrame(points)
    frame["place"] = frame.groupby(["corpus", "size"], sort=False).ngroup()
    style = {"palette": SUBSET_COLOURS, "saturation": 1, "width": 0.81, "errorbar": None, "legend": False}
    sns.barplot(
        frame, x="place", y="accuracy", hue="series", hue_order=list(SUBSETS), dodge=True, ax=axes, **style
    )
    if "low" in frame:
        centres = frame["place"] + 0.27 * (frame["series"].map(list(SUBSETS).index) - 1)
        axes.vlines(centres, frame["low"].astype(float), frame["high"].astype(float), "black", linewidth=1)
    groups = distinct((point["corpus"], point["size"]) for point in points)
    names = [
        textwrap.fill(
            " ".join(one_line(name).replace("+", " + ").split()), 13, max_lines=4, break_on_hyphens=False
        )
        + f"\n{tokens}"
        for name, tokens in groups
    ]
    axes.set_xticks(range(len(groups)), names, fontsize=8)
    axes.set_ylim(bottom=0)
