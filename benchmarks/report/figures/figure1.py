"""Figure 1: the weighting function."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from ..results import Results
from ..tables.table import DataRow
from .charts import GREY, METHOD_COLOURS, OURS, THEIRS, Chart, select

_PAPER = (100.0, 0.75)


def chart(results: Results) -> Chart:
    curves = {}
    if run := next((run for run in results.plan.runs if run.method == "glove"), None):
        x_max, alpha = run.params.get("x_max"), run.params.get("alpha")
        if isinstance(x_max, int | float) and isinstance(alpha, int | float):
            curves[OURS] = (float(x_max), float(alpha))
    if results.plan.compare_with_paper or not curves:
        curves[THEIRS] = _PAPER
    end = 2.5 * max(x_max for x_max, _ in curves.values())
    data: list[DataRow] = [
        {"source": source, "x_max": x_max, "alpha": alpha, "x": x, "weight": min(1.0, (x / x_max) ** alpha)}
        for source, (x_max, alpha) in curves.items()
        for x in [*(x_max * step / 50 for step in range(51)), end]
    ]
    labels = {
        source: f"{source}: x_max {x_max:g}, alpha {alpha:g}" for source, (x_max, alpha) in curves.items()
    }

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for source, (x_max, _) in curves.items():
            style = (
                {"color": METHOD_COLOURS["GloVe"], "lw": 3}
                if source == OURS
                else {"color": "black", "ls": "--"}
            )
            points = pd.DataFrame(select(data, source=source))
            sns.lineplot(points, x="x", y="weight", label=labels[source], estimator=None, ax=axes, **style)
            axes.axvline(x_max, color=GREY, linestyle=":", linewidth=1)
        axes.set(xlabel="Co-occurrence count X", ylabel="Weight f(X)", xlim=(0, end), ylim=(0, 1.05))

    caption = (
        f"f(X) = min(1, (X / x_max)^alpha) weights each cell in the loss ({'; '.join(labels.values())})."
    )
    return Chart("figure1", "Figure 1: The weighting function", caption, data, (6, 3), draw)
