"""What the figures share: one style, and files that come out the same every time."""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib.style
import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from PIL import Image

from ..escaping import one_line
from ..labels import family
from ..results import Measure, Result, Results, distinct
from ..tables.formats import to_tsv
from ..tables.table import DataRow

# Okabe and Ito's colours, which stay distinct under every common kind of colour blindness.
METHOD_COLOURS = {
    "GloVe": "#0072B2",
    "Skip-gram": "#D55E00",
    "CBOW": "#009E73",
    "PPMI-SVD": "#E69F00",
    "SVD-L": "#CC79A7",
    "SVD-S": "#56B4E9",
    "SVD": "#8a8f98",
}
_OTHER_COLOURS = ["#882255", "#332288", "#999933", "#117733", "#661100", "#000000"]  # Paul Tol's
SUBSET_COLOURS = {"overall": "#3b3f46", "semantic": "#8c6bb1", "syntactic": "#a6761d"}
MARKERS = ["o", "s", "^", "D", "v", "P", "X"]
DASHES = ["-", "--", ":", "-."]
GREY = "#6b7280"
OURS, THEIRS = "this run", "paper"
SUBSETS = {"overall": "all", "semantic": "semantic", "syntactic": "syntactic"}

Style = dict[str, Any]

_DPI = 150
_STYLE = {
    "font.sans-serif": ["DejaVu Sans"],  # comes with matplotlib, so every machine draws alike
    "text.parse_math": False,  # a $ in a user's label is only a $
    "pdf.fonttype": 42,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
    "lines.markersize": 5,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "pdf": {"Creator": None, "Producer": None, "CreationDate": None},
}


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    data: Sequence[DataRow]
    size: tuple[float, float]  # inches
    draw: Callable[[Figure], None]
    caveat: str | None = None

    @property
    def png(self) -> bytes:
        return self._bitmap("png", optimize=True, dpi=(_DPI, _DPI))

    @property
    def webp(self) -> bytes:
        """The same pixels in fewer bytes, for the report, which embeds every figure."""
        return self._bitmap("webp", lossless=True)

    def files(self) -> list[bytes]:
        return [self.png, self._picture("pdf"), to_tsv(self.data or [{"note": self.caption}]).encode()]

    def _bitmap(self, format: str, **options: Any) -> bytes:
        buffer = io.BytesIO()
        self._pixels.save(buffer, format, **options)
        return buffer.getvalue()

    @cached_property
    def _pixels(self) -> Image.Image:
        """The picture with a palette, which looks the same at a quarter of the bytes."""
        drawn = Image.open(io.BytesIO(self._picture("png"))).convert("RGB")
        reduced = drawn.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        # Averaging has greyed the background.
        reduced.putpalette([255 if level >= 253 else level for level in reduced.getpalette() or ()])
        return reduced

    def _picture(self, format: str) -> bytes:
        buffer = io.BytesIO()
        with _style():
            self._figure.savefig(buffer, format=format, dpi=_DPI, metadata=_UNDATED[format])
        return buffer.getvalue()

    @cached_property
    def _figure(self) -> Figure:
        layout = ConstrainedLayoutEngine()
        figure = Figure(figsize=self.size, dpi=_DPI, layout=layout)
        self.draw(figure)
        if self.caveat:
            figure.suptitle(
                textwrap.fill(self.caveat, int(15 * self.size[0])), x=0.005, ha="left", fontsize=8, color=GREY
            )
        # Laid out once: saving would do it again for each format, and takes twice as long then.
        layout.execute(figure)
        figure.set_layout_engine(None)
        return figure


@contextmanager
def _style() -> Iterator[None]:
    theme = sns.axes_style("whitegrid") | sns.plotting_context("paper", font_scale=1.1)
    with matplotlib.style.context(["default", theme, _STYLE]), warnings.catch_warnings():
        # A label in another script loses letters in the picture; its caption and TSV have it whole.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def empty_chart(name: str, title: str, reason: str) -> Chart:
    return Chart(name, title, reason, [], (7, 1.2), lambda figure: explain(figure.subplots(), reason, 80))


def explain(axes: Axes, reason: str, width: int = 36) -> None:
    axes.set_axis_off()
    text = textwrap.fill(one_line(reason), width, max_lines=5)
    axes.text(0.5, 0.5, text, ha="center", va="center", color=GREY, transform=axes.transAxes)


def select(rows: Sequence[DataRow], **wanted: object) -> list[DataRow]:
    return [row for row in rows if all(row.get(name) == value for name, value in wanted.items())]


def analogy_set(results: Results) -> str:
    """The questions that the figures plot: the paper's if the study has them, else its first."""
    names = results.plan.datasets.get("analogy") or [""]
    return "google" if "google" in names else names[0]


def shows_paper(results: Results) -> bool:
    return results.plan.compare_with_paper and analogy_set(results) == "google"


def accuracy(result: Result, measure: Measure) -> dict[str, object]:
    """The fields of one point, or none if the run has no such score."""
    score = result.score(measure)
    if score is None or score.value is None:
        return {}
    fields = score.model_dump(include={"low", "high", "scored", "total"})
    return {"accuracy": score.value, **fields, "tokens": result.tokens, "run": result.run.id}


def palette(names: Sequence[str], choices: Sequence[str]) -> dict[str, str]:
    return {name: choices[place % len(choices)] for place, name in enumerate(names)}


def method_colours(results: Results) -> dict[str, str]:
    """The colour that each method has in every figure."""
    others = distinct(family(run) for run in results.plan.runs if family(run) not in METHOD_COLOURS)
    return METHOD_COLOURS | palette(others, _OTHER_COLOURS)


def series_styles(methods: Mapping[str, str], results: Results) -> dict[str, Style]:
    """From each series' method to its style. Those of one method differ in their dashes and markers."""
    colours, styles, seen = method_colours(results), {}, Counter[str]()
    for series, method in methods.items():
        marker = MARKERS[(list(colours).index(method) + seen[method]) % len(MARKERS)]
        styles[series] = {
            "color": colours[method],
            "marker": marker,
            "linestyle": DASHES[seen[method] % len(DASHES)],
        }
        seen[method] += 1
    return styles


def lines(
    axes: Axes, rows: Sequence[DataRow], x: str, styles: Mapping[str, Style], y: str = "accuracy"
) -> None:
    """A line through each series' rows in their order, with their intervals. A missing value breaks it."""
    for name, style in styles.items():
        points = select(rows, series=name)
        xs, ys, lows, highs = (np.array([p.get(key) for p in points], float) for key in (x, y, "low", "high"))
        if np.isfinite(xs + ys).any():
            drawn: Style = style if len(points) < 30 else style | {"marker": ""}
            axes.plot(xs, ys, **drawn, markeredgewidth=0, label=one_line(name))
            axes.fill_between(xs, lows, highs, color=style["color"], alpha=0.11, linewidth=0)
    axes.set_ylabel("Accuracy (%)")


def log_scale(axes: Axes, which: str, show: Callable[[float], str]) -> None:
    """A logarithmic axis with plain labels, since mathematical text is off."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,), numticks=9))
    axis.set_major_formatter(FuncFormatter(lambda value, _: show(value)))
    axis.set_minor_locator(NullLocator())
