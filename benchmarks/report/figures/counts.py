"""The plot that the paper's section 3.2 lacks: the power law of the counts, and the growth of non-zeros."""

from collections.abc import Sequence

import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import paper
from ..captions import describe_corpus
from ..formatting import size
from ..powerlaw import PowerLaw, growth_law, rank_law
from ..results import Results
from ..tables.table import DataRow
from . import charts
from .charts import GREY, Chart

_TITLE = "Counts: The power law, and the growth of non-zeros"


def chart(results: Results) -> Chart:
    corpus = results.corpus(results.plan.main_corpus)
    if corpus is None:
        return charts.empty_chart("counts", _TITLE, results.why_no_corpus())
    panels: dict[str, tuple[Sequence[tuple[float, float]], PowerLaw | None, float]] = {
        "rank": (corpus.rank_counts, rank_law(corpus), -paper.RANK_EXPONENT),
        "growth": (corpus.growth, growth_law(corpus), paper.GROWTH_EXPONENT),
    }
    comparing = results.plan.compare_with_paper
    data: list[DataRow] = [
        {"panel": name, "x": x, "y": y, "fitted_exponent": law.exponent if law else None}
        | ({"paper_exponent": claimed} if comparing else {})
        | {"run": f"corpus-{corpus.name}"}
        for name, (points, law, claimed) in panels.items()
        for x, y in points
    ]

    def draw(figure: Figure) -> None:
        row = figure.subplots(1, 2)
        row[0].set(title="(a) Counts by rank", xlabel="Rank of the cell", ylabel="Count X")
        row[1].set(title="(b) Non-zero cells by corpus size", xlabel="Tokens", ylabel="Non-zero cells")
        for axes, (points, law, claimed) in zip(row, panels.values(), strict=True):
            if law:
                _draw_law(axes, points, law, claimed if comparing else None)
            else:
                charts.explain(axes, "Too few points for a fit.")

    caption = (
        f"The co-occurrence counts of {describe_corpus(results, corpus.name)}, window {corpus.window}: "
        f"{corpus.nonzeros:,} non-zero cells. Lines are least-squares fits of the logarithms: in (a) to "
        "evenly spaced log ranks with a count of 1 or more, in (b) to nested parts of the corpus."
    )
    if comparing:
        caption += " The paper gives only exponents, so its lines are drawn through the middle of the fits."
    return Chart("counts", _TITLE, caption, data, (9, 3.6), draw, results.caveat)


def _draw_law(
    axes: Axes, points: Sequence[tuple[float, float]], law: PowerLaw, claimed: float | None
) -> None:
    xs, ys = zip(*(point for point in points if min(point) > 0), strict=True)
    sns.scatterplot(x=xs, y=ys, color=GREY, s=16, linewidth=0, label="measured", ax=axes, zorder=3)
    ends = [min(xs), max(xs)]
    axes.plot(ends, [law.at(x) for x in ends], color="black", label=f"fit: slope {law.exponent:.2f}")
    if claimed is not None:
        middle = (ends[0] * ends[1]) ** 0.5
        theirs = [law.at(middle) * (x / middle) ** claimed for x in ends]
        axes.plot(ends, theirs, color="black", linestyle="--", linewidth=1, label=f"paper: slope {claimed:g}")
    charts.log_scale(axes, "x", size)
    charts.log_scale(axes, "y", size)
    axes.legend()
